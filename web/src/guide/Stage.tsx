/** The parts of the bench that a step shows. They are the ones that Technical mode has. */

import { Claims } from "../bench/Claims";
import { KeepBaselineButton, Shipping } from "../bench/Decisions";
import { CurrentVerdict } from "../bench/Gate";
import { ModelLabels } from "../bench/Models";
import { Notices } from "../bench/Notices";
import { Scrubber } from "../bench/Scrubber";
import { useAdvice } from "../bridge/advice";
import { bench, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { Drifts } from "../chain/ChainRecord";
import { ContractControls } from "../contract/ContractControls";
import { Conditions } from "../contract/ContractDialog";
import { Curves } from "../plots/Curves";
import { Network } from "../plots/Network";
import { Regions } from "../plots/Regions";
import { Spike } from "../plots/Spike";
import type { Explanation } from "../protocol";
import { Button } from "../ui/Button";
import { Mark, Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Verdict } from "../ui/Verdict";
import { Actions } from "./Actions";
import { Arithmetic } from "./Arithmetic";
import { enter, type Part, STORY, type Step } from "./lesson";
import type { Progress } from "./progress";

interface Props {
  step: Step;
  progress: Progress;
}

export function Stage({ step, progress }: Props) {
  const [now, { state, seen, inView }] = [bench.value, progress];
  const elsewhere = state?.on_bench === false;
  const unopened = step.sample && !state?.exists;
  const parts = new Set<Part>([...step.show, ...((inView && step.question?.reveals) || [])]);
  // Another experiment's verdict would read as this step's answer.
  const has = (part: Part) => parts.has(part) && Boolean(now) && !elsewhere;
  const untouched = now?.active_is === "baseline" && now.candidate.digest === now.active.digest;
  const candidate = step !== STORY[0] || !untouched; // the first step has only the baseline
  if (unopened) {
    return (
      <div class="panel stack envelope">
        <code>{step.sample}.json</code>
        <Actions step={step} progress={progress} />
        <p class="note">It opens as an experiment of its own. Your work is kept.</p>
      </div>
    );
  }
  const beside = [
    parts.has("arithmetic") && <Arithmetic key="arithmetic" step={step} progress={progress} />,
    has("gate") && <Gate key="gate" brief={has("decisions")} other={inView && seen?.verdict} />,
    parts.has("contract") && !elsewhere && (
      <Panel key="contract" title="Your contract">
        {!now && <Conditions lines={view.value.terms.conditions} />}
        <ContractControls opensItself={false} />
      </Panel>
    ),
    has("claims") && now?.candidate_import && <Claims key="claims" {...now.candidate_import} />,
    has("decisions") && (
      <Panel key="decisions" title="Your decision" class="decisions">
        <Shipping />
      </Panel>
    ),
    has("keep") && (
      <Panel key="keep" title="Your decision" class="decisions">
        <KeepBaselineButton />
      </Panel>
    ),
    has("network") && !has("gate") && (
      <div key="network" class="panel">
        <Network />
      </div>
    ),
  ].filter(Boolean);
  const below = [
    has("network") && has("gate") && <Network key="network" />,
    has("regions") && <RegionBars key="regions" />,
    has("spike") && <Spike key="spike" />,
    has("drift") && <Drift key="drift" />,
    has("scrubber") && <Scrubber key="scrubber" />,
  ].filter(Boolean);
  return (
    <div class="stage">
      {now && (
        <section class="models" aria-label="Models">
          <ModelLabels candidate={candidate} />
        </section>
      )}
      <div class={below.length ? "panel stack shared" : "panel stack"}>
        {elsewhere ? <Elsewhere step={step} /> : <Actions step={step} progress={progress} />}
        <Notices />
        <Curves
          monitoring={parts.has("monitoring") || undefined}
          examples={!parts.has("monitoring")}
          candidate={candidate}
          change={has("change")}
        />
        {below}
      </div>
      {beside.length > 0 && <div class="stack beside">{beside}</div>}
    </div>
  );
}

function Elsewhere({ step }: { step: Step }) {
  return (
    <Notice tone="warning">
      <p>This step is about another experiment.</p>
      <Button onClick={() => enter(step)}>Return to it</Button>
    </Notice>
  );
}

/** A verdict on cases that nobody had seen outranks the one on the public cases. */
function Gate({ brief, other }: { brief: boolean; other?: Explanation | null | false }) {
  const { measured } = view.value.picture;
  const [open, unseen] = measured
    ? ["monitoring rows", "sealed rows"]
    : ["public grid", "fresh points"];
  const verdict = bench.value?.verdict;
  return (
    <Panel
      title={`The gate, on the ${other ? unseen : open}`}
      class={brief ? "gate brief" : "gate"}
    >
      {other ? <Verdict verdict={other} testId="evaluated-verdict" /> : <CurrentVerdict />}
      {other && verdict && (
        <p class="note">
          On the {open}: <Mark passed={verdict.eligible}>{verdict.headline}</Mark>
        </p>
      )}
    </Panel>
  );
}

function RegionBars() {
  const [advice, current] = useAdvice();
  return current && advice ? <Regions advice={advice} task={view.value.picture} /> : null;
}

function Drift() {
  const chain = useAnswer("ShowChain", {});
  return chain?.drifts.some(({ values }) => values.length > 1) ? <Drifts {...chain} /> : null;
}
