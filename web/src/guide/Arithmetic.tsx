import { useState } from "preact/hooks";
import { messageOf, send } from "../bridge/requests";
import { facts } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { typedFrom } from "../reference/Calculator";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { decimal } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Verdict } from "../ui/Verdict";
import { answer, answerTo } from "./answers";
import type { Step } from "./lesson";
import type { Progress } from "./progress";
import { useFocusIfLost } from "./useFocusIfLost";

/** The learner works out the gate for the worked example that fails. */
export function Arithmetic({ step, progress }: { step: Step; progress: Progress }) {
  const { baseline, candidate } = facts.value.examples[1];
  const region = useFocusIfLost(progress.explained);
  return (
    <Panel title="Check this example against the contract">
      <Table
        caption="Errors in the example"
        columns={["Model", "Old error", "New error"]}
        numeric={[1, 2]}
        rows={Object.entries({ Baseline: baseline, Candidate: candidate }).map(([name, scores]) => [
          name,
          decimal(scores.old_mse, 2),
          decimal(scores.new_mse, 2),
        ])}
      />
      <div class="stack prediction" ref={region} tabIndex={-1} aria-live="polite">
        {progress.explained ? <Solution step={step} /> : <Attempt step={step} />}
      </div>
    </Panel>
  );
}

function Attempt({ step }: { step: Step }) {
  const [regression, setRegression] = useState("");
  const [improvement, setImprovement] = useState("");
  const [said, setSaid] = useState("");
  const tried = Boolean(answerTo(step, "prediction"));
  const check = async (event: Event) => {
    event.preventDefault();
    try {
      const hints = await send("CheckArithmetic", { regression, improvement });
      setSaid(`Not quite. ${hints.join(" ")}`);
      if (!tried) answer(step, "prediction", hints.length ? "wrong" : "right");
      else if (!hints.length) answer(step, "second", "right");
    } catch (refusal) {
      setSaid(messageOf(refusal));
    }
  };
  return (
    <form class="stack" onSubmit={check}>
      <div class="row">
        <Field
          label="Old error rose by"
          mode="decimal"
          value={regression}
          onInput={setRegression}
        />
        <Field
          label="New error fell by"
          mode="decimal"
          value={improvement}
          onInput={setImprovement}
        />
        <button type="submit" class="button primary">
          Check
        </button>
      </div>
      {said && (
        <Notice tone="warning">
          <p data-testid="step-hint">{said}</p>
        </Notice>
      )}
      {tried && (
        <Button kind="link" onClick={() => answer(step, "second", "shown")}>
          Show the answer
        </Button>
      )}
    </form>
  );
}

function Solution({ step }: { step: Step }) {
  const verdict = useAnswer("Calculate", typedFrom(facts.value.examples[1]));
  const shown = answerTo(step, "second") === "shown";
  return (
    <>
      <Notice tone={shown ? "info" : "pass"}>
        <p data-testid="finding">
          <b>{shown ? "The answer:" : "Right."}</b> The old error rose too much. The candidate
          fails, however much it gains on the new device.
        </p>
      </Notice>
      {verdict && <Verdict verdict={verdict} />}
    </>
  );
}
