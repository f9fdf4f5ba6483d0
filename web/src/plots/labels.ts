/** Labels beside points, placed so that none covers another label or any point. */

import type { RenderFunction } from "@observablehq/plot";
import type { Points } from "../protocol";

export interface Label {
  x: number;
  y: number;
  text: string;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const SVG = "http://www.w3.org/2000/svg";
const POINT = 7; // the radius that is kept clear around a point
const DISTANCES = [9, 22, 38, 58, 82, 110, 145];
const DIRECTIONS = [0, 180, -90, 90, -45, 45, -135, 135, -20, 20, -160, 160, -70, 70, -110, 110];

/**
 * A mark that tries each label ever further from its point, in order, and joins a distant one with
 * a line. One that finds no room is left out. The top left `corner` stays free.
 */
export function labels(all: Label[], em: number, corner = [0, 0]): RenderFunction {
  return (_index, { x, y }, _values, size) => {
    const frame = {
      left: size.marginLeft,
      top: size.marginTop,
      right: size.width,
      bottom: size.height - size.marginBottom,
    };
    const points = all.map((label) => ({ x: x?.(label.x), y: y?.(label.y), text: label.text }));
    const dots = points.map((point) => around(point.x, point.y, POINT, POINT));
    const [written, lines]: Box[][] = [[around(frame.left, frame.top, corner[0], corner[1])], []];
    const group = element("g", { class: "labels" });
    for (const point of points) {
      const [across, up] = [textWidth(point.text, em) / 2 + 2, 0.75 * em];
      const place = places(point, across, up).find(
        ({ box, line }) =>
          inside(box, frame) &&
          ![...dots, ...written, ...lines].some((other) => overlap(box, other)) &&
          !line.some((part) => written.some((other) => overlap(part, other))),
      );
      if (!place) continue;
      const { box, line, from, to } = place;
      written.push(box);
      lines.push(...line);
      if (line.length) group.prepend(element("path", { d: `M${from}L${to}` }));
      const text = element("text", { x: box.left + across, y: box.top + up, dy: "0.35em" });
      text.textContent = point.text;
      group.append(text);
    }
    return group;
  };
}

/** A filled tag at a curve's right end: above it, or below if the top of the picture is near. */
export function curveTag(words: string, curve: Points, em: number): RenderFunction {
  return (_index, { x, y }, _values, size) => {
    const [width, height] = [textWidth(words, em) + 1.4 * em, 1.5 * em];
    const left = x?.(curve.x.at(-1)) - width;
    const beside = curve.y.filter((_, at) => x?.(curve.x[at]) >= left).map((each) => y?.(each));
    const above = Math.min(...beside) - height - 0.6 * em;
    const below = Math.max(...beside) + 0.6 * em;
    const fitsBelow = below + height < size.height - size.marginBottom;
    const rises = beside[0] > beside[beside.length - 1];
    const fitsAbove = above > size.marginTop + 1.6 * em;
    const top = fitsBelow && !(rises && fitsAbove) ? below : Math.max(above, size.marginTop);
    const group = element("g", { class: "curve-tag" });
    const text = element("text", { x: left + width / 2, y: top + height / 2, dy: "0.32em" });
    text.textContent = words;
    group.append(element("rect", { x: left, y: top, width, height, rx: height / 2 }), text);
    return group;
  };
}

/** Where a label with these half sizes could go, nearest first, and the line that leads there. */
function places({ x, y }: Label, across: number, up: number) {
  return DISTANCES.flatMap((distance, ring) =>
    DIRECTIONS.map((degrees) => {
      const [dx, dy] = [Math.cos, Math.sin].map((part) => part((degrees * Math.PI) / 180));
      const along = (length: number) => [x + length * dx, y + length * dy] as const;
      const [endX, endY] = along(distance);
      const outwards = (part: number) => Math.max(-1, Math.min(1, 1.5 * part));
      const steps = Array.from({ length: ring && (distance - POINT) / 4 }, (_, n) => POINT + 4 * n);
      return {
        box: around(endX + across * outwards(dx), endY + up * outwards(dy), across, up),
        line: steps.map((length) => around(...along(length), 1, 1)),
        from: along(POINT - 1),
        to: along(distance),
      };
    }),
  );
}

function around(x: number, y: number, across: number, up: number): Box {
  return { left: x - across, top: y - up, right: x + across, bottom: y + up };
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function inside(a: Box, b: Box): boolean {
  return a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
}

function textWidth(text: string, em: number): number {
  const context = document.createElement("canvas").getContext("2d");
  if (!context) return text.length * em;
  context.font = `${em}px ${getComputedStyle(document.body).fontFamily}`;
  return context.measureText(text).width;
}

function element(name: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  return made;
}
