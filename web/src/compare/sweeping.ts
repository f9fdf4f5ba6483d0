/** The sweep that is running, and the result on show. */

import { signal } from "@preact/signals";
import { cancelJob, type JobFields, runJob } from "../bridge/jobs";
import { reporting, send } from "../bridge/requests";
import type { SweepProgress, SweepResult } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { choose } from "./choices";

export const progress = signal<SweepProgress | null>(null);
export const result = signal<SweepResult | null>(null);
/** Whether the sweep under way only shows an earlier one again. */
export const recomputing = signal(false);

/** Counts changes of workspace, so that one workspace's sweep is never shown in another. */
let workspaces = 0;

export function cancel(): void {
  cancelJob(recomputing.value ? "RecomputeSweep" : "RunSweep");
}

onWorkspaceChange(() => {
  workspaces += 1;
  cancel();
  result.value = null;
});

export function sweep(plan: JobFields<"RunSweep">): Promise<void> {
  return follow(false, () => runJob("RunSweep", plan, { onProgress }));
}

export function recompute(id: string): Promise<void> {
  return follow(true, () => runJob("RecomputeSweep", { sweep: id }, { onProgress }));
}

function onProgress(now: SweepProgress): void {
  const isFirst = !progress.value;
  progress.value = now;
  result.value = null;
  if (isFirst) choose({ sweep: null }); // a reload must not start long work that was left
}

async function follow(again: boolean, run: () => Promise<unknown>): Promise<void> {
  if (progress.value) return;
  const workspace = workspaces;
  recomputing.value = again;
  await reporting(async () => {
    const cancelled = (await run()) === "cancelled";
    // Half a recomputation is not what the sweep ran.
    if (workspace !== workspaces || (cancelled && again)) return;
    result.value = await send("ShowSweep", {});
    await choose({ sweep: result.value.sweep });
  });
  progress.value = null;
}
