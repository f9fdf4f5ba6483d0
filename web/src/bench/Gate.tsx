import { Fragment } from "preact";
import { attempt } from "../bridge/requests";
import { moment } from "../bridge/scrubbing";
import { bench, facts, view } from "../bridge/state";
import type { Bench, OtherBaseline } from "../protocol";
import { Explain } from "../reference/Reference";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Verdict } from "../ui/Verdict";

export function Gate() {
  const [now, { rule, picture, limits_in_units }] = [bench.value, view.value];
  return (
    <Panel title="The gate" class="gate" aside={<code>{rule.name}</code>}>
      {now ? (
        <>
          <CurrentVerdict />
          {now.other_baseline && <OwnBaseline {...now.other_baseline} />}
          <p class="note">
            <b>Development evidence</b>: measured on the{" "}
            {picture.measured ? "monitoring rows" : "public grid"}. Looks so far: {count(now.looks)}
            .
          </p>

          <Expander summary="Exact numbers">
            <Exact {...now} />
          </Expander>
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
      {limits_in_units && <p class="note">{limits_in_units}</p>}
      <Explain topic="gate" />
    </Panel>
  );
}

/** The candidate's verdict, or that of the earlier update which the scrubber is on. */
export function CurrentVerdict() {
  const [verdict, back] = [bench.value?.verdict, moment.value];
  if (!verdict) return null;
  const shown = back
    ? { ...back.verdict, headline: `${back.verdict.headline} at update ${count(back.update)}` }
    : verdict;
  return <Verdict verdict={shown} testId="verdict" />;
}

function OwnBaseline({ note, can_open }: OtherBaseline) {
  return (
    <Notice tone="warning">
      <p data-testid="other-baseline">{note}</p>
      {can_open && (
        <Button once onClick={() => attempt("UseOwnBaseline", {})}>
          Judge it against that baseline
        </Button>
      )}
    </Notice>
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
    "Made-up fitted": count(work?.generated_examples),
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
