import { download, withFile } from "../bridge/files";
import { attempt, send } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import type { AuditedManifest, ManifestComparison, PlanRuns, UploadedFile } from "../protocol";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { count, decimal, when } from "../ui/format";
import { Mark, Notice } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Worded } from "./Checks";
import { BUSY, chosen, isPending, openedManifest, repeatPlan, running } from "./running";

const FILE = "file";
const MOST_FAULTS = 20;

export function openManifest(file: File): Promise<unknown> {
  return withFile(file, async (sent) => {
    await send("ShowPlanRuns", { ...chosen.value, file: sent });
    openedManifest.value = sent;
  });
}

export function Manifests() {
  const answer = useAnswer("ShowPlanRuns", { ...chosen.value, file: openedManifest.value });
  if (!answer) return null;
  const { shown, earlier, comparison } = answer;
  const settled = !isPending(answer);
  return (
    <Panel title="Manifest" aside={<span class="tag">development evidence</span>}>
      <Choices {...answer} />
      {settled && comparison && earlier && <Comparison with={earlier.name} {...comparison} />}
      {earlier && openedManifest.value && (
        <div class="stack" data-testid="opened-manifest">
          <Audit {...earlier} />
          <Repeat source={openedManifest.value}>Run the file’s plan</Repeat>
        </div>
      )}
      {shown ? (
        <div class="stack" data-testid="manifest">
          {settled && answer.problem && (
            <Notice tone="fail">
              <span>
                <Worded text={answer.problem} />
              </span>
            </Notice>
          )}
          <Audit {...shown} />
          <Rows {...shown} />
        </div>
      ) : (
        <Empty>
          No plan has run yet. A manifest is the record of a plan, with one row for each run.
        </Empty>
      )}
    </Panel>
  );
}

function Choices({ runs, run: id, against, shown }: PlanRuns) {
  const file = openedManifest.value;
  const options = runs.map((each): [string, string] => [
    each.id,
    `${each.name}, ${when(each.time)}${each.ended_early ? ", ended early" : ""}`,
  ]);
  const others = options.filter(([other]) => other !== id);
  if (file) others.unshift([FILE, file.name]);
  else if (!against) others.unshift(["", "Nothing"]);
  return (
    <div class="row">
      {id && shown && (
        <>
          <Select
            label="Show"
            value={id}
            options={options}
            onChange={(next) => {
              chosen.value = { shown: next, against: null };
            }}
          />
          <Select
            label="Compare with"
            value={file ? FILE : (against ?? "")}
            options={others}
            onChange={(next) => {
              openedManifest.value = null;
              chosen.value = { shown: id, against: next };
            }}
          />
          <Repeat source={id}>Run again and compare</Repeat>
          <Button onClick={() => attempt("DownloadManifest", { id }).then(download)}>
            Download manifest
          </Button>
        </>
      )}
      <FileButton label="Open a manifest" onFiles={([picked]) => openManifest(picked)} />
    </div>
  );
}

function Repeat({ source, children }: { source: string | UploadedFile; children: string }) {
  return (
    <Button blocked={running.value && BUSY} onClick={() => repeatPlan(source)}>
      {children}
    </Button>
  );
}

function Comparison(props: ManifestComparison & { with: string }) {
  const { reproduced, summary, notes, faults } = props;
  return (
    <Notice tone={reproduced ? "pass" : "warning"}>
      <div role="status" data-testid="manifest-comparison" data-reproduced={String(reproduced)}>
        <b>
          Compared with <bdi>{props.with}</bdi>.
        </b>{" "}
        {summary}
        <Lines lines={[...notes, ...faults.map((fault) => `${fault.run}: ${fault.detail}`)]} />
      </div>
    </Notice>
  );
}

function Audit({ name, plan, manifest, summary, faults }: AuditedManifest) {
  const { pybench, python, numpy, platform } = manifest.versions;
  return (
    <Notice tone={faults.length ? "fail" : "info"}>
      <div>
        <p>
          <b>
            <bdi>{name}</bdi>:
          </b>{" "}
          {plan}.
        </p>
        <p>{summary}</p>
        <Lines lines={faults} />
        <p class="note">
          Code <Digest value={manifest.code_digest} /> · pybench {pybench} · Python {python} · NumPy{" "}
          {numpy} · {platform}
        </p>
      </div>
    </Notice>
  );
}

function Lines({ lines }: { lines: string[] }) {
  if (!lines.length) return null;
  return (
    <ul>
      {lines.slice(0, MOST_FAULTS).map((line) => (
        <li key={line}>{line}</li>
      ))}
      {lines.length > MOST_FAULTS && <li>And {count(lines.length - MOST_FAULTS)} more.</li>}
    </ul>
  );
}

function Rows({ manifest: { rows }, row_titles, tally }: AuditedManifest) {
  return (
    <>
      <ul class="matches">
        {tally.map(({ setting, eligible, planned, without_result }) => (
          <li key={setting}>
            {setting}:{" "}
            <b>
              {eligible} of {planned} eligible
            </b>
            {without_result > 0 && `, ${without_result} with no result`}
          </li>
        ))}
      </ul>
      <Table
        caption="One row for each planned run"
        columns={[
          ...["Seed", "Strategy", "Status", "New examples used", "Old examples used"],
          ...["Old MSE: baseline → candidate", "New MSE: baseline → candidate", "Your gate"],
        ]}
        numeric={[3, 4, 5, 6]}
        rows={rows.map(({ baseline, candidate, ...row }, index) => [
          row.seed,
          row_titles[index],
          row.note ? `${row.status}: ${row.note}` : row.status,
          ...(baseline && candidate
            ? [
                count(row.new_examples),
                count(row.retained_examples) +
                  (row.generated_examples ? ` + ${count(row.generated_examples)} made up` : ""),
                `${decimal(baseline.old_mse)} → ${decimal(candidate.old_mse)}`,
                `${decimal(baseline.new_mse)} → ${decimal(candidate.new_mse)}`,
                <Mark key="verdict" passed={row.eligible}>
                  {row.eligible ? "eligible" : "not eligible"}
                </Mark>,
              ]
            : Array(5).fill("–")),
        ])}
      />
    </>
  );
}
