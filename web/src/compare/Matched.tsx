import { useState } from "preact/hooks";
import { cancelJob, runJob } from "../bridge/jobs";
import { attempt, reporting, send } from "../bridge/requests";
import { controls, facts, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { Comparison, ListedStrategy, RunKey } from "../protocol";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Empty, Expander, Panel } from "../ui/Panel";
import { Pager } from "../ui/Table";
import { Term } from "../ui/Term";
import { Working } from "../ui/Working";
import { choices, choose, chosenStrategies, NONE_TICKED } from "./choices";
import { MatchedResult } from "./MatchedResult";
import { SideBySide } from "./SideBySide";
import { StrategyPicker } from "./StrategyPicker";

async function show(comparison: Comparison | undefined) {
  if (!comparison) return;
  const compared = { runs: comparison.rows.map(keyOf), under: controls.value.experiment };
  await choose({ compared });
}

function keyOf({ experiment, run }: RunKey): RunKey {
  return { experiment, run };
}

/** The runs last compared, unless the Bench has moved to another experiment since. */
export function comparedRuns(): RunKey[] | null {
  const { compared } = choices.value;
  return compared?.under === controls.value.experiment ? compared.runs : null;
}

export function Matched({ strategies: known }: { strategies: ListedStrategy[] }) {
  const { settings, updates } = controls.value;
  const [runs, strategies] = [comparedRuns(), chosenStrategies()];
  const theThree = String(strategies) === String(Object.keys(facts.value.strategies));
  const [share, setShare] = useState<number | null>(null);
  const run = async () => {
    const ran = await reporting(async () => {
      if (!view.value.bench) await send("TrainBaseline", {});
      return runJob("CompareStrategies", { strategies }, { onProgress: setShare });
    });
    setShare(null);
    if (ran !== "cancelled") await show(ran?.answer);
  };
  const waiting = known
    .filter(({ name }) => strategies.includes(name))
    .map(({ title, idea }) => ({
      title,
      idea,
      task: view.value.picture,
      result: <p class="note">Not run yet.</p>,
    }));
  return (
    <Panel title="Which strategy learns without forgetting?">
      <p>
        Each strategy starts from the same <Term name="baseline" /> and may use {count(updates)}{" "}
        <Term name="training step">{updates === 1 ? "training step" : "training steps"}</Term>. Look
        for <Term name="catastrophic forgetting" />: a curve that leaves the old device’s examples.
      </p>
      <div class="row">
        <Button
          kind={runs ? "plain" : "primary"}
          blocked={strategies.length ? null : NONE_TICKED}
          note={`${view.value.bench ? "" : "This trains the baseline first. "}As set on the Bench: buffer capacity ${settings.capacity}, replay frequency ${settings.replay_frequency}.`}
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
      </div>
      {runs ? <MatchedResult runs={runs} /> : <SideBySide cards={waiting} />}
      <Expander summary="Choose other strategies">
        <StrategyPicker strategies={known} />
      </Expander>
      <Expander summary="Compare stored runs">
        <Picker />
      </Expander>
    </Panel>
  );
}

function Picker() {
  const [page, setPage] = useState(0);
  const picked = choices.value.tickedRuns;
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
                onChange={() =>
                  choose({ tickedRuns: isPicked(run) ? others(run) : [...picked, keyOf(run)] })
                }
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
