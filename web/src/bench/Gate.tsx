import { bench, facts } from "../bridge/state";
import { Explain } from "../reference/Reference";
import { technical } from "../shell/navigation";
import { count } from "../ui/format";
import { Panel } from "../ui/Panel";
import { Verdict } from "../ui/Verdict";

export function Gate() {
  const [now, { rule }] = [bench.value, facts.value];
  return (
    <Panel title="The gate" class="gate" aside={<code>{rule.name}</code>}>
      {now ? (
        <>
          <Verdict verdict={now.verdict} testId="verdict" />
          <p class="note">
            <b>Development evidence</b>: measured on the public grid. Looks so far:{" "}
            {count(now.looks)}.
            {technical.value &&
              now.work &&
              ` Fitted ${count(now.work.new_examples)} new and ${count(now.work.retained_examples)} retained examples; ${now.work.stored_examples} stored.`}
          </p>
        </>
      ) : (
        <div class="verdict">
          <p>A candidate is eligible only when both conditions hold.</p>
          <p class="condition old">
            <b>Retention.</b> Its error on the old device is at most <b>{rule.max_regression}</b>{" "}
            above the baseline's.
          </p>
          <p class="condition new">
            <b>Improvement.</b> Its error on the new device is at least{" "}
            <b>{rule.min_improvement}</b> below the baseline's.
          </p>
          <p class="note">
            Error is mean squared error (MSE). {facts.value.terms.threshold_caveat}
          </p>
        </div>
      )}
      <Explain topic="gate" />
    </Panel>
  );
}
