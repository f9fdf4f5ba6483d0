/** Drives a sweep a step at a time, so that it can be cancelled and the page stays live. */

import { signal } from "@preact/signals";
import { reporting, send } from "../bridge/requests";
import type { SweepProgress, SweepResult } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

export const progress = signal<SweepProgress | null>(null);
export const result = signal<SweepResult | null>(null);
/** Whether the sweep under way only shows an earlier one again. */
export const recomputing = signal(false);
let stop: "cancelled" | "left" | null = null;

export function cancel(): void {
  stop = "cancelled";
}

onWorkspaceChange(() => {
  stop = "left";
  result.value = null;
});

export function recompute(id: string): Promise<void> {
  return sweep(() => send("ReopenSweep", { sweep: id }), true);
}

export async function sweep(open: () => Promise<SweepProgress>, again = false): Promise<void> {
  if (progress.value) return;
  stop = null;
  recomputing.value = again;
  await reporting(async () => {
    progress.value = await open();
    result.value = null;
    while (progress.value.more && !stop) progress.value = await send("StepSweep", {});
    if (stop === "left" || (stop && again)) return; // half a recomputation is not what ran
    if (stop) await send("CancelSweep", {});
    progress.value = null;
    result.value = await send("ShowSweep", {});
  });
  progress.value = null;
}
