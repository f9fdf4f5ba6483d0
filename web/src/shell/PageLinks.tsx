import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { problem } from "../bridge/state";
import {
  addressOf,
  goTo,
  INSTRUCTOR_PAGES,
  MAIN_PAGES,
  MORE_PAGES,
  type PageName,
  page,
} from "./navigation";

export function PageLinks() {
  return (
    <nav aria-label="Parts of the bench">
      <ul>{MAIN_PAGES.map(item)}</ul>
      <Menu title="More" pages={MORE_PAGES} />
      <Menu title="Instructors" pages={INSTRUCTOR_PAGES} />
    </nav>
  );
}

/** Several pages behind one entry. Any click closes it, as do Escape and tabbing away. */
function Menu({ title, pages }: { title: string; pages: readonly PageName[] }) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (!open) return;
    const close = (event: Event) => {
      const inside = button.current?.parentElement?.contains(event.target as Node);
      if (event instanceof KeyboardEvent && event.key !== "Escape") return;
      if (inside && event.type === "focusin") return;
      if (event.type === "click" && event.target === button.current) return;
      setOpen(false);
      if (inside) button.current?.focus();
    };
    const kinds = ["click", "keydown", "focusin"];
    for (const kind of kinds) addEventListener(kind, close);
    return () => {
      for (const kind of kinds) removeEventListener(kind, close);
    };
  }, [open]);
  return (
    <div class={pages.includes(page.value) ? "menu current" : "menu"}>
      <button ref={button} type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        {title}
      </button>
      <ul aria-label={title} hidden={!open}>
        {pages.map(item)}
      </ul>
    </div>
  );
}

function item(name: PageName) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
    event.preventDefault();
    problem.value = null; // it was about the page that is being left
    goTo(name);
  };
  return (
    <li key={name}>
      <a
        href={addressOf(name)}
        aria-current={name === page.value ? "page" : undefined}
        onClick={follow}
      >
        {name}
      </a>
    </li>
  );
}
