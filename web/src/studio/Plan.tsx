import { signal } from "@preact/signals";
import { send } from "../bridge/requests";
import { controls, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { StartStudioPlan } from "../protocol";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { Panel } from "../ui/Panel";
import { Term } from "../ui/Term";
import { Ticks } from "../ui/Ticks";
import { Progress } from "./Progress";
import { BUSY, run, running } from "./running";

type Form = Omit<StartStudioPlan, "type" | "code" | "more_time">;

/** What the learner has changed; the rest follows the Bench. */
const typed = signal<Partial<Form>>({});

export function Plan() {
  const choices = useAnswer("ShowStudioPlanChoices", {});
  const checks = useAnswer("ShowStudioChecks", {});
  if (!choices) return null;
  const { settings, updates } = controls.value;
  const form: Form = {
    seeds: "5",
    first_seed: "1",
    strategies: choices.strategies,
    own_step: "",
    capacity: String(settings.capacity),
    replay_frequency: String(settings.replay_frequency),
    updates: String(updates),
    ...typed.value,
  };
  const change = (part: Partial<Form>) => {
    typed.value = { ...typed.value, ...part };
  };
  const field = (name: Exclude<keyof Form, "strategies">) => ({
    mode: "numeric" as const,
    value: form[name],
    onInput: (text: string) => change({ [name]: text }),
  });
  const now = running.value;
  return (
    <Panel title="Run a plan with your code">
      <p>
        A plan runs each strategy with several <Term name="seed">seeds</Term>. It is recorded first,
        so every run is reported, also one that fails. The bench trains the models. Your code draws
        every batch, measures the errors and gives the verdict.
      </p>
      <div class="row top">
        <Field label="Seeds" {...field("seeds")} />
        <Field label="First seed" {...field("first_seed")} />
        <Field label="Capacity" {...field("capacity")} />
        <Field label="Replay frequency" {...field("replay_frequency")} />
        <Field label="Training steps" {...field("updates")} />
        <Select
          label="Your own training step"
          value={form.own_step}
          options={[
            ["", "Leave it out"],
            ...choices.own_step.map((name): [string, string] => [
              name,
              `Run it on the batches of ${choices.titles[name]}`,
            ]),
          ]}
          onChange={(own_step) => change({ own_step })}
        />
      </div>
      <Ticks
        label="Strategies"
        titles={choices.titles}
        chosen={form.strategies}
        onChange={(strategies) => change({ strategies })}
      />
      <Button
        kind={checks?.all_passed && !checks.of_earlier_code ? "primary" : "plain"}
        blocked={now && BUSY}
        note={`${view.value.task}, as set on the Bench.${view.value.terms.is_contract ? " Your gate has the lesson’s limits, and not this task’s contract." : ""}`}
        onClick={() => run((given) => send("StartStudioPlan", { ...form, ...given }))}
      >
        Run plan
      </Button>
      {now?.job?.plan && <Progress {...now} />}
    </Panel>
  );
}
