import { facts } from "../bridge/state";
import type { Settings } from "../protocol";

type Strategy = Settings["strategy"];

export const allStrategies = () => Object.keys(facts.value.strategies) as Strategy[];

interface Props {
  chosen: Strategy[];
  onChange: (chosen: Strategy[]) => void;
}

/** The strategies of a plan, which stay in their usual order however they are ticked. */
export function Strategies({ chosen, onChange }: Props) {
  const toggle = (changed: Strategy) =>
    onChange(allStrategies().filter((each) => chosen.includes(each) !== (each === changed)));
  return (
    <fieldset class="choice inline">
      <legend>Strategies</legend>
      <div>
        {allStrategies().map((strategy) => (
          <label key={strategy}>
            <input
              type="checkbox"
              checked={chosen.includes(strategy)}
              onChange={() => toggle(strategy)}
            />
            <span>{facts.value.strategies[strategy]}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
