import { signal } from "@preact/signals";
import { download, withFile } from "../bridge/files";
import { messageOf, send } from "../bridge/requests";
import { facts } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { AssignmentForm, SeedProgress } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { TextArea } from "../ui/TextArea";
import "./assignment.css";

const typed = signal<Partial<AssignmentForm>>({});
const search = signal<SeedProgress | null>(null);
const refusal = signal<string | null>(null);

/** Any change to the form withdraws the assignment that was made, or is being made, from it. */
function retype(form: Partial<AssignmentForm>): void {
  typed.value = form;
  search.value = refusal.value = null;
}
onWorkspaceChange(() => retype({}));

async function make(form: AssignmentForm): Promise<void> {
  retype(form);
  try {
    await send("BeginAssignment", { form });
    while (typed.value === form && !search.value?.made) {
      const step = await send("StepAssignment", {});
      if (typed.value === form) search.value = step;
    }
  } catch (error) {
    search.value = null;
    refusal.value = messageOf(error);
  }
}

export function MakeAssignment() {
  const blank = useAnswer("BlankAssignmentForm", {});
  if (!blank) return null;
  const form = { ...blank, ...typed.value };
  const { scenarios } = facts.value;
  const set = (name: keyof AssignmentForm) => (text: string) =>
    retype({ ...typed.value, [name]: text });
  const bind = (name: keyof AssignmentForm) => ({ value: form[name], onInput: set(name) });
  const load = ([chosen]: [File, ...File[]]) =>
    withFile(chosen, (file) => send("ReadClassFile", { file }).then(set("learners")));
  return (
    <Panel title="Make an assignment" aside={<span class="tag">for instructors</span>}>
      <div class="pair assignment-form">
        <div class="stack">
          <p>
            One file for the whole class. It fixes the task and the budget, and gives each learner a
            seed of their own for which the lesson holds.
          </p>
          <div class="row">
            <Field label="Title" {...bind("title")} />
            <Select
              label="Scenario"
              value={form.scenario}
              options={Object.entries(scenarios).map(([name, { title }]) => [name, title])}
              onChange={set("scenario")}
            />
          </div>
          <p class="note">{scenarios[form.scenario]?.lesson}</p>
          <div class="row">
            <Field
              label="Task frequency ω"
              mode="decimal"
              placeholder={String(scenarios[form.scenario]?.task_frequency)}
              {...bind("task_frequency")}
            />
            <Field label="Updates" mode="numeric" {...bind("updates")} />
            <Field label="Capacity" mode="numeric" {...bind("capacity")} />
            <Field label="Replay frequency" mode="numeric" {...bind("replay_frequency")} />
          </div>
        </div>
        <div class="stack">
          <TextArea
            label="Learner IDs"
            hint="One on each line, or paste a table. The class can read this list in the file."
            rows={4}
            {...bind("learners")}
          />
          <div class="row">
            <Field
              label="Column of IDs, in a table"
              placeholder="found by its heading"
              {...bind("column")}
            />
            <FileButton label="Open a class list" onFiles={load} />
          </div>
          {form.learners.trim() && <FoundIds learners={form.learners} column={form.column} />}
        </div>
      </div>
      <Button kind={search.value?.made ? "plain" : "primary"} onClick={() => make(form)}>
        Choose the seeds
      </Button>
      {refusal.value && (
        <Notice tone="fail" alert>
          <span>{refusal.value}</span>
        </Notice>
      )}
      {search.value && <Seats {...search.value} />}
    </Panel>
  );
}

function FoundIds(list: { learners: string; column: string }) {
  const found = useAnswer("ShowClassList", list);
  if (!found) return null;
  return (
    <div class="stack" data-testid="found-ids">
      <p class={found.learners.length ? "note" : "field-error"} role="status">
        {found.note}
      </p>
      {found.learners.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ul class="found-ids" aria-label="IDs found" tabIndex={0}>
          {found.learners.map((learner) => (
            <li key={learner} class="tag" dir="auto">
              {learner}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Seats({ seated, learners, made }: SeedProgress) {
  if (!made) {
    return (
      <div class="row">
        <progress aria-label="Learners with a seed" value={seated} max={learners} />
        <Button onClick={() => retype({ ...typed.value })}>Cancel</Button>
      </div>
    );
  }
  return (
    <>
      <Notice tone="pass" alert>
        <span>{made.summary} Hand the file to the class, and keep a copy for marking.</span>
        <Button kind="primary" onClick={() => download(made.file)}>
          Save the assignment
        </Button>
      </Notice>
      <Expander summary="Each learner’s seed">
        <Table
          caption="Seeds"
          columns={["Learner", "Seed"]}
          rows={made.seats.map(({ learner, seed }) => [<bdi key={seed}>{learner}</bdi>, seed])}
        />
      </Expander>
    </>
  );
}
