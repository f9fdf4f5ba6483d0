/** The bench for the back of a room: the curve, the verdict, the two models and the scrubber. */

import { useEffect } from "preact/hooks";
import { CurrentVerdict } from "../bench/Gate";
import { ModelLabels } from "../bench/Models";
import { Scrubber } from "../bench/Scrubber";
import { scrubbedTo } from "../bridge/scrubbing";
import { bench, facts, training } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { Curves } from "../plots/Curves";
import { goTo } from "../shell/navigation";
import { Button } from "../ui/Button";
import { backward, forward, onKey } from "./keys";

export function ProjectorPage() {
  const next = useAnswer("NextAct", {});
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const onwards = training.value ? "Pause" : scrubbedTo.value === null ? next?.title : "Later";
  const strategies = Object.values(facts.value.strategies);
  return (
    <div class="projector">
      <h1 class="visually-hidden">Projector</h1>
      <section class="models" aria-label="Models">
        <ModelLabels />
      </section>
      <div class="panel stack">
        <Curves />
        <Scrubber />
      </div>
      <section class="panel gate stack" aria-label="The gate">
        {bench.value ? <CurrentVerdict /> : <p>No model yet.</p>}
        {bench.value?.selection && (
          <p>
            <b>Frozen:</b> <bdi>{bench.value.selection.summary}</bdi>
          </p>
        )}
      </section>
      <div class="row keys-help">
        <Button blocked={bench.value?.trace.stops ? null : "No run yet."} onClick={backward}>
          ← Earlier
        </Button>
        <Button kind="primary" onClick={forward}>
          {onwards} →
        </Button>
        {strategies.map((title, at) => (
          <span key={title}>
            <kbd>{at + 1}</kbd> {title}
          </span>
        ))}
        <Button kind="link" onClick={() => goTo("Bench")}>
          Leave (Esc)
        </Button>
      </div>
    </div>
  );
}
