import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { anyRefused, typed, withTyped } from "../bridge/controls";
import { cancelJob } from "../bridge/jobs";
import { attempt } from "../bridge/requests";
import { whileScrubbed } from "../bridge/scrubbing";
import { bench, controls, training, view } from "../bridge/state";
import { adapt, fitted, PACES, pause, trainBaseline } from "../bridge/training";
import { importCandidate } from "../data/OrderDialog";
import { profile, remember } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Panel } from "../ui/Panel";
import { Term } from "../ui/Term";
import { Working } from "../ui/Working";
import { ControlField, Refusals } from "./ControlField";
import { MoreStrategies, StrategyChoice, StrategyIdea, StrategyOptions } from "./Strategy";

export const WHILE_TRAINING = "Training is running. Pause it, or let it finish.";

const refused = () => (anyRefused.value ? "Correct the refused number first." : null);
const whyNotAdapt = () =>
  training.value ? WHILE_TRAINING : (whileScrubbed.value ?? view.value.blocked.adapt ?? refused());

/** The first two steps of the loop. */
export function Toolbar() {
  return (
    <div class="toolbar">
      <Train />
      <Adapt />
    </div>
  );
}

function Train() {
  const { blocked, next_action } = view.value;
  // A seed or task that is still being typed may lead to an experiment with no baseline yet.
  const leaving = ["seed", "task-frequency", "baseline-updates"].some(
    (name) => name in typed.value,
  );
  return (
    <Panel title="Train" step={1}>
      <p class="note">
        The <Term name="baseline" /> learns the <span class="old">old device</span>.
      </p>
      <Button
        kind={next_action === "train" ? "primary" : "plain"}
        blocked={refused() ?? (leaving ? null : blocked.train_baseline)}
        once
        onClick={() => withTyped(trainBaseline)}
      >
        Train baseline
      </Button>
      <Working
        label="Training the baseline"
        share={fitted.value}
        onCancel={() => cancelJob("FitBaseline")}
      />
    </Panel>
  );
}

function Adapt() {
  const [errors, next, unfinished] = [useId(), view.value.next_action, bench.value?.remaining];
  const choosing = next === "choose" && !training.value;
  return (
    <Panel
      title="Adapt"
      step={2}
      aside={choosing && <b class="note choosing">Try another strategy</b>}
    >
      <p class="note">
        A <Term name="candidate" /> learns the <span class="new">new device</span>, and may{" "}
        <Term name="catastrophic forgetting">forget</Term>.
      </p>
      <StrategyChoice />
      <StrategyIdea />
      <ControlField
        name="updates"
        label="Training steps"
        value={controls.value.updates}
        errorShownIn={errors}
      />
      <div class="run">
        <Button
          kind={next === "adapt" && !unfinished ? "primary" : "plain"}
          blocked={whyNotAdapt()}
          onClick={() => withTyped(() => adapt(false))}
        >
          Adapt
        </Button>
        {(training.value || (Boolean(unfinished) && !whileScrubbed.value)) && <PauseButton />}
      </div>
      <Refusals id={errors} names={["updates"]} />
      <FileButton label="Import candidate" onFiles={([file]) => importCandidate(file)} />
    </Panel>
  );
}

/** It goes when the run ends, and hands the focus to Adapt. */
function PauseButton() {
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = place.current;
    return () => {
      if (!element?.contains(document.activeElement)) return;
      element.parentElement?.querySelector("button")?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <div ref={place}>
      {training.value ? (
        <Button onClick={pause}>Pause</Button>
      ) : (
        <Button kind="primary" onClick={() => adapt(true)}>
          Continue
        </Button>
      )}
    </div>
  );
}

export function TrainingSettings() {
  return (
    <Panel title="Training">
      <MoreStrategies />
      <StrategyOptions />
      <Select
        label="Pace"
        value={profile.value.pace}
        options={Object.keys(PACES).map((pace) => [pace, pace])}
        onChange={(pace) => remember({ pace })}
      />
      <div class="row">
        <Button blocked={whyNotAdapt()} onClick={() => withTyped(() => attempt("Step", {}))}>
          Step
        </Button>
        <Button blocked={view.value.blocked.restart} onClick={() => attempt("Restart", {})}>
          Restart from baseline
        </Button>
      </div>
    </Panel>
  );
}
