import { useState } from "preact/hooks";
import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { facts } from "../bridge/state";
import { Cost, EveryRun } from "../plots/SweepPlots";
import type { ArmSummary, SweepResult } from "../protocol";
import { goTo } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { count, decimal, percent } from "../ui/format";
import { Table } from "../ui/Table";

export function SweepResults({ plan, outcome, first_seed, arms }: SweepResult) {
  const [seed, setSeed] = useState(String(first_seed));
  const [arm, setArm] = useState("0");
  const { rule } = facts.value;
  const open = async (chosen: { seed: string; arm: number }) => {
    if ((await attempt("OpenSweptRun", chosen)) !== undefined) goTo("Bench");
  };
  return (
    <div class="stack" data-testid="sweep-result">
      <div class="heading">
        <p role="status">
          <b>{plan}</b>: {outcome}. Development evidence.
        </p>
        <Button onClick={() => attempt("DownloadSweep", {}).then(download)}>Download CSV</Button>
      </div>
      <Table
        caption="Outcome by setting"
        columns={[
          "Setting",
          "Eligible share (95% interval)",
          "Eligible",
          "Failed",
          "Diverged",
          "Cancelled",
          "Median regression",
          "Median improvement",
          "Retained fitted",
          "Stored",
        ]}
        numeric={[2, 3, 4, 5, 6, 7, 8, 9]}
        rows={arms.map(({ name, summary: s }) => [
          name,
          <Share key="share" {...s} />,
          ...[s.eligible, s.failed, s.diverged, s.cancelled].map(count),
          decimal(s.median_regression),
          decimal(s.median_improvement),
          count(s.work.retained_examples),
          count(s.work.stored_examples),
        ])}
      />
      <div class="pair">
        <EveryRun
          arms={arms}
          rule={rule}
          onRun={(at, index) => open({ arm: at, seed: String(first_seed + index) })}
        />
        <Cost arms={arms} rule={rule} />
      </div>
      <div class="row">
        <Field label="Seed to open" mode="numeric" value={seed} onInput={setSeed} />
        <Select
          label="Setting to open"
          value={arm}
          options={arms.map(({ name }, at) => [String(at), name])}
          onChange={setArm}
        />
        <Button note="Or click any point." once onClick={() => open({ seed, arm: Number(arm) })}>
          Open as experiment
        </Button>
      </div>
    </div>
  );
}

function Share({ share, interval }: ArmSummary) {
  if (share === null || interval === null) return <>none ran</>;
  const [low, high] = interval;
  return (
    <span class="share">
      <svg viewBox="-3 0 106 10" aria-hidden="true">
        <path d="M0,5H100" />
        <path class="interval" d={`M${100 * low},5H${100 * high}`} />
        <circle cx={100 * share} cy="5" r="2.6" />
      </svg>
      <b>{percent(share)}</b> ({percent(low)} to {percent(high)})
    </span>
  );
}
