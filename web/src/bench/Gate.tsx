import { Fragment } from "preact";
import { attempt } from "../bridge/requests";
import { moment } from "../bridge/scrubbing";
import { bench, facts, view } from "../bridge/state";
import { ContractControls } from "../contract/ContractControls";
import { Conditions } from "../contract/ContractDialog";
import { Disagreement } from "../contract/Disagreement";
import type { Exact, OtherBaseline } from "../protocol";
import { Explain } from "../reference/Reference";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Verdict } from "../ui/Verdict";

export function Gate() {
  const [now, { terms, picture }] = [bench.value, view.value];
  return (
    <Panel title="The gate" class="gate" aside={<code>{terms.title}</code>}>
      {now ? (
        <>
          <CurrentVerdict />
          <Disagreement />
          {now.other_baseline && <OwnBaseline {...now.other_baseline} />}
          <p class="note">
            <b>Development evidence</b>: measured on the{" "}
            {picture.measured ? "monitoring rows" : "public grid"}. Looks so far: {count(now.looks)}
            .
          </p>

          <Expander summary="Exact numbers">
            <ExactNumbers {...(moment.value ?? now).exact} />
          </Expander>
        </>
      ) : terms.is_contract ? (
        <Conditions lines={terms.conditions} />
      ) : (
        <div class="verdict">
          <p>A candidate is eligible only when both conditions hold.</p>
          <p class="condition old">
            <b>Retention.</b> Its error on the old device is at most{" "}
            <b>{facts.value.terms.max_regression}</b> above the baseline's.
          </p>
          <p class="condition new">
            <b>Improvement.</b> Its error on the new device is at least{" "}
            <b>{facts.value.terms.min_improvement}</b> below the baseline's.
          </p>
          <p class="note">
            Error is mean squared error (MSE). {facts.value.terms.threshold_caveat}
          </p>
        </div>
      )}
      <ContractControls />
      {!terms.is_contract && <Explain topic="gate" />}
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

function ExactNumbers({ errors, work, digest }: Exact) {
  const numbers = {
    ...errors,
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
        <Digest value={digest} whole />
      </dd>
    </dl>
  );
}
