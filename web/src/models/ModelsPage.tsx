/** The gate on the user's own ONNX models. */

import { useEffect } from "preact/hooks";
import { useAnswer } from "../bridge/useAnswer";
import type { ModelBench, ModelsView } from "../protocol";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Empty, Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { inspecting } from "./adding";
import { ChangeBars } from "./ChangeBars";
import { Experiments } from "./Experiments";
import { chosenFiles, FileChoices, StoredFiles } from "./FileChoices";
import { ModelDecisions, ModelGate, RunButton, SavedLabels } from "./parts";
import { gate, tableFor } from "./running";
import { SetUp } from "./SetUp";
import { choices, choose, load, loaded, NO_CHOICES, storageError } from "./stored";

export function ModelsPage() {
  useEffect(() => void load(), [loaded.value]);
  const { experiment, form } = choices.value;
  const view = useAnswer("ShowModels", { experiment });
  if (!view || !loaded.value) return null;
  const { bench } = view;
  if (!bench && view.experiments.some(({ id }) => id === experiment)) return null; // on its way
  return (
    <div class="saved-models">
      <p class="inspecting note" role="status">
        {inspecting.value && `Reading ${inspecting.value}…`}
      </p>
      {storageError.value && (
        <Notice tone="warning" alert>
          <p>{storageError.value} After a reload, add the model files and the table again.</p>
        </Notice>
      )}
      {bench && !form ? <Loop view={view} bench={bench} /> : <SetUp view={view} />}
    </div>
  );
}

function Loop({ view, bench }: { view: ModelsView; bench: ModelBench }) {
  const chosen = chosenFiles(bench);
  const measured = bench.result;
  const other = (file?: { sha256: string }, sha256?: string | null) =>
    file && file.sha256 !== sha256;
  const newCandidate = other(chosen.candidate, measured?.candidate.sha256);
  const newCases = other(chosen.cases, measured && tableFor(measured)?.sha256);
  // A verdict is never shown beside files that it is not about.
  const result = newCandidate || newCases ? null : measured;
  const run = async () => {
    const id =
      chosen.all &&
      (await gate(chosen.all, { experiment: bench.id, grid: chosen.grid, form: null }));
    if (id) await choose({ ...NO_CHOICES, experiment: id });
  };
  return (
    <>
      <section class="models" aria-label="Models">
        <Experiments view={view} />
        <SavedLabels bench={bench} unmeasured={newCandidate ? chosen.candidate : undefined} />
      </section>
      <div class="model-loop">
        <Panel title="Files">
          <FileChoices chosen={chosen} bench={bench} />
          <RunButton primary={!result} blocked={chosen.missing} onClick={run}>
            Run the gate
          </RunButton>
          <Button kind="link" onClick={() => choose({ form: bench.form, grid: chosen.grid })}>
            Change the contract
          </Button>
        </Panel>
        <Panel title="Each group against its limit">
          {result ? (
            <ChangeBars bars={result.bars} />
          ) : (
            <Empty>Run the gate to measure these files.</Empty>
          )}
          {result?.worse.map((table, at) => (
            <details key={result.receipt + table.caption} open={at === 0} data-testid="worse-cases">
              <summary>{table.caption}</summary>
              <Table {...table} />
            </details>
          ))}
        </Panel>
        <div class="stack">
          <ModelGate bench={{ ...bench, result }} />
          <ModelDecisions bench={{ ...bench, result }} />
        </div>
        <div class="panel model-history">
          <Expander summary="History">
            <Table {...bench.history} />
          </Expander>
          <StoredFiles />
        </div>
      </div>
    </>
  );
}
