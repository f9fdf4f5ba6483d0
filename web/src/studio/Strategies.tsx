interface Props {
  titles: Record<string, string>;
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** The strategies of a plan, which stay in their usual order however they are ticked. */
export function Strategies({ titles, chosen, onChange }: Props) {
  const all = Object.keys(titles);
  const toggle = (changed: string) =>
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
