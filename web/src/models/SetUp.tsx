/** The files, the columns and the contract, which the user confirms before any result. */

import { useEffect, useState } from "preact/hooks";
import { download } from "../bridge/files";
import { cancelJob, runJob } from "../bridge/jobs";
import { attempt, reporting } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import { Conditions } from "../contract/ContractDialog";
import { ReadingChoices } from "../data/ReadingChoices";
import type { CasesPreview, GridChoices, ModelBench, ModelForm, ModelsView } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Panel } from "../ui/Panel";
import { addModelFiles, asFile, digitsSample } from "./adding";
import { Experiments } from "./Experiments";
import { type ChosenFiles, chosenFiles, FileChoices, StoredFiles } from "./FileChoices";
import { Columns, Groups } from "./FormFields";
import { Credit, RunButton } from "./parts";
import { gate, uploadStored } from "./running";
import { choices, choose, files, NO_CHOICES, type StoredFile } from "./stored";

const SAMPLE = ["baseline.onnx", "replay-100.onnx", "cases.csv"];

export function SetUp({ view }: { view: ModelsView }) {
  const { bench, experiments } = view;
  const chosen = chosenFiles(bench);
  const picker = experiments.length > 0 && <Experiments view={view} />;
  if (!bench && !files.value.length && !choices.value.form) {
    return (
      <div class="model-setup alone">
        {picker}
        <Welcome limits={view.limits} />
      </div>
    );
  }
  return (
    <div class="model-setup">
      <Panel title="Files">
        {picker}
        <FileChoices chosen={chosen} bench={bench} />
        <StoredFiles />
      </Panel>
      {chosen.cases ? (
        <Contract key={chosen.cases.sha256} cases={chosen.cases} chosen={chosen} bench={bench} />
      ) : bench ? (
        <Panel title="The contract">
          <Conditions lines={bench.conditions} />
          <Button onClick={() => choose({ form: null })}>Back</Button>
        </Panel>
      ) : (
        <Welcome limits={view.limits} />
      )}
    </div>
  );
}

function Welcome({ limits }: { limits: string }) {
  const openSample = async () =>
    addModelFiles((await Promise.all(SAMPLE.map(digitsSample))).map(asFile));
  return (
    <section class="panel stack drop-here">
      <h2>Gate your own model</h2>
      <p>
        Drop two <code>.onnx</code> files and a table of cases. Each row of the table has a group,
        the right answer and the inputs.
      </p>
      <FileButton label="Choose files" multiple onFiles={addModelFiles} />
      <p class="note">Files stay on this computer. Up to {limits}.</p>
      <Button kind="link" once onClick={() => reporting(openSample)}>
        Try it on handwritten digits
      </Button>
      <Credit />
    </section>
  );
}

interface ContractProps {
  cases: StoredFile;
  chosen: ChosenFiles;
  bench: ModelBench | null;
}

function Contract({ cases, chosen, bench }: ContractProps) {
  const { table, reading } = useCasesPreview(cases);
  const { form, grid } = choices.value;
  if (!table || !form) {
    return (
      <Panel title="Columns">
        <progress aria-label={`Reading ${cases.name}`} />
      </Panel>
    );
  }
  return (
    <>
      <Panel title="Columns">
        {table.headings.length > 0 && <Columns form={form} table={table} model={chosen.baseline} />}
        <ReadingChoices
          name={cases.name}
          chosen={grid}
          shown={table}
          onChange={(grid) => choose({ grid })}
        />
      </Panel>
      <Panel title={bench ? "Change the contract" : "Declare, then look"}>
        {reading ? (
          <progress aria-label={`Reading ${cases.name}`} />
        ) : (
          <Confirm {...{ form, table, chosen, bench }} />
        )}
      </Panel>
    </>
  );
}

/** The choices on which a proposal depends. */
function keyOf(grid: GridChoices, form: ModelForm | null): string {
  return JSON.stringify([grid, form?.group, form?.target, form?.metric, !form?.groups.length]);
}

/** Reads the table again whenever a choice changes what Python would propose from it. */
function useCasesPreview(cases: StoredFile): { table?: CasesPreview; reading: boolean } {
  const [shown, setShown] = useState<{ table: CasesPreview; key: string }>();
  const { form, grid } = choices.value;
  const key = keyOf(grid, form);
  const reading = shown?.key !== key;
  useEffect(() => {
    if (!reading) return;
    let wanted = true;
    const read = async () => {
      const file = await uploadStored(cases);
      if (!wanted) return;
      const end = await runJob("PreviewCases", { file, grid, form: form ?? ({} as ModelForm) });
      if (end === "cancelled" || !wanted) return;
      const { group, target, metric, inputs, groups } = end.answer.form;
      const typed = choices.value.form; // what was typed meanwhile is kept
      const filled =
        typed === form
          ? end.answer.form
          : typed && {
              ...typed,
              group,
              target,
              metric,
              groups,
              inputs: typed.inputs.length ? typed.inputs : inputs,
            };
      setShown({ table: end.answer, key: keyOf(grid, filled) });
      choose({ form: filled });
    };
    read().catch((error) => wanted && reporting(() => Promise.reject(error)));
    return () => {
      wanted = false;
      cancelJob("PreviewCases");
    };
  }, [key, reading]);
  return { table: shown?.table, reading };
}

function Confirm(props: Omit<ContractProps, "cases"> & { form: ModelForm; table: CasesPreview }) {
  const { form, table, chosen, bench } = props;
  const experiment = bench?.id ?? null;
  const models = [chosen.baseline, chosen.candidate]
    .filter((file) => file !== undefined)
    .map(({ bytes, ...about }) => about);
  const preview = useAnswer("PreviewModelForm", {
    experiment,
    form: { ...form, reason: "" },
    models,
    headings: table.headings,
  });
  const problem = table.problem ?? preview?.problem;
  const unexplained = preview?.replaces && !form.reason.trim() ? "Give a reason first." : null;
  const run = async () => {
    const id = chosen.all && (await gate(chosen.all, { experiment, grid: chosen.grid, form }));
    if (id) await choose({ ...NO_CHOICES, experiment: id });
  };
  return (
    <>
      <Groups form={form} />
      <div aria-live="polite" data-testid="contract-preview">
        {problem ? (
          <p class="field-error">{problem}</p>
        ) : (
          <Conditions lines={preview?.conditions ?? []} />
        )}
      </div>
      {preview?.replaces && (
        <Field
          label="Reason for the change"
          hint={preview.replaces}
          value={form.reason}
          onInput={(reason) => choose({ form: { ...form, reason } })}
        />
      )}
      <div class="row">
        <RunButton primary blocked={chosen.missing ?? problem ?? unexplained} onClick={run}>
          Declare and run the gate
        </RunButton>
        <Button
          blocked={preview?.problem}
          onClick={() => attempt("SaveModelContract", { experiment, form }).then(download)}
        >
          Save as TOML
        </Button>
        {bench ? (
          <Button onClick={() => choose({ form: null })}>Back</Button>
        ) : (
          <Button kind="link" onClick={() => choose({ form: null })}>
            Propose again
          </Button>
        )}
      </div>
    </>
  );
}
