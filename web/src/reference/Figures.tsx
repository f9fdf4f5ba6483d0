/** The Reference's pictures. Python computes every number in them. */

import {
  barX,
  dot,
  line,
  type Markish,
  type PlotOptions,
  rect,
  ruleX,
  text,
} from "@observablehq/plot";
import { useEffect, useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { Chart, type Key } from "../plots/Chart";
import { COLOUR, DASHED, extent, HALO, pairs, tick } from "../plots/marks";
import type { Frame } from "../plots/useFrame";
import type { BarFigure, FigureBar, FigureSeries, ShowFigure, XYFigure } from "../protocol";

type Figure = XYFigure | BarFigure;

const SWATCHES = {
  line: "line",
  thin: "line",
  band: "bar",
  box: "bar",
  dot: "dot",
  "large-dot": "dot",
};
const WIDTHS = { line: 2.6, thin: 1.2, band: 9 };

export function ComputedFigure({ name }: { name: ShowFigure["name"] }) {
  const [figure, setFigure] = useState<Figure>();
  useEffect(() => {
    attempt("ShowFigure", { name }).then(setFigure);
  }, [name]);
  if (!figure) return <div class="figure-to-come" />;
  return (
    <Chart<[Figure]>
      title={figure.title}
      description={describe(figure)}
      size="medium"
      keys={figure.kind === "xy" ? keys(figure) : [["dashed ink", `the limit, ${figure.limit}`]]}
      data={[figure]}
      draw={([shown], frame) =>
        shown.kind === "xy" ? drawXY(shown, frame) : drawBars(shown, frame)
      }
    />
  );
}

function describe(figure: Figure): string {
  if (figure.kind === "xy") return `${figure.title}.`;
  const values = figure.bars.map(({ name, written }) => `${name}: ${written}`);
  return `${figure.x_label}. ${values.join("; ")}.`;
}

function keys({ series }: XYFigure): Key[] {
  const byName = new Map(series.filter(({ name }) => name).map((each) => [each.name, each]));
  return [...byName].map(([name, { style, colour }]) => [`${SWATCHES[style]} ${colour}`, name]);
}

function seriesMark(series: FigureSeries): Markish {
  const [{ style }, colour] = [series, COLOUR[series.colour]];
  if (style === "box") {
    const [[x1, x2], [y1, y2]] = [series.x, series.y];
    return rect([0], { x1, x2, y1, y2, fill: colour, fillOpacity: 0.16 });
  }
  if (style === "dot" || style === "large-dot")
    return dot(pairs(series), { fill: colour, r: style === "dot" ? 2.4 : 7 });
  return line(pairs(series), {
    stroke: colour,
    strokeWidth: WIDTHS[style],
    strokeOpacity: style === "band" ? 0.28 : 1,
  });
}

function drawXY({ series, rows = [], x_label, y_label }: XYFigure, { em }: Frame): PlotOptions {
  const named = {
    label: null,
    domain: [-0.5, rows.length - 0.5],
    ticks: rows.map((_, row) => row),
    tickFormat: (row: number) => rows[row],
  };
  const numbered = { label: y_label, labelArrow: false, nice: true, ticks: 4, tickFormat: tick };
  return {
    marginLeft: (rows.length ? 8.5 : 4) * em,
    x: { label: x_label, labelArrow: false, ticks: 5, tickFormat: tick, inset: 10 },
    y: { grid: true, ...(rows.length ? named : numbered) },
    marks: series.map(seriesMark),
  };
}

function drawBars({ bars, limit, x_label }: BarFigure, { em }: Frame): PlotOptions {
  const values = bars.map(({ value }) => value);
  return {
    marginTop: em / 2,
    marginLeft: 8.5 * em,
    marginRight: 5 * em,
    x: {
      label: x_label,
      labelArrow: false,
      domain: extent(values, [0]),
      ticks: 3,
      tickFormat: tick,
    },
    y: { label: null, domain: bars.map(({ name }) => name), tickSize: 0 },
    marks: [
      barX(bars, {
        x: "value",
        y: "name",
        fill: (bar: FigureBar) => (bar.passes ? COLOUR.old : COLOUR.fail),
      }),
      ruleX([0], { strokeOpacity: 0.4 }),
      ruleX([limit], { stroke: COLOUR.ink, strokeDasharray: DASHED }),
      text(bars, {
        x: ({ value }: FigureBar) => Math.max(value, limit),
        y: "name",
        text: "written",
        textAnchor: "start",
        dx: 6,
        fill: COLOUR.ink,
        ...HALO,
      }),
    ],
  };
}

/** The four acts, with the model that users get after each one. */
export function ReleaseDiagram() {
  const acts = [
    ["Adapt", "trains the candidate", "baseline"],
    ["Freeze selection", "writes a receipt", "baseline"],
    ["Release", "checks the receipt again", "candidate"],
    ["Roll back", "keeps the receipt", "baseline"],
  ];
  return (
    <ol class="release-diagram">
      {acts.map(([act, effect, model]) => (
        <li key={act}>
          <b>{act}</b>
          <span class="note">{effect}</span>
          <span class={`served ${model}`}>Users get the {model}</span>
        </li>
      ))}
    </ol>
  );
}

/** A receipt, divided into what can be computed again and what cannot. */
export function ReceiptDiagram() {
  const halves: [string, string, string[]][] = [
    [
      "checked",
      "✓ The bench can check",
      ["the four errors", "the verdict", "that a stated run gives these weights"],
    ],
    [
      "claimed",
      "? It cannot check",
      ["who trained the model", "which other runs were tried", "who has seen the cases"],
    ],
  ];
  return (
    <div class="receipt-diagram">
      {halves.map(([kind, title, items]) => (
        <div key={kind} class={kind}>
          <b>{title}</b>
          <ul>
            {items.map((item) => (
              <li key={item}>{item}</li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}
