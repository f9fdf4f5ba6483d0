import { useState } from "preact/hooks";
import { send } from "../bridge/requests";
import { controls, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { count, when } from "../ui/format";
import { Expander, Panel } from "../ui/Panel";
import { allStrategies, Strategies } from "../ui/Strategies";
import { Table } from "../ui/Table";
import { SweepResults } from "./SweepResults";
import { cancel, progress, result, sweep } from "./sweeping";

const RUNNING = "A sweep is running.";

export function Sweeps() {
  const running = progress.value;
  return (
    <Panel title="Every seed">
      <p>
        One run may be luck. Declare a plan, and every run in it is reported, whether it passes,
        fails, diverges or is cancelled.
      </p>
      <Plan />
      {running && (
        <div class="row" data-testid="sweep-progress">
          <progress aria-label="Runs done" value={running.done} max={running.planned} />
          <span>
            {count(running.done)} done. {running.plan}
          </span>
          <Button onClick={cancel}>Cancel</Button>
        </div>
      )}
      {result.value && <SweepResults {...result.value} />}
      <Expander summary="Declared sweeps">
        <Declared />
      </Expander>
    </Panel>
  );
}

function Plan() {
  const { settings, updates } = controls.value;
  const [strategies, setStrategies] = useState(allStrategies);
  const [typed, setTyped] = useState({
    seeds: "200",
    first_seed: "1",
    capacities: String(settings.capacity),
    replay_frequencies: String(settings.replay_frequency),
  });
  const field = (name: keyof typeof typed) => ({
    value: typed[name],
    onInput: (text: string) => setTyped((before) => ({ ...before, [name]: text })),
  });
  return (
    <>
      <div class="row top">
        <Field label="Seeds" mode="numeric" {...field("seeds")} />
        <Field label="First seed" mode="numeric" {...field("first_seed")} />
        <Strategies chosen={strategies} onChange={setStrategies} />
        <Field label="Capacities" hint="One or several: 1, 4, 8" {...field("capacities")} />
        <Field
          label="Replay frequencies"
          hint="One or several: 1, 4"
          {...field("replay_frequencies")}
        />
      </div>
      <Button
        kind="primary"
        blocked={progress.value && RUNNING}
        note={`${view.value.task}, ${count(updates)} updates, as set on the Bench. Each seed trains its own baseline.`}
        once
        onClick={() => sweep(() => send("DeclareSweep", { ...typed, strategies }))}
      >
        Declare and run
      </Button>
    </>
  );
}

function Declared() {
  const sweeps = useAnswer("ListSweeps", {}) ?? [];
  if (!sweeps.length)
    return <p class="note">None yet. A plan stays listed here, however it ends.</p>;
  return (
    <Table
      caption="Declared sweeps, newest first"
      columns={["Declared", "Plan", "Outcome", "Results"]}
      rows={sweeps.map(({ id, time, plan, outcome }) => [
        when(time),
        plan,
        outcome,
        <Button
          key={id}
          kind="link"
          blocked={progress.value && RUNNING}
          once
          onClick={() => sweep(() => send("ReopenSweep", { sweep: id }))}
        >
          Recompute
        </Button>,
      ])}
    />
  );
}
