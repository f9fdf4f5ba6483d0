import type { EarlierText, Figure, ProjectView } from "../protocol";
import { workspaceEditor } from "../storage/edits";
import { Button } from "../ui/Button";
import { EditedField } from "../ui/EditedField";
import { Choice, Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { TextArea } from "../ui/TextArea";
import { CheckpointTable } from "./Checkpoints";

const editor = workspaceEditor();

export function DecisionPanel({ project }: { project: ProjectView }) {
  const { choices, ships, earlier_texts } = project;
  const choice = project.requirements.find(({ key }) => key === "choice");
  return (
    <Panel title="Your decision" aside={<span class="note">{editor.note}</span>}>
      {project.comparison.rows.length > 0 && <CheckpointTable project={project} />}
      <div class="ships">
        <EditedField
          editor={editor}
          state={ships}
          label="your choice"
          describe={(value) => choices[value] ?? value}
        >
          {(value, onChange) => (
            <Choice
              label="Which model should users get?"
              look="list"
              options={Object.entries(choices)}
              {...{ value, onChange }}
            />
          )}
        </EditedField>
      </div>
      {ships.versions.length === 1 && choice && !choice.met && (
        <Notice tone="warning" alert>
          <span>{choice.detail}</span>
        </Notice>
      )}
      <h3>Its figures</h3>
      <p class="note">
        Give the figures of the model that you chose. The bench checks each one against the record.
      </p>
      <div class="figures">
        {project.figures.map((figure) => (
          <FigureField key={figure.name} figure={figure} />
        ))}
      </div>
      <h3>Your brief</h3>
      <p class="note">
        Explain your decision in a few sentences. The bench checks only that each section has text.
        It cannot tell whether a brief is good.
      </p>
      <div class="pair">
        {project.sections.map(({ key, title, prompt, state }) => (
          <EditedField key={key} editor={editor} state={state} label={title}>
            {(value, onInput) => (
              <TextArea label={title} hint={prompt} rows={5} {...{ value, onInput }} />
            )}
          </EditedField>
        ))}
      </div>
      {editor.error.value && (
        <Notice tone="fail" alert>
          <span>Your latest typing is not saved. {editor.error.value}</span>
        </Notice>
      )}
      {earlier_texts.length > 0 && (
        <Expander summary={`Earlier text, and text of other projects (${earlier_texts.length})`}>
          {earlier_texts.map((each) => (
            <Earlier key={each.title + each.text} project={project} {...each} />
          ))}
        </Expander>
      )}
    </Panel>
  );
}

function FigureField({ figure }: { figure: Figure }) {
  const checked = editor.value(figure.state) === figure.typed;
  const status = checked ? figure.status : "empty";
  const wrong = status === "differs" || status === "unreadable";
  return (
    <div data-status={status}>
      <EditedField editor={editor} state={figure.state} label={figure.label}>
        {(value, onInput) => (
          <Field
            label={figure.label}
            hint={status === "empty" ? undefined : figure.note}
            error={wrong ? figure.note : null}
            {...{ value, onInput }}
          />
        )}
      </EditedField>
    </div>
  );
}

function Earlier({ project, title, text, name }: EarlierText & { project: ProjectView }) {
  const fields = [...project.sections, ...project.figures].map(({ state }) => state);
  const state = fields.find(({ field }) => field.at(-1) === name);
  return (
    <div class="stack draft">
      <div class="heading">
        <b>{title}</b>
        {state && <Button onClick={() => editor.replace(state, text)}>Use this text</Button>}
      </div>
      <pre dir="auto">{text}</pre>
    </div>
  );
}
