import type { ListedStrategy } from "../protocol";
import { Button } from "../ui/Button";
import { Table } from "../ui/Table";
import { Ticks } from "../ui/Ticks";
import { choose, chosenStrategies } from "./choices";

export function StrategyPicker({ strategies }: { strategies: ListedStrategy[] }) {
  const [chosen, names] = [chosenStrategies(), strategies.map(({ name }) => name)];
  const all = chosen.length === names.length;
  return (
    <>
      <Ticks
        label="Strategies, for one seed and for many"
        titles={Object.fromEntries(strategies.map(({ name, title }) => [name, title]))}
        chosen={chosen}
        onChange={(ticked) => choose({ strategies: ticked })}
      />
      <Button kind="link" onClick={() => choose({ strategies: all ? null : names })}>
        {all ? "Tick only three" : "Tick all"}
      </Button>
      <Table
        caption="The strategies"
        columns={["Strategy", "What it does", "What it stores"]}
        rows={strategies.map(({ title, idea, keeps }) => [title, idea, keeps])}
      />
    </>
  );
}
