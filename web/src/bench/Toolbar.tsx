import { useId, useState } from "preact/hooks";
import { anyRefused, setControl, typed, withTyped } from "../bridge/controls";
import { attempt } from "../bridge/requests";
import { bench, controls, facts, training, view } from "../bridge/state";
import { adapt, PACES, pause } from "../bridge/training";
import { technical } from "../shell/navigation";
import { profile, remember } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Choice, Select } from "../ui/Field";
import { ControlField, Refusals } from "./ControlField";

export const WHILE_TRAINING = "Training is under way. Pause it, or let it finish.";

export function Toolbar() {
  const { blocked } = view.value;
  const { settings, updates } = controls.value;
  const busy = training.value ? WHILE_TRAINING : null;
  const refused = anyRefused.value ? "Correct the refused number first." : null;
  // A seed or task that is still being typed may lead to an experiment with no baseline yet.
  const leaving = "seed" in typed.value || "task-frequency" in typed.value;
  const errors = useId();
  return (
    <section class="toolbar" aria-label="Training">
      <Button
        kind="primary"
        blocked={refused ?? (leaving ? null : blocked.train_baseline)}
        once
        onClick={() => withTyped(() => attempt("TrainBaseline", {}))}
      >
        Train baseline
      </Button>
      <Strategy chosen={settings.strategy} />
      {technical.value && (
        <div class="row">
          <ControlField
            name="capacity"
            label="Capacity"
            value={settings.capacity}
            errorShownIn={errors}
          />
          <ControlField
            name="replay-frequency"
            label="Replay frequency"
            value={settings.replay_frequency}
            errorShownIn={errors}
          />
          <ControlField name="updates" label="Update count" value={updates} errorShownIn={errors} />
        </div>
      )}
      <div class="row">
        <Button
          kind="primary"
          blocked={busy ?? blocked.adapt ?? refused}
          onClick={() => withTyped(() => adapt(false))}
        >
          Adapt
        </Button>
        <Button
          blocked={busy ?? blocked.adapt ?? refused}
          onClick={() => withTyped(() => attempt("Step", {}))}
        >
          Step
        </Button>
        <Button
          blocked={busy || bench.value?.remaining ? null : "Nothing is training."}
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
      <Refusals id={errors} names={["capacity", "replay-frequency", "updates"]} />
    </section>
  );
}

/** Shows a click at once, and Python's own word as soon as it has answered. */
function Strategy({ chosen }: { chosen: string }) {
  const [clicked, setClicked] = useState<string | null>(null);
  const choose = async (text: string) => {
    setClicked(text);
    await setControl("strategy", text);
    setClicked((latest) => (latest === text ? null : latest));
  };
  return (
    <Choice
      label="Strategy"
      value={clicked ?? chosen}
      options={Object.entries(facts.value.strategies)}
      onChange={choose}
    />
  );
}
