import { useId, useState } from "preact/hooks";
import { setControl } from "../bridge/controls";
import { controls, facts, view } from "../bridge/state";
import { Choice, Select } from "../ui/Field";
import { ControlField, Refusals } from "./ControlField";

/** Shows a click at once, and Python's own word as soon as it has answered. */
function useStrategy() {
  const [clicked, setClicked] = useState<string | null>(null);
  const choose = async (name: string) => {
    setClicked(name);
    await setControl("strategy", name);
    setClicked((latest) => (latest === name ? null : latest));
  };
  return [clicked ?? controls.value.settings.strategy, choose] as const;
}

/** The three main strategies. Any other is named below them while it is chosen. */
export function StrategyChoice() {
  const [chosen, choose] = useStrategy();
  const { strategies, further_strategies } = facts.value;
  return (
    <>
      <Choice
        label="Strategy"
        look="list"
        hideLabel
        value={chosen}
        options={Object.entries(strategies)}
        onChange={choose}
      />
      {chosen in further_strategies && <b class="further">{further_strategies[chosen]}</b>}
    </>
  );
}

export function MoreStrategies() {
  const [chosen, choose] = useStrategy();
  const { further_strategies } = facts.value;
  const beyond = chosen in further_strategies;
  const none: [string, string][] = beyond ? [] : [["", "Choose…"]];
  return (
    <Select
      label="More strategies"
      value={beyond ? chosen : ""}
      options={[...none, ...Object.entries(further_strategies)]}
      onChange={choose}
    />
  );
}

/** Only these strategies, and the one that was chosen on arrival. */
export function StrategiesOffered({ names }: { names: string[] }) {
  const [chosen, choose] = useStrategy();
  const [first] = useState(chosen);
  const all = Object.entries({ ...facts.value.strategies, ...facts.value.further_strategies });
  const options = all.filter(([name]) => [...names, first, chosen].includes(name));
  return <Choice label="Strategy" hideLabel value={chosen} options={options} onChange={choose} />;
}

export function StrategyIdea() {
  return (
    <p class="note idea" data-testid="strategy-idea">
      {view.value.strategy.idea}
    </p>
  );
}

/** The chosen strategy's options, and what it keeps and costs. */
export function StrategyOptions() {
  const [errors, { options, cost }] = [useId(), view.value.strategy];
  return (
    <>
      <div class="row">
        {options.map(({ name, title, value, whole }) => (
          <ControlField
            key={name}
            name={name}
            label={title}
            value={value}
            mode={whole ? "numeric" : "decimal"}
            errorShownIn={errors}
          />
        ))}
      </div>
      <p class="note" data-testid="strategy-note">
        {cost}
      </p>
      <Refusals id={errors} names={options.map(({ name }) => name)} />
    </>
  );
}
