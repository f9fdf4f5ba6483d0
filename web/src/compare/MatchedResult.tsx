import { attempt } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import type { Arithmetic, ComparedRun, Explanation, RunKey } from "../protocol";
import { showOnBench } from "../shell/navigation";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Mark } from "../ui/Notice";
import { Table } from "../ui/Table";
import { Term } from "../ui/Term";
import { type Column, costColumns, tabulate } from "./columns";
import { SideBySide } from "./SideBySide";

export function MatchedResult({ runs }: { runs: RunKey[] }) {
  const shown = useAnswer("ShowComparison", { runs });
  if (!shown) return null;
  const { comparison, keeps, typical_errors, curves, metrics } = shown;
  const { rows, matches } = comparison;
  const select = async ({ experiment, run }: ComparedRun) => {
    if ((await attempt("Recall", { experiment, run_id: run })) !== undefined) showOnBench();
  };
  const [metric] = new Set(metrics).size === 1 ? metrics : [];
  const errorColumn = (
    role: "Old" | "New",
    condition: "retention" | "improvement",
    term: "minuend" | "subtrahend",
  ): Column<ComparedRun> => {
    const devices = new Set(rows.map(({ verdict }) => verdict[condition].device));
    const [shared] = devices.size === 1 ? devices : [];
    const cell = (row: ComparedRun) => {
      const sum = row.verdict[condition];
      const typical = typical_errors[rows.indexOf(row)][role === "Old" ? 0 : 1];
      const own = [!shared && sum.device, !metric && metrics[rows.indexOf(row)]];
      const notes = [...own, typical && `typically ${typical} off`].filter(Boolean);
      return (
        <>
          {sum[term]} {notes.length > 0 && <div class="note in-units">{notes.join(", ")}</div>}
        </>
      );
    };
    return [`${role} ${metric ?? "error"}${shared ? `, ${shared}` : ""}`, cell, "number"];
  };
  const table = tabulate(rows, [
    ["Run", (row) => <bdi>{row.name}</bdi>],
    ["Verdict", ({ verdict }) => <Mark passed={verdict.eligible}>{verdict.headline}</Mark>],
    ["Rise in old error", ({ verdict }) => <Retention {...verdict} />, "number"],
    ["Fall in new error", ({ verdict }) => <Condition {...verdict.improvement} />, "number"],
    errorColumn("Old", "retention", "minuend"),
    errorColumn("New", "improvement", "subtrahend"),
    ["Training steps", (row) => count(row.updates), "number"],
    ...costColumns(rows, (row) => row.work),
    ["Stores", (row) => <span class="keeps">{keeps[rows.indexOf(row)]}</span>],
    [
      "Candidate",
      (row) => (
        <Button kind="link" label={`Select ${row.name}`} onClick={() => select(row)}>
          Select
        </Button>
      ),
    ],
  ]);
  const cards = rows.map(({ name, verdict }, at) => ({
    title: name,
    idea: curves[at].idea,
    task: curves[at].task,
    curves: curves[at],
    result: <Result {...verdict} />,
  }));
  return (
    <>
      <SideBySide cards={cards} />
      <Table caption="Compared runs" {...table} />
      <ul class="matches" aria-label="Whether the settings match">
        {matches.map(({ setting, matched, detail }) => (
          <li key={setting}>
            <Mark passed={matched}>
              {setting} {matched ? "matches" : "differs"}
            </Mark>{" "}
            <span class="note">{detail}</span>
          </li>
        ))}
      </ul>
      <p class="note">
        Each row is one run, measured on the <Term name="validation set" />. That is development
        evidence: it helps you to choose, but it is not a final test.
      </p>
    </>
  );
}

function Result(verdict: Explanation) {
  return (
    <>
      <p>
        <Mark passed={verdict.eligible}>{verdict.headline}</Mark>
      </p>
      <dl>
        <dt>Rise in old error</dt>
        <dd>
          <Retention {...verdict} />
        </dd>
        <dt>Fall in new error</dt>
        <dd>
          <Condition {...verdict.improvement} />
        </dd>
      </dl>
    </>
  );
}

/** The rise, and any ceiling that was exceeded. */
function Retention({ retention, conditions }: Explanation) {
  const ceilings = conditions.filter(({ kind, passed }) => kind === "ceiling" && !passed);
  return (
    <>
      <Condition {...retention} />
      {ceilings.map((sum) => (
        <div key={sum.device}>
          <Condition {...sum} /> <span class="note">ceiling</span>
        </div>
      ))}
    </>
  );
}

function Condition({ passed, value, relation, limit }: Arithmetic) {
  return (
    <Mark passed={passed}>
      {value} {relation} {limit}
    </Mark>
  );
}
