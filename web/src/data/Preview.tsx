import { dot, type PlotOptions } from "@observablehq/plot";
import { fitLabel } from "../plots/axes";
import { Chart } from "../plots/Chart";
import { pairs } from "../plots/marks";
import type { Frame } from "../plots/useFrame";
import type { PreviewedTask } from "../protocol";
import { Table } from "../ui/Table";

/** The first two are the old and the new device, as on the bench. */
const SWATCHES = ["old", "new", "series-2", "series-1", "series-4", "series-5"];

export function Preview({ task }: { task: PreviewedTask }) {
  return (
    <>
      <Chart<[PreviewedTask]>
        title="Rough preview"
        description={`Roughly where the rows lie: ${task.y_label} against ${task.x_label}.`}
        size="medium"
        keys={[
          ["dot ink", "training"],
          ["plus ink", "monitoring"],
        ]}
        data={[task]}
        draw={draw}
      />
      <Table
        caption="Rows in each part"
        columns={["Device", "Training", "Monitoring", "Sealed, not drawn"]}
        numeric={[1, 2, 3]}
        rows={task.devices.map(({ name, counts }, at) => [
          <>
            <span class={`swatch dot ${SWATCHES[at]}`} aria-hidden="true" /> <bdi>{name}</bdi>
          </>,
          ...counts.map((count) => count.toLocaleString("en")),
        ])}
      />
    </>
  );
}

function draw([task]: [PreviewedTask], frame: Frame): PlotOptions {
  const colour = (at: number) => `var(--${SWATCHES[at]})`;
  return {
    marginLeft: 5 * frame.em,
    x: { label: fitLabel(task.x_label, frame), labelArrow: false, ticks: 5 },
    y: { label: fitLabel(task.y_label, frame), labelArrow: false, ticks: 5, grid: true },
    marks: task.devices.flatMap(({ training, monitoring }, at) => [
      dot(pairs(training), { fill: colour(at), r: 2.4 }),
      dot(pairs(monitoring), { stroke: colour(at), strokeWidth: 1, r: 2.6, symbol: "plus" }),
    ]),
  };
}
