import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { facts } from "../bridge/state";
import type { Checked } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { decimal } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Table } from "../ui/Table";

/** The learner works out the gate for the worked example that fails. */
export function Arithmetic({ onDone }: { onDone: () => void }) {
  const [regression, setRegression] = useState("");
  const [improvement, setImprovement] = useState("");
  const [checked, setChecked] = useState<Checked>();
  const { baseline, candidate } = facts.value.examples[1];
  const [old, fresh] = [checked?.verdict.retention, checked?.verdict.improvement];
  return (
    <>
      <Table
        caption="Errors of a made-up update"
        columns={["Model", "Old error", "New error"]}
        numeric={[1, 2]}
        rows={Object.entries({ Baseline: baseline, Candidate: candidate }).map(([name, scores]) => [
          name,
          decimal(scores.old_mse, 2),
          decimal(scores.new_mse, 2),
        ])}
      />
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
        <Button
          onClick={() =>
            attempt("CheckArithmetic", { regression, improvement }).then(setChecked).then(onDone)
          }
        >
          Check
        </Button>
      </div>
      {checked && old && fresh && (
        <Notice tone={checked.right ? "pass" : "warning"}>
          <p data-testid="finding">
            <b>{checked.right ? "Right." : "Not quite."}</b> The rise is {old.value} {old.relation}{" "}
            {old.limit}, and the fall {fresh.value} {fresh.relation} {fresh.limit}.{" "}
            {checked.verdict.reason} No gain makes up for that.
          </p>
        </Notice>
      )}
    </>
  );
}
