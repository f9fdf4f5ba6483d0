import { useState } from "preact/hooks";
import { ActiveWarnings, RollBackButton } from "../bench/Decisions";
import { withFile } from "../bridge/files";
import { attempt, send } from "../bridge/requests";
import { bench, facts, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { EvidenceView, LedgerLine } from "../protocol";
import { Explain } from "../reference/Reference";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { Field, Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { count } from "../ui/format";
import { Empty, Panel } from "../ui/Panel";
import { Pager, Table } from "../ui/Table";
import { Declared } from "./Declared";

export function EvidencePage() {
  const [page, setPage] = useState(0);
  const evidence = useAnswer("ShowEvidence", { page });
  if (!evidence) return null;
  return (
    <div class="page pair evidence">
      <div class="stack">
        <Declare evidence={evidence} onDeclared={() => setPage(0)} />
        <Ledger lines={evidence.ledger} />
      </div>
      <Panel title="Declared evaluations">
        {bench.value?.failed_evaluation && (
          <>
            <ActiveWarnings />
            <RollBackButton kind="danger" />
          </>
        )}
        {evidence.declarations.length ? (
          evidence.declarations.map((declared) => <Declared key={declared.id} {...declared} />)
        ) : (
          <Empty>
            Nothing is declared in this experiment. A declaration stays here, run or not.
          </Empty>
        )}
        <Pager page={page} pages={evidence.pages} onPage={setPage} />
      </Panel>
    </div>
  );
}

function Declare({ evidence, onDeclared }: { evidence: EvidenceView; onDeclared: () => void }) {
  const [{ frozen, sealed }, { terms }] = [evidence, view.value];
  const [cells, setCells] = useState(facts.value.terms.fresh_cells ?? "");
  const [seed, setSeed] = useState("");
  const [chosen, setChosen] = useState("");
  const receipt = (frozen.find((each) => each.id === chosen) ?? frozen[0])?.id;
  const blocked = receipt ? null : "Freeze a selection first, on the Bench.";
  return (
    <Panel title="Declare before you look">
      <p>
        You chose your candidate while watching {evidence.public_cases}, so its scores there may
        flatter it. For stronger evidence, name the cases, the rule and the frozen candidate first,
        and look once.
      </p>
      {receipt && (
        <Select
          label="Frozen candidate"
          value={receipt}
          options={frozen.map((each) => [each.id, each.name])}
          onChange={setChosen}
        />
      )}
      <dl>
        <dt>Rule</dt>
        <dd>
          {terms.title}. {terms.conditions.join(" ")}
        </dd>
        {sealed && (
          <>
            <dt>Suite</dt>
            <dd>
              <bdi>{sealed.description}</bdi>
            </dd>
          </>
        )}
      </dl>
      {sealed ? (
        <Button
          kind={sealed.spent ? "plain" : "primary"}
          blocked={sealed.withheld ? "They were withheld from this copy." : blocked}
          note={
            sealed.spent
              ? "They are spent: another look is development evidence. Fresh evidence takes new measurements."
              : "Measurements have this one fresh suite. No result is shown yet."
          }
          once
          onClick={() => attempt("DeclareSealed", { receipt }).then(onDeclared)}
        >
          Declare the sealed rows
        </Button>
      ) : (
        <>
          <div class="row">
            <Field label="Cells per device" mode="numeric" value={cells} onInput={setCells} />
            <Field label="Suite seed" placeholder="random" value={seed} onInput={setSeed} />
          </div>
          <Button
            kind="primary"
            blocked={blocked}
            note="One random point in each cell. No result is shown yet."
            once
            onClick={() => attempt("DeclareFresh", { seed, cells, receipt }).then(onDeclared)}
          >
            Declare a fresh suite
          </Button>
        </>
      )}
      <div class="row">
        <FileButton
          label="Declare a suite from a file"
          onFiles={([picked]) =>
            withFile(picked, (file) => send("DeclareFile", { file, receipt }).then(onDeclared))
          }
        />
        <span class="note">
          JSON, or CSV with the columns device, x, y{sealed && ", in your names and units"}.
        </span>
      </div>
      <Explain topic="rollback" />
    </Panel>
  );
}

function Ledger({ lines }: { lines: LedgerLine[] }) {
  return (
    <Panel title="Exposure ledger" class="ledger">
      <p class="note">
        Every result shown, in all of this workspace's experiments. Cases are recognised by content,
        not by name. A local ledger cannot know what was seen elsewhere.
      </p>
      {lines.length ? (
        <Table
          caption="Looks by suite"
          columns={["Suite", "Identity", "Results seen"]}
          numeric={[2]}
          rows={lines.map(({ suite, task, identities, looks }) => [
            <>
              <bdi>{suite}</bdi>
              <div class="note">{task}</div>
            </>,
            identities.map((identity) => (
              <div key={identity}>
                <Digest value={identity} />
              </div>
            )),
            count(looks),
          ])}
        />
      ) : (
        <Empty>No result has been shown yet.</Empty>
      )}
    </Panel>
  );
}
