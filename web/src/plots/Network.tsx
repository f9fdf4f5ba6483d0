/** The network itself: one input, four units with their shares of the curve, and 13 weights. */

import { useEffect } from "preact/hooks";
import { shown } from "../bridge/scrubbing";
import { view } from "../bridge/state";
import type { Pictures, Weight } from "../protocol";
import { decimal } from "../ui/format";
import { Figure, type Key } from "./Chart";
import { litUnit, pinnedUnit, pointedUnit } from "./highlight";
import { extent } from "./marks";
import { type Frame, useFrame } from "./useFrame";
import { WeightTable } from "./WeightTable";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const HINT = "Each box is one unit's share of the curve. Point at one; click to keep it lit.";

export function Network() {
  const pictures = shown.value?.pictures;
  return pictures ? <Drawn {...pictures} /> : null;
}

function Drawn(pictures: Pictures) {
  const [element, frame] = useFrame();
  const { weights, units } = pictures;
  useEffect(() => () => unlight(), []);
  const keys: Key[] = [];
  if (weights.some(({ pull }) => pull)) keys.push(["bar made-up", "pull to the baseline"]);
  if (weights.some(({ frozen }) => frozen)) keys.push(["box ink", "not trained"]);
  return (
    <Figure
      title="The network"
      keys={keys}
      note={litUnit.value === null ? HINT : units[litUnit.value].description}
      table={<WeightTable weights={weights} caption="Exact parameters" />}
    >
      <div ref={element} class="picture network" data-testid="network">
        {frame.width > 0 && <Drawing pictures={pictures} frame={frame} />}
      </div>
    </Figure>
  );
}

function unlight(): void {
  pointedUnit.value = pinnedUnit.value = null;
}

function Drawing({ pictures, frame: { width, height, em } }: { pictures: Pictures; frame: Frame }) {
  const { x, units, weights } = pictures;
  const [row, stub] = [(height - 1.6 * em) / units.length, 5.6 * em];
  const middle = 2 * row;
  // What the two labelled stubs leave is shared by the two fans, a unit and the output.
  const free = width - 2 * stub - 1.6 * em;
  const [fan, wide] = [0.14 * free, 0.36 * free];
  const left = 1.6 * em + fan + stub;
  const [right, output] = [left + wide, width - wide];
  const [shares, lit] = [
    extent(...units.flatMap((unit) => [unit.baseline, unit.candidate])),
    litUnit.value,
  ];
  const share = lit === null ? undefined : units[lit].candidate;
  const sum = { x: output, y: middle - 0.8 * row, width: wide, height: 1.6 * row };
  const bend = (x1: number, y1: number, x2: number, y2: number) =>
    `${x1},${y1}C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing has no fieldset
    <svg width={width} height={height} role="group" aria-label="The four hidden units">
      {units.map((unit, j) => {
        const [[w, b, v], y] = [[0, 4, 8].map((first) => weights[first + j]), (j + 0.5) * row];
        return (
          <g key={w.name} class={lit === null ? "unit" : lit === j ? "unit lit" : "unit unlit"}>
            <path
              class="edge"
              stroke-width={thickness(w, em)}
              d={`M${bend(1.6 * em, middle, left - stub, y)}H${left}`}
            />
            <path
              class="edge"
              stroke-width={thickness(v, em)}
              d={`M${bend(output, middle, right + stub, y)}H${right}`}
            />
            <Label weight={w} x={left - stub} y={y - 0.95 * em} em={em} />
            <Label weight={b} x={left - stub} y={y + 0.95 * em} em={em} />
            <Label weight={v} x={right + 0.2 * em} y={y - 0.95 * em} em={em} />
            <Thumbnail
              box={{ x: left, y: j * row + 3, width: wide, height: row - 6 }}
              x={x}
              curves={unit}
              range={shares}
            />
            <UnitButton
              unit={j}
              label={unit.description}
              box={{ x: left - stub, y: j * row, width: wide + 2 * stub, height: row }}
            />
          </g>
        );
      })}
      <circle class="node" cx={0.8 * em} cy={middle} r={0.8 * em} />
      <text x={0.8 * em} y={middle} text-anchor="middle">
        x
      </text>
      <text x={output + wide / 2} y={sum.y - 0.8 * em} text-anchor="middle">
        their sum
      </text>
      <Thumbnail
        box={sum}
        x={x}
        curves={pictures}
        range={extent(pictures.baseline, pictures.candidate, share ?? [])}
        share={share}
      />
      <Label
        weight={weights[12]}
        x={output + wide / 2 - 2.7 * em}
        y={sum.y + sum.height + em}
        em={em}
      />
      <text x={width} y={height - 0.7 * em} text-anchor="end">
        y = c + Σ v · tanh(w · x + b)
      </text>
    </svg>
  );
}

/** Lies unseen over a unit's row, and lights it. */
function UnitButton({ unit, label, box }: { unit: number; label: string; box: Box }) {
  const point = (at: number | null) => () => {
    pointedUnit.value = at;
  };
  const pin = () => {
    if (pinnedUnit.value === unit) unlight();
    else pinnedUnit.value = unit;
  };
  const press = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pin();
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing has no button
    <rect
      {...box}
      class="reach"
      role="button"
      tabindex={0}
      aria-label={label}
      aria-pressed={pinnedUnit.value === unit}
      onMouseEnter={point(unit)}
      onMouseLeave={point(null)}
      onFocus={point(unit)}
      onBlur={point(null)}
      onClick={pin}
      onKeyDown={press}
    />
  );
}

const thickness = ({ candidate }: Weight, em: number) =>
  0.5 + (em / 3) * Math.min(Math.abs(candidate) / 2.5, 1);

/** A weight's name and value, over a bar for its pull to the baseline or in a box if frozen. */
function Label({ weight, x, y, em }: { weight: Weight; x: number; y: number; em: number }) {
  const { name, candidate, pull, frozen } = weight;
  const box = { x, y: y - 0.62 * em, width: 5.4 * em, height: 1.24 * em, rx: 2 };
  return (
    <g data-weight={name}>
      {pull > 0 && <rect class="pull" {...box} width={pull * box.width} />}
      {frozen && <rect class="frozen" {...box} />}
      <text x={x + 0.2 * em} y={y}>
        {name}
      </text>
      <text class="value" x={x + 5.2 * em} y={y} text-anchor="end">
        {decimal(candidate, Math.abs(candidate) < 9.995 ? 2 : 0)}
      </text>
    </g>
  );
}

interface ThumbnailProps {
  box: Box;
  x: number[];
  curves: { baseline: number[]; candidate: number[] };
  range: [number, number];
  /** A lit unit's share, drawn over the sum. */
  share?: number[];
}

/** A curve before and after adapting, over the old and the new device's inputs. */
function Thumbnail({ box, x, curves, range: [low, high], share }: ThumbnailProps) {
  const { x_range, devices } = view.value.picture;
  const across = (at: number) =>
    box.x + (box.width * (at - x_range[0])) / (x_range[1] - x_range[0]);
  const up = (at: number) => box.y + box.height * (0.92 - (0.84 * (at - low)) / (high - low || 1));
  const path = (y: number[]) =>
    `M${x.map((at, i) => `${across(at).toFixed(1)},${up(y[i]).toFixed(1)}`).join("L")}`;
  return (
    <g class="thumbnail">
      {devices.slice(-2).map(({ role, inputs: [from, to] }) => (
        <rect key={role} class={role} {...box} x={across(from)} width={across(to) - across(from)} />
      ))}
      <path class="baseline" d={path(curves.baseline)} />
      <path class="candidate" d={path(curves.candidate)} />
      {share && <path class="lit-share" d={path(share)} />}
      <rect class="border" {...box} rx={3} />
    </g>
  );
}
