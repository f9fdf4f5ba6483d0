/** The learner's own predictions, beside the numbers that their record holds. */

import { useAnswer } from "../bridge/useAnswer";
import { setSources } from "../data/importing";
import { goTo } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Mark } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Chapters } from "./Chapters";
import { goToStep, RECAP, STORY, type Step, subjectOf } from "./lesson";
import { Numbers } from "./Prediction";
import { optionText, progressOf } from "./progress";

export function Recap() {
  return (
    <div class="stage">
      <Panel title="Your predictions and your numbers">
        <ol class="recap" data-testid="recap">
          {STORY.filter((step) => step !== RECAP).map((step) => (
            <Line key={step.id} step={step} />
          ))}
        </ol>
      </Panel>
      <div class="stack beside">
        <Panel title="What to do next" class="next-up">
          <Button
            kind="primary"
            note="Choose a model to release, and explain why."
            onClick={() => goTo("Project")}
          >
            Start the project
          </Button>
          <Button
            note="Write the training code yourself, in Python."
            onClick={() => goTo("Studio")}
          >
            Open the studio
          </Button>
          <Button kind="link" onClick={() => goTo("Compare")}>
            Try many seeds
          </Button>
          <Button kind="link" onClick={() => setSources([])}>
            Use your own data
          </Button>
        </Panel>
        <Panel title="Further chapters">
          <Chapters />
        </Panel>
      </div>
    </div>
  );
}

function Line({ step }: { step: Step }) {
  const state = useAnswer("ObserveStep", { subject: subjectOf(step), step: step.id });
  const { said, seen, right, explained } = progressOf(step, state);
  return (
    <li>
      <Button kind="link" onClick={() => goToStep(step)}>
        {step.title}
      </Button>
      <div>
        {seen && <Mark passed={right}>You said: {said}</Mark>}
        {seen && !right && <p>It was: {optionText(step, seen.outcome) ?? "none of these"}</p>}
        {!step.question && explained && (
          <Mark passed={right}>{right ? "Right at once" : "Worked out with help"}</Mark>
        )}
        {state && !seen && !explained && <span class="note">Not done yet</span>}
      </div>
      {seen && <Numbers {...seen} />}
    </li>
  );
}
