import { download } from "../bridge/files";
import { facts } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { AssignmentForm, FormHelp } from "../protocol";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { AssignmentOptions } from "./AssignmentOptions";
import { change, make, refusal, type Search, search, typed } from "./assigning";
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
  if (!help) return null;
  return (
    <Panel title="Make an assignment" aside={<span class="tag">for instructors</span>}>
      <div class="pair assignment-form">
        <Task form={form} help={help} />
        <ClassList form={form} />
      </div>
      <Expander summary="More: other kinds, strategies, instructions, questions and points">
        <AssignmentOptions form={form} help={help} />
      </Expander>
      <Button kind={search.value?.made ? "plain" : "primary"} onClick={() => make(form)} once>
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

function Task({ form, help }: { form: AssignmentForm; help: FormHelp }) {
  const { scenarios } = facts.value;
  const tables = useAnswer("ListTables", {}) ?? [];
  const { lesson, task_frequency } = scenarios[form.scenario] ?? {};
  return (
    <div class="stack">
      <p>
        One file for the whole class. It fixes the task and the budget, and gives each learner a
        seed of their own. Your own data is offered here once it is on the bench.
      </p>
      <div class="row">
        <Field label="Title" value={form.title} onInput={(title) => change({ title })} />
        <Select
          label="Scenario"
          value={form.scenario}
          options={[
            ...Object.entries(scenarios).map(([key, { title }]): [string, string] => [key, title]),
            ...tables.map(({ identity, title }): [string, string] => [identity, `Yours: ${title}`]),
          ]}
          onChange={(scenario) => change({ scenario, task_frequency: "" })}
        />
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
        <span>
          {summary} Hand the file to the class{own_copy ? "." : ", and keep a copy for marking."}
        </span>
        <Button kind="primary" onClick={() => download(file)}>
          Save the assignment
        </Button>
      </Notice>
      {own_copy && (
        <Notice tone="warning">
          <span>
            Only your own copy holds the withheld cases. Keep it to yourself, for marking.
          </span>
          <Button kind="primary" onClick={() => download(own_copy)}>
            Save your own copy
          </Button>
        </Notice>
      )}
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
