/** The parts of the Bench that are one click away. A tab remembers which are open. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const TITLES = { settings: "Task and settings", details: "Details", files: "Files and history" };
const STORED_AS = "pybench:open-sections";
export type SectionName = keyof typeof TITLES;

export const openSections = signal<string[]>(remembered());
export const isOpen = (name: SectionName) => openSections.value.includes(name);

function remembered(): string[] {
  try {
    return sessionStorage.getItem(STORED_AS)?.match(/\w+/g) ?? [];
  } catch {
    return []; // the browser allows no storage
  }
}

function toggle(name: SectionName): void {
  const others = openSections.value.filter((each) => each !== name);
  openSections.value = isOpen(name) ? others : [...others, name];
  try {
    sessionStorage.setItem(STORED_AS, openSections.value.join(" "));
  } catch {
    // Then they are closed after a reload.
  }
}

interface Props {
  name: SectionName;
  children: ComponentChildren;
}

/** Its content is only built while it is open. Opening it brings its start into view. */
export function Section({ name, children }: Props) {
  const [open, button, asked] = [isOpen(name), useRef<HTMLButtonElement>(null), useRef(false)];
  useLayoutEffect(() => {
    const top = button.current?.getBoundingClientRect().top ?? 0;
    if (open && asked.current && top > 0.8 * innerHeight) scrollBy(0, top - innerHeight / 2);
  }, [open]);
  const press = () => {
    asked.current = true;
    toggle(name);
  };
  return (
    <div class={`section ${name}${open ? " open" : ""}`}>
      <p>
        <button ref={button} type="button" aria-expanded={open} onClick={press}>
          {TITLES[name]}
        </button>
      </p>
      {open && <div class="stack">{children}</div>}
    </div>
  );
}
