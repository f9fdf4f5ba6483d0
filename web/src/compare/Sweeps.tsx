import { useState } from "preact/hooks";
import { controls, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { ListedOption } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { count, when } from "../ui/format";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { chosenStrategies, NONE_TICKED } from "./choices";
import { SweepResults } from "./SweepResults";
import { cancel, progress, recompute, recomputing, result, sweep } from "./sweeping";

const RUNNING = "A sweep is running.";

interface Props {
  options: ListedOption[];
}

export function Sweeps({ options }: Props) {
  const running = progress.value;
  return (
    <Panel title="Every seed">
      <p>
        One run may be luck. Declare a plan, and every run in it is reported, whether it passes,
        fails, diverges or is cancelled.
      </p>
      <Plan options={options} />
      {running && (
        <div class="row" data-testid="sweep-progress">
          <progress aria-label="Training done" value={running.share} />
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

function Plan({ options }: Props) {
  const { scenario, updates } = controls.value;
  const strategies = chosenStrategies();
  const [seeds, setSeeds] = useState("200");
  const [firstSeed, setFirstSeed] = useState("1");
  const [typed, setTyped] = useState<Record<string, string>>({});
  const taken = options.filter((option) => option.strategies.some((s) => strategies.includes(s)));
  const values = Object.fromEntries(taken.map((o) => [o.field, typed[o.field] ?? o.defaults]));
  const plan = { seeds, first_seed: firstSeed, strategies, options: values };
  return (
    <>
      <div class="row top">
        <Field label="Seeds" mode="numeric" value={seeds} onInput={setSeeds} />
        <Field label="First seed" mode="numeric" value={firstSeed} onInput={setFirstSeed} />
        {taken.map(({ field, title, defaults }) => (
          <Field
            key={field}
            label={title}
            hint="One or several: 1, 4, 8"
            placeholder={defaults ? undefined : "each strategy's own"}
            value={values[field]}
            onInput={(text) => setTyped((before) => ({ ...before, [field]: text }))}
          />
        ))}
      </div>
      <Button
        kind="primary"
        blocked={progress.value ? RUNNING : strategies.length ? null : NONE_TICKED}
        note={`${view.value.task}, update count ${count(updates)}, as set on the Bench. Each seed trains its own baseline${(scenario.link ?? 1) > 1 ? ", so the sweep runs the first link" : ""}.`}
        once
        onClick={() => sweep(plan)}
      >
        Declare and run
      </Button>
    </>
  );
}

function Declared() {
  const running = (!recomputing.value && progress.value?.sweep) || null;
  const sweeps = useAnswer("ListSweeps", { running }) ?? [];
  if (!sweeps.length)
    return <p class="note">None yet. A plan stays listed here, however it ends.</p>;
  return (
    <Table
      caption="Declared sweeps, newest first"
      columns={["Declared", "Plan", "Outcome", "Results"]}
      rows={sweeps.map(({ id, time, plan, outcome, has_results }) => [
        when(time),
        plan,
        outcome,
        has_results && (
          <Button
            key={id}
            kind="link"
            blocked={progress.value && RUNNING}
            once
            onClick={() => recompute(id)}
          >
            Recompute
          </Button>
        ),
      ])}
    />
  );
}
