import { facts } from "../bridge/state";
import type { Settings } from "../protocol";

type Strategy = Settings["strategy"];

export const allStrategies = () => Object.keys(facts.value.strategies) as Strategy[];

interface Props {
  titles?: Record<Strategy, string>;
  chosen: Strategy[];
  onChange: (chosen: Strategy[]) => void;
}

/** The strategies of a plan, which stay in their usual order however they are ticked. */
export function Strategies({ titles = facts.value.strategies, chosen, onChange }: Props) {
  const all = Object.keys(titles);
  const toggle = (changed: Strategy) =>
    onChange(all.filter((each) => chosen.includes(each) !== (each === changed)));
  return (
    <fieldset class="choice inline">
      <legend>Strategies</legend>
      <div>
        {all.map((strategy) => (
          <label key={strategy}>
            <input
              type="checkbox"
              checked={chosen.includes(strategy)}
              onChange={() => toggle(strategy)}
            />
            <span>{titles[strategy]}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
