import type { Weight } from "../protocol";
import { percent } from "../ui/format";
import { Table } from "../ui/Table";

export function WeightTable({ weights, caption }: { weights: Weight[]; caption: string }) {
  const held = weights.some(({ pull, frozen }) => pull || frozen);
  return (
    <Table
      caption={caption}
      columns={["Parameter", "Baseline", "Candidate", ...(held ? ["Pulled back each step"] : [])]}
      numeric={[1, 2, 3]}
      rows={weights.map(({ name, baseline, candidate, pull, frozen }) => [
        name,
        baseline,
        candidate,
        ...(held ? [frozen ? "not trained" : percent(pull)] : []),
      ])}
    />
  );
}
