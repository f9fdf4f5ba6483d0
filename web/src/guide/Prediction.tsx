import { bench } from "../bridge/state";
import { pinnedUnit } from "../plots/highlight";
import type { Observation } from "../protocol";
import { Prose } from "../reference/Prose";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { answer, answerTo } from "./answers";
import type { Question, Step } from "./lesson";
import { exploring } from "./ownRun";
import { optionText, type Progress } from "./progress";
import { useFocusIfLost } from "./useFocusIfLost";

interface Props {
  step: Step;
  progress: Progress;
}

export function Prediction({ step, progress }: Props) {
  const { state, seen, explained, besideOther } = progress;
  const region = useFocusIfLost(seen && `${explained} ${besideOther}`);
  const stopExploring = () => {
    exploring.value = null;
  };
  const question = step.question as Question;
  const waiting = !state && progress.said;
  return (
    <div
      class={seen ? "stack prediction seen" : "stack prediction"}
      ref={region}
      tabIndex={-1}
      aria-live="polite"
    >
      {!seen && !waiting && <Predict step={step} question={question} progress={progress} />}
      {seen && !besideOther && !explained && <Hint step={step} question={question} />}
      {seen && !besideOther && explained && <Finding {...{ step, question, progress, seen }} />}
      {seen && besideOther && state?.on_bench && (
        <Notice>
          <p class="note">You are trying another run.</p>
          <Button kind="link" onClick={stopExploring}>
            Show this step's run
          </Button>
        </Notice>
      )}
    </div>
  );
}

function Predict({ step, question, progress: { said, state } }: Props & { question: Question }) {
  const trainsItself = step.goal?.topic === "baseline" || step.show.includes("drift");
  const untrained = !bench.value && !step.sample && !step.digits && !trainsItself;
  const builtOn = step.goal?.topic === "rollback" || step.goal?.topic === "renamed";
  const unopened = builtOn && state?.exists === false;
  return (
    <>
      <Options
        label={`Predict first. ${question.ask}`}
        question={question}
        chosen={answerTo(step, "prediction")}
        onChoose={(outcome) => answer(step, "prediction", outcome)}
      />
      {said && (
        <Notice>
          <div data-testid="task">
            <Prose>
              {[
                untrained && "First press **Train baseline**.",
                unopened && "First press **Open the sample**.",
                state?.unfinished,
                question.task,
              ]
                .filter(Boolean)
                .join(" ")}
            </Prose>
          </div>
        </Notice>
      )}
    </>
  );
}

function Hint({ step, question }: { step: Step; question: Question }) {
  const settle = (outcome: string) => answer(step, "second", outcome);
  return (
    <>
      <Notice tone="warning">
        <p data-testid="step-hint">
          <b>Not what you predicted.</b> {question.hint}
        </p>
      </Notice>
      <Options label={`Answer again. ${question.ask}`} question={question} onChoose={settle} />
      <Button kind="link" onClick={() => settle("shown")}>
        Show the answer
      </Button>
    </>
  );
}

function Finding(props: Props & { question: Question; seen: Observation }) {
  const { step, question, progress, seen } = props;
  const corrected = answerTo(step, "second") === seen.outcome;
  const usual = seen.outcome === question.usual;
  return (
    <>
      <Notice tone={progress.right || corrected ? "pass" : "info"}>
        <div data-testid="finding">
          <p>
            <b>{progress.right ? "As you predicted." : corrected ? "Yes." : "The answer:"}</b>{" "}
            {optionText(step, seen.outcome) ?? "None of these"}.
          </p>
          <Numbers {...seen} />
        </div>
      </Notice>
      <Prose>
        {usual
          ? question.lesson
          : `With the default seed and settings, the answer is “${optionText(step, question.usual)}”. Results differ between seeds. The Compare page can try many.`}
      </Prose>
      {usual && progress.inView && question.look && <Prose>{question.look}</Prose>}
      {usual && question.freeze && (seen.frozen || !progress.standsIn) && (
        <Notice>
          <Prose>{question.freeze[seen.frozen ? 1 : 0]}</Prose>
        </Notice>
      )}
      {usual && progress.inView && question.unit && seen.unit !== null && (
        <MovedUnit unit={seen.unit} text={question.unit} />
      )}
    </>
  );
}

/** Kept back until asked for, so that the first sight of forgetting has only two curves. */
function MovedUnit({ unit, text }: { unit: number; text: string }) {
  const lit = pinnedUnit.value === unit;
  const toggle = () => {
    pinnedUnit.value = lit ? null : unit;
  };
  return (
    <>
      <Button kind="link" onClick={toggle}>
        {lit ? `Hide unit ${unit + 1}` : "Which unit moved most?"}
      </Button>
      {lit && <Prose>{text}</Prose>}
    </>
  );
}

export function Numbers({ numbers }: Observation) {
  return (
    <ul class="numbers">
      {numbers.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

interface OptionsProps {
  label: string;
  question: Question;
  chosen?: string;
  onChoose: (outcome: string) => void;
}

/** Buttons, because an arrow key on radio buttons would answer while it only meant to move. */
function Options({ label, question, chosen, onChoose }: OptionsProps) {
  return (
    <fieldset class="options">
      <legend>{label}</legend>
      {question.options.map(([outcome, text]) => (
        <button
          key={outcome}
          type="button"
          aria-pressed={outcome === chosen}
          onClick={({ detail: clicks }) => clicks <= 1 && onChoose(outcome)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}
