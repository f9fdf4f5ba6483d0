/** The guided bench: one step's words, beside only the parts that the step needs. */

import { useEffect, useRef } from "preact/hooks";
import { training } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { DigitsStage, OwnModel, useDigitsStep } from "../models/DigitsStage";
import type { DigitsStep } from "../protocol";
import { Prose } from "../reference/Prose";
import { ReferenceLink } from "../reference/Reference";
import { showOnBench } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Versions } from "../ui/EditedField";
import { Expander } from "../ui/Panel";
import { editor, fieldOf, useGuideAnswers } from "./answers";
import { Chapters } from "./Chapters";
import { goToStep, place, RECAP, type Step, subjectOf } from "./lesson";
import { useOwnRun } from "./ownRun";
import { Prediction } from "./Prediction";
import { optionText, type Progress, progressOf } from "./progress";
import { Recap } from "./Recap";
import { Stage } from "./Stage";

export function GuidePage() {
  const { step } = place.value;
  useGuideAnswers();
  const subject = subjectOf(step);
  const answer = useAnswer("ObserveStep", { subject, step: step.id });
  const digits = useDigitsStep(step);
  const state = step.digits ? digits?.state : answer?.step === step.id ? answer : undefined;
  const progress = progressOf(step, state, training.value);
  useOwnRun(step, progress);
  return (
    <div class="guided">
      <div class="stack">
        <section class="panel story stack" aria-labelledby="step-title">
          <Heading />
          {step.text.map((paragraph) => (
            <Prose key={paragraph}>{paragraph}</Prose>
          ))}
          {step.question && <Prediction key={step.id} step={step} progress={progress} />}
          {(["prediction", "second"] as const).map((which) => (
            <Versions
              key={which}
              editor={editor}
              state={fieldOf(step, which)}
              label="your answer"
              describe={(outcome) => optionText(step, outcome) ?? outcome}
            />
          ))}
          <Turn done={progress.explained && !progress.asksToFreeze} />
        </section>
        <div class="ways-out">
          <ReferenceLink key={step.id} topic={step.reference} />
          {step !== RECAP && (
            <Expander key={`${step.id} chapters`} summary="Further chapters">
              <Chapters />
            </Expander>
          )}
          <Button kind="link" onClick={showOnBench}>
            Show every control
          </Button>
        </div>
      </div>
      <Beside step={step} progress={progress} digits={digits} />
    </div>
  );
}

function Beside({
  step,
  progress,
  digits,
}: {
  step: Step;
  progress: Progress;
  digits?: DigitsStep;
}) {
  if (step.digits) return <DigitsStage step={step} progress={progress} shown={digits} />;
  if (step.commands) return <OwnModel commands={step.commands} />;
  return step.show.includes("recap") ? <Recap /> : <Stage step={step} progress={progress} />;
}

/** A new step takes the focus, so that a keyboard or a screen reader begins at its top. */
function Heading() {
  const { chapter, steps, step, at } = place.value;
  const [title, shown] = [useRef<HTMLHeadingElement>(null), useRef<Step>(step)];
  useEffect(() => {
    if (shown.current !== step) title.current?.focus({ preventScroll: true });
    shown.current = step;
  }, [step]);
  return (
    <div>
      <div class="position note">
        <span>
          {chapter && `${chapter.title}: `}
          {at + 1} of {steps.length}
        </span>
        <progress aria-label="Steps of the guide" value={at + 1} max={steps.length} />
      </div>
      <h2 id="step-title" ref={title} tabIndex={-1}>
        {step.title}
      </h2>
    </div>
  );
}

/** A chapter leads back, at either end, to where the story was left. */
function Turn({ done }: { done: boolean }) {
  const { chapter, steps, at, left } = place.value;
  const [back, next] = [at - 1, at + 1].map((to) => steps[to] ?? (chapter && left));
  return (
    <div class="turn">
      <span>
        {back && (
          <Button once onClick={() => goToStep(back)}>
            Back
          </Button>
        )}
      </span>
      {next && (
        <Button once kind={done ? "primary" : "plain"} onClick={() => goToStep(next)}>
          {at + 1 < steps.length ? "Next" : "Finish"}
        </Button>
      )}
    </div>
  );
}
