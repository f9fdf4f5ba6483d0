/** What the pictures share: their colours, and the gate's plane. */

import {
  line,
  type Markish,
  rect,
  ruleX,
  ruleY,
  type ScaleOptions,
  text,
} from "@observablehq/plot";
import type { Plane, PlaneAxis, Points } from "../protocol";

export const COLOUR = {
  earlier: "var(--edge)",
  old: "var(--old)",
  new: "var(--new)",
  baseline: "var(--muted)",
  candidate: "var(--candidate)",
  active: "var(--active)",
  unit: "var(--unit)",
  madeUp: "var(--made-up)",
  ink: "var(--ink)",
  fail: "var(--fail)",
  pass: "var(--pass)",
  surface: "var(--surface)",
};
export const DASHED = "5 4";
export const HALO = { stroke: COLOUR.surface, strokeWidth: 3 };

export const pairs = ({ x, y }: Points) => x.map((at, index) => [at, y[index]]);

export function tick(value: number): string {
  const [tidy, size] = [Number(value.toPrecision(12)), Math.abs(value)];
  const extreme = size >= 1e7 || (size > 0 && size < 1e-5);
  return (extreme ? tidy.toExponential() : String(tidy)).replaceAll("-", "−");
}

/** The two models' curves. `scale` is 1 beside text of the usual size. */
export function curveMarks(x: number[], baseline: number[], candidate: number[], scale: number) {
  return [
    line(pairs({ x, y: candidate }), { stroke: COLOUR.candidate, strokeWidth: 2.6 * scale }),
    line(pairs({ x, y: baseline }), {
      stroke: COLOUR.baseline,
      strokeWidth: 2 * scale,
      strokeDasharray: `${5 * scale} ${4 * scale}`,
    }),
  ];
}

export function extent(...lists: number[][]): [number, number] {
  const values = lists.flat();
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** The powers of ten from `low` to `high`, each times every one of `steps`. */
export function powersOfTen(low: number, high: number, steps = [1]): number[] {
  const [first, last] = [low, high].map((end) => Math.floor(Math.log10(end)));
  return Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => first + at)
    .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
    .filter((value) => low <= value && value <= high);
}

/** Linear near zero and logarithmic beyond, so that a limit of 0.02 shows beside a change of 2. */
export function stretched(label: string, axis: PlaneAxis, values: number[]): ScaleOptions {
  const { limit, linear } = axis;
  const [low, high] = extent(values, [Math.min(limit, 0) - linear / 2, linear * 10]);
  const domain = [low * 1.4, high * 1.6];
  const below = powersOfTen(4 * linear, -domain[0]).map((value) => -value);
  const powers = powersOfTen(4 * linear, domain[1]);
  const above = powers.length ? powers : powersOfTen(4 * linear, domain[1], [2, 5]);
  const ticks = [...new Set([...below, 0, Number(limit.toPrecision(3)), ...above])];
  return { type: "symlog", constant: linear, domain, ticks, tickFormat: tick, label };
}

/** The plane of old regression against new improvement, with the eligible region shaded. */
export function plane(axes: Plane, regression: number[], improvement: number[], marks: Markish[]) {
  const x = stretched(`${axes.x.label} (worse →)`, axes.x, regression);
  const y = stretched(`↑ ${axes.y.label}`, axes.y, improvement);
  const [[left], [, top]] = [x.domain as number[], y.domain as number[]];
  const region = { x1: left, x2: axes.x.limit, y1: axes.y.limit, y2: top };
  return {
    x: { ...x, labelArrow: false },
    y: { ...y, labelArrow: false },
    marks: [
      rect([0], { ...region, fill: COLOUR.pass, fillOpacity: 0.14 }),
      ruleX([axes.x.limit], { stroke: COLOUR.old, strokeDasharray: DASHED }),
      ruleY([axes.y.limit], { stroke: COLOUR.new, strokeDasharray: DASHED }),
      ...marks,
      text(["eligible"], {
        frameAnchor: "top-left",
        dx: 5,
        dy: 4,
        fill: COLOUR.pass,
        fontWeight: 700,
      }),
    ],
  };
}
