import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

interface Props {
  title: string;
  /** Shown at the far end of the heading. */
  aside?: ComponentChildren;
  class?: string;
  /** Its place in the loop of train, adapt, check and decide. */
  step?: number;
  children: ComponentChildren;
}

export function Panel({ title, aside, class: extra = "", step, children }: Props) {
  const id = useId();
  return (
    <section class={`panel ${extra}`} aria-labelledby={id}>
      <div class="heading">
        <h2 id={id}>
          {step && (
            <span class="step-number" aria-hidden="true">
              {step}
            </span>
          )}
          {title}
        </h2>
        {aside}
      </div>
      <div class="stack">{children}</div>
    </section>
  );
}

/** Content that is only built while it is open. */
export function Expander({ summary, children }: { summary: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div class="stack">{children}</div>}
    </details>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
