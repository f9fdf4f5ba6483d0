import { useEffect, useId } from "preact/hooks";
import { scrub, scrubbedTo, takeUpdate } from "../bridge/scrubbing";
import { bench, training } from "../bridge/state";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Term } from "../ui/Term";

/** Moves along the candidate's run. The track is green wherever the gate would pass it. */
export function Scrubber() {
  const [id, now, back] = [useId(), bench.value, scrubbedTo.value];
  useEffect(() => () => void scrub(null), []); // nothing else could bring the pictures back
  if (!now?.trace.stops) return null;
  const { last, eligible, summary } = now.trace.stops;
  const move = (update: number) => scrub(update < last ? update : null);
  const take = async (update: number) => {
    await takeUpdate(update);
    document.getElementById(id)?.focus(); // the button has gone
  };
  return (
    <div class="scrubber" data-testid="scrubber">
      <label for={id}>Look at step</label>
      <div class="track">
        <svg viewBox={`0 0 ${last} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path d={eligible.map(([from, to]) => `M${from - 0.5},0.5H${to + 0.5}`).join("")} />
        </svg>
        <input
          id={id}
          type="range"
          min={0}
          max={last}
          value={back ?? last}
          disabled={training.value}
          aria-describedby={`${id}-note`}
          onInput={(event) => move(event.currentTarget.valueAsNumber)}
        />
      </div>
      <b aria-hidden="true">{count(back ?? last)}</b>
      <p id={`${id}-note`} class="note" hidden={back !== null}>
        {training.value ? "\u00a0" : summary}
      </p>
      {back !== null && (
        <div class="row">
          <Button once onClick={() => take(back)}>
            Take step {count(back)} as the candidate
          </Button>
          <Button kind="link" onClick={() => scrub(null)}>
            Back to step {count(last)}
          </Button>
        </div>
      )}
      {(back !== null || now.stopped_early) && (
        <p class="note" data-testid="stopping-lesson">
          <Term name="early stopping">Early stopping</Term> counts as a look. Passing is only the
          minimum.
        </p>
      )}
    </div>
  );
}
