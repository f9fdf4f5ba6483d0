import { dot, type PlotOptions } from "@observablehq/plot";
import { useAdvice } from "../bridge/advice";
import { view } from "../bridge/state";
import type { Closeup, TaskPicture } from "../protocol";
import { across, fitLabel } from "./axes";
import { Chart } from "./Chart";
import { COLOUR, curveMarks, pairs, tick } from "./marks";
import type { Frame } from "./useFrame";

/** A close-up of the largest change, drawn only when the gate's points miss most of it. */
export function Spike() {
  const [[advice, current], task] = [useAdvice(), view.value.picture];
  if (!current || !advice?.closeup) return null;
  return (
    <Chart<[TaskPicture, Closeup]>
      title="Between two validation points"
      description="A close-up of both models around the largest change."
      note={advice.closeup.description}
      size="short"
      keys={[["dot ink", "where the gate looks"]]}
      data={[task, advice.closeup]}
      draw={draw}
    />
  );
}

function draw(
  [task, { x, baseline, candidate, cases }]: [TaskPicture, Closeup],
  frame: Frame,
): PlotOptions {
  return {
    ...across(task, frame, [x[0], x[x.length - 1]]),
    y: {
      label: fitLabel(task.y_label, frame),
      labelArrow: false,
      nice: true,
      ticks: 3,
      tickFormat: tick,
    },
    marks: [
      ...curveMarks(x, baseline, candidate, frame.em / 11),
      dot(pairs(cases), { fill: COLOUR.ink, r: frame.em / 3 }),
    ],
  };
}
