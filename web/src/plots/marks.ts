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
import type { Points, Rule } from "../protocol";

export const COLOUR = {
  earlier: "var(--edge)",
  old: "var(--old)",
  new: "var(--new)",
  baseline: "var(--muted)",
  candidate: "var(--candidate)",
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

/** Linear near zero and logarithmic beyond, so that a limit of 0.02 shows beside a change of 2. */
export function stretched(label: string, limit: number, values: number[]): ScaleOptions {
  const [low, high] = extent(values, [-limit / 2, limit * 10]);
  const domain = [low * 1.4, high * 1.6];
  const ticks = [-100, -10, -1, -0.1, 0, limit, 0.1, 1, 10, 100, 1000].filter(
    (value) => domain[0] <= value && value <= domain[1],
  );
  return { type: "symlog", constant: limit, domain, ticks, tickFormat: tick, label };
}

/** The plane of old regression against new improvement, with the eligible region shaded. */
export function plane(rule: Rule, regression: number[], improvement: number[], marks: Markish[]) {
  const x = stretched("old regression (worse →)", rule.max_regression, regression);
  const y = stretched("↑ new improvement", rule.min_improvement, improvement);
  const [[left], [, top]] = [x.domain as number[], y.domain as number[]];
  const region = { x1: left, x2: rule.max_regression, y1: rule.min_improvement, y2: top };
  return {
    x: { ...x, labelArrow: false },
    y: { ...y, labelArrow: false },
    marks: [
      rect([0], { ...region, fill: COLOUR.pass, fillOpacity: 0.14 }),
      ruleX([rule.max_regression], { stroke: COLOUR.old, strokeDasharray: DASHED }),
      ruleY([rule.min_improvement], { stroke: COLOUR.new, strokeDasharray: DASHED }),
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
