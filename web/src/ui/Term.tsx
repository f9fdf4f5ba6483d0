/** A standard term, with its definition from the glossary on hover, focus and tap. */

import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import GLOSSARY from "../../../static/lesson/glossary.json";

export type TermName = keyof typeof GLOSSARY;

const MARGIN = 8;

/** `children` are the words on the page, where they differ from the glossary's name. */
export function Term({ name, children }: { name: TermName; children?: string }) {
  const id = useId();
  const word = useRef<HTMLSpanElement>(null);
  const [open, setOpen] = useState(false);
  const [show, hide] = [() => setOpen(true), () => setOpen(false)];
  return (
    // biome-ignore lint/a11y/useSemanticElements: a button could not wrap with its sentence
    <span
      ref={word}
      class="term"
      role="term"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach the definition
      tabIndex={0}
      aria-describedby={open ? id : undefined}
      onMouseEnter={show}
      onFocus={show}
      onPointerUp={show}
      onMouseLeave={() => document.activeElement !== word.current && hide()}
      onBlur={hide}
    >
      {children ?? name}
      {open && word.current && <Definition {...{ id, name, hide }} word={word.current} />}
    </span>
  );
}

interface DefinitionProps {
  id: string;
  name: TermName;
  word: HTMLElement;
  hide: () => void;
}

function Definition({ id, name, word, hide }: DefinitionProps) {
  const box = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const follow = () => box.current && placeBeside(box.current, word.getBoundingClientRect());
    follow();
    addEventListener("scroll", follow, true);
    return () => removeEventListener("scroll", follow, true);
  }, [word]);
  useEffect(() => {
    const dismiss = ({ key }: KeyboardEvent) => key === "Escape" && hide();
    addEventListener("keydown", dismiss);
    return () => removeEventListener("keydown", dismiss);
  }, [hide]);
  return (
    <span ref={box} id={id} class="definition" role="tooltip">
      <b>{name}</b> {GLOSSARY[name]}
    </span>
  );
}

/** Below the word, or above it if there is no room, and always inside the window. */
function placeBeside(box: HTMLElement, word: DOMRect): void {
  const { clientWidth, clientHeight } = document.documentElement;
  const below = word.bottom + box.offsetHeight + MARGIN <= clientHeight;
  const left = Math.min(word.left, clientWidth - box.offsetWidth - MARGIN);
  box.style.left = `${Math.max(left, MARGIN)}px`;
  box.style.top = `${below ? word.bottom : word.top - box.offsetHeight}px`;
}
