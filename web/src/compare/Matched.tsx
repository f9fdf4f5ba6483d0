import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { controls, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { ComparedRun, Comparison, ListedRun } from "../protocol";
import { goTo } from "../shell/navigation";
import { onWorkspaceChange } from "../storage/autosave";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Mark } from "../ui/Notice";
import { Empty, Expander, Panel } from "../ui/Panel";
import { Pager, Table } from "../ui/Table";

/** The last comparison, and the experiment under whose name it was made. */
const last = signal<{ comparison?: Comparison; under?: string | null }>({});
const show = (comparison: Comparison | undefined) => {
  last.value = { comparison, under: controls.value.experiment };
};
onWorkspaceChange(() => {
  last.value = {};
});

export function Matched() {
  const { settings, updates, experiment } = controls.value;
  const { comparison, under } = last.value;
  return (
    <Panel title="Same start, three strategies">
      <p>
        A comparison is fair only when the runs share a baseline and a budget. Doing nothing is one
        of the options.
      </p>
      <Button
        kind="primary"
        blocked={view.value.bench ? null : "Train a baseline first, on the Bench."}
        note={`From the frozen baseline: ${count(updates)} updates, capacity ${settings.capacity}, replay frequency ${settings.replay_frequency}.`}
        once
        onClick={() => attempt("RunStrategies", {}).then(show)}
      >
        Run all three
      </Button>
      <Expander summary="Compare stored runs">
        <Picker />
      </Expander>
      {comparison && under === experiment && <Result {...comparison} />}
    </Panel>
  );
}

function Picker() {
  const [page, setPage] = useState(0);
  const [picked, setPicked] = useState<ListedRun[]>([]);
  const listed = useAnswer("ListRuns", { page });
  if (!listed) return null;
  if (!listed.runs.length) return <Empty>No run is stored yet.</Empty>;
  const others = (run: ListedRun) =>
    picked.filter((each) => each.run !== run.run || each.experiment !== run.experiment);
  const isPicked = (run: ListedRun) => others(run).length < picked.length;
  return (
    <>
      <fieldset class="choice list">
        <legend>Stored runs, newest first</legend>
        <div>
          {listed.runs.map((run) => (
            <label key={run.experiment + run.run}>
              <input
                type="checkbox"
                checked={isPicked(run)}
                onChange={() => setPicked(isPicked(run) ? others(run) : [...picked, run])}
              />
              <span>
                <bdi>{run.name}</bdi> <span class="note">{run.detail}</span>
              </span>
            </label>
          ))}
        </div>
      </fieldset>
      <Pager page={page} pages={listed.pages} onPage={setPage} />
      <Button
        blocked={picked.length > 1 ? null : "Tick at least two runs."}
        onClick={() => attempt("CompareRuns", { runs: picked }).then(show)}
      >
        Compare the ticked runs
      </Button>
    </>
  );
}

function Result({ rows, matches }: Comparison) {
  const select = async ({ experiment, run }: ComparedRun) => {
    if ((await attempt("Recall", { experiment, run_id: run })) !== undefined) goTo("Bench");
  };
  return (
    <>
      <Table
        caption="Compared runs"
        columns={[
          "Run",
          "Old MSE",
          "New MSE",
          "Regression",
          "Improvement",
          "Verdict",
          "Updates",
          "New fitted",
          "Retained fitted",
          "Stored",
          "Candidate",
        ]}
        numeric={[1, 2, 3, 4, 6, 7, 8, 9]}
        rows={rows.map((row) => {
          const { retention, improvement, eligible, headline } = row.verdict;
          return [
            <bdi key="name">{row.name}</bdi>,
            retention.minuend,
            improvement.subtrahend,
            ...[retention, improvement].map((sum) => (
              <Mark key={sum.limit} passed={sum.passed}>
                {sum.value} {sum.relation} {sum.limit}
              </Mark>
            )),
            <Mark key="verdict" passed={eligible}>
              {headline}
            </Mark>,
            count(row.updates),
            count(row.work?.new_examples),
            count(row.work?.retained_examples),
            count(row.work?.stored_examples),
            <Button
              key="select"
              kind="link"
              label={`Select ${row.name}`}
              onClick={() => select(row)}
            >
              Select
            </Button>,
          ];
        })}
      />
      <ul class="matches" aria-label="Whether the settings match">
        {matches.map(({ setting, matched, detail }) => (
          <li key={setting}>
            <Mark passed={matched}>
              {setting} {matched ? "matches" : "differs"}
            </Mark>{" "}
            <span class="note">{detail}</span>
          </li>
        ))}
      </ul>
      <p class="note">Development evidence, from one seed on the public grid.</p>
    </>
  );
}
