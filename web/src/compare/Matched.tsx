import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { cancelJob, runJob } from "../bridge/jobs";
import { attempt, reporting } from "../bridge/requests";
import { controls, facts, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { Comparison, RunKey } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Empty, Expander, Panel } from "../ui/Panel";
import { Pager } from "../ui/Table";
import { Working } from "../ui/Working";
import { chosenStrategies, NONE_TICKED } from "./choices";
import { MatchedResult } from "./MatchedResult";

/** The runs last compared, and the experiment under whose name that was done. */
const last = signal<{ runs?: RunKey[]; under?: string | null }>({});
const ticked = signal<RunKey[]>([]);
onWorkspaceChange(() => {
  last.value = {};
  ticked.value = [];
});

function show(comparison: Comparison | undefined) {
  last.value = { runs: comparison?.rows.map(keyOf), under: controls.value.experiment };
}

function keyOf({ experiment, run }: RunKey): RunKey {
  return { experiment, run };
}

export function Matched() {
  const { settings, updates, experiment } = controls.value;
  const { runs, under } = last.value;
  const strategies = chosenStrategies();
  const theThree = String(strategies) === String(Object.keys(facts.value.strategies));
  const [share, setShare] = useState<number | null>(null);
  const run = async () => {
    const ran = await reporting(() =>
      runJob("CompareStrategies", { strategies }, { onProgress: setShare }),
    );
    setShare(null);
    if (ran !== "cancelled") show(ran?.answer);
  };
  const unticked = strategies.length ? null : NONE_TICKED;
  return (
    <Panel title="Same start">
      <p>
        A comparison is fair only when the runs share a baseline and a budget. Doing nothing is one
        of the options.
      </p>
      <Button
        kind="primary"
        blocked={view.value.bench ? unticked : "Train a baseline first, on the Bench."}
        note={`From the frozen baseline: update count ${count(updates)}, capacity ${settings.capacity}, replay frequency ${settings.replay_frequency}.`}
        once
        onClick={run}
      >
        {theThree ? "Run all three" : "Run the ticked strategies"}
      </Button>
      <Working
        label="Training the runs"
        share={share}
        onCancel={() => cancelJob("CompareStrategies")}
      />
      <Expander summary="Compare stored runs">
        <Picker />
      </Expander>
      {runs && under === experiment && <MatchedResult runs={runs} />}
    </Panel>
  );
}

function Picker() {
  const [page, setPage] = useState(0);
  const picked = ticked.value;
  const listed = useAnswer("ListRuns", { page });
  if (!listed) return null;
  if (!listed.runs.length) return <Empty>No run is stored yet.</Empty>;
  const others = (run: RunKey) =>
    picked.filter((each) => each.run !== run.run || each.experiment !== run.experiment);
  const isPicked = (run: RunKey) => others(run).length < picked.length;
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
                onChange={() => {
                  ticked.value = isPicked(run) ? others(run) : [...picked, keyOf(run)];
                }}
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
