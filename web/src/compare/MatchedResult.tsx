import { attempt } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import { Frontier } from "../plots/Frontier";
import type { Arithmetic, ComparedRun, RunKey } from "../protocol";
import { goTo } from "../shell/navigation";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Mark } from "../ui/Notice";
import { Table } from "../ui/Table";
import { costColumns, tabulate } from "./columns";

export function MatchedResult({ runs }: { runs: RunKey[] }) {
  const shown = useAnswer("ShowComparison", { runs });
  if (!shown) return null;
  const { comparison, keeps, points, cases } = shown;
  const { rows, matches } = comparison;
  const select = async ({ experiment, run }: ComparedRun) => {
    if ((await attempt("Recall", { experiment, run_id: run })) !== undefined) goTo("Bench");
  };
  const table = tabulate(rows, [
    ["Run", (row) => <bdi>{row.name}</bdi>],
    ["Verdict", ({ verdict }) => <Mark passed={verdict.eligible}>{verdict.headline}</Mark>],
    ["Regression", ({ verdict }) => <Condition {...verdict.retention} />, "number"],
    ["Improvement", ({ verdict }) => <Condition {...verdict.improvement} />, "number"],
    ["Old MSE", ({ verdict }) => verdict.retention.minuend, "number"],
    ["New MSE", ({ verdict }) => verdict.improvement.subtrahend, "number"],
    ["Updates", (row) => count(row.updates), "number"],
    ...costColumns(rows, (row) => row.work),
    ["Keeps", (row) => <span class="keeps">{keeps[rows.indexOf(row)]}</span>],
    [
      "Candidate",
      (row) => (
        <Button kind="link" label={`Select ${row.name}`} onClick={() => select(row)}>
          Select
        </Button>
      ),
    ],
  ]);
  return (
    <>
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
      {points.length > 0 && <Frontier title="Retention against improvement" points={points} />}
      <p class="note">Development evidence, from single runs on {cases}.</p>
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
