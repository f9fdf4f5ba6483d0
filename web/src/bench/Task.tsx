import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { controls } from "../bridge/state";
import { TaskPicker } from "../data/TaskPicker";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Panel } from "../ui/Panel";
import { ControlField } from "./ControlField";

export function Task() {
  const [link, setLink] = useState<string>();
  const { scenario, seed } = controls.value;
  const share = async () => {
    const query = await attempt("MakeLink", {});
    if (query) setLink(new URL(`#${query}`, location.href).href);
  };
  return (
    <Panel title="Task">
      <TaskPicker />
      <div class="row">
        {scenario.task_frequency && (
          <ControlField
            name="task-frequency"
            label="Task frequency ω"
            mode="decimal"
            value={scenario.task_frequency}
          />
        )}
        <ControlField name="seed" label="Seed" value={seed} />
        {scenario.data && (
          <ControlField
            name="baseline-updates"
            label="Baseline training steps"
            value={scenario.baseline_updates}
          />
        )}
      </div>
      <p class="note">Another task or seed opens another experiment, and keeps this one.</p>
      <Button kind="link" onClick={share}>
        Link to these settings
      </Button>
      {link && (
        <Dialog title="Share these settings" onClose={() => setLink(undefined)}>
          <Field label="Link" value={link} onInput={() => {}} />
          <p class="note">
            The link holds the settings, and none of your work. For a copy of the bench at another
            address, add the part from # onwards to that address.
          </p>
          {scenario.data && (
            <p class="note">
              It names your task, but does not hold the data. Share the task file too. The link
              works for anyone who has opened that file.
            </p>
          )}
        </Dialog>
      )}
    </Panel>
  );
}
