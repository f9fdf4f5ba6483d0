/** Runs Python's long work a step at a time, so that the page stays live and can cancel it. */

import type { Protocol } from "../protocol";
import { send, sendUntyped } from "./requests";

type Jobs = Protocol["jobs"];
type JobName = keyof Jobs;
export type JobFields<N extends JobName> = Omit<Jobs[N]["message"], "type">;

type Step<N extends JobName> =
  | { state: "running"; value: Jobs[N]["progress"] }
  | { state: "finished"; value: Jobs[N]["answer"] }
  | { state: "cancelled" };

interface Options<N extends JobName> {
  onProgress?(progress: Jobs[N]["progress"]): void;
  /** For a paced job: resolves, when the next step is due, to how much work it should do. */
  nextAmount?(): Promise<number>;
  /** For a job that asks the page to do something: does it, and resolves to the job's next step. */
  nextStep?(progress: Jobs[N]["progress"]): Promise<unknown>;
}

/** The latest run of each job. Python keeps one of each, and cancels it when another starts. */
const latest = new Map<JobName, object>();

/** Resolves to the job's answer, or to "cancelled". A refusal rejects with Python's own words. */
export async function runJob<N extends JobName>(
  name: N,
  fields: JobFields<N>,
  { onProgress, nextAmount, nextStep }: Options<N> = {},
): Promise<{ answer: Jobs[N]["answer"] } | "cancelled"> {
  const run = {};
  latest.set(name, run);
  const wanted = () => latest.get(name) === run;
  try {
    let step = await sendUntyped<Step<N>>(name, fields);
    while (step.state === "running" && wanted()) {
      onProgress?.(step.value);
      const amount = await nextAmount?.();
      if (!wanted()) break;
      step = (await (nextStep?.(step.value) ??
        sendUntyped("StepJob", { job: name, amount }))) as Step<N>;
    }
    if (step.state === "finished" && wanted()) return { answer: step.value };
  } catch (error) {
    if (wanted()) throw error;
  } finally {
    if (wanted()) latest.delete(name);
  }
  return "cancelled";
}

/** Cancels the job, if it is running. Requests that are sent after this find it cancelled. */
export async function cancelJob(name: JobName): Promise<void> {
  // A failure means that Python has stopped, and the job with it. A banner says so.
  if (latest.delete(name)) await send("CancelJob", { job: name }).catch(() => {});
}
