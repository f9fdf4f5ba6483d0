import { setControl } from "../bridge/controls";
import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { bench, controls, facts, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Expander } from "../ui/Panel";
import { CorrectLabels } from "./CorrectLabels";
import { setSources } from "./importing";

const COPPER = "copper-v1";

/** The built-in tasks, then the workspace's own tables. */
export function TaskPicker() {
  const { name, data } = controls.value.scenario;
  const { scenarios } = facts.value;
  const tables = useAnswer("ListTables", {}) ?? [];
  const { measured } = view.value.picture;
  return (
    <>
      <Select
        label="Scenario"
        value={data?.identity ?? name}
        options={[
          ...Object.entries(scenarios).map(([key, { title }]): [string, string] => [key, title]),
          ...tables.map(({ identity, title }): [string, string] => [identity, `Yours: ${title}`]),
        ]}
        onChange={(text) => setControl("scenario", text)}
      />
      {!data && <p class="note">{scenarios[name]?.lesson}</p>}
      {measured && <About />}
      <div class="row">
        <Button kind="link" onClick={() => setSources([])}>
          Use your own data
        </Button>
        {!measured && (
          <Button kind="link" onClick={() => setControl("scenario", COPPER)}>
            Try real measurements
          </Button>
        )}
      </div>
    </>
  );
}

function About() {
  const about = useAnswer("DescribeData", {});
  if (!about) return null;
  return (
    <div class="about-data stack">
      {controls.value.scenario.data && <p class="note">{about.summary}</p>}
      {about.credit && <p class="note">Data: {about.credit}</p>}
      {bench.value && about.diagnosis.length > 0 && (
        <Expander summary="Limits of this data">
          {about.diagnosis.map((finding) => (
            <p key={finding} class="note">
              {finding}
            </p>
          ))}
        </Expander>
      )}
      <CorrectLabels />
      <Expander summary="Take the model or the task away">
        <Exports />
      </Expander>
    </div>
  );
}

function Exports() {
  const forms = [
    ["py", "Python"],
    ["safetensors", "safetensors"],
  ] as const;
  return (
    <>
      <p class="note">
        The active model{bench.value && <bdi> ({bench.value.active.name})</bdi>}, taking and giving
        the data's own units:
      </p>
      <div class="row">
        {forms.map(([form, title]) => (
          <Button
            key={form}
            label={`Export the active model as ${title}`}
            blocked={bench.value ? null : "Train a baseline first."}
            onClick={() => attempt("ExportUsableModel", { form }).then(download)}
          >
            {title}
          </Button>
        ))}
      </div>
      <p class="note">The task, to hand to others. Its file holds any sealed rows too.</p>
      <Button onClick={() => attempt("ExportTask", {}).then(download)}>Export the task file</Button>
    </>
  );
}
