/** One small picture for each strategy or run, on the same axes, so that the eye can compare. */

import { dot, line, type PlotOptions, rect } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { Chart } from "../plots/Chart";
import { COLOUR, curveMarks, extent, pairs, tick } from "../plots/marks";
import type { RunCurves, TaskPicture } from "../protocol";

export interface Card {
  title: string;
  idea: string;
  task: TaskPicture;
  /** Missing until the strategy has run. */
  curves?: RunCurves;
  result: ComponentChildren;
}

type Data = [task: TaskPicture, curves: RunCurves | undefined, low: number, high: number];

export function SideBySide({ cards }: { cards: Card[] }) {
  if (!cards.length) return null;
  const keys = [
    ["dot old", "old device"],
    ["square new", "new device"],
    ["dashed baseline", "baseline, before training"],
    ["line candidate", "candidate, after training"],
  ].slice(0, cards[0].curves ? 4 : 2);
  const heights = ({ y_label }: TaskPicture) =>
    extent(
      ...cards
        .filter(({ task }) => task.y_label === y_label)
        .flatMap(({ task, curves }) => [
          task.y_range,
          curves?.baseline ?? [],
          curves?.candidate ?? [],
        ]),
    );
  return (
    <>
      <ul class="side-by-side" aria-label="Side by side">
        {cards.map(({ title, idea, task, curves, result }) => (
          <li key={title}>
            <Chart<Data>
              title={title}
              description={describe(task, curves)}
              size="medium"
              data={[task, curves, ...heights(task)]}
              draw={draw}
            />
            <p class="note">{idea}</p>
            <div class="result">{result}</div>
          </li>
        ))}
      </ul>
      <ul class="keys">
        {keys.map(([swatch, text]) => (
          <li key={text}>
            <span class={`swatch ${swatch}`} aria-hidden="true" /> {text}
          </li>
        ))}
      </ul>
    </>
  );
}

function describe({ devices }: TaskPicture, curves?: RunCurves): string {
  const examples = `The examples of ${devices.map(({ name }) => name).join(" and ")}.`;
  if (!curves) return `${examples} No model yet.`;
  return `${examples} The candidate's predictions run from ${extent(curves.candidate).map(tick).join(" to ")}.`;
}

function draw([task, curves, low, high]: Data): PlotOptions {
  const axis = { labelArrow: false, ticks: 4, tickFormat: tick };
  return {
    x: { ...axis, label: task.x_label, domain: task.x_range },
    y: { ...axis, label: task.y_label, domain: [low, high], grid: true },
    marks: [
      task.devices.map(({ role, inputs: [x1, x2], target, training }) => [
        rect([0], { x1, x2, fill: COLOUR[role], fillOpacity: 0.05 }),
        line(pairs(target), { stroke: COLOUR[role], strokeWidth: 7, strokeOpacity: 0.22 }),
        dot(pairs(training), {
          fill: COLOUR[role],
          r: 2,
          symbol: role === "new" ? "square" : "circle",
        }),
      ]),
      curves && curveMarks(curves.x, curves.baseline, curves.candidate, 1),
    ],
  };
}
