interface Props<Key extends string> {
  label: string;
  titles: Partial<Record<Key, string>>;
  chosen: Key[];
  onChange: (chosen: Key[]) => void;
}

/** Checkboxes in a row. The chosen ones stay in their usual order however they are ticked. */
export function Ticks<Key extends string>({ label, titles, chosen, onChange }: Props<Key>) {
  const all = Object.keys(titles) as Key[];
  const toggle = (changed: Key) =>
    onChange(all.filter((each) => chosen.includes(each) !== (each === changed)));
  return (
    <fieldset class="choice inline">
      <legend>{label}</legend>
      <div>
        {all.map((key) => (
          <label key={key}>
            <input type="checkbox" checked={chosen.includes(key)} onChange={() => toggle(key)} />
            <span>{titles[key]}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
