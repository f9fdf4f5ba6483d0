/** The parts of the bench that a step shows. They are the ones that Technical mode has. */

import { Claims } from "../bench/Claims";
import { KeepBaselineButton, Shipping } from "../bench/Decisions";
import { CurrentVerdict } from "../bench/Gate";
import { ModelCard, ModelLabels } from "../bench/Models";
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
import { enter, isAboutBaseline, type Part, type Step } from "./lesson";
import { exploring } from "./ownRun";
import type { Progress } from "./progress";
import { SAMPLES } from "./samples";
import { TestSets, Users } from "./TestSet";

interface Props {
  step: Step;
  progress: Progress;
}

export function Stage({ step, progress }: Props) {
  const [now, { state, seen, inView, standsIn }] = [bench.value, progress];
  const elsewhere = state?.on_bench === false;
  const unopened = !state?.exists;
  const parts = new Set<Part>([...step.show, ...((inView && step.question?.reveals) || [])]);
  // Another experiment's verdict would read as this step's answer.
  const has = (part: Part) => parts.has(part) && Boolean(now) && !elsewhere;
  const candidate = !isAboutBaseline(step);
  // These act on the candidate, so they are not offered beside another run.
  const offers = (part: Part) => has(part) && !standsIn;
  if (step.sample && unopened) {
    return (
      <div class="panel stack envelope">
        <dl>
          <dt>Candidate</dt>
          <dd>
            <code>{SAMPLES[step.sample].candidate}</code>
          </dd>
          <dt>Baseline</dt>
          <dd>
            <code>{SAMPLES[step.sample].baseline}</code>
          </dd>
        </dl>
        <Actions step={step} progress={progress} />
        <p class="note">It opens as an experiment of its own. Your work is kept.</p>
      </div>
    );
  }
  const beside = [
    parts.has("arithmetic") && <Arithmetic key="arithmetic" step={step} progress={progress} />,
    has("gate") && (
      <Gate key="gate" brief={step.show.includes("decisions")} other={inView && seen?.verdict} />
    ),
    parts.has("contract") && !elsewhere && (
      <Panel key="contract" title="Your contract">
        {!now && <Conditions lines={view.value.terms.conditions} />}
        <ContractControls opensItself={false} />
      </Panel>
    ),
    has("claims") && now?.candidate_import && <Claims key="claims" {...now.candidate_import} />,
    has("test-sets") && <TestSets key="test-sets" />,
    offers("decisions") && (
      <Panel key="decisions" title="Your decision" class="decisions">
        <Shipping asksToFreeze={progress.asksToFreeze} />
      </Panel>
    ),
    has("spike") && has("users") && (
      <div key="spike" class="panel">
        <Spike />
      </div>
    ),
    offers("keep") && (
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
    has("users") && (
      <Users key="users" of={step.goal?.topic === "rollback" ? "active" : "tested"} />
    ),
    has("spike") && !has("users") && <Spike key="spike" />,
    has("drift") && <Drift key="drift" />,
    offers("scrubber") && <Scrubber key="scrubber" />,
  ].filter(Boolean);
  return (
    <div class={step.sample ? "stage sample" : "stage"}>
      {now && (
        <section class="models" aria-label="Models">
          <ModelLabels candidate={candidate && !standsIn} />
          {candidate && standsIn && (
            <div class="model stored">
              <h2>This step's run</h2>
              <ModelCard card={now.candidate} />
            </div>
          )}
        </section>
      )}
      <div class={below.length ? "panel stack shared" : "panel stack"}>
        {elsewhere && <Elsewhere step={step} />}
        {standsIn && candidate && <OwnRun step={step} />}
        {!elsewhere && !standsIn && <Actions step={step} progress={progress} />}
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

function OwnRun({ step }: { step: Step }) {
  const explore = () => {
    exploring.value = step;
    document.getElementById("step-title")?.focus({ preventScroll: true });
  };
  return (
    <p class="note" data-testid="own-run">
      The pictures show this step's run. Your candidate is still{" "}
      <bdi>{view.value.bench?.candidate.name}</bdi>.{" "}
      <Button kind="link" onClick={explore}>
        Show my candidate
      </Button>
    </p>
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

/** A verdict on cases that nobody had seen outranks the one on the validation set. */
function Gate({ brief, other }: { brief: boolean; other?: Explanation | null | false }) {
  const verdict = bench.value?.verdict;
  return (
    <Panel
      title={`The gate, on the ${other ? "test set" : "validation set"}`}
      class={brief ? "gate brief" : "gate"}
    >
      {other ? <Verdict verdict={other} testId="evaluated-verdict" /> : <CurrentVerdict />}
      {other && verdict && (
        <p class="note">
          On the validation set: <Mark passed={verdict.eligible}>{verdict.headline}</Mark>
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
