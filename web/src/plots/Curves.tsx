import { dot, line, type Markish, type PlotOptions, rect, ruleX, text } from "@observablehq/plot";
import { useAdvice } from "../bridge/advice";
import { shown } from "../bridge/scrubbing";
import { bench, training, view } from "../bridge/state";
import type { ChangeMark, DevicePicture, Pictures, TaskPicture } from "../protocol";
import { Table } from "../ui/Table";
import { across, CHARACTER, fitLabel } from "./axes";
import { Chart, type Key } from "./Chart";
import { litUnit } from "./highlight";
import { curveTag } from "./labels";
import { COLOUR, curveMarks, DASHED, extent, HALO, pairs, tick } from "./marks";
import type { Frame } from "./useFrame";
import { useGlide } from "./useGlide";

interface Layers {
  /** The points that the gate measures. Measurements show theirs unless this is false. */
  monitoring?: boolean;
  /** The proved largest change. */
  change?: boolean;
  /** The guide leaves these out where they would hide its point. */
  examples?: boolean;
  candidate?: boolean;
  /** Whether it offers the same content as a table. */
  table?: boolean;
}

type Data = [
  task: TaskPicture,
  pictures: Pictures | undefined,
  monitoring: boolean,
  examples: boolean,
  candidate: boolean,
  change: ChangeMark | undefined,
  lit: number | null,
  active: number[],
];

/** The main picture: what each device answers, and what each model predicts. */
export function Curves(layers: Layers) {
  const [task, pictures] = [view.value.picture, shown.value?.pictures];
  const [advice, current] = useAdvice(layers.change ?? false);
  const change = (current && advice?.change) || undefined;
  const { monitoring = task.measured, examples = true, candidate = true } = layers;
  const served = bench.value?.active;
  const active = useGlide(pictures && { x: pictures.x, y: pictures.active }, served?.digest);
  const lit = litUnit.value;
  const data: Data = [task, pictures, monitoring, examples, candidate, change, lit, active];
  const axes = task.measured ? `${task.y_label} against ${task.x_label}` : "Answer against input";
  const range = pictures && extent(pictures.candidate).map(tick).join(" to ");
  return (
    <Chart<Data>
      title="Targets and predictions"
      description={`${axes}, for ${task.devices.map(label).join(" and ")}. ${
        range
          ? `The candidate's predictions run from ${range}. Users get ${served?.name}.`
          : "No model yet."
      }`}
      size="tall"
      keys={keys(data)}
      note={task.note}
      inView={training.value}
      data={data}
      draw={draw}
    >
      {layers.table !== false && <Tables task={task} pictures={pictures} />}
    </Chart>
  );
}

const label = ({ name, formula, role }: DevicePicture) =>
  formula ? `${name}: ${formula}` : `${name} (${role})`;

/** Only what is in the picture. */
function keys([task, pictures, monitoring, examples, candidate]: Data): Key[] {
  const has = (test: (device: DevicePicture) => unknown) => task.devices.some(test);
  const all: [unknown, ...Key][] = [
    [has(({ role }) => role === "earlier"), "dot earlier", "earlier devices"],
    [examples, "dot old", "old examples"],
    [examples, "square new", "new examples"],
    [monitoring && task.measured, "plus ink", "validation set"],
    [monitoring && !task.measured, "speck ink", "validation set"],
    [has(({ sealed }) => sealed.x.length), "triangle ink", "test set"],
    [pictures?.stored.x.length, "ring old", "in the buffer"],
    [pictures?.generated.x.length, "diamond made-up", "made with the baseline"],
    [pictures, "dashed baseline", "baseline"],
    [pictures && candidate, "line candidate", "candidate"],
  ];
  return all.filter(([drawn]) => drawn).map(([, ...key]) => key);
}

const PARTS = { training: "training", monitoring: "validation", sealed: "test" };

function Tables({ task, pictures }: { task: TaskPicture; pictures?: Pictures }) {
  return (
    <>
      {task.devices.map(({ name, role, ...parts }) => (
        <Table
          key={name}
          caption={`Points of ${name}`}
          columns={[task.x_label, task.y_label, `Part, ${name}`]}
          numeric={[0, 1]}
          rows={(["training", "monitoring", "sealed"] as const).flatMap((part) =>
            pairs(parts[part]).map(([x, y]) => {
              const stored = role !== "new" && part === "training" && pictures?.stored;
              const kept = stored && pairs(stored).some((each) => each[0] === x && each[1] === y);
              return [tick(x), tick(y), kept ? "training, in the buffer" : PARTS[part]];
            }),
          )}
        />
      ))}
      {pictures && (
        <Table
          caption="Predictions"
          columns={[task.x_label, "Baseline", "Candidate", "Active model"]}
          numeric={[0, 1, 2, 3]}
          rows={pictures.x.map((x, at) =>
            [x, pictures.baseline[at], pictures.candidate[at], pictures.active[at]].map(tick),
          )}
        />
      )}
    </>
  );
}

function draw(data: Data, frame: Frame): PlotOptions {
  const [task, pictures, monitoring, examples, candidate, change, lit, active] = data;
  const scale = frame.em / 11;
  const domain = extent(task.y_range, pictures?.baseline ?? [], pictures?.candidate ?? [], active);
  const axis = across(task, frame);
  return {
    ...axis,
    y: {
      label: fitLabel(task.y_label, frame),
      labelArrow: false,
      domain,
      nice: true,
      grid: true,
      ticks: 6,
      tickFormat: tick,
    },
    marks: [
      pictures && activeBand(pictures.x, active, scale),
      task.devices.map((device) => deviceMarks(device, { monitoring, examples }, scale)),
      pictures && modelMarks(candidate ? pictures : { ...pictures, candidate: [] }, scale),
      pictures && lit !== null ? unitMarks(pictures, lit, frame) : null,
      pictures && curveTag("users get this", { x: pictures.x, y: active }, 1.1 * frame.em),
      deviceLabels(task, frame.width - (axis.marginLeft ?? 0), frame.em),
      change && changeMarks(change, task, frame),
    ],
  };
}

function deviceMarks(device: DevicePicture, layers: Layers, scale: number): Markish[] {
  const { role, inputs, target, sealed } = device;
  const [colour, symbol] = [COLOUR[role], role === "new" ? "square" : "circle"];
  // A formula's grid lies on its band, too close for a larger mark. Measured rows lie anywhere.
  const speck = { fill: COLOUR.ink, r: 1.3 * scale };
  const plus = { stroke: colour, strokeWidth: scale, r: 2.4 * scale, symbol: "plus" };
  return [
    rect(role === "earlier" ? [] : [0], {
      x1: inputs[0],
      x2: inputs[1],
      fill: colour,
      fillOpacity: 0.05,
    }),
    line(pairs(target), { stroke: colour, strokeWidth: 7 * scale, strokeOpacity: 0.22 }),
    dot(layers.examples ? pairs(device.training) : [], { fill: colour, r: 2.4 * scale, symbol }),
    dot(layers.monitoring ? pairs(device.monitoring) : [], target.x.length ? speck : plus),
    dot(pairs(sealed), { fill: COLOUR.ink, r: 2 * scale, symbol: "triangle" }),
  ];
}

function modelMarks({ x, baseline, candidate, stored, generated }: Pictures, scale: number) {
  return [
    dot(pairs(stored), { stroke: COLOUR.old, r: 6 * scale, strokeWidth: 1.8 * scale }),
    ...curveMarks(x, baseline, candidate, scale),
    dot(pairs(generated), {
      fill: COLOUR.madeUp,
      stroke: COLOUR.surface,
      strokeWidth: 1,
      r: 4.5 * scale,
      symbol: "diamond2",
    }),
  ];
}

/** What users get lies under the other curves, like the stroke of a highlighter pen. */
function activeBand(x: number[], y: number[], scale: number): Markish {
  return line(pairs({ x, y }), {
    stroke: COLOUR.active,
    strokeWidth: 11 * scale,
    className: "active-curve",
  });
}

function unitMarks({ x, units }: Pictures, lit: number, { em }: Frame): Markish[] {
  const style = { stroke: COLOUR.unit, clip: true };
  return [
    line(pairs({ x, y: units[lit].baseline }), { ...style, strokeDasharray: DASHED }),
    line(pairs({ x, y: units[lit].candidate }), { ...style, strokeWidth: em / 4 }),
    text([`unit ${lit + 1}'s share`], {
      frameAnchor: "bottom-right",
      dx: -8,
      dy: -6,
      fill: COLOUR.unit,
      fontWeight: 700,
      ...HALO,
    }),
  ];
}

/** Each device's name in the corner on its side, on a line of its own if the two would meet. */
function deviceLabels({ devices }: TaskPicture, room: number, em: number): Markish[] {
  const fontSize = 1.15 * em;
  const middle = ({ inputs }: DevicePicture) => inputs[0] + inputs[1];
  const named = devices.slice(-2).sort((a, b) => middle(a) - middle(b));
  const crowded = named.map(label).join("    ").length * CHARACTER * fontSize > room - 2 * em;
  return named.map((device, right) =>
    text([label(device)], {
      frameAnchor: right ? "top-right" : "top-left",
      dx: right ? -8 : 8,
      dy: 6 + (right && crowded ? 1.3 * fontSize : 0),
      fill: COLOUR[device.role],
      fontSize,
      fontWeight: 700,
      lineWidth: (0.7 * room) / fontSize,
      textOverflow: "ellipsis",
      ...HALO,
    }),
  );
}

function changeMarks(change: ChangeMark, { x_range }: TaskPicture, { em }: Frame): Markish[] {
  const { x, baseline, candidate } = change;
  const leftwards = x > 0.4 * x_range[0] + 0.6 * x_range[1];
  return [
    ruleX([x], {
      y1: baseline,
      y2: candidate,
      stroke: COLOUR.fail,
      strokeWidth: em / 5,
      marker: "tick",
    }),
    text([[x, Math.min(baseline, candidate)]], {
      text: () => "largest change",
      textAnchor: leftwards ? "end" : "start",
      dx: leftwards ? -em / 2 : em / 2,
      dy: em,
      fill: COLOUR.fail,
      fontWeight: 700,
      ...HALO,
    }),
  ];
}
