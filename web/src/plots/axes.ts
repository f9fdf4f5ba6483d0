/** The task's own axes, shared by the main picture and whatever is drawn in line with it. */

import type { PlotOptions } from "@observablehq/plot";
import type { TaskPicture } from "../protocol";
import { tick } from "./marks";
import type { Frame } from "./useFrame";

/** The width of an average character, in ems. */
export const CHARACTER = 0.62;

/** The x axis over `domain`, with room on its left for the ticks of the task's y axis. */
export function across(
  task: TaskPicture,
  { width, em }: Frame,
  domain = task.x_range,
): PlotOptions {
  const marginLeft = em * Math.max(4, 1.5 + CHARACTER * tickLength(task.y_range));
  const ticks = (width - marginLeft) / (em * Math.max(6, 1.3 * tickLength(domain)));
  return {
    marginLeft,
    x: { label: task.x_label, labelArrow: false, domain, ticks, tickFormat: tick },
  };
}

/** About how many characters a tick between `low` and `high` has. */
function tickLength([low, high]: number[]): number {
  const step = 10 ** Math.floor(Math.log10((high - low) / 4));
  return Math.max(...[low, high].map((end) => tick(Math.round(end / step) * step).length));
}
