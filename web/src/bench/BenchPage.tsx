import { bench, controls, facts, view } from "../bridge/state";
import { adapt } from "../bridge/training";
import { Guide } from "../guide/Guide";
import { Curves } from "../plots/Curves";
import { Errors, Path } from "../plots/Progress";
import { Weights } from "../plots/Weights";
import { Explain } from "../reference/Reference";
import { technical } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Empty } from "../ui/Panel";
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
    <section class="panel pictures" aria-label="Live pictures">
      {now?.interrupted && (
        <Notice tone="warning">
          <p data-testid="interrupted">
            This run was interrupted after {now.candidate.updates}, unless another tab is still
            training it.
          </p>
          <Button onClick={() => adapt(true)}>Go on for {now.remaining} more</Button>
        </Notice>
      )}
      <Curves devices={view.value.devices} pictures={now?.pictures} />
      {now ? (
        <>
          <div class="pair">
            <Errors trace={now.pictures.trace} updates={controls.value.updates} />
            <Path trace={now.pictures.trace} rule={facts.value.rule} />
          </div>
          <Weights weights={now.pictures.weights} />
          <Explain topic="improvement" />
        </>
      ) : (
        <Empty>
          The bands are what each device answers, and the marks on them are the training examples.
          Train a baseline to see a model's predictions, errors and parameters here.
        </Empty>
      )}
    </section>
  );
}
