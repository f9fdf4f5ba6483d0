import { useEffect, useState } from "preact/hooks";
import { messageOf, send } from "../bridge/requests";
import { facts } from "../bridge/state";
import type { Explanation, WorkedExample } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Verdict } from "../ui/Verdict";

const LABELS = {
  baseline_old: "Baseline old MSE",
  baseline_new: "Baseline new MSE",
  candidate_old: "Candidate old MSE",
  candidate_new: "Candidate new MSE",
};
type Typed = typeof LABELS;

export const typedFrom = ({ baseline, candidate }: WorkedExample): Typed => ({
  baseline_old: String(baseline.old_mse),
  baseline_new: String(baseline.new_mse),
  candidate_old: String(candidate.old_mse),
  candidate_new: String(candidate.new_mse),
});

export function Calculator() {
  const { examples } = facts.value;
  const [typed, setTyped] = useState(typedFrom(examples[0]));
  const [result, setResult] = useState<Explanation | string>();
  useEffect(() => {
    send("Calculate", typed).then(setResult, (refusal) => setResult(messageOf(refusal)));
  }, [typed]);
  return (
    <div class="calculator stack" data-testid="calculator">
      <p>
        <b>Gate calculator.</b> Arithmetic practice only: typed errors are not evidence, and can
        release nothing.
      </p>
      <div class="row">
        {examples.map((example, at) => (
          <Button key={at} onClick={() => setTyped(typedFrom(example))}>
            Worked example {at + 1}
          </Button>
        ))}
      </div>
      <div class="four">
        {(Object.keys(LABELS) as (keyof Typed)[]).map((name) => (
          <Field
            key={name}
            label={LABELS[name]}
            mode="decimal"
            value={typed[name]}
            onInput={(text) => setTyped((before) => ({ ...before, [name]: text }))}
          />
        ))}
      </div>
      <div role="status">
        {typeof result === "string" ? (
          <Notice tone="warning">{result}</Notice>
        ) : (
          result && <Verdict verdict={result} />
        )}
      </div>
    </div>
  );
}
