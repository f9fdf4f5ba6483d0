import { dot, line, type PlotOptions, rect, text } from "@observablehq/plot";
import type { DevicePicture, Pictures, Points } from "../protocol";
import { decimal } from "../ui/format";
import { Table } from "../ui/Table";
import { Chart, type Key } from "./Chart";
import { COLOUR, DASHED, extent, HALO, pairs } from "./marks";
import type { Frame } from "./useFrame";

type Data = [DevicePicture[], Points | undefined, Points | undefined, Points | undefined];

const KEYS: Key[] = [
  ["dot old", "old examples"],
  ["square new", "new examples"],
  ["ring old", "in the buffer"],
  ["dashed baseline", "baseline"],
  ["line candidate", "candidate"],
];

/** The main picture: what each device answers, and what each model predicts. */
export function Curves({ devices, pictures }: { devices: DevicePicture[]; pictures?: Pictures }) {
  const targets = devices.map(({ device, formula }) => `the ${device} device answers ${formula}`);
  const range = pictures && extent(pictures.candidate.y).map((y) => decimal(y, 2));
  return (
    <Chart<Data>
      title="Targets and predictions"
      description={`Answer against input: ${targets.join(", and ")}. ${
        range ? `The candidate's predictions run from ${range.join(" to ")}.` : "No model yet."
      }`}
      size="tall"
      keys={KEYS}
      data={[devices, pictures?.baseline, pictures?.candidate, pictures?.buffer]}
      draw={draw}
    >
      {devices.map(({ device, training }) => (
        <Table
          key={device}
          caption={`Training examples of the ${device} device`}
          columns={["x", `Target, ${device} device`, "In the buffer"]}
          numeric={[0, 1]}
          rows={training.x.map((x, at) => [
            decimal(x),
            decimal(training.y[at]),
            device === "old" && pictures?.buffer.x.includes(x) ? "yes" : "no",
          ])}
        />
      ))}
      {pictures && (
        <Table
          caption="Predictions"
          columns={["x", "Baseline", "Candidate"]}
          numeric={[0, 1, 2]}
          rows={pictures.candidate.x.map((x, at) =>
            [x, pictures.baseline.y[at], pictures.candidate.y[at]].map((value) => decimal(value)),
          )}
        />
      )}
    </Chart>
  );
}

function draw([devices, baseline, candidate, buffer]: Data, { width }: Frame): PlotOptions {
  const [low, high] = extent([-1.3, 1.3], baseline?.y ?? [], candidate?.y ?? []);
  const [y1, y2] = [Math.floor(low * 2) / 2, Math.ceil(high * 2) / 2];
  return {
    x: { label: "input x", labelArrow: false, ticks: width / 80 },
    y: { label: "answer y", labelArrow: false, domain: [y1, y2], grid: true, ticks: 6 },
    marks: [
      devices.map(({ device, formula, target, training }) => {
        const [colour, old] = [COLOUR[device], device === "old"];
        return [
          rect([0], {
            x1: target.x[0],
            x2: target.x.at(-1),
            y1,
            y2,
            fill: colour,
            fillOpacity: 0.05,
          }),
          line(pairs(target), { stroke: colour, strokeWidth: 7, strokeOpacity: 0.22 }),
          dot(pairs(training), { fill: colour, r: 2.4, symbol: old ? "circle" : "square" }),
          text([`${device} device: ${formula}`], {
            frameAnchor: old ? "top-left" : "top-right",
            dx: old ? 8 : -8,
            dy: 6,
            fill: colour,
            fontWeight: 700,
            fontSize: 13,
            ...HALO,
          }),
        ];
      }),
      buffer && dot(pairs(buffer), { stroke: COLOUR.old, r: 6, strokeWidth: 1.8 }),
      candidate && line(pairs(candidate), { stroke: COLOUR.candidate, strokeWidth: 2.6 }),
      baseline &&
        line(pairs(baseline), { stroke: COLOUR.baseline, strokeWidth: 2, strokeDasharray: DASHED }),
    ],
  };
}
