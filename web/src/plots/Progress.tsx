/** The candidate's way through its updates: its two errors, and its path on the gate's plane. */

import { dot, line, type PlotOptions, rect, ruleX, ruleY, text } from "@observablehq/plot";
import { moment, shown } from "../bridge/scrubbing";
import { bench, controls, view } from "../bridge/state";
import type { Moment, Rule, Trace } from "../protocol";
import { decimal } from "../ui/format";
import { Table } from "../ui/Table";
import { Chart } from "./Chart";
import { COLOUR, DASHED, extent, HALO, pairs, plane } from "./marks";
import type { Frame } from "./useFrame";

const SMALLEST = 1e-6; // a logarithmic axis has no zero
const POWERS = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];

type ErrorsData = [Trace, planned: number, cursor: number | undefined, stretches: boolean];

/** With `stretches`, the updates that the gate would pass are shaded. */
export function Errors({ stretches = true }: { stretches?: boolean }) {
  const trace = bench.value?.trace;
  if (!trace) return null;
  const [old, fresh] = [trace.old_mse.at(-1), trace.new_mse.at(-1)];
  const oldName = trace.old_device ? `Old MSE (${trace.old_device})` : "Old MSE";
  // A run that was cut short fills the picture; any other grows into the updates that are planned.
  const planned = bench.value?.stopped_early ? 1 : controls.value.updates;
  return (
    <Chart<ErrorsData>
      title="Error over updates"
      description={`${oldName} is now ${decimal(old)}, and must be at most ${decimal(trace.old_limit)}. New MSE is now ${decimal(fresh)}, and must be at most ${decimal(trace.new_limit)}.`}
      size="medium"
      keys={stretches && trace.stops?.eligible.length ? [["bar passing", "eligible"]] : []}
      data={[trace, planned, moment.value?.update, stretches]}
      draw={drawErrors}
    >
      <Table
        caption="Errors by update"
        columns={["Update", oldName, "New MSE"]}
        numeric={[0, 1, 2]}
        rows={trace.update.map((update, at) => [
          update,
          decimal(trace.old_mse[at]),
          decimal(trace.new_mse[at]),
        ])}
      />
    </Chart>
  );
}

export function Path() {
  const [trace, verdict, { rule }] = [bench.value?.trace, shown.value?.verdict, view.value];
  if (!trace || !verdict) return null;
  return (
    <Chart<[Trace, Rule, Moment | null]>
      title="Path on the gate's plane"
      description={`The candidate is at old regression ${verdict.retention.value} and new improvement ${verdict.improvement.value}. The eligible region has regression up to ${rule.max_regression} and improvement from ${rule.min_improvement}.`}
      size="medium"
      data={[trace, rule, moment.value]}
      draw={drawPath}
    />
  );
}

function drawErrors([trace, planned, cursor, stretches]: ErrorsData, { em }: Frame): PlotOptions {
  const updates = extent([0, planned], trace.update);
  const passing = (stretches && trace.stops?.eligible) || [];
  const stretch = { x1: ([from]: number[]) => from - 0.5, x2: ([, to]: number[]) => to + 0.5 };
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
  const upperLimit = trace.old_limit > trace.new_limit ? "old" : "new";
  const steps = domain[1] / domain[0] < 100 ? [1, 2, 5] : [1];
  const ticks = POWERS.flatMap((power) => steps.map((step) => Number(`${step}e${power}`))).filter(
    (value) => domain[0] <= value && value <= domain[1],
  );
  return {
    marginRight: 5.3 * em,
    x: {
      label: "update",
      labelArrow: false,
      domain: updates,
      ticks: Math.min(4, updates[1]),
      tickFormat: ",d",
    },
    y: {
      label: "MSE (log scale)",
      labelArrow: false,
      type: "log",
      domain,
      ticks,
      tickFormat: String,
    },
    marks: [
      rect(passing, { ...stretch, fill: COLOUR.pass, fillOpacity: 0.2, clip: true }),
      ruleY(passing, {
        ...stretch,
        y: domain[0],
        stroke: COLOUR.pass,
        strokeWidth: 0.8 * em,
        clip: true,
      }),
      ruleX(cursor === undefined ? [] : [cursor], { stroke: COLOUR.candidate, strokeWidth: 2 }),
      reachable.map(({ device, limit }) => [
        ruleY([limit], { stroke: COLOUR[device], strokeDasharray: DASHED }),
        text([`${device} limit`], {
          y: limit,
          frameAnchor: "right",
          textAnchor: "start",
          dx: 4,
          dy: (device === upperLimit ? -0.5 : 0.5) * em, // apart, even where the limits meet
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
            text: () => (device === "old" && trace.old_device) || device,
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

function drawPath([trace, rule, back]: [Trace, Rule, Moment | null]): PlotOptions {
  const path = pairs({ x: trace.regression, y: trace.improvement });
  const start = [[trace.baseline_regression, 0]];
  return plane(rule, trace.regression, trace.improvement, [
    line(path, { stroke: COLOUR.candidate, strokeWidth: 1.6, strokeOpacity: 0.8 }),
    dot(start, { stroke: COLOUR.baseline, r: 4.5 }),
    text(start, {
      text: () => "baseline",
      textAnchor: "start",
      dx: 8,
      fill: COLOUR.baseline,
      ...HALO,
    }),
    dot(back ? [[back.regression, back.improvement]] : path.slice(-1), {
      fill: COLOUR.candidate,
      r: 5,
      stroke: COLOUR.surface,
    }),
  ]);
}
