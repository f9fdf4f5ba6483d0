import { useRef, useState } from "preact/hooks";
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
import { Term } from "../ui/Term";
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
        <AfterFailure />
        {evidence.declarations.length ? (
          evidence.declarations.map((declared) => <Declared key={declared.id} {...declared} />)
        ) : (
          <Empty>
            Nothing is declared in this experiment. A declaration stays here, even if you never
            evaluate it.
          </Empty>
        )}
        <Pager page={page} pages={evidence.pages} onPage={setPage} />
      </Panel>
    </div>
  );
}

/** Once offered, Roll back stays on the page, so that pressing it does not drop the focus. */
function AfterFailure() {
  const [now, offered] = [bench.value, useRef(false)];
  offered.current ||= Boolean(now?.failed_evaluation);
  if (!now || !offered.current) return null;
  return (
    <>
      <ActiveWarnings />
      <RollBackButton />
    </>
  );
}

function Declare({ evidence, onDeclared }: { evidence: EvidenceView; onDeclared: () => void }) {
  const [{ frozen, sealed }, { terms }] = [evidence, view.value];
  const [cells, setCells] = useState(facts.value.terms.fresh_cells ?? "");
  const [seed, setSeed] = useState("");
  const [chosen, setChosen] = useState("");
  const receipt = (frozen.find((each) => each.id === chosen) ?? frozen[0])?.id;
  const blocked = receipt ? null : "Press Freeze selection on the Bench first.";
  return (
    <Panel title="Declare before you look">
      <p>
        You chose your candidate by looking at the <Term name="validation set" />, so its scores
        there may be too good (<Term name="overfitting" />
        ). For stronger evidence, first declare a <Term name="test set" />, the rule and the frozen
        candidate. Then look at the result once.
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
            <dt>Test set</dt>
            <dd>
              <bdi>{sealed.description}</bdi>
            </dd>
          </>
        )}
      </dl>
      {sealed ? (
        <Button
          kind={sealed.spent ? "plain" : "primary"}
          blocked={sealed.withheld ? "This copy of the task does not hold them." : blocked}
          note={
            sealed.spent
              ? "You have seen their result, so another look is development evidence. A new test set needs new measurements."
              : "They are this task's only test set. No result is shown yet."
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
            <Field label="Test set seed" placeholder="random" value={seed} onInput={setSeed} />
          </div>
          <Button
            kind="primary"
            blocked={blocked}
            note="Each device's inputs are cut into equal cells, with one random point in each. No result is shown yet."
            once
            onClick={() => attempt("DeclareFresh", { seed, cells, receipt }).then(onDeclared)}
          >
            Declare a fresh test set
          </Button>
        </>
      )}
      <div class="row">
        <FileButton
          label="Declare a test set from a file"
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
        This counts every result that was shown, in all of this workspace's experiments. Cases are
        recognised by content, not by name. This record cannot know what was seen elsewhere.
      </p>
      {lines.length ? (
        <Table
          caption="Looks by set of cases"
          columns={["Cases", "Identity", "Results seen"]}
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
