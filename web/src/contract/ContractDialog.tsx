import { ControlField } from "../bench/ControlField";
import { withTyped } from "../bridge/controls";
import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { bench, controls, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { ContractDraft, DeviceLimits } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { closeDraft, draft, openContractFile } from "./drafting";

const METRICS: [ContractDraft["metric"], string][] = [
  ["rmse", "Typical error (RMSE)"],
  ["mae", "Mean absolute error (MAE)"],
  ["mse", "Mean squared error (MSE)"],
];

/** An edit to a file's contract is no longer the version that the file states. */
function edit(change: Partial<ContractDraft>): void {
  if (draft.value) draft.value = { ...draft.value, ...change, version: null };
}

export function ContractDialog(shown: ContractDraft) {
  const preview = useAnswer("PreviewContract", { draft: { ...shown, reason: "" } });
  const { awaiting } = view.value.terms;
  const declare = () =>
    withTyped(async () => {
      if ((await attempt("DeclareContract", { draft: shown })) !== undefined) closeDraft();
    });
  const decline = async () => {
    if ((await attempt("DeclineContract", {})) !== undefined) closeDraft();
  };
  const unexplained = preview?.replaces && !shown.reason.trim() ? "Give a reason first." : null;
  return (
    <Dialog title={awaiting ? "Declare, then look" : "Change the contract"} onClose={closeDraft}>
      <div aria-live="polite" data-testid="contract-preview">
        {preview?.problem ? (
          <p class="field-error">{preview.problem}</p>
        ) : (
          <Conditions lines={preview?.conditions ?? []} />
        )}
      </div>
      {shown.devices.map((device, at) => (
        <Limits
          key={device.name}
          {...device}
          onChange={(change) =>
            edit({
              devices: shown.devices.map((each, n) => (n === at ? { ...each, ...change } : each)),
            })
          }
        />
      ))}
      <p class="note">
        Type a number{preview?.unit && ` in ${preview.unit}`}, or a share of the baseline's error,
        such as 10%.
      </p>
      <div class="row">
        <Select
          label="Error"
          value={shown.metric}
          options={METRICS}
          onChange={(metric) => edit({ metric: metric as ContractDraft["metric"] })}
        />
        <Field label="Contract name" value={shown.name} onInput={(name) => edit({ name })} />
      </div>
      {!bench.value && <Training />}
      {preview?.replaces && (
        <Field
          label="Reason for the change"
          hint={preview.replaces}
          value={shown.reason}
          onInput={(reason) => {
            draft.value = { ...shown, reason };
          }}
        />
      )}
      <div class="row">
        <Button kind="primary" blocked={preview?.problem ?? unexplained} once onClick={declare}>
          Declare this contract
        </Button>
        {awaiting && preview?.can_decline && (
          <Button once onClick={decline}>
            Keep the rule in force
          </Button>
        )}
        <Button
          blocked={preview?.problem}
          onClick={() => attempt("SaveContract", { draft: shown }).then(download)}
        >
          Save as TOML
        </Button>
        <FileButton label="Open TOML" onFiles={([file]) => openContractFile(file)} />
      </div>
    </Dialog>
  );
}

export function Conditions({ lines }: { lines: string[] }) {
  return (
    <div class="verdict">
      <p>A candidate is eligible only when all of these hold.</p>
      {lines.map((line) => (
        <p key={line} class="condition">
          {line}
        </p>
      ))}
    </div>
  );
}

type LimitsProps = DeviceLimits & { onChange: (change: Partial<DeviceLimits>) => void };

function Limits({ name, onChange, ...typed }: LimitsProps) {
  const fields = [
    ["min_fall", `${name}: must fall by`],
    ["max_rise", `${name}: may rise by`],
    ["ceiling", `${name}: ceiling (optional)`],
  ] as const;
  return (
    <div class="row">
      {fields.map(([key, label]) => {
        const value = typed[key];
        return (
          value !== null && (
            <Field
              key={key}
              label={label}
              value={value}
              onInput={(text) => onChange({ [key]: text })}
            />
          )
        );
      })}
    </div>
  );
}

/** The bench's own controls, shown here too since a new task has other defaults. */
function Training() {
  const { scenario, updates, settings } = controls.value;
  return (
    <div class="row">
      <ControlField
        name="baseline-updates"
        label="Training steps for a baseline"
        value={scenario.baseline_updates}
      />
      <ControlField name="updates" label="Training steps to adapt" value={updates} />
      <ControlField name="capacity" label="Old examples to keep" value={settings.capacity} />
    </div>
  );
}
