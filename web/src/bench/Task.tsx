import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { controls, facts } from "../bridge/state";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Select } from "../ui/Field";
import { Panel } from "../ui/Panel";
import { ControlField } from "./ControlField";

export function Task() {
  const [link, setLink] = useState<string>();
  const { scenario, seed } = controls.value;
  const { scenarios } = facts.value;
  const share = async () => {
    const query = await attempt("MakeLink", {});
    if (query) setLink(new URL(`#${query}`, location.href).href);
  };
  return (
    <Panel title="Task">
      <Select
        label="Scenario"
        value={scenario.name}
        options={Object.entries(scenarios).map(([name, { title }]) => [name, title])}
        onChange={(text) => attempt("SetControl", { name: "scenario", text })}
      />
      <p class="note">{scenarios[scenario.name]?.lesson}</p>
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
      </div>
      <p class="note">Another task or seed opens another experiment, and keeps this one.</p>
      <Button kind="link" onClick={share}>
        Link to these settings
      </Button>
      {link && (
        <Dialog title="Start a room from the same place" onClose={() => setLink(undefined)}>
          <Field label="Link" value={link} onInput={() => {}} />
          <p class="note">
            It carries the settings, and none of your work. For a copy of the bench at another
            address, add the part from # onwards to that address.
          </p>
        </Dialog>
      )}
    </Panel>
  );
}
