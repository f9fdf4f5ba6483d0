/** The guided path: predict, do it with the real controls, then see what the record says. */

import { useEffect, useState } from "preact/hooks";
import LESSON from "../../../static/lesson/guide.json";
import { evaluate } from "../bridge/evaluation";
import { attempt, reporting, send } from "../bridge/requests";
import { bench, facts, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { Observe } from "../protocol";
import { Prose } from "../reference/Prose";
import { Proofs } from "../reference/Reference";
import { goTo } from "../shell/navigation";
import { profile, remember } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Arithmetic } from "./Arithmetic";
import { openSample, SAMPLES } from "./samples";

interface Prediction {
  topic: Observe["topic"];
  question: string;
  options: [outcome: string, text: string][];
  task: string;
  /** The outcome that `lesson` explains. Other settings can give another. */
  usual: string;
  lesson: string;
  sample?: string;
}

interface Step {
  id: string;
  title: string;
  text: string;
  prediction?: Prediction;
}

const STEPS = LESSON as Step[];

export function Guide() {
  const at = STEPS[profile.value.guideStep] ? profile.value.guideStep : 0;
  const { id, title, text, prediction } = STEPS[at];
  const last = at === STEPS.length - 1;
  const [done, setDone] = useState("");
  return (
    <Panel
      title={title}
      class="guide"
      aside={<span class="note">{`${at + 1} of ${STEPS.length}`}</span>}
    >
      <progress aria-label="Steps of the guide" value={at + 1} max={STEPS.length} />
      <div class="stack" aria-live="polite">
        <Prose>{text}</Prose>
        {prediction && !prediction.sample && bench.value?.baseline_import && <BackToOwn />}
        {prediction && <Predict key={id} step={id} onDone={setDone} {...prediction} />}
        {id === "calculate" && <Arithmetic onDone={() => setDone(id)} />}
        {last && <Ending />}
      </div>
      <div class="heading">
        <Button
          blocked={at ? null : "This is the first step."}
          onClick={() => remember({ guideStep: at - 1 })}
        >
          Back
        </Button>
        <Button
          kind={last || done === id ? "primary" : "plain"}
          onClick={() => remember(last ? { mode: "technical" } : { guideStep: at + 1 })}
        >
          {last ? "Show every control" : "Next"}
        </Button>
      </div>
    </Panel>
  );
}

interface PredictProps extends Prediction {
  step: string;
  onDone: (step: string) => void;
}

function Predict({ step, onDone, topic, sample, ...words }: PredictProps) {
  const { predictions } = profile.value;
  const guess = predictions[step] ?? "";
  const seen = useAnswer("Observe", {
    topic,
    file: sample ? SAMPLES[sample].candidate.name : null,
  });
  const guessed = words.options.find(([outcome]) => outcome === guess)?.[1];
  useEffect(() => {
    if (seen && guessed) onDone(step);
  });
  if (seen && guessed) {
    return (
      <>
        <p class="note">
          {words.question} You said: {guessed}
        </p>
        <Notice tone={guess === seen.outcome ? "pass" : "warning"}>
          <p data-testid="finding">
            <b>{guess === seen.outcome ? "As you predicted." : "Not what you predicted."}</b>{" "}
            {seen.finding}
          </p>
        </Notice>
        <Prose>
          {seen.outcome === words.usual
            ? words.lesson
            : "With the default settings it goes another way. One run is one sample: the Compare page runs every seed."}
        </Prose>
      </>
    );
  }
  return (
    <>
      <Choice
        look="list"
        label={`Predict first. ${words.question}`}
        value={guess}
        options={words.options}
        onChange={(outcome) => remember({ predictions: { ...predictions, [step]: outcome } })}
      />
      {guessed && (
        <Notice>
          <div class="stack">
            <Prose>{words.task}</Prose>
            {sample && <Audit sample={sample} fresh={topic === "fresh-suite"} />}
          </div>
        </Notice>
      )}
    </>
  );
}

function Audit({ sample, fresh }: { sample: string; fresh: boolean }) {
  const [opened, setOpened] = useState(false);
  const open = () => reporting(() => openSample(sample).then(() => setOpened(true)));
  const test = () =>
    reporting(async () => {
      await send("Freeze", {});
      await evaluate(
        await send("DeclareFresh", { seed: "", cells: facts.value.terms.fresh_cells }),
      );
    });
  return (
    <Button once onClick={opened && fresh ? test : open}>
      {opened && fresh ? "Test on fresh cases" : "Open the sample"}
    </Button>
  );
}

function Ending() {
  return (
    <>
      <Proofs />
      <Prose>{"{review_caveat}"}</Prose>
      <div class="row">
        <BackToOwn />
        <Button kind="link" onClick={() => goTo("Compare")}>
          Try every seed
        </Button>
      </div>
    </>
  );
}

/** Leaves a sample, for the learner's first trained baseline or else an empty bench. */
function BackToOwn() {
  const experiment = view.value.experiments.find(({ imported }) => !imported)?.id ?? null;
  return (
    <Button kind="link" onClick={() => attempt("SelectExperiment", { experiment })}>
      Back to my own experiment
    </Button>
  );
}
