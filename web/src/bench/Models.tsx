import type { ComponentChildren } from "preact";
import { attempt } from "../bridge/requests";
import { bench, controls, view } from "../bridge/state";
import type { Card } from "../protocol";
import { Digest } from "../ui/Digest";
import { Select } from "../ui/Field";

/** The two models that are always in view. They answer different questions. */
export function Models() {
  const experiments = view.value.experiments.map(({ id, name }): [string, string] => [id, name]);
  return (
    <section class="models" aria-label="Models">
      <Select
        label="Experiment"
        value={controls.value.experiment ?? ""}
        options={[...experiments, ["", "New experiment"]]}
        onChange={(id) => attempt("SelectExperiment", { experiment: id || null })}
      />
      <ModelLabels />
    </section>
  );
}

export function ModelLabels({ candidate = true }: { candidate?: boolean }) {
  const now = bench.value;
  return (
    <>
      <ActiveLabel is={now?.active_is} failed={now?.failed_evaluation}>
        {now ? <ModelCard card={now.active} /> : <p>None yet.</p>}
      </ActiveLabel>
      {candidate && (
        <StoredLabel>{now ? <ModelCard card={now.candidate} /> : <p>None yet.</p>}</StoredLabel>
      )}
    </>
  );
}

export function ActiveLabel(props: { is?: string; failed?: boolean; children: ComponentChildren }) {
  return (
    <div class="model active" data-testid="active-model" data-model={props.is}>
      <h2>
        Active model <span>what users get</span>{" "}
        {props.failed && <b class="tag">✗ failed an evaluation</b>}
      </h2>
      {props.children}
    </div>
  );
}

export function StoredLabel({ children }: { children: ComponentChildren }) {
  return (
    <div class="model stored" data-testid="stored-candidate">
      <h2>
        Stored candidate <span>what you are trying</span>
      </h2>
      {children}
    </div>
  );
}

export function ModelCard({ card }: { card: Card }) {
  return (
    <p class="card">
      <b>
        <bdi>{card.name}</bdi>
      </b>{" "}
      <span>
        <bdi>{card.origin}</bdi> · {card.updates}
      </span>{" "}
      <Digest value={card.digest} />
    </p>
  );
}
