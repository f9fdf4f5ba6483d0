import { useState } from "preact/hooks";
import type { TablePreview } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Empty, Expander } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Devices } from "./Devices";
import { ImportQuestions, isOpen, LabelField } from "./ImportQuestions";
import {
  addPasted,
  addTables,
  confirmTable,
  declareAsSuite,
  openTaskFile,
  preview,
  previewed,
  setSources,
  sources,
} from "./importing";
import { SourceChoices } from "./SourceChoices";
import "./data.css";

export function ImportDialog() {
  const [given, shown] = [sources.value, preview.value];
  if (!given) return null;
  // Until Python has answered for a change, each file keeps what was last shown for it.
  const shownFor = (at: number) =>
    previewed.value[at]?.file === given[at].file ? shown?.sources[at] : undefined;
  return (
    <Dialog title="Use your own data" onClose={() => setSources(null)}>
      {given.length === 0 ? (
        <>
          <p>
            Give a table with a column each for the device, the input and the answer, or a table or
            an answer column for each device. A task has 2 to 6 devices. The data stays in this
            browser.
          </p>
          <Picker label="Pick or drop CSV files or workbooks" />
          <Paste />
        </>
      ) : (
        <div class="importing">
          <div class="stack">
            {given.map((source, at) => (
              <SourceChoices key={at} at={at} source={source} shown={shownFor(at)} />
            ))}
            <Picker label="Add a table" />
            <Expander key={given.length} summary="Paste another table">
              <Paste />
            </Expander>
          </div>
          <div class="stack">{shown ? <Task {...shown} /> : <Empty>Reading…</Empty>}</div>
        </div>
      )}
    </Dialog>
  );
}

function Picker({ label }: { label: string }) {
  const take = (picked: [File, ...File[]]) =>
    /\.json$/i.test(picked[0].name) ? openTaskFile(picked[0]) : addTables(picked);
  return (
    <div class="row">
      <FileButton label={label} multiple onFiles={take} />
    </div>
  );
}

function Paste() {
  const [text, setText] = useState("");
  const pasted = (event: ClipboardEvent) => {
    const table = event.clipboardData?.getData("text/plain") ?? "";
    if (text || table.split("\n").length < 8) return; // only a part: let it be added to
    event.preventDefault();
    addPasted(table);
  };
  return (
    <>
      <label class="field">
        Paste cells from a spreadsheet
        <textarea
          rows={4}
          value={text}
          onPaste={pasted}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {text.trim() && <Button onClick={() => addPasted(text)}>Read these cells</Button>}
    </>
  );
}

function Task(shown: TablePreview) {
  const { devices, labels, notes, problem, questions } = shown;
  const label = (name: string, text: string) => (
    <LabelField name={name} label={text} labels={labels} />
  );
  const unanswered = questions.some(isOpen) ? "Answer the questions above first." : null;
  return (
    <>
      {problem && (
        <Notice tone="fail" alert>
          <p>{problem}</p>
        </Notice>
      )}
      {shown.sources.some((each) => each.problem) && <Empty>A table cannot be read yet.</Empty>}
      <ImportQuestions {...shown} />
      {"x_name" in labels && (
        <>
          <div class="fields">
            {label("x_name", "Input name")}
            {label("x_unit", "Input unit")}
            {label("y_name", "Answer name")}
            {label("y_unit", "Answer unit")}
          </div>
          <Expander summary="Title and credit">
            {label("title", "Title")}
            {label("credit", "Credit")}
          </Expander>
        </>
      )}
      <Devices all={shown.found} />
      {devices.length > 0 && (
        <Table
          caption="Rows in each part"
          columns={["Device", "Training", "Validation", "Test (sealed)"]}
          numeric={[1, 2, 3]}
          rows={devices.map(({ name, counts }) => [
            <bdi key={name}>{name}</bdi>,
            ...counts.map((count) => count.toLocaleString("en")),
          ])}
        />
      )}
      {notes.length > 0 && <p class="note">{notes.join(" ")}</p>}
      <div class="row confirm">
        {shown.could_be_suite && (
          <Button once onClick={() => declareAsSuite(previewed.value[0])}>
            Declare as a suite instead
          </Button>
        )}
        <Button
          kind="primary"
          once
          blocked={devices.length ? unanswered : "These choices do not make a task yet."}
          onClick={confirmTable}
        >
          Use this task
        </Button>
      </div>
    </>
  );
}
