import { Fragment } from "preact";
import { attempt } from "../bridge/requests";
import { moment } from "../bridge/scrubbing";
import { bench, facts, view } from "../bridge/state";
import { ContractControls } from "../contract/ContractControls";
import { Conditions } from "../contract/ContractDialog";
import { Disagreement } from "../contract/Disagreement";
import type { Exact, OtherBaseline } from "../protocol";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { count } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Term } from "../ui/Term";
import { Verdict } from "../ui/Verdict";
import { isOpen } from "./Section";

export function Gate() {
  const [now, { terms }] = [bench.value, view.value];
  const limits = facts.value.terms;
  return (
    <Panel title="The gate" step={3} class="gate" aside={<span class="note">{terms.title}</span>}>
      {now ? (
        <>
          <CurrentVerdict />
          <Disagreement />
          {now.other_baseline && <OwnBaseline {...now.other_baseline} />}
          <p class="note">
            Development evidence, from the <Term name="validation set" />. Looks: {count(now.looks)}
            .
          </p>
        </>
      ) : terms.is_contract ? (
        <Conditions lines={terms.conditions} />
      ) : (
        <div class="verdict">
          <p>
            A candidate is <Term name="eligible" /> only if it meets both conditions.
          </p>
          <p class="condition old">
            <b>Retention.</b> Its <Term name="error" /> on the old device is at most{" "}
            <b>{limits.max_regression}</b> above the baseline's.
          </p>
          <p class="condition new">
            <b>Improvement.</b> Its error on the new device is at least{" "}
            <b>{limits.min_improvement}</b> below the baseline's.
          </p>
        </div>
      )}
      <ContractControls offersChange={isOpen("settings")} />
    </Panel>
  );
}

/** The candidate's verdict, or that of the earlier training step which the scrubber is on. */
export function CurrentVerdict() {
  const [verdict, back] = [bench.value?.verdict, moment.value];
  if (!verdict) return null;
  const shown = back
    ? { ...back.verdict, headline: `${back.verdict.headline} at step ${count(back.update)}` }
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

export function ExactNumbers() {
  const shown = moment.value ?? bench.value;
  return <Expander summary="Exact numbers">{shown && <Numbers {...shown.exact} />}</Expander>;
}

function Numbers({ errors, work, digest }: Exact) {
  const numbers = {
    ...errors,
    "New examples used": count(work?.new_examples),
    "Old examples used": count(work?.retained_examples),
    "Made-up examples used": count(work?.generated_examples),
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
