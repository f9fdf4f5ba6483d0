import { Fragment } from "preact";
import { bench, facts } from "../bridge/state";
import type { Bench } from "../protocol";
import { Explain } from "../reference/Reference";
import { technical } from "../shell/navigation";
import { Digest } from "../ui/Digest";
import { count } from "../ui/format";
import { Expander, Panel } from "../ui/Panel";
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
          </p>
          {technical.value && (
            <Expander summary="Exact numbers">
              <Exact {...now} />
            </Expander>
          )}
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

function Exact({ baseline_scores, candidate_scores, work, candidate }: Bench) {
  const numbers = {
    "Baseline old MSE": baseline_scores.old_mse,
    "Baseline new MSE": baseline_scores.new_mse,
    "Candidate old MSE": candidate_scores.old_mse,
    "Candidate new MSE": candidate_scores.new_mse,
    "New examples fitted": count(work?.new_examples),
    "Retained fitted": count(work?.retained_examples),
    "Examples stored": count(work?.stored_examples),
  };
  return (
    <dl data-testid="exact-numbers">
      {Object.entries(numbers).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            <code>{value}</code>
          </dd>
        </Fragment>
      ))}
      <dt>Candidate digest</dt>
      <dd>
        <Digest value={candidate.digest} whole />
      </dd>
    </dl>
  );
}
