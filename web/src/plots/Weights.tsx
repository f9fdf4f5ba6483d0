import { dot, type PlotOptions, ruleX, ruleY } from "@observablehq/plot";
import type { Weight } from "../protocol";
import { Table } from "../ui/Table";
import { Chart } from "./Chart";
import { COLOUR } from "./marks";

export function Weights({ weights }: { weights: Weight[] }) {
  return (
    <Chart<[Weight[]]>
      title="The 13 parameters"
      description="Each parameter's value in the baseline and in the candidate, as in the table that follows."
      size="short"
      keys={[
        ["ring baseline", "baseline"],
        ["dot candidate", "candidate"],
      ]}
      data={[weights]}
      draw={draw}
    >
      <WeightTable weights={weights} caption="Exact parameters" />
    </Chart>
  );
}

export function WeightTable({ weights, caption }: { weights: Weight[]; caption: string }) {
  return (
    <Table
      caption={caption}
      columns={["Parameter", "Baseline", "Candidate"]}
      numeric={[1, 2]}
      rows={weights.map(({ name, baseline, candidate }) => [name, baseline, candidate])}
    />
  );
}

function draw([weights]: [Weight[]]): PlotOptions {
  return {
    x: { label: "y = c + Σ v · tanh(w · x + b)", domain: weights.map(({ name }) => name) },
    y: { label: "value", labelArrow: false, grid: true, ticks: 4, nice: true },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      ruleX(weights, {
        x: "name",
        y1: "baseline",
        y2: "candidate",
        stroke: COLOUR.candidate,
        strokeWidth: 2,
      }),
      dot(weights, { x: "name", y: "baseline", stroke: COLOUR.baseline, r: 5.5 }),
      dot(weights, { x: "name", y: "candidate", fill: COLOUR.candidate, r: 3.8 }),
    ],
  };
}
