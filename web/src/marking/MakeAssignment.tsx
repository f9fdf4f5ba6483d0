import { facts } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { AssignmentForm, FormHelp } from "../protocol";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { AssignmentOptions } from "./AssignmentOptions";
import {
  change,
  correcting,
  lastSaved,
  make,
  openOwnCopy,
  refusal,
  type Search,
  save,
  search,
  startNew,
  typed,
} from "./assigning";
import { ClassList } from "./ClassList";
import "./assignment.css";

type BudgetField = "updates" | "capacity" | "replay_frequency";

export function MakeAssignment() {
  const blank = useAnswer("BlankAssignmentForm", {});
  return blank ? <Form blank={blank} /> : null;
}

function Form({ blank }: { blank: AssignmentForm }) {
  const form = { ...blank, ...typed.value };
  const { kind, questions, requires, weights } = form;
  const shape = { ...blank, kind, requires, weights, questions: questions.map(() => "") };
  const help = useAnswer("DescribeAssignmentForm", { form: shape });
  const saved = lastSaved.value;
  const own = correcting.value && (saved ?? correcting.value.file);
  if (!help) return null;
  return (
    <Panel title="Make an assignment" aside={<span class="tag">for instructors</span>}>
      {correcting.value ? (
        <Notice>
          <span>{correcting.value.summary}</span>
          <Button onClick={startNew}>Make a new assignment instead</Button>
        </Notice>
      ) : (
        <div class="row">
          <span class="note">To add learners to an assignment, or to correct it:</span>
          <FileButton label="Open your own copy" onFiles={([one]) => openOwnCopy(one)} />
        </div>
      )}
      <div class="pair assignment-form">
        <Task form={form} help={help} />
        <ClassList form={form} />
      </div>
      <Expander summary="More: other kinds, strategies, instructions, questions and points">
        <AssignmentOptions form={form} help={help} />
      </Expander>
      <div class="row">
        <Button
          kind={search.value?.made || !form.learners.trim() ? "plain" : "primary"}
          onClick={() => make(form, own)}
          once
        >
          {own ? "Update the assignment" : saved ? "Make another assignment" : "Choose the seeds"}
        </Button>
        {saved && !own && (
          <Button onClick={() => make(form, saved)} once>
            Update the one that you saved
          </Button>
        )}
      </div>
      {refusal.value && (
        <Notice tone="fail" alert>
          <span>{refusal.value}</span>
        </Notice>
      )}
      {search.value && <Seats {...search.value} />}
    </Panel>
  );
}

function Task({ form, help }: { form: AssignmentForm; help: FormHelp }) {
  const { scenarios } = facts.value;
  const tables = useAnswer("ListTables", {}) ?? [];
  const isNew = !correcting.value;
  const { lesson, task_frequency } = (isNew ? scenarios[form.scenario] : undefined) ?? {};
  return (
    <div class="stack">
      {isNew && (
        <p>
          One file for the whole class. It fixes the task and the budget, and gives each learner a
          seed of their own. Your own data is offered here once it is on the bench.
        </p>
      )}
      <div class="row">
        <Field label="Title" value={form.title} onInput={(title) => change({ title })} />
        {isNew && (
          <Select
            label="Scenario"
            value={form.scenario}
            options={[
              ...Object.entries(scenarios).map(([key, { title }]): [string, string] => [
                key,
                title,
              ]),
              ...tables.map(({ identity, title }): [string, string] => [
                identity,
                `Yours: ${title}`,
              ]),
            ]}
            onChange={(scenario) => change({ scenario, task_frequency: "" })}
          />
        )}
      </div>
      {(help.kind_note || lesson) && <p class="note">{help.kind_note || lesson}</p>}
      <div class="row">
        {task_frequency && (
          <Field
            label="Task frequency ω"
            mode="decimal"
            placeholder={String(task_frequency)}
            value={form.task_frequency}
            onInput={(text) => change({ task_frequency: text })}
          />
        )}
        {help.budget.map(({ key, label, usual }) => (
          <Field
            key={key}
            label={label}
            mode="numeric"
            value={form[key as BudgetField] ?? usual}
            onInput={(text) => change({ [key]: text })}
          />
        ))}
      </div>
    </div>
  );
}

function Seats({ seated, learners, made }: Search) {
  if (!made) {
    return (
      <div class="row">
        <progress aria-label="Learners with a seed" value={seated} max={learners} />
        <Button onClick={() => change({})}>Cancel</Button>
      </div>
    );
  }
  const { summary, file, own_copy } = made;
  const [columns = [], ...rows] = made.table;
  return (
    <>
      <Notice tone="pass" alert>
        <span>{summary} Hand this file to the class. It names nobody.</span>
        <Button kind="primary" onClick={() => save(file, own_copy)}>
          Save the assignment
        </Button>
      </Notice>
      <Notice tone="warning">
        <span>
          Only your own copy holds the class list and any withheld cases. Keep it to yourself. You
          need it to mark, to add learners and to make corrections.
        </span>
        <Button kind="primary" onClick={() => save(own_copy, own_copy)}>
          Save your own copy
        </Button>
      </Notice>
      <Expander summary={`Each learner’s ${columns.length > 2 ? "seed and answer" : "seed"}`}>
        <Table
          caption="Seeds"
          columns={columns}
          rows={rows.map(([learner, ...rest]) => [<bdi key={learner}>{learner}</bdi>, ...rest])}
        />
      </Expander>
    </>
  );
}
