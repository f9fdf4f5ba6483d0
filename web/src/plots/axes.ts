/** The task's own axes, shared by the main picture and whatever is drawn in line with it. */

import type { PlotOptions } from "@observablehq/plot";
import type { TaskPicture } from "../protocol";
import { tick } from "./marks";
import type { Frame } from "./useFrame";

/** The width of an average character, in ems. */
export const CHARACTER = 0.62;

/** The x axis over `domain`, with room on its left for the ticks of the task's y axis. */
export function across(task: TaskPicture, frame: Frame, domain = task.x_range): PlotOptions {
  const { width, em } = frame;
  const marginLeft = em * Math.max(4, 1.5 + CHARACTER * tickLength(task.y_range));
  const ticks = (width - marginLeft) / (em * Math.max(6, 1.3 * tickLength(domain)));
  return {
    marginLeft,
    x: { label: fitLabel(task.x_label, frame), labelArrow: false, domain, ticks, tickFormat: tick },
  };
}

/** `label`, cut in the middle if it is too long for the picture, so that its unit stays. */
export function fitLabel(label: string, { width, em }: Frame): string {
  const [letters, room] = [[...label], Math.max(8, Math.floor((width / em - 10) / CHARACTER))];
  if (letters.length <= room) return label;
  const end = Math.floor(room / 3);
  return `${letters.slice(0, room - end - 1).join("")}…${letters.slice(-end).join("")}`;
}

/** About how many characters a tick between `low` and `high` has. */
function tickLength([low, high]: number[]): number {
  const step = 10 ** Math.floor(Math.log10((high - low) / 4));
  return Math.max(...[low, high].map((end) => tick(Math.round(end / step) * step).length));
}
