/** The lesson's labels, verdict and decisions, on saved models. The page and the chapter share them. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ActiveLabel, ModelCard, StoredLabel } from "../bench/Models";
import { ShippingControls } from "../bench/ShippingControls";
import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import { Conditions } from "../contract/ContractDialog";
import { useFocusIfLost } from "../guide/useFocusIfLost";
import type { ModelBench, ModelFile } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Verdict } from "../ui/Verdict";
import { Working } from "../ui/Working";
import { release, running, stop, WHILE_RUNNING } from "./running";
import { loaded, tables } from "./stored";

export function SavedLabels({ bench, unmeasured }: { bench: ModelBench; unmeasured?: ModelFile }) {
  const card = unmeasured
    ? {
        name: unmeasured.name,
        origin: "added",
        updates: "not measured yet",
        digest: unmeasured.sha256,
      }
    : bench.result?.card;
  return (
    <>
      <p class="visually-hidden" aria-live="polite">
        {`Now active: ${bench.active.label}.`}
      </p>
      <ActiveLabel is={bench.active_is}>
        <ModelCard card={bench.active_card} />
      </ActiveLabel>
      <StoredLabel>{card ? <ModelCard card={card} /> : <p>None yet.</p>}</StoredLabel>
    </>
  );
}

interface RunProps {
  primary: boolean;
  blocked?: string | null;
  onClick: () => unknown;
  children: ComponentChildren;
}

export function RunButton({ primary, blocked, onClick, children }: RunProps) {
  return (
    <>
      <Button
        kind={primary ? "primary" : "plain"}
        blocked={running.value ? WHILE_RUNNING : blocked}
        once
        onClick={onClick}
      >
        {children}
      </Button>
      <Progress job="GateModelFiles" />
    </>
  );
}

function Progress({ job }: { job: string }) {
  const share = running.value?.job === job ? running.value.share : null;
  return <Working label="Running the models" share={share} onCancel={stop} />;
}

export function ModelGate({ bench, brief }: { bench: ModelBench; brief?: boolean }) {
  const { result, contract, conditions } = bench;
  const region = useFocusIfLost(!brief && result?.receipt);
  return (
    <Panel title="The gate" class={brief ? "gate brief" : "gate"} aside={<code>{contract}</code>}>
      <div aria-live="polite" class="verdict-region" ref={region} tabIndex={-1}>
        {result ? (
          <Verdict verdict={result.verdict} testId="verdict" />
        ) : (
          <Conditions lines={conditions} />
        )}
      </div>
      {result && result.cautions.length > 0 && (
        <Notice tone="warning">
          <p class="note" data-testid="cautions">
            {result.cautions.join(" ")}
          </p>
        </Notice>
      )}
      {result && !running.value && loaded.value && !(result.receipt in tables.value) && (
        <p class="note" data-testid="not-recomputed">
          <b>Only the arithmetic was checked:</b> this result was not measured in this browser.
        </p>
      )}
      {result && !brief && <p class="note">{result.evidence}</p>}
    </Panel>
  );
}

/** With `optional`, something else on the page is the next thing to do. */
export function ModelDecisions({ bench, optional }: { bench: ModelBench; optional?: boolean }) {
  const { id: experiment, result, selection, active_warnings } = bench;
  const [receipt, setReceipt] = useState<string>();
  const busy = running.value ? WHILE_RUNNING : null;
  return (
    <Panel title="Your decision" class="decisions">
      <ShippingControls
        selection={selection}
        onOpenReceipt={setReceipt}
        freeze={{
          blocked: busy ?? (result ? result.why_not_freeze : "Run the gate first."),
          plain: optional || !result?.verdict.eligible,
          onClick: () => result && attempt("FreezeModel", { experiment, receipt: result.receipt }),
        }}
        release={{
          blocked: busy ?? bench.why_not_release,
          plain: selection?.receipt !== result?.receipt,
          note: "Runs the files again, and makes the candidate active.",
          onClick: () => release(bench),
        }}
      />
      <Progress job="ReleaseModel" />
      <Button
        blocked={busy ?? bench.why_not_roll_back}
        note="Returns to the model before this release."
        once
        onClick={() => attempt("RollBackModel", { experiment, release: bench.active_release })}
      >
        Roll back
      </Button>
      {active_warnings.length > 0 && (
        <Notice tone="warning">
          <p data-testid="active-warnings">About the active model: {active_warnings.join(" ")}</p>
        </Notice>
      )}
      {receipt && <Receipt receipt={receipt} onClose={() => setReceipt(undefined)} />}
    </Panel>
  );
}

function Receipt({ receipt, onClose }: { receipt: string; onClose: () => void }) {
  const shown = useAnswer("ShowModelReceipt", { receipt });
  return (
    <Dialog title="Receipt" onClose={onClose}>
      {shown && (
        <>
          <Verdict verdict={shown.verdict} />
          <Button onClick={() => download(shown.file)}>Save the receipt</Button>
          {shown.tables.map((table) => (
            <div key={table.caption}>
              <h3>{table.caption}</h3>
              <Table {...table} />
            </div>
          ))}
          {shown.notes.map((note) => (
            <p key={note} class="note">
              {note}
            </p>
          ))}
        </>
      )}
    </Dialog>
  );
}

export function Credit() {
  return (
    <p class="note">
      Digits: UCI's Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak, CC BY
      4.0. The new scanner is simulated.
    </p>
  );
}
