/** The candidate's way through its updates: its two errors, and its path on the gate's plane. */

import { dot, line, type PlotOptions, rect, ruleX, ruleY, text } from "@observablehq/plot";
import { moment, shown } from "../bridge/scrubbing";
import { bench, controls } from "../bridge/state";
import type { Moment, Trace } from "../protocol";
import { decimal } from "../ui/format";
import { Table } from "../ui/Table";
import { Chart } from "./Chart";
import { COLOUR, DASHED, extent, HALO, pairs, plane, powersOfTen, tick } from "./marks";
import type { Frame } from "./useFrame";

type ErrorsData = [Trace, planned: number, cursor: number | undefined, stretches: boolean];

const metricOf = ({ metric, unit }: Trace) => (unit ? `${metric} in ${unit}` : metric);

/** With `stretches`, the updates that the gate would pass are shaded. */
export function Errors({ stretches = true }: { stretches?: boolean }) {
  const trace = bench.value?.trace;
  if (!trace) return null;
  const [old, fresh] = [trace.old_error.at(-1), trace.new_error.at(-1)];
  const oldName = `Old ${metricOf(trace)}${trace.old_device && ` (${trace.old_device})`}`;
  const newName = `New ${metricOf(trace)}`;
  const written = (error?: number) => decimal(error, Math.min(Math.max(trace.places, 0), 100));
  // A run that was cut short fills the picture; any other grows into the updates that are planned.
  const planned = bench.value?.stopped_early ? 1 : controls.value.updates;
  return (
    <Chart<ErrorsData>
      title="Error during training"
      description={`${oldName} is now ${written(old)}, and must be at most ${written(trace.old_limit)}. ${newName} is now ${written(fresh)}, and must be at most ${written(trace.new_limit)}.`}
      size="medium"
      keys={stretches && trace.stops?.eligible.length ? [["bar passing", "eligible"]] : []}
      data={[trace, planned, moment.value?.update, stretches]}
      draw={drawErrors}
    >
      <Table
        caption="Errors by training step"
        columns={["Training step", oldName, newName]}
        numeric={[0, 1, 2]}
        rows={trace.update.map((update, at) => [
          update,
          written(trace.old_error[at]),
          written(trace.new_error[at]),
        ])}
      />
    </Chart>
  );
}

export function Path() {
  const [trace, verdict] = [bench.value?.trace, shown.value?.verdict];
  if (!trace || !verdict) return null;
  return (
    <Chart<[Trace, Moment | null]>
      title="Path on the gate's plane"
      description={`The candidate has a rise in old error of ${verdict.retention.value} and an improvement of ${verdict.improvement.value}. The eligible region has a rise up to ${verdict.retention.limit} and improvement from ${verdict.improvement.limit}.`}
      size="medium"
      data={[trace, moment.value]}
      draw={drawPath}
    />
  );
}

function drawErrors([trace, planned, cursor, stretches]: ErrorsData, { em }: Frame): PlotOptions {
  const updates = extent([0, planned], trace.update);
  const passing = (stretches && trace.stops?.eligible) || [];
  const stretch = { x1: ([from]: number[]) => from - 0.5, x2: ([, to]: number[]) => to + 0.5 };
  const smallest = 10 ** -(trace.places + 2); // a logarithmic axis has no zero
  const series = (["old", "new"] as const).map((device) => ({
    device,
    y: trace[`${device}_error`].map((error) => Math.max(error, smallest)),
    limit: trace[`${device}_limit`],
  }));
  const reachable = series.filter(({ limit }) => limit > smallest);
  const [low, high] = extent(
    ...series.map(({ y }) => y),
    reachable.map(({ limit }) => limit),
  );
  const domain = [low / 2, high * 2];
  const highest = Math.max(...series.map(({ y }) => y.at(-1) ?? 0)); // its label goes above
  const upperLimit = trace.old_limit > trace.new_limit ? "old" : "new";
  const steps = domain[1] / domain[0] < 100 ? [1, 2, 5] : [1];
  const ticks = powersOfTen(domain[0], domain[1], steps);
  return {
    marginRight: 5.3 * em,
    x: {
      label: "training step",
      labelArrow: false,
      domain: updates,
      ticks: Math.min(4, updates[1]),
      tickFormat: ",d",
    },
    y: {
      label: `${metricOf(trace)} (log scale)`,
      labelArrow: false,
      type: "log",
      domain,
      ticks,
      tickFormat: tick,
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

function drawPath([trace, back]: [Trace, Moment | null]): PlotOptions {
  const path = pairs({ x: trace.regression, y: trace.improvement });
  const start = [trace.start];
  return plane(trace.plane, trace.regression, trace.improvement, [
    line(path, { stroke: COLOUR.candidate, strokeWidth: 1.6, strokeOpacity: 0.8 }),
    dot(start, { stroke: COLOUR.baseline, r: 4.5 }),
    text(start, {
      text: () => "baseline",
      textAnchor: "start",
      dx: 8,
      fill: COLOUR.baseline,
      ...HALO,
    }),
    dot(back ? [back.place] : path.slice(-1), {
      fill: COLOUR.candidate,
      r: 5,
      stroke: COLOUR.surface,
    }),
  ]);
}
