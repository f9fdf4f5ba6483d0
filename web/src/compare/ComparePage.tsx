import { useAnswer } from "../bridge/useAnswer";
import { Disagreement } from "../contract/Disagreement";
import type { ListedStrategy } from "../protocol";
import { Button } from "../ui/Button";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { chooseStrategies, chosenStrategies } from "./choices";
import { Matched } from "./Matched";
import { Sweeps } from "./Sweeps";
import "./compare.css";

export function ComparePage() {
  const known = useAnswer("ListStrategies", {});
  if (!known) return null;
  return (
    <div class="page stack compare">
      <Strategies strategies={known.strategies} />
      <Disagreement />
      <Matched />
      <Sweeps options={known.options} />
    </div>
  );
}

function Strategies({ strategies }: { strategies: ListedStrategy[] }) {
  const [chosen, names] = [chosenStrategies(), strategies.map(({ name }) => name)];
  const toggle = (changed: string) =>
    chooseStrategies(names.filter((name) => chosen.includes(name) !== (name === changed)));
  const all = chosen.length === names.length;
  return (
    <Panel
      title="What to compare"
      aside={
        <Button kind="link" onClick={() => chooseStrategies(all ? null : names)}>
          {all ? "Tick only three" : "Tick all"}
        </Button>
      }
    >
      <fieldset class="choice inline">
        <legend class="visually-hidden">Strategies</legend>
        <div>
          {strategies.map(({ name, title }) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={chosen.includes(name)}
                onChange={() => toggle(name)}
              />
              <span>{title}</span>
            </label>
          ))}
        </div>
      </fieldset>
      <Expander summary="What each one does">
        <Table
          caption="The strategies"
          columns={["Strategy", "Idea", "Keeps"]}
          rows={strategies.map(({ title, idea, keeps }) => [title, idea, keeps])}
        />
      </Expander>
    </Panel>
  );
}
