import { useRef } from "preact/hooks";
import { bench, training } from "../bridge/state";

/** Tells screen readers of each verdict, once training rests, and of each new active model. */
export function Announcer() {
  const now = bench.value;
  const verdict = useRef("");
  if (now && !training.value) {
    const { candidate, verdict: found } = now;
    verdict.current = `${candidate.name}, ${candidate.updates}: ${found.headline}. ${found.reason}`;
  }
  return (
    <div class="visually-hidden" data-testid="announcements">
      <p aria-live="polite" aria-atomic="true">
        {now && verdict.current}
      </p>
      <p aria-live="polite" aria-atomic="true">
        {now && `Now active: ${now.active.name}, ${now.active.updates}.`}
      </p>
    </div>
  );
}
