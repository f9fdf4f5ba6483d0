/** A sweep's pictures: every run on the gate's plane, and retention against cost. */

import { dot, line, type PlotOptions, type RenderFunction, ruleY } from "@observablehq/plot";
import { Chart, type Key, type Place } from "../plots/Chart";
import { labels } from "../plots/labels";
import { COLOUR, DASHED, plane, stretched } from "../plots/marks";
import type { Frame } from "../plots/useFrame";
import type { Plane, SweepArm } from "../protocol";

const REACH = 14; // how many pixels from a point a click may land
/** Each setting has a colour and a shape. A shape is a path from a point's centre. */
const SHAPES = [
  ["square", "m-2.5,-2.5h5v5h-5z"],
  ["triangle", "m0,-3.5l3.2,6h-6.4z"],
  ["dot", "m-2.7,0a2.7,2.7 0 1 0 5.4,0a2.7,2.7 0 1 0 -5.4,0"],
  ["diamond", "m0,-3.6l3.2,3.6l-3.2,3.6l-3.2,-3.6z"],
] as const;
const COLOURS = 7;

const series = (arm: number) => `series-${arm % COLOURS}`;
const shape = (arm: number) => SHAPES[arm % SHAPES.length];

interface Props {
  arms: SweepArm[];
  axes: Plane;
}

export function EveryRun(props: Props & { onRun: (arm: number, index: number) => void }) {
  const { arms, axes, onRun } = props;
  const pick = ([x, y]: Place, place: (x: number, y: number) => Place) => {
    let [nearest, found] = [REACH, null as [number, number] | null];
    for (const [arm, { regression, improvement }] of arms.entries()) {
      for (const [index, across] of regression.entries()) {
        const [px, py] = place(across, improvement[index]);
        const distance = Math.hypot(px - x, py - y);
        if (distance < nearest) [nearest, found] = [distance, [arm, index]];
      }
    }
    if (!found) return;
    // The second half of a double click would land on the page that this one opens.
    addEventListener("click", ignoreRepeat, { capture: true, once: true });
    onRun(...found);
  };
  const best = arms.filter((arm) => arm.on_frontier).map(({ name }) => name);
  return (
    <Chart<[SweepArm[], Plane]>
      title="Forgetting and learning, run by run"
      description={`One point for each run. The table below gives the numbers. On the frontier: ${best.join("; ")}.`}
      note="Each small mark is one run. A named point is the median of a setting. It is filled if no other setting is better on both axes."
      size="tall"
      keys={arms.map(({ name }, arm): Key => [`${shape(arm)[0]} ${series(arm)}`, name])}
      data={[arms, axes]}
      draw={drawRuns}
      onPick={pick}
    />
  );
}

function ignoreRepeat(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.stopPropagation();
  event.preventDefault();
}

export function Cost({ arms, axes }: Props) {
  const said = arms.map(
    ({ name, keeps, medians }) =>
      `${name} stores ${keeps}, with a median rise in old error of ${medians[0]}`,
  );
  return (
    <Chart<[SweepArm[], Plane]>
      title="Forgetting against cost"
      description={`${said.join(". ")}.`}
      size="tall"
      keys={[["dashed old", "largest allowed rise"]]}
      data={[arms, axes]}
      draw={drawCost}
    />
  );
}

function drawRuns([arms, axes]: [SweepArm[], Plane], { em }: Frame): PlotOptions {
  const medians = arms
    .flatMap(({ name, median_place: at, on_frontier }) =>
      at ? [{ x: at[0], y: at[1], text: name, on_frontier }] : [],
    )
    .sort((a, b) => Number(b.on_frontier) - Number(a.on_frontier) || a.x - b.x);
  const best = medians.filter((median) => median.on_frontier);
  const place = { x: "x", y: "y", stroke: COLOUR.ink };
  // One path for each setting: tens of thousands of elements would stall the page.
  const cloud =
    ({ regression, improvement }: SweepArm, arm: number): RenderFunction =>
    (_index, { x, y }) => {
      const places = regression.map(
        (across, at) => `M${x?.(across).toFixed(0)},${y?.(improvement[at]).toFixed(0)}`,
      );
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.setAttribute("d", [...new Set(places), ""].join(shape(arm)[1]));
      path.setAttribute("class", `cloud ${series(arm)}`);
      return path;
    };
  return plane(
    axes,
    arms.flatMap((arm) => arm.regression),
    arms.flatMap((arm) => arm.improvement),
    [
      line(best, { ...place, strokeWidth: 4, strokeOpacity: 0.15, curve: "step-after" }),
      ...arms.map(cloud),
      dot(medians, { ...place, r: 4, fill: (m) => (m.on_frontier ? COLOUR.ink : COLOUR.surface) }),
      labels(medians, em, [6 * em, 2 * em]),
    ],
  );
}

function drawCost([arms, axes]: [SweepArm[], Plane], { em }: Frame): PlotOptions {
  const points = arms.flatMap(({ name, summary: { work }, median_place }, arm) => {
    const text = `${name}: ${work.stored_examples + work.stored_parameters} stored`;
    const x = work.retained_examples + work.generated_examples;
    return median_place ? [{ arm, x, y: median_place[0], text }] : [];
  });
  const most = Math.max(1, ...points.map(({ x }) => x));
  const medians = points.map(({ y }) => y);
  return {
    x: {
      label: "old or made-up examples used in training",
      labelArrow: false,
      domain: [-0.05 * most, 1.05 * most],
      ticks: 5,
    },
    y: { ...stretched(`median ${axes.x.label}`, axes.x, medians), labelArrow: false },
    marks: [
      ruleY([axes.x.limit], { stroke: COLOUR.old, strokeDasharray: DASHED }),
      points.map(({ arm, x, y }) => {
        const [kind] = shape(arm);
        const symbol = kind === "dot" ? "circle" : kind;
        return dot([[x, y]], { fill: `var(--${series(arm)})`, symbol, r: 5 });
      }),
      labels(points, em),
    ],
  };
}
