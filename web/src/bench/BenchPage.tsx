import { bench, controls, facts, view } from "../bridge/state";
import { ChainRecord } from "../chain/ChainRecord";
import { ChainStrip } from "../chain/ChainStrip";
import { DataNotes } from "../data/DataNotes";
import { Curves } from "../plots/Curves";
import { Network } from "../plots/Network";
import { Errors, Path } from "../plots/Progress";
import { Residuals } from "../plots/Residuals";
import type { Bench } from "../protocol";
import { Explain } from "../reference/Reference";
import { Empty, Panel } from "../ui/Panel";
import { Advice, adviceOpen } from "./Advice";
import { Claims, ImportCaveat } from "./Claims";
import { ActiveWarnings, Decisions } from "./Decisions";
import { Files } from "./Files";
import { ExactNumbers, Gate } from "./Gate";
import { History } from "./History";
import { Notices } from "./Notices";
import { Scrubber } from "./Scrubber";
import { isOpen, openSections, Section } from "./Section";
import { Task } from "./Task";
import { Toolbar, TrainingSettings } from "./Toolbar";

/** Technical mode: the whole loop on one screen, and everything else one click away. */
export function BenchPage() {
  const now = bench.value;
  return (
    <div class={openSections.value.length ? "bench" : "bench one-screen"}>
      <div class="side">
        <Toolbar />
        <Section name="settings">
          <TrainingSettings />
          <Task />
        </Section>
      </div>
      <div class="work">
        <div class="loop">
          <MainPicture />
          <div class="judgement">
            <Gate />
            <Decisions />
          </div>
        </div>
        <div class="sections">
          <Section name="details">
            {now ? <Details {...now} /> : <Empty>Train a baseline to see its details.</Empty>}
          </Section>
          <Section name="files">
            <Files />
            <History />
          </Section>
          {!openSections.value.length && !view.value.terms.is_contract && (
            <p class="note">{facts.value.terms.threshold_caveat}</p>
          )}
        </div>
      </div>
    </div>
  );
}

function MainPicture() {
  const advised = isOpen("details") && adviceOpen.value;
  return (
    <div class="panel stack main-picture">
      {view.value.links > 1 && <ChainStrip />}
      <DataNotes />
      <Notices />
      <ImportCaveat />
      <Curves change={advised} monitoring={advised || undefined} table={isOpen("details")} />
      <Scrubber />
      <ActiveWarnings />
      {isOpen("details") && <Advice />}
    </div>
  );
}

/** An import has no training steps to draw, so its claims take that picture's place. */
function Details({ candidate, candidate_import, baseline_import }: Bench) {
  return (
    <>
      <div class="panel stack">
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
      </div>
      <Panel title="Numbers and explanations">
        <ExactNumbers />
        {!view.value.terms.is_contract && (
          <>
            <Explain topic="improvement" />
            <Explain topic="gate" />
          </>
        )}
        <Explain topic="rollback" />
      </Panel>
    </>
  );
}
