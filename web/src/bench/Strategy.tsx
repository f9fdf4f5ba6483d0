import { useState } from "preact/hooks";
import { setControl } from "../bridge/controls";
import { controls, facts, view } from "../bridge/state";
import { Choice, Select } from "../ui/Field";
import { ControlField } from "./ControlField";

/**
 * The three strategies, and with `further` the others. Shows a click at once, and Python's own
 * word as soon as it has answered.
 */
export function StrategyChoice({ further }: { further: boolean }) {
  const [clicked, setClicked] = useState<string | null>(null);
  const { strategies, further_strategies } = facts.value;
  const chosen = clicked ?? controls.value.settings.strategy;
  const beyond = chosen in further_strategies;
  const choose = async (name: string) => {
    setClicked(name);
    await setControl("strategy", name);
    setClicked((latest) => (latest === name ? null : latest));
  };
  const none: [string, string][] = beyond ? [] : [["", "Choose…"]];
  return (
    <div class={beyond ? "row strategies beyond" : "row strategies"}>
      <Choice
        label="Strategy"
        value={chosen}
        options={Object.entries(strategies)}
        onChange={choose}
      />
      {(further || beyond) && (
        <Select
          label="More strategies"
          value={beyond ? chosen : ""}
          options={[...none, ...Object.entries(further_strategies)]}
          onChange={choose}
        />
      )}
    </div>
  );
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
