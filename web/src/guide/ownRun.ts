/** A step is drawn with the run that it is about, unless the learner asks to try another. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { standIn } from "../bridge/state";
import type { Step } from "./lesson";
import type { Progress } from "./progress";

/** The step in which the learner is trying other runs. */
export const exploring = signal<Step | null>(null);

export function useOwnRun(step: Step, { state, standsIn }: Progress): void {
  const parts = standsIn ? state?.own_run : null;
  const [experiment, run] = [state?.experiment, state?.seen?.run ?? null];
  useLayoutEffect(() => {
    standIn.value = parts && experiment ? { experiment, run, parts } : null;
    return () => {
      standIn.value = null;
    };
  }, [parts, experiment, run]);
  useLayoutEffect(() => {
    exploring.value = null;
  }, [step]);
}
