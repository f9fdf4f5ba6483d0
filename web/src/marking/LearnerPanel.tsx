import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../bridge/files";
import { reporting, send } from "../bridge/requests";
import type { FieldState, LearnerSheet, LearnersRecord } from "../protocol";
import { Button } from "../ui/Button";
import { EditedField, Versions } from "../ui/EditedField";
import { Choice, Select } from "../ui/Field";
import { Mark, Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { TextArea } from "../ui/TextArea";
import { table } from "./batch";
import { closeLearner, decide, editor, moving, step } from "./learner";
import { MarksNotStored } from "./MarksNotStored";
import { PartMark } from "./PartMark";

/** The arrow keys belong to a field or a table that has the focus. Ctrl+Enter works anywhere. */
function onKey(event: KeyboardEvent): void {
  const inside = (selector: string) => (event.target as Element).closest?.(selector);
  const held = event.ctrlKey || event.metaKey;
  const arrow = ({ ArrowRight: 1, ArrowLeft: -1 } as const)[
    event.key as "ArrowRight" | "ArrowLeft"
  ];
  const free = !held && !event.altKey && !inside("input, textarea, select, .table");
  const by = held && event.key === "Enter" ? (event.shiftKey ? -1 : 1) : free && arrow;
  if (!by || inside("dialog")) return;
  event.preventDefault();
  step(by);
}

export function LearnerPanel({ shown }: { shown: LearnerSheet }) {
  const { key, learner, record, marks } = shown;
  const rows = table.value?.rows ?? [];
  const at = rows.findIndex((row) => row.key === key);
  const [whole, name] = [useRef<HTMLDivElement>(null), useRef<HTMLHeadingElement>(null)];
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  // A marker who moves on from a field types on in the next learner's first.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    const typing = focused?.matches("input, textarea");
    const next =
      (typing && whole.current?.querySelector<HTMLElement>(".part input")) || name.current;
    if (!focused?.closest(".learner-bar")) next?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [key]);
  const saveReport = () =>
    reporting(() => editor.saved().then(() => send("DownloadReport", { key }).then(download)));
  const sections = record?.brief ?? [];
  const apart = marks.rubric.filter((part) => !sections.some(({ key }) => key === part.key));
  return (
    <div
      class="stack learner-sheet"
      ref={whole}
      data-testid="desk"
      onBeforeInput={(event) => moving.value && event.preventDefault()}
    >
      <div class="panel learner-bar">
        <Button onClick={closeLearner}>All learners</Button>
        <h2 ref={name} tabIndex={-1} aria-live="polite">
          <bdi>{learner || "No learner is named"}</bdi>{" "}
          <span class="note">
            {at + 1} of {rows.length}
          </span>
        </h2>
        <b data-testid="desk-total">{marks.total}</b>
        <span class="note">{editor.note}</span>
        <span class="row">
          <Button blocked={at ? null : "This is the first."} onClick={() => step(-1)}>
            Previous
          </Button>
          <Button
            kind="primary"
            blocked={at + 1 < rows.length ? null : "This is the last."}
            onClick={() => step(1)}
          >
            Next
          </Button>
        </span>
      </div>
      <MarksNotStored />
      <Findings shown={shown} />
      <div class="pair">
        <Panel title={record ? `The brief, for the decision: ${record.choice}` : "Marks"}>
          {sections.map(({ key, title, prompt, text }) => (
            <section key={key} class="brief-section">
              <h3>
                {title} <span class="note">{prompt}</span>
              </h3>
              <p class={text ? "written" : "written note"} dir="auto">
                {text || "Nothing is written here."}
              </p>
              {marks.rubric.map(
                (part) => part.key === key && <PartMark key={key} part={part} shown={shown} />,
              )}
            </section>
          ))}
          {apart.map(
            (part) => part.in_brief && <PartMark key={part.key} part={part} shown={shown} titled />,
          )}
          <EditedField editor={editor} state={marks.fields.comment} label="Comment">
            {(value, onInput) => (
              <TextArea
                label="Comment"
                hint="The learner reads it at the top of their report."
                rows={3}
                value={value}
                onInput={onInput}
              />
            )}
          </EditedField>
          {editor.error.value && (
            <p class="field-error" role="alert">
              {editor.error.value}
            </p>
          )}
          <p class="note">
            Enter goes to the next mark. → and ← change learner, and so do Ctrl+Enter and
            Ctrl+Shift+Enter while you type.
          </p>
        </Panel>
        <div class="stack beside">
          {record && <TheRecord {...record} onReport={saveReport} />}
          <Panel title="Points from the record" aside={<span class="note">Type to overrule</span>}>
            {apart.map(
              (part) =>
                !part.in_brief && <PartMark key={part.key} part={part} shown={shown} titled />,
            )}
          </Panel>
        </div>
      </div>
    </div>
  );
}

function Findings({ shown }: { shown: LearnerSheet }) {
  const { hand_ins, counted, must_pick, marks, notes, record } = shown;
  const { picked, marked_brief } = marks.fields;
  const describe = (id: string) =>
    hand_ins.find((each) => each.id === id)?.description ?? "Another file";
  const readable = hand_ins.filter((each) => each.readable);
  const choosing = readable.length > 1;
  const listed = hand_ins.filter((each) => !choosing || !each.readable);
  const files = listed.map((each) => each.description).join("; ");
  const said = hand_ins.length ? [files, ...notes].join(" ").trim() : "Nothing was handed in.";
  return (
    <>
      {marks.findings.length > 0 && (
        <Notice tone={record ? "warning" : "fail"}>
          <div>
            {record && <b>Needs a look. This is a reason to ask, and no proof of anything.</b>}
            <ul>
              {marks.findings.map((finding) => (
                <li key={finding}>{finding}</li>
              ))}
            </ul>
          </div>
          {marks.brief_changed && (
            <Button onClick={() => decide(marked_brief, shown.brief)}>The marks stand</Button>
          )}
          {must_pick && record && (
            <Button onClick={() => decide(picked, counted)}>The counted file is theirs</Button>
          )}
        </Notice>
      )}
      {choosing && (
        <Choice
          label="The hand-in that counts"
          look="list"
          value={counted}
          options={readable.map(({ id, description }) => [id, description])}
          onChange={(id) => decide(picked, id)}
        />
      )}
      <Versions
        editor={editor}
        state={picked}
        label="the hand-in that counts"
        describe={describe}
      />
      {said && <p class="note">{said}</p>}
      {hand_ins.map(
        ({ id, description, owner }) =>
          owner && <Owner key={id} file={description} state={owner} />,
      )}
    </>
  );
}

function Owner({ file, state }: { file: string; state: FieldState }) {
  const learners = (table.value?.rows ?? []).filter((row) => row.has_id);
  const options = learners.map(({ key, learner }): [string, string] => [key, learner]);
  return (
    <div class="row">
      <Select
        label={`Whose is ${file}?`}
        value={editor.value(state) ?? ""}
        options={[["", "Not known"], ...options]}
        onChange={(key) => decide(state, key, key || undefined)}
      />
      <Versions editor={editor} state={state} label="the file’s learner" />
    </div>
  );
}

function TheRecord(props: LearnersRecord & { onReport: () => unknown }) {
  const [head, ...measures] = props.checkpoints;
  const report = (
    <Button kind="link" onClick={props.onReport}>
      Save the full report
    </Button>
  );
  return (
    <Panel title="The record" aside={report}>
      {head && (
        <Table
          caption="Checkpoints"
          columns={head}
          rows={measures}
          numeric={head.map((_, at) => at).slice(1)}
        />
      )}
      <Table
        caption="Stated figures"
        columns={["Of the chosen model", "Stated", "Recomputed", "Check"]}
        numeric={[1, 2]}
        rows={props.figures.map(({ label, typed, recomputed, status }) => [
          label,
          typed || "–",
          recomputed || "–",
          <Mark key={label} passed={status === "agrees"}>
            {status}
          </Mark>,
        ])}
      />
      <ul class="note">
        {props.facts.map((fact) => (
          <li key={fact}>{fact}</li>
        ))}
      </ul>
    </Panel>
  );
}
