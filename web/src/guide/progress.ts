import type { Observation, StepState } from "../protocol";
import { answerTo } from "./answers";
import type { Step } from "./lesson";

/** How far the learner is with a step: predict, do, perhaps a hint, and then the explanation. */
export interface Progress {
  /** Undefined for a moment, until Python has looked. */
  state?: StepState;
  /** The text of the predicted option. */
  said?: string;
  /** What happened, once there is a prediction to hold it against. */
  seen?: Observation;
  right: boolean;
  explained: boolean;
  /** Whether the pictures show what was seen. */
  inView: boolean;
}

export function progressOf(step: Step, state: StepState | undefined, training = false): Progress {
  const [guess, settled] = [answerTo(step, "prediction"), Boolean(answerTo(step, "second"))];
  const said = optionText(step, guess);
  const seen = (said && state?.seen) || undefined;
  const right = step.question ? seen !== undefined && seen.outcome === guess : guess === "right";
  const explained = right || (settled && Boolean(seen || !step.question));
  return { state, said, seen, right, explained, inView: !!seen && !!state?.in_view && !training };
}

export const optionText = (step: Step, outcome: string) =>
  step.question?.options.find(([key]) => key === outcome)?.[1];
