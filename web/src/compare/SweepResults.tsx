import { useState } from "preact/hooks";
import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import type { ArmSummary, SweepArm, SweepResult } from "../protocol";
import { showOnBench } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { count, percent } from "../ui/format";
import { Expander } from "../ui/Panel";
import { Table } from "../ui/Table";
import { type Column, costColumns, tabulate } from "./columns";
import { Cost, EveryRun } from "./SweepPlots";

const OUTCOMES = [
  ["Eligible", "eligible"],
  ["Failed", "failed"],
  ["Diverged", "diverged"],
  ["Cancelled", "cancelled"],
] as const;

export function SweepResults(result: SweepResult) {
  const { plan, outcome, first_seed, medians, arms, plane } = result;
  const [seed, setSeed] = useState(String(first_seed));
  const [arm, setArm] = useState("0");
  const open = async (chosen: { seed: string; arm: number }) => {
    if ((await attempt("OpenSweptRun", chosen)) !== undefined) showOnBench();
  };
  const failing = arms.filter((each) => each.not_passed);
  const table = tabulate(arms, [
    ["Setting", ({ name }) => name],
    ["Eligible share (95% interval)", ({ summary }) => <Share {...summary} />],
    ...OUTCOMES.map(
      ([heading, key]): Column<SweepArm> => [heading, (a) => count(a.summary[key]), "number"],
    ),
    ...medians.map((heading, at): Column<SweepArm> => [heading, (a) => a.medians[at], "number"]),
    ...costColumns(arms, ({ summary }) => summary.work),
    ["Stores", ({ keeps }) => <span class="keeps">{keeps}</span>],
  ]);
  return (
    <div class="stack" data-testid="sweep-result">
      <div class="heading">
        <p role="status">
          {plan}: <b>{outcome}</b>. Measured on the validation set.
        </p>
        <Button onClick={() => attempt("DownloadSweep", {}).then(download)}>Download CSV</Button>
      </div>
      {plane && (
        <>
          <EveryRun
            arms={arms}
            axes={plane}
            onRun={(at, index) => open({ arm: at, seed: String(first_seed + index) })}
          />
          <div class="row">
            <Field label="Seed to open" mode="numeric" value={seed} onInput={setSeed} />
            <Select
              label="Setting to open"
              value={arm}
              options={arms.map(({ name }, at) => [String(at), name])}
              onChange={setArm}
            />
            <Button
              note="Or click any point."
              once
              onClick={() => open({ seed, arm: Number(arm) })}
            >
              Open as experiment
            </Button>
          </div>
          <Expander summary="What less forgetting costs">
            <Cost arms={arms} axes={plane} />
          </Expander>
        </>
      )}
      <Table caption="Outcome by setting" {...table} />
      {failing.length > 0 && (
        <Expander summary="Seeds that did not pass">
          <Table
            caption="Seeds that did not pass"
            columns={["Setting", "Seeds"]}
            rows={failing.map(({ name, not_passed }) => [name, not_passed])}
          />
        </Expander>
      )}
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
      <b>{percent(share)}</b>{" "}
      <span class="note">
        ({percent(low)} to {percent(high)})
      </span>
    </span>
  );
}
