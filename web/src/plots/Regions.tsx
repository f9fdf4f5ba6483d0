import { type PlotOptions, rectY, ruleY, text } from "@observablehq/plot";
import type { AdviceView, RegionBar, TaskPicture } from "../protocol";
import { Table } from "../ui/Table";
import { across } from "./axes";
import { Chart } from "./Chart";
import { COLOUR, DASHED, extent, HALO, tick } from "./marks";
import type { Frame } from "./useFrame";

/** Regression in each part of the old inputs, on the main picture's x axis. */
export function Regions({ advice, task }: { advice: AdviceView; task: TaskPicture }) {
  return (
    <Chart<[AdviceView, TaskPicture]>
      title="Rise in old error, by region"
      description={advice.text.regions}
      size="short"
      keys={[["dashed ink", "the limit, which only the average must meet"]]}
      data={[advice, task]}
      draw={draw}
    >
      <RegionTable regions={advice.regions} />
    </Chart>
  );
}

export function RegionTable({ regions }: { regions: RegionBar[] }) {
  return (
    <Table
      caption="Regions of the old inputs"
      columns={["Region", "Rise in error", "Cases worse"]}
      numeric={[1, 2]}
      rows={regions.map(({ name, written, worse }) => [name, written, worse])}
    />
  );
}

function draw([{ regions, limit }, task]: [AdviceView, TaskPicture], frame: Frame): PlotOptions {
  const bars = regions.filter((bar) => bar.regression !== null);
  const heights = bars.map((bar) => bar.regression ?? 0);
  const worst = bars[heights.indexOf(Math.max(...heights))];
  const [low, high] = extent(heights, [0, limit]);
  return {
    ...across(task, frame),
    marginTop: 1.4 * frame.em,
    y: { label: null, domain: [low, high], nice: true, ticks: 3, tickFormat: tick },
    marks: [
      rectY(bars, {
        x1: "low",
        x2: "high",
        y2: "regression",
        insetLeft: 1,
        insetRight: 1,
        fill: (bar: RegionBar) => (bar.within_limit ? COLOUR.old : COLOUR.fail),
      }),
      ruleY([0], { strokeOpacity: 0.5 }),
      ruleY([limit], { stroke: COLOUR.ink, strokeDasharray: DASHED }),
      text([[(worst.low + worst.high) / 2, Math.max(...heights, 0)]], {
        text: () => worst.written,
        dy: -0.7 * frame.em,
        fill: COLOUR.ink,
        fontWeight: 700,
        ...HALO,
      }),
    ],
  };
}
