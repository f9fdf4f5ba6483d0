/** The row of devices above the picture, with the chain's one next step. */

import { useRef, useState } from "preact/hooks";
import { setControl } from "../bridge/controls";
import { attempt } from "../bridge/requests";
import { controls, facts, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { DeviceStatus } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Select } from "../ui/Field";
import { Notice } from "../ui/Notice";

export const showLink = (experiment: string) => attempt("SelectExperiment", { experiment });

export function ChainStrip() {
  const [ending, setEnding] = useState(false);
  const chain = useAnswer("ShowChain", {});
  if (!controls.value.experiment) return <RuleChoice />;
  if (!chain) return null;
  const supported = chain.stops.filter(({ state }) => state.endsWith("measured"));
  return (
    <div class="stack chain-strip">
      <div class="row">
        <ol class="stops" aria-label="Devices">
          {chain.stops.map(({ number, name, state }) => (
            <li key={number} data-state={state}>
              <bdi>{name}</bdi> <span>{state}</span>
            </li>
          ))}
        </ol>
        <Button
          kind={view.value.next_action ? "plain" : "primary"}
          blocked={chain.why_not_next}
          once
          onClick={() => attempt("NextDevice", {})}
        >
          Next device
        </Button>
        {!chain.why_not_end_support && (
          <Button kind="link" onClick={() => setEnding(true)}>
            End support…
          </Button>
        )}
      </div>
      {chain.elsewhere && (
        <Notice tone="warning">
          <p data-testid="chain-elsewhere">
            {chain.elsewhere} Users have: {chain.users_have}.
          </p>
          <Button onClick={() => showLink(chain.current)}>Go to the current link</Button>
        </Notice>
      )}
      {chain.ends_to_come.length > 0 && <p class="note">{chain.ends_to_come.join(" ")}</p>}
      {chain.warning && !chain.elsewhere && (
        <Notice tone="warning">
          <p data-testid="chain-warning">{chain.warning}</p>
        </Notice>
      )}
      {ending && <EndSupport supported={supported} onClose={() => setEnding(false)} />}
    </div>
  );
}

export function RuleChoice() {
  if (view.value.terms.is_contract) return null;
  return (
    <div>
      <Select
        label="Release rule"
        value={controls.value.rule}
        options={Object.entries(facts.value.rules)}
        onChange={(text) => setControl("rule", text)}
      />
      <p class="note">A chain never changes its rule. Another rule starts another chain.</p>
    </div>
  );
}

function EndSupport({ supported, onClose }: { supported: DeviceStatus[]; onClose: () => void }) {
  const [device, setDevice] = useState(String(supported[0].number));
  const [reason, setReason] = useState("");
  const sent = useRef(false);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (sent.current) return; // a double click is one act
    sent.current = true;
    if ((await attempt("EndSupport", { device: Number(device), reason })) !== undefined) onClose();
    else sent.current = false;
  };
  return (
    <Dialog title="End support for a device" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <p>
          The gate stops measuring it, and replay stops using its examples. Every later receipt
          shows your reason. Adapting to the newest device starts again. Earlier runs stay in the
          record.
        </p>
        <Select
          label="Device"
          value={device}
          options={supported.map(({ number, name }) => [String(number), name])}
          onChange={setDevice}
        />
        <Field label="Reason" value={reason} onInput={setReason} autofocus />
        <span class="action">
          <button type="submit" class="button primary">
            End support
          </button>
        </span>
      </form>
    </Dialog>
  );
}
