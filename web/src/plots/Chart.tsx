import { type Plot, type PlotOptions, plot } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Expander } from "../ui/Panel";
import { type Frame, useFrame } from "./useFrame";

/** A legend entry: the swatch's classes, which give its shape and colour, and its text. */
export type Key = [swatch: string, text: string];

interface Props<Data> {
  title: string;
  /** What the picture shows, for those who cannot see it. */
  description: string;
  /** The picture is redrawn only when one of these changes. */
  data: Data;
  draw: (data: Data, frame: Frame) => PlotOptions;
  size: "tall" | "medium" | "short";
  keys?: Key[];
  note?: string;
  /** When this becomes true, the page scrolls to the picture if it is off the screen. */
  inView?: boolean;
  /** Called with a click's place, and a function that gives the place of a data point. */
  onPick?: (at: Place, place: (x: number, y: number) => Place) => void;
  /** The same content as a table. */
  children?: ComponentChildren;
}
export type Place = [x: number, y: number];

export function Chart<Data extends unknown[]>(props: Props<Data>) {
  const { title, data, draw, onPick } = props;
  const [element, frame] = useFrame();
  useEffect(() => {
    const { width, height, em } = frame;
    if (!width) return;
    // Each picture is drawn in a task of its own, so that together they never block input.
    const timer = setTimeout(() => {
      const picture = plot({ ...margins(em), width, height, ...draw(data, frame) });
      picture.querySelector("style")?.remove(); // the page's policy allows no inline styles
      picture.setAttribute("aria-hidden", "true");
      if (onPick) picture.addEventListener("click", (event) => pick(picture, event, onPick));
      element.current?.replaceChildren(picture);
    });
    return () => clearTimeout(timer);
  }, [...data, frame]);
  useEffect(() => {
    if (props.inView) element.current?.scrollIntoView({ block: "nearest" });
  }, [props.inView]);
  return (
    <Figure title={title} keys={props.keys} note={props.note} table={props.children}>
      <div
        ref={element}
        class={`picture ${props.size}${onPick ? " pickable" : ""}`}
        role="img"
        aria-label={props.description}
      />
    </Figure>
  );
}

interface FigureProps {
  title: string;
  keys?: Key[];
  note?: string;
  table?: ComponentChildren;
  children: ComponentChildren;
}

/** What stands around every picture: its title, its legend, its table and a note. */
export function Figure({ title, keys, note, table, children }: FigureProps) {
  return (
    <figure class="chart">
      <figcaption>
        <h2>{title}</h2>
        <ul class="keys">
          {keys?.map(([swatch, text]) => (
            <li key={text}>
              <span class={`swatch ${swatch}`} aria-hidden="true" /> {text}
            </li>
          ))}
        </ul>
      </figcaption>
      {children}
      {table && <Expander summary="As a table">{table}</Expander>}
      {note && <p class="note">{note}</p>}
    </figure>
  );
}

function margins(em: number): PlotOptions {
  return { marginTop: 2 * em, marginRight: 1.3 * em, marginBottom: 3.3 * em, marginLeft: 4 * em };
}

function pick(picture: Element & Plot, event: Event, onPick: NonNullable<Props<never>["onPick"]>) {
  const [{ clientX, clientY }, box] = [event as MouseEvent, picture.getBoundingClientRect()];
  const [across, up] = [picture.scale("x"), picture.scale("y")];
  onPick([clientX - box.left, clientY - box.top], (x, y) => [across?.apply(x), up?.apply(y)]);
}
