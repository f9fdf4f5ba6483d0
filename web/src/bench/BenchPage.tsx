import { bench, controls, facts, view } from "../bridge/state";
import { adapt } from "../bridge/training";
import { Guide } from "../guide/Guide";
import { Curves } from "../plots/Curves";
import { Errors, Path } from "../plots/Progress";
import { Weights } from "../plots/Weights";
import type { Bench } from "../protocol";
import { Explain } from "../reference/Reference";
import { technical } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Empty } from "../ui/Panel";
import { Claims } from "./Claims";
import { Decisions } from "./Decisions";
import { Files } from "./Files";
import { Gate } from "./Gate";
import { History } from "./History";
import { Task } from "./Task";
import { Toolbar } from "./Toolbar";

export function BenchPage() {
  return (
    <div class={technical.value ? "bench technical" : "bench"}>
      <Toolbar />
      <div class="side stack">
        {technical.value ? <Task /> : <Guide />}
        <Files />
      </div>
      <Pictures />
      <div class="judgement stack">
        <Gate />
        <Decisions />
      </div>
      <History />
    </div>
  );
}

function Pictures() {
  const now = bench.value;
  return (
    <div class="panel pictures">
      <div class="stack">
        {now?.interrupted && (
          <Notice tone="warning">
            <p data-testid="interrupted">
              This run was interrupted after {now.candidate.updates}, unless another tab is still
              training it.
            </p>
            <Button onClick={() => adapt(true)}>Go on for {now.remaining} more</Button>
          </Notice>
        )}
        {now && now.other_copies.length > 0 && (
          <Notice tone="warning">
            <p data-testid="diverged">
              This history also went on in another tab or file. That copy is experiment{" "}
              {now.other_copies.join(" and ")}, and may have another active model.
            </p>
          </Notice>
        )}
        <Curves devices={view.value.devices} pictures={now?.pictures} />
        {!now && (
          <Empty>
            The bands are what each device answers, and the marks on them are the training examples.
            Train a baseline to see a model's predictions, errors and parameters here.
          </Empty>
        )}
      </div>
      {now && <Details {...now} />}
    </div>
  );
}

/** An import has no updates to draw, so its claims take that picture's place. */
function Details({ pictures, candidate, candidate_import, baseline_import }: Bench) {
  return (
    <div class="details stack">
      <div class="pair">
        {candidate_import ? (
          <Claims key={candidate.name + candidate.digest} {...candidate_import} />
        ) : (
          <Errors trace={pictures.trace} updates={controls.value.updates} />
        )}
        <Path trace={pictures.trace} rule={facts.value.rule} />
      </div>
      {baseline_import && <Claims key={controls.value.experiment} {...baseline_import} />}
      <Weights weights={pictures.weights} />
      <Explain topic="improvement" />
    </div>
  );
}
