import type { Observation, StepState } from "../protocol";
import { answerTo } from "./answers";
import { isAboutBaseline, type Step } from "./lesson";
import { exploring } from "./ownRun";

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
  /** Whether the step's own run is drawn in place of the candidate. */
  standsIn: boolean;
  /** Whether the pictures show another run or experiment, so the finding must wait. */
  besideOther: boolean;
  /** Whether the finding still asks the learner to press Freeze selection. */
  asksToFreeze: boolean;
}

export function progressOf(step: Step, state: StepState | undefined, training = false): Progress {
  const [guess, settled] = [answerTo(step, "prediction"), Boolean(answerTo(step, "second"))];
  const said = optionText(step, guess);
  const seen = (said && state?.seen) || undefined;
  const right = step.question ? seen !== undefined && seen.outcome === guess : guess === "right";
  const explained = right || (settled && Boolean(seen || !step.question));
  const movedOn = Boolean(state?.own_run);
  const wanted = isAboutBaseline(step) || (Boolean(seen) && exploring.value !== step);
  const standsIn = movedOn && wanted && !training;
  const besideOther = state?.on_bench === false || (movedOn && !standsIn);
  const inView = Boolean(seen) && !besideOther && !training;
  const unfrozen = seen?.outcome === step.question?.usual && !seen?.frozen;
  const asksToFreeze =
    Boolean(step.question?.freeze) && explained && inView && !standsIn && unfrozen;
  return { state, said, seen, right, explained, inView, standsIn, besideOther, asksToFreeze };
}

export const optionText = (step: Step, outcome: string) =>
  step.question?.options.find(([key]) => key === outcome)?.[1];
