import { useState } from "preact/hooks";
import { ActiveWarnings } from "../bench/Decisions";
import { openReceipt } from "../bench/ReceiptDialog";
import { evaluate } from "../bridge/evaluation";
import { withFile } from "../bridge/files";
import { attempt, reporting, send } from "../bridge/requests";
import { bench, facts } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { Declaration, LedgerLine } from "../protocol";
import { Explain } from "../reference/Reference";
import { storageError } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { count, short, when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Verdict } from "../ui/Verdict";

export function EvidencePage() {
  const evidence = useAnswer("ShowEvidence", {});
  if (!evidence) return null;
  return (
    <div class="page pair">
      <div class="stack">
        <Declare />
        <Ledger lines={evidence.ledger} />
      </div>
      <Panel title="Declared evaluations">
        {bench.value?.failed_evaluation && (
          <>
            <ActiveWarnings />
            <Button kind="danger" once onClick={() => attempt("RollBack", {})}>
              Roll back
            </Button>
          </>
        )}
        {evidence.declarations.length ? (
          evidence.declarations.map((declared) => <Declared key={declared.id} {...declared} />)
        ) : (
          <Empty>
            Nothing is declared in this experiment. A declaration stays here, run or not.
          </Empty>
        )}
      </Panel>
    </div>
  );
}

function Declare() {
  const { rule, terms } = facts.value;
  const [cells, setCells] = useState(terms.fresh_cells ?? "");
  const [seed, setSeed] = useState("");
  const selection = bench.value?.selection;
  return (
    <Panel title="Declare before you look">
      <p>
        You chose your candidate while watching the public grid, so its scores there may flatter it.
        For stronger evidence, name the cases, the rule and the frozen candidate first, and look
        once.
      </p>
      <dl>
        <dt>Frozen</dt>
        <dd>
          <bdi>{selection?.summary ?? "nothing yet"}</bdi>
        </dd>
        <dt>Rule</dt>
        <dd>
          {rule.name}: regression ≤ {rule.max_regression} and improvement ≥ {rule.min_improvement}
        </dd>
      </dl>
      <div class="row">
        <Field label="Cells per device" mode="numeric" value={cells} onInput={setCells} />
        <Field label="Suite seed" placeholder="random" value={seed} onInput={setSeed} />
      </div>
      <Button
        kind="primary"
        blocked={selection ? null : "Freeze a selection first, on the Bench."}
        note="One random point in each cell. No result is shown yet."
        once
        onClick={() => attempt("DeclareFresh", { seed, cells })}
      >
        Declare a fresh suite
      </Button>
      <div class="row">
        <FileButton
          label="Declare a suite from a file"
          onFiles={([chosen]) => withFile(chosen, (file) => send("DeclareFile", { file }))}
        />
        <span class="note">JSON, or CSV with the columns device, x, y.</span>
      </div>
      <Explain topic="rollback" />
    </Panel>
  );
}

function Declared({ id, time, name, suite, selection, exposure, state, results }: Declaration) {
  const unsaved =
    storageError.value && "The look cannot be saved, so it will not count as a first look.";
  return (
    <article class="declaration stack" data-testid="declaration">
      <div class="heading">
        <h3>
          <bdi>{name}</bdi>
        </h3>
        <span class="tag">declared, {state}</span>
      </div>
      <dl>
        <dt>Declared</dt>
        <dd>{when(time)}</dd>
        <dt>Suite</dt>
        <dd>{suite}</dd>
        <dt>Candidate</dt>
        <dd>
          <bdi>{selection}</bdi>
        </dd>
        <dt>Ledger now</dt>
        <dd>{exposure}</dd>
      </dl>
      {results.map(({ receipt, first_look, evidence, verdict, warning }, at) => (
        <div
          key={receipt}
          class="stack"
          data-testid="evaluation"
          data-first-look={String(first_look)}
        >
          <div class="heading">
            <b>
              Look {at + 1}: {evidence}
            </b>
            <Button kind="link" onClick={() => openReceipt(receipt)}>
              Open receipt
            </Button>
          </div>
          {warning && <Notice tone="warning">{warning}</Notice>}
          <div role="status">
            <Verdict verdict={verdict} />
          </div>
        </div>
      ))}
      <Button
        kind={results.length ? "plain" : "primary"}
        note={unsaved || "The look is saved first. Every later one is development evidence."}
        once
        onClick={() => reporting(() => evaluate(id))}
      >
        {results.length ? "Look again" : "Evaluate"}
      </Button>
    </article>
  );
}

function Ledger({ lines }: { lines: LedgerLine[] }) {
  return (
    <Panel title="Exposure ledger">
      <p class="note">
        Every result shown, in all of this workspace's experiments. Cases are recognised by content,
        not by name. A local ledger cannot know what was seen elsewhere.
      </p>
      {lines.length ? (
        <Table
          caption="Looks by suite"
          columns={["Suite", "Task", "Identity", "Results seen"]}
          numeric={[3]}
          rows={lines.map(({ suite, task, identity, looks }) => [
            suite,
            task,
            <code key={identity}>{short(identity)}</code>,
            count(looks),
          ])}
        />
      ) : (
        <Empty>No result has been shown yet.</Empty>
      )}
    </Panel>
  );
}
