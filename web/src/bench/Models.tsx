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
      <div class="model active" data-testid="active-model" data-model={now?.active_is}>
        <h2>
          Active model <span>what users get</span>{" "}
          {now?.failed_evaluation && <b class="tag">✗ failed an evaluation</b>}
        </h2>
        {now ? <ModelCard card={now.active} /> : <p>None yet: train a baseline.</p>}
      </div>
      {candidate && (
        <div class="model stored" data-testid="stored-candidate">
          <h2>
            Stored candidate <span>what you are trying</span>
          </h2>
          {now ? <ModelCard card={now.candidate} /> : <p>None yet: it starts from the baseline.</p>}
        </div>
      )}
    </>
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
