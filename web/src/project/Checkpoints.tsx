import { attempt } from "../bridge/requests";
import type { ProjectView } from "../protocol";
import { goTo } from "../shell/navigation";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Mark, Notice } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";

export function Checkpoints({ project }: { project: ProjectView }) {
  const { rows, matches } = project.comparison;
  const toBench = async () => {
    if (project.elsewhere) await attempt("SelectProjectExperiment", {});
    goTo("Bench");
  };
  const link = (
    <Button kind="link" onClick={toBench}>
      Work on the bench
    </Button>
  );
  return (
    <Panel title="1. Three matched checkpoints" aside={link}>
      <p>
        Run each strategy from your baseline with {project.budget}, and freeze it. What you do on
        the bench counts here by itself.
      </p>
      {project.elsewhere && (
        <Notice tone="warning">
          <span>The bench now shows another experiment than the project’s.</span>
          <Button onClick={() => attempt("SelectProjectExperiment", {})}>Show the project’s</Button>
        </Notice>
      )}
      {rows.length ? (
        <Table
          caption="The project’s checkpoints"
          columns={[
            "Run",
            "Old MSE",
            "New MSE",
            "Old regression",
            "New improvement",
            "Updates",
            "Retained fitted",
            "Stored",
            "Verdict",
          ]}
          numeric={[1, 2, 3, 4, 5, 6, 7]}
          rows={rows.map(({ name, verdict, updates, work }) => [
            name,
            verdict.retention.minuend,
            verdict.improvement.subtrahend,
            verdict.retention.value,
            verdict.improvement.value,
            count(updates),
            count(work?.retained_examples),
            count(work?.stored_examples),
            <Mark key="verdict" passed={verdict.eligible}>
              {verdict.headline}
            </Mark>,
          ])}
        />
      ) : (
        <Empty>No run yet. Your three runs will be compared here.</Empty>
      )}
      {matches.map(
        ({ setting, matched, detail }) =>
          matched || (
            <p key={setting}>
              <Mark passed={false}>{setting} differs</Mark> <span class="note">{detail}</span>
            </p>
          ),
      )}
      {rows.length > 0 && <p class="note">Development evidence, recomputed on the public grid.</p>}
    </Panel>
  );
}
