import { useEffect } from "preact/hooks";
import { controls, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { ListedOption } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { count, when } from "../ui/format";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Term } from "../ui/Term";
import { choices, choose, chosenStrategies, NONE_TICKED } from "./choices";
import { comparedRuns } from "./Matched";

import { SweepResults } from "./SweepResults";
import { cancel, progress, recompute, recomputing, result, sweep } from "./sweeping";

const RUNNING = "A sweep is running.";

interface Props {
  options: ListedOption[];
}

export function Sweeps({ options }: Props) {
  const running = progress.value;
  const { sweep: remembered } = choices.value;
  useEffect(() => {
    if (remembered && !result.value) recompute(remembered);
  }, [remembered]);
  return (
    <Panel title="Was it luck? Try many seeds">
      <p>
        A sweep repeats the comparison with many <Term name="seed">seeds</Term>. Its plan is
        recorded before it runs, so you cannot leave out the runs that fail.
      </p>
      <Plan options={options} />
      {running && (
        <div class="row" data-testid="sweep-progress">
          <progress aria-label="Training done" value={running.share} />
          <span>
            {count(running.done)} runs done. {running.plan}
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
  const { seeds, firstSeed, options: typed } = choices.value;
  const taken = options.filter((option) => option.strategies.some((s) => strategies.includes(s)));
  const values = Object.fromEntries(taken.map((o) => [o.field, typed[o.field] ?? o.defaults]));
  const plan = { seeds, first_seed: firstSeed, strategies, options: values };
  return (
    <>
      <div class="row top">
        <Field label="Seeds" mode="numeric" value={seeds} onInput={(seeds) => choose({ seeds })} />
        <Field
          label="First seed"
          mode="numeric"
          value={firstSeed}
          onInput={(firstSeed) => choose({ firstSeed })}
        />
        {taken.map(({ field, title, defaults }) => (
          <Field
            key={field}
            label={title}
            hint="One or several: 1, 4, 8"
            placeholder={defaults ? undefined : "each strategy's own"}
            value={values[field]}
            onInput={(text) => choose({ options: { ...typed, [field]: text } })}
          />
        ))}
      </div>
      <Button
        kind={comparedRuns() && !result.value ? "primary" : "plain"}
        blocked={progress.value ? RUNNING : strategies.length ? null : NONE_TICKED}
        note={`${view.value.task}, ${count(updates)} training ${updates === 1 ? "step" : "steps"}, as set on the Bench. Each seed trains its own baseline${(scenario.link ?? 1) > 1 ? ", so the sweep uses only the first two devices" : ""}.`}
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
    return <p class="note">None yet. Every sweep is listed here, also a cancelled one.</p>;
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
            Open
          </Button>
        ),
      ])}
    />
  );
}
