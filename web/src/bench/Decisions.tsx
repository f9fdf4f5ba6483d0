import { useRef, useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { whileScrubbed } from "../bridge/scrubbing";
import { bench, training, view } from "../bridge/state";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { openReceipt } from "./ReceiptDialog";
import { ShippingControls } from "./ShippingControls";
import { WHILE_TRAINING } from "./Toolbar";

export function Decisions() {
  return (
    <Panel title="Your decision" step={4} class="decisions">
      <Acts />
    </Panel>
  );
}

export function Shipping({ asksToFreeze }: { asksToFreeze: boolean }) {
  return (
    <>
      <Acts asksToFreeze={asksToFreeze} />
      <ActiveWarnings />
    </>
  );
}

function Acts({ asksToFreeze = false }) {
  const [{ blocked, next_action }, now] = [view.value, bench.value];
  const selection = now?.selection;
  // Until a new receipt is shown, Release would still mean the one before it.
  const [freezing, setFreezing] = useState(false);
  const freeze = async () => {
    setFreezing(true);
    await attempt("Freeze", {});
    setFreezing(false);
  };
  return (
    <>
      <ShippingControls
        selection={selection}
        onOpenReceipt={openReceipt}
        freeze={{
          blocked: training.value ? WHILE_TRAINING : (whileScrubbed.value ?? blocked.freeze),
          plain: next_action !== "freeze" && !asksToFreeze,
          onClick: freeze,
        }}
        release={{
          blocked: freezing ? "The receipt is being written." : blocked.release,
          plain: next_action !== "release",
          onClick: () => selection && attempt("Release", { receipt: selection.receipt }),
        }}
      />
      <RollBackButton />
    </>
  );
}

/** It names the release in view, so that it never withdraws one that another tab has made since. */
export const rollBack = () => attempt("RollBack", { release: bench.value?.active_release });

export function RollBackButton() {
  return (
    <Button
      kind={view.value.next_action === "roll back" ? "danger" : "plain"}
      blocked={view.value.blocked.roll_back}
      note={bench.value?.roll_back_note ?? ""}
      once
      onClick={rollBack}
    >
      Roll back
    </Button>
  );
}

/** What stands against the release that is active. */
export function ActiveWarnings() {
  const now = bench.value;
  if (!now?.active_warnings.length) return null;
  return (
    <Notice tone={now.failed_evaluation ? "fail" : "warning"} alert={now.failed_evaluation}>
      <p data-testid="active-warnings">{now.active_warnings.join(" ")}</p>
    </Notice>
  );
}

export function KeepBaselineButton() {
  const [keeping, setKeeping] = useState(false);
  const [{ blocked }, now] = [view.value, bench.value];
  return (
    <>
      <Button
        blocked={blocked.keep_baseline}
        note={
          now?.kept_because ? "Recorded in the history." : "Records that you chose to do nothing."
        }
        onClick={() => setKeeping(true)}
      >
        Keep baseline
      </Button>
      {keeping && <KeepBaseline onClose={() => setKeeping(false)} />}
    </>
  );
}

function KeepBaseline({ onClose }: { onClose: () => void }) {
  const [reason, setReason] = useState("");
  const recording = useRef(false);
  const record = async () => {
    if (recording.current || !reason.trim()) return;
    recording.current = true;
    if ((await attempt("KeepBaseline", { reason })) !== undefined) onClose();
    else recording.current = false;
  };
  const submit = (event: Event) => {
    event.preventDefault();
    record();
  };
  return (
    <Dialog title="Keep the baseline" onClose={onClose}>
      <p>You may keep the baseline even if a candidate is eligible. Write down why.</p>
      <form class="stack" onSubmit={submit}>
        <Field label="Reason" value={reason} onInput={setReason} autofocus />
        <Button
          kind="primary"
          blocked={reason.trim() ? null : "Give a reason first."}
          onClick={record}
        >
          Record the decision
        </Button>
      </form>
    </Dialog>
  );
}
