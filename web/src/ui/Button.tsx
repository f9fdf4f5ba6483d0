import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

interface Props {
  onClick: () => unknown;
  children: ComponentChildren;
  kind?: "primary" | "plain" | "danger" | "link";
  /** Why the button is unavailable. It stays focusable, so that the reason can be reached. */
  blocked?: string | null;
  /** Shown beside the button while it is available. With it, a reason is shown there too. */
  note?: ComponentChildren;
  /** The accessible name, where the text alone does not tell the button from its neighbours. */
  label?: string;
  /** For an act that the record keeps: a double click, or one while it is pending, is one act. */
  once?: boolean;
}

export function Button({ onClick, children, kind = "plain", blocked, note, label, once }: Props) {
  const id = useId();
  const beside = note !== undefined;
  const pending = useRef(false);
  // A reason is shown to whoever comes to a blocked button, not to one who has just used it.
  const [asked, setAsked] = useState(false);
  const [ask, leave] = [() => setAsked(Boolean(blocked)), () => setAsked(false)];
  const click = async ({ detail: clicks }: MouseEvent) => {
    if (clicks <= 1) ask();
    if (blocked || (once && (pending.current || clicks > 1))) return;
    pending.current = true;
    try {
      await onClick();
    } finally {
      pending.current = false;
    }
  };
  return (
    <span class={beside ? "action with-note" : "action"}>
      <button
        type="button"
        class={`button ${kind}`}
        aria-label={label}
        aria-disabled={blocked ? true : undefined}
        aria-describedby={blocked || beside ? id : undefined}
        onClick={click}
        onMouseEnter={ask}
        onFocus={ask}
        onMouseLeave={leave}
        onBlur={leave}
        onKeyDown={({ key }) => key === "Escape" && leave()}
      >
        {children}
      </button>
      {(blocked || beside) && (
        <span id={id} class={beside ? "note" : "reason"} hidden={!beside && !asked}>
          {blocked || note}
        </span>
      )}
    </span>
  );
}
