/** One run at a time: saved, declared, carried out in the sandbox, and then validated and stored. */

import { signal } from "@preact/signals";
import { reporting, send } from "../bridge/requests";
import { revision } from "../bridge/state";
import type { StudioJob, UploadedFile } from "../protocol";
import { limits } from "../runtime/limits";
import { onWorkspaceChange } from "../storage/autosave";
import { wellFormed } from "../storage/edits";
import { code, editor } from "./code";
import { Sandbox } from "./sandbox";

export interface Running {
  job: StudioJob | null;
  /** Null while the sandbox is starting. */
  steps: number | null;
}

export const BUSY = "Your code is running.";
const LATEST = { shown: null, against: null };

export const running = signal<Running | null>(null);
export const printed = signal("");
/** Which of the plan's runs are on show; null leaves the choice to Python. */
export const chosen = signal<{ shown: string | null; against: string | null }>(LATEST);
export const openedManifest = signal<UploadedFile | null>(null);

let spare: Sandbox | null = null;
let active: Sandbox | null = null;
let wanted = false;
let warming: ReturnType<typeof setTimeout> | undefined;
let workspaces = 0;
/** How often the learner asked for more time. It is the computer that is slow, so it stays. */
let moreTime = 0;
let lastRun: string | null = null;

/** Whether an answer shows a run as it was declared, while this tab is about to know better. */
export function isPending(answer: { run: string | null; ended: boolean }): boolean {
  return !answer.ended && (running.value !== null || answer.run === lastRun);
}

/**
 * Keeps a sandbox started while the studio is on show, so that a run need not wait for one.
 * It starts after a moment: passing through the studio should not cost a boot.
 */
export function keepWarm(on: boolean): void {
  wanted = on;
  clearTimeout(warming);
  if (on) {
    warming = setTimeout(() => {
      if (!active) spare ??= new Sandbox();
    }, limits.spareSandboxMs);
  } else {
    spare?.close();
    spare = null;
  }
}

type Given = { code: string; more_time: number };

export function run(declare: (given: Given) => Promise<StudioJob>): Promise<unknown> {
  return reporting(async () => {
    if (running.value || code.value === null) return;
    const [text, workspace] = [wellFormed(code.value), workspaces];
    const sandbox = spare && !spare.closed ? spare : new Sandbox();
    [active, spare] = [sandbox, null];
    running.value = { job: null, steps: null };
    try {
      await editor.saved();
      const job = await declare({ code: text, more_time: moreTime });
      running.value = { job, steps: null };
      printed.value = "";
      if (job.plan) chosen.value = LATEST;
      const { text: transcript, ...end } = await sandbox.run(job, (steps) => {
        running.value = { job, steps };
      });
      if (workspace !== workspaces) return; // it stays declared in the workspace that was left
      const fields = { id: job.run, seconds: job.seconds, transcript: wellFormed(transcript) };
      printed.value = await send("FinishStudioRun", { ...fields, ...end });
      lastRun = job.run;
    } finally {
      if (!sandbox.closed) spare = sandbox; // a refused plan never used it
      active = running.value = null;
      revision.value += 1;
      keepWarm(wanted);
    }
  });
}

export function runChecks(): Promise<unknown> {
  return run((given) => send("StartStudioChecks", given));
}

export function repeatPlan(source: string | UploadedFile): Promise<unknown> {
  return run((given) => send("RepeatStudioPlan", { ...given, source }));
}

/** Runs the checks again, and the plan of the run `planOf` if there is one. */
export function runWithMoreTime(planOf: string | null): Promise<unknown> {
  moreTime += 1;
  return planOf ? repeatPlan(planOf) : runChecks();
}

export function stop(): void {
  active?.close();
}

onWorkspaceChange(() => {
  workspaces += 1;
  stop();
  printed.value = "";
  chosen.value = LATEST;
  openedManifest.value = null;
});
