/** Drives a sweep a step at a time, so that it can be cancelled and the page stays live. */

import { signal } from "@preact/signals";
import { reporting, send } from "../bridge/requests";
import type { SweepProgress, SweepResult } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

export const progress = signal<SweepProgress | null>(null);
export const result = signal<SweepResult | null>(null);
let cancelled = false;

export function cancel(): void {
  cancelled = true;
}

onWorkspaceChange(() => {
  cancel();
  result.value = null;
});

export async function sweep(declare: () => Promise<SweepProgress>): Promise<void> {
  cancelled = false;
  await reporting(async () => {
    progress.value = await declare();
    result.value = null;
    while (progress.value.more && !cancelled) progress.value = await send("StepSweep", {});
    result.value = await send("ShowSweep", {});
  });
  progress.value = null;
}
