import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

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
}

export function Button({ onClick, children, kind = "plain", blocked, note, label }: Props) {
  const id = useId();
  const beside = note !== undefined;
  return (
    <span class={beside ? "action with-note" : "action"}>
      <button
        type="button"
        class={`button ${kind}`}
        aria-label={label}
        aria-disabled={blocked ? true : undefined}
        aria-describedby={blocked || beside ? id : undefined}
        onClick={() => blocked || onClick()}
      >
        {children}
      </button>
      {(blocked || beside) && (
        <span id={id} class={beside ? "note" : "reason"}>
          {blocked || note}
        </span>
      )}
    </span>
  );
}
