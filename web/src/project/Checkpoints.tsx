import { attempt } from "../bridge/requests";
import type { ProjectView } from "../protocol";
import { goTo, type PageName } from "../shell/navigation";
import { remember } from "../storage/autosave";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Mark, Notice } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Term } from "../ui/Term";

/** Goes to a page with the project's experiment on the bench, and with every control showing. */
export async function workOn(project: ProjectView, page: PageName): Promise<void> {
  if (project.elsewhere) await attempt("SelectProjectExperiment", {});
  if (project.enrolled) remember({ mode: "technical" });
  goTo(page);
}

export function Checkpoints({ project }: { project: ProjectView }) {
  const { words } = project;
  const { rows, matches } = project.comparison;
  const link = (
    <Button kind="link" onClick={() => workOn(project, "Bench")}>
      Work on the bench
    </Button>
  );
  return (
    <Panel title={words.runs_title} aside={link}>
      <p>{words.runs}</p>
      <p class="note">
        Freezing a run saves its <Term name="checkpoint" /> and its verdict in a{" "}
        <Term name="receipt" />. The errors are measured on the <Term name="validation set" />.
      </p>
      {project.elsewhere && (
        <Notice tone="warning">
          <span>The Bench now shows a different experiment, not the project’s.</span>
          <Button onClick={() => attempt("SelectProjectExperiment", {})}>Show the project’s</Button>
        </Notice>
      )}
      {rows.length ? (
        <CheckpointTable project={project} />
      ) : (
        <Empty>No run yet. Your runs will be compared here.</Empty>
      )}
      {matches.map(
        ({ setting, matched, detail }) =>
          matched || (
            <p key={setting}>
              <Mark passed={false}>{setting} differs</Mark> <span class="note">{detail}</span>
            </p>
          ),
      )}
      {rows.length > 0 && <p class="note">{words.evidence}</p>}
    </Panel>
  );
}

export function CheckpointTable({ project }: { project: ProjectView }) {
  const {
    keeps,
    excesses,
    comparison: { rows },
  } = project;
  return (
    <Table
      caption="The project’s checkpoints"
      columns={[
        "Run",
        `Old ${project.metric}`,
        `New ${project.metric}`,
        "Rise in old error",
        "Fall in new error",
        "Training steps",
        "Old examples used",
        "Old examples stored",
        ...(keeps.length ? ["Stores"] : []),
        "Verdict",
      ]}
      numeric={[1, 2, 3, 4, 5, 6, 7]}
      rows={rows.map(({ name, verdict, updates, work }, at) => [
        name,
        verdict.retention.minuend,
        verdict.improvement.subtrahend,
        verdict.retention.value,
        verdict.improvement.value,
        count(updates),
        count(work?.retained_examples),
        count(work?.stored_examples),
        ...keeps.slice(at, at + 1),
        <Mark key="verdict" passed={verdict.eligible && !excesses[at]}>
          {excesses[at] ? `Over the limits: ${excesses[at]}` : verdict.headline}
        </Mark>,
      ])}
    />
  );
}
