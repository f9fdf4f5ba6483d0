import { bench, controls, view } from "../bridge/state";
import { ChainRecord } from "../chain/ChainRecord";
import { ChainStrip } from "../chain/ChainStrip";
import { DataNotes } from "../data/DataNotes";
import { Curves } from "../plots/Curves";
import { Network } from "../plots/Network";
import { Errors, Path } from "../plots/Progress";
import { Residuals } from "../plots/Residuals";
import type { Bench } from "../protocol";
import { Explain } from "../reference/Reference";
import { Empty } from "../ui/Panel";
import { Advice, adviceOpen } from "./Advice";
import { Claims } from "./Claims";
import { Decisions } from "./Decisions";
import { Files } from "./Files";
import { Gate } from "./Gate";
import { History } from "./History";
import { Notices } from "./Notices";
import { Scrubber } from "./Scrubber";
import { Task } from "./Task";
import { Toolbar } from "./Toolbar";

/** Technical mode: every control at once. */
export function BenchPage() {
  return (
    <div class="bench">
      <Toolbar />
      <div class="side stack">
        <Task />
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
      <div class="stack main-picture">
        {view.value.links > 1 && <ChainStrip />}
        <DataNotes />
        <Notices />
        <Curves change={adviceOpen.value} monitoring={adviceOpen.value || undefined} />
        <Advice />
        <Scrubber />
        {!now && (
          <Empty>Train a baseline to see a model's predictions, errors and weights here.</Empty>
        )}
      </div>
      {now && <Details {...now} />}
    </div>
  );
}

/** An import has no updates to draw, so its claims take that picture's place. */
function Details({ candidate, candidate_import, baseline_import }: Bench) {
  return (
    <div class="details stack">
      {view.value.links > 1 && <ChainRecord />}
      <Residuals />
      <div class="pair">
        {candidate_import ? (
          <Claims key={candidate.name + candidate.digest} {...candidate_import} />
        ) : (
          <Errors />
        )}
        <Path />
      </div>
      {baseline_import && <Claims key={controls.value.experiment} {...baseline_import} />}
      <Network />
      {!view.value.terms.is_contract && <Explain topic="improvement" />}
    </div>
  );
}
