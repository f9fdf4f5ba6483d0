import { useEffect } from "preact/hooks";
import type { Brief, BriefSection, Decision, Figure, Figures, ProjectView } from "../protocol";
import { Button } from "../ui/Button";
import { Choice, Field } from "../ui/Field";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { TextArea } from "../ui/TextArea";
import { decisionOf, draft, edit, followLatest, takeUp } from "./drafting";

export function DecisionPanel({ project }: { project: ProjectView }) {
  useEffect(() => followLatest(project), [project.key, project.draft]);
  const decision = decisionOf(project);
  const choice = project.requirements.find(({ key }) => key === "choice");
  return (
    <Panel title="2. Your decision" aside={<span class="note">{draft.note}</span>}>
      <div class="ships">
        <Choice
          label="Which model ships?"
          look="list"
          value={decision.ships ?? ""}
          options={Object.entries(project.choices)}
          onChange={(ships) => edit(project, () => ({ ships }))}
        />
      </div>
      {project.decision.ships && choice && !choice.met && (
        <Notice tone="warning" alert>
          <span>{choice.detail}</span>
        </Notice>
      )}
      <h3>Its figures</h3>
      <p class="note">
        Of the model that ships, against the baseline. Each is checked against the record.
      </p>
      <div class="figures">
        {project.figures.map((figure) => (
          <FigureField key={figure.name} project={project} figure={figure} />
        ))}
      </div>
      <h3>Your brief</h3>
      <p class="note">
        The bench checks only that each section has text. It cannot tell whether a brief is good.
      </p>
      <div class="pair">
        {project.sections.map((section) => (
          <SectionField key={section.key} project={project} section={section} />
        ))}
      </div>
      {draft.error.value && (
        <Notice tone="fail" alert>
          <span>Your latest typing is not saved. {draft.error.value}</span>
        </Notice>
      )}
      {project.other_drafts.length > 0 && <OtherDrafts project={project} />}
    </Panel>
  );
}

function FigureField({ project, figure }: { project: ProjectView; figure: Figure }) {
  const typed = decisionOf(project).figures[figure.name as keyof Figures];
  const status = typed === figure.typed ? figure.status : "empty"; // not yet checked again
  const wrong = status === "differs" || status === "unreadable";
  return (
    <div data-status={status}>
      <Field
        label={figure.label}
        value={typed}
        hint={status === "empty" ? undefined : figure.note}
        error={wrong ? figure.note : null}
        onInput={(text) =>
          edit(project, ({ figures }) => ({ figures: { ...figures, [figure.name]: text } }))
        }
      />
    </div>
  );
}

function SectionField({ project, section }: { project: ProjectView; section: BriefSection }) {
  const { key, title, prompt, answer } = section;
  const { brief, answers = [] } = decisionOf(project);
  const written = (now: Decision, text: string): Partial<Decision> => {
    if (answer === null) return { brief: { ...now.brief, [key]: text } };
    const all = [...(now.answers ?? [])];
    all[answer] = text;
    return { answers: Array.from(all, (each) => each ?? "") };
  };
  return (
    <TextArea
      label={title}
      hint={prompt}
      rows={5}
      value={answer === null ? brief[key as keyof Brief] : (answers[answer] ?? "")}
      onInput={(text) => edit(project, (now) => written(now, text))}
    />
  );
}

const textOf = ({ brief, answers = [] }: Decision) =>
  [...Object.values(brief), ...answers].join("\n\n").trim();

function OtherDrafts({ project }: { project: ProjectView }) {
  const drafts = project.other_drafts;
  return (
    <Expander summary={`Other drafts, from another tab, file or assignment (${drafts.length})`}>
      {drafts.map((other) => (
        <div key={other.id} class="stack draft">
          <div class="heading">
            <b>{when(other.time)}</b>
            <Button onClick={() => takeUp(project, other)}>Use this draft</Button>
          </div>
          <p>
            {project.choices[other.decision.ships ?? ""] ??
              other.decision.ships ??
              "No model chosen"}
          </p>
          <pre dir="auto">{textOf(other.decision)}</pre>
        </div>
      ))}
    </Expander>
  );
}
