import { useId } from "preact/hooks";
import { anyRefused, typed, withTyped } from "../bridge/controls";
import { cancelJob } from "../bridge/jobs";
import { attempt } from "../bridge/requests";
import { whileScrubbed } from "../bridge/scrubbing";
import { bench, controls, training, view } from "../bridge/state";
import { adapt, fitted, PACES, pause, trainBaseline } from "../bridge/training";
import { profile, remember } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Working } from "../ui/Working";
import { ControlField, Refusals } from "./ControlField";
import { StrategyChoice, StrategyDetails } from "./Strategy";

export const WHILE_TRAINING = "Training is under way. Pause it, or let it finish.";

export function Toolbar() {
  const { blocked, strategy } = view.value;
  const { updates } = controls.value;
  const busy = training.value ? WHILE_TRAINING : null;
  const refused = anyRefused.value ? "Correct the refused number first." : null;
  // A seed or task that is still being typed may lead to an experiment with no baseline yet.
  const leaving = ["seed", "task-frequency", "baseline-updates"].some(
    (name) => name in typed.value,
  );
  const errors = useId();
  return (
    <section class="toolbar" aria-label="Training">
      <Button
        kind="primary"
        blocked={refused ?? (leaving ? null : blocked.train_baseline)}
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
      <StrategyChoice />
      <ControlField name="updates" label="Update count" value={updates} errorShownIn={errors} />
      <div class="row run">
        <Button
          kind="primary"
          blocked={busy ?? whileScrubbed.value ?? blocked.adapt ?? refused}
          onClick={() => withTyped(() => adapt(false))}
        >
          Adapt
        </Button>
        <Button
          blocked={busy ?? whileScrubbed.value ?? blocked.adapt ?? refused}
          onClick={() => withTyped(() => attempt("Step", {}))}
        >
          Step
        </Button>
        <Button
          blocked={busy || bench.value?.remaining ? whileScrubbed.value : "Nothing is training."}
          onClick={busy ? pause : () => adapt(true)}
        >
          {!busy && bench.value?.remaining ? "Continue" : "Pause"}
        </Button>
        <Button blocked={blocked.restart} onClick={() => attempt("Restart", {})}>
          Restart from baseline
        </Button>
      </div>
      <Select
        label="Pace"
        value={profile.value.pace}
        options={Object.keys(PACES).map((pace) => [pace, pace])}
        onChange={(pace) => remember({ pace })}
      />
      <StrategyDetails errorShownIn={errors} />
      <Refusals id={errors} names={["updates", ...strategy.options.map(({ name }) => name)]} />
    </section>
  );
}
