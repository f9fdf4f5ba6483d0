import { useState } from "preact/hooks";
import { setControl } from "../bridge/controls";
import { controls, facts, view } from "../bridge/state";
import { Choice, Select } from "../ui/Field";
import { ControlField } from "./ControlField";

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

/** The three strategies, with the others in a list beside them. */
export function StrategyChoice() {
  const [chosen, choose] = useStrategy();
  const { strategies, further_strategies } = facts.value;
  const beyond = chosen in further_strategies;
  const none: [string, string][] = beyond ? [] : [["", "Choose…"]];
  return (
    <div class={beyond ? "row strategies beyond" : "row strategies"}>
      <Choice
        label="Strategy"
        value={chosen}
        options={Object.entries(strategies)}
        onChange={choose}
      />
      <Select
        label="More strategies"
        value={beyond ? chosen : ""}
        options={[...none, ...Object.entries(further_strategies)]}
        onChange={choose}
      />
    </div>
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

/** The chosen strategy's options, its idea, and what it keeps and costs. */
export function StrategyDetails({ errorShownIn }: { errorShownIn?: string }) {
  const { options, idea, cost } = view.value.strategy;
  return (
    <div class="strategy-details">
      {options.map(({ name, title, value, whole }) => (
        <ControlField
          key={name}
          name={name}
          label={title}
          value={value}
          mode={whole ? "numeric" : "decimal"}
          errorShownIn={errorShownIn}
        />
      ))}
      <p class="note" data-testid="strategy-note">
        <span class="idea">{idea}</span> {cost}
      </p>
    </div>
  );
}
