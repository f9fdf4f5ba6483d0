/** The candidate's way through its updates: its two errors, and its path on the gate's plane. */

import { dot, line, type PlotOptions, ruleY, text } from "@observablehq/plot";
import type { Rule, Trace } from "../protocol";
import { decimal } from "../ui/format";
import { Table } from "../ui/Table";
import { Chart } from "./Chart";
import { COLOUR, DASHED, extent, HALO, pairs, plane } from "./marks";

const SMALLEST = 1e-6; // a logarithmic axis has no zero
const POWERS = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];

export function Errors({ trace, updates }: { trace: Trace; updates: number }) {
  const [old, fresh] = [trace.old_mse.at(-1), trace.new_mse.at(-1)];
  return (
    <Chart<[Trace, number]>
      title="Error over updates"
      description={`Old MSE is now ${decimal(old)}, and must be at most ${decimal(trace.old_limit)}. New MSE is now ${decimal(fresh)}, and must be at most ${decimal(trace.new_limit)}.`}
      size="medium"
      data={[trace, updates]}
      draw={drawErrors}
    >
      <TraceTable trace={trace} caption="Errors by update" fields={["old_mse", "new_mse"]} />
    </Chart>
  );
}

export function Path({ trace, rule }: { trace: Trace; rule: Rule }) {
  const [regression, improvement] = [trace.regression.at(-1), trace.improvement.at(-1)];
  return (
    <Chart<[Trace, Rule]>
      title="Path on the gate's plane"
      description={`The candidate is at old regression ${decimal(regression)} and new improvement ${decimal(improvement)}. The eligible region has regression up to ${rule.max_regression} and improvement from ${rule.min_improvement}.`}
      size="medium"
      data={[trace, rule]}
      draw={drawPath}
    >
      <TraceTable trace={trace} caption="Path by update" fields={["regression", "improvement"]} />
    </Chart>
  );
}

const TITLES = {
  old_mse: "Old MSE",
  new_mse: "New MSE",
  regression: "Regression",
  improvement: "Improvement",
};

function TraceTable(props: { trace: Trace; caption: string; fields: (keyof typeof TITLES)[] }) {
  const { trace, caption, fields } = props;
  return (
    <Table
      caption={caption}
      columns={["Update", ...fields.map((field) => TITLES[field])]}
      numeric={[0, 1, 2]}
      rows={trace.update.map((update, at) => [
        update,
        ...fields.map((field) => decimal(trace[field][at], 6)),
      ])}
    />
  );
}

function drawErrors([trace, updates]: [Trace, number]): PlotOptions {
  const series = (["old", "new"] as const).map((device) => ({
    device,
    y: trace[`${device}_mse`].map((error) => Math.max(error, SMALLEST)),
    limit: trace[`${device}_limit`],
  }));
  const reachable = series.filter(({ limit }) => limit > SMALLEST);
  const [low, high] = extent(
    ...series.map(({ y }) => y),
    reachable.map(({ limit }) => limit),
  );
  const domain = [low / 2, high * 2];
  const highest = Math.max(...series.map(({ y }) => y.at(-1) ?? 0)); // its label goes above
  const steps = domain[1] / domain[0] < 100 ? [1, 2, 5] : [1];
  const ticks = POWERS.flatMap((power) => steps.map((step) => Number(`${step}e${power}`))).filter(
    (value) => domain[0] <= value && value <= domain[1],
  );
  return {
    marginRight: 58,
    x: { label: "update", labelArrow: false, domain: extent([0, updates], trace.update), ticks: 4 },
    y: {
      label: "MSE (log scale)",
      labelArrow: false,
      type: "log",
      domain,
      ticks,
      tickFormat: String,
    },
    marks: [
      reachable.map(({ device, limit }) => [
        ruleY([limit], { stroke: COLOUR[device], strokeDasharray: DASHED }),
        text([`${device} limit`], {
          y: limit,
          frameAnchor: "right",
          textAnchor: "start",
          dx: 4,
          fill: COLOUR[device],
        }),
      ]),
      series.map(({ device, y }) => {
        const [points, fill] = [pairs({ x: trace.update, y }), COLOUR[device]];
        const symbol = device === "old" ? "circle" : "square";
        return [
          line(points, { stroke: fill, strokeWidth: 2 }),
          dot(points.slice(-1), { fill, symbol, r: 3.5 }),
          text(points.slice(-1), {
            text: () => device,
            textAnchor: points.length > 20 ? "end" : "start",
            dx: points.length > 20 ? -6 : 6,
            dy: y.at(-1) === highest ? -9 : 11,
            fill,
            fontWeight: 700,
            ...HALO,
          }),
        ];
      }),
    ],
  };
}

function drawPath([trace, rule]: [Trace, Rule]): PlotOptions {
  const path = pairs({ x: trace.regression, y: trace.improvement });
  return plane(rule, trace.regression, trace.improvement, [
    line(path, { stroke: COLOUR.candidate, strokeWidth: 1.6, strokeOpacity: 0.8 }),
    dot([[0, 0]], { stroke: COLOUR.baseline, r: 4.5 }),
    text([[0, 0]], {
      text: () => "baseline",
      textAnchor: "start",
      dx: 8,
      fill: COLOUR.baseline,
      ...HALO,
    }),
    dot(path.slice(-1), { fill: COLOUR.candidate, r: 5, stroke: COLOUR.surface }),
  ]);
}
