import { dot, type PlotOptions, ruleY } from "@observablehq/plot";
import { shown } from "../bridge/scrubbing";
import { view } from "../bridge/state";
import type { Residuals as Misses, TaskPicture } from "../protocol";
import { Table } from "../ui/Table";
import { across, fitLabel } from "./axes";
import { Chart } from "./Chart";
import { COLOUR, extent, pairs, tick } from "./marks";
import type { Frame } from "./useFrame";

/** How far each prediction is from its monitoring row, in the data's own units. */
export function Residuals() {
  const [task, residuals] = [view.value.picture, shown.value?.pictures.residuals];
  if (!residuals?.length) return null;
  const ranges = residuals.map(
    ({ candidate }, at) =>
      `${extent(candidate).map(tick).join(" to ")} on ${task.devices[at].name}`,
  );
  return (
    <Chart<[Misses[], TaskPicture]>
      title="Residuals: predicted − measured"
      description={`The candidate is off by ${ranges.join(", and by ")}, in ${task.y_label}.`}
      size="medium"
      keys={[
        ["dot old", "candidate, old"],
        ["square new", "candidate, new"],
        ["ring", "baseline, old"],
      ]}
      data={[residuals, task]}
      draw={draw}
    >
      <Table
        caption="Residuals on the validation set"
        columns={["Device", task.x_label, "Baseline", "Candidate"]}
        numeric={[1, 2, 3]}
        rows={residuals.flatMap(({ x, baseline, candidate }, device) =>
          x.map((at, row) => [
            task.devices[device].name,
            ...[at, baseline[row], candidate[row]].map(tick),
          ]),
        )}
      />
    </Chart>
  );
}

/** The baseline's misses on the new device are left out, since they would dwarf the rest. */
function draw([residuals, task]: [Misses[], TaskPicture], frame: Frame): PlotOptions {
  const [scale, axis] = [frame.em / 11, across(task, frame)];
  return {
    ...axis,
    y: {
      label: fitLabel(task.y_label, frame),
      labelArrow: false,
      nice: true,
      grid: true,
      ticks: 5,
      tickFormat: tick,
    },
    marks: [
      ruleY([0], { strokeOpacity: 0.5 }),
      residuals.map(({ x, baseline, candidate }, at) => {
        const { role } = task.devices[at];
        const symbol = role === "new" ? "square" : "circle";
        const before = role === "new" ? [] : pairs({ x, y: baseline });
        return [
          dot(before, { stroke: COLOUR.baseline, strokeWidth: scale, r: 2.4 * scale }),
          dot(pairs({ x, y: candidate }), { fill: COLOUR[role], symbol, r: 2.2 * scale }),
        ];
      }),
    ],
  };
}
