import { useState } from "preact/hooks";
import type { Columns, TablePreview } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Empty, Expander } from "../ui/Panel";
import { Devices } from "./Devices";
import {
  addPasted,
  addTables,
  choices,
  choose,
  confirmTable,
  files,
  openTaskFile,
  preview,
  setFiles,
} from "./importing";
import { Preview } from "./Preview";
import "./data.css";

export function ImportDialog() {
  if (!files.value) return null;
  const shown = preview.value;
  return (
    <Dialog title="Use your own data" onClose={() => setFiles(null)}>
      <Sources />
      {files.value.length > 0 && !shown && <Empty>Reading…</Empty>}
      {shown?.columns ? (
        <div class="importing">
          <div class="stack">
            <ColumnChoices {...shown} columns={shown.columns} />
          </div>
          <div class="stack">
            <Outcome {...shown} />
          </div>
        </div>
      ) : (
        shown && <Outcome {...shown} />
      )}
    </Dialog>
  );
}

function Sources() {
  const given = files.value ?? [];
  const take = (picked: [File, ...File[]]) =>
    /\.json$/i.test(picked[0].name) ? openTaskFile(picked[0]) : addTables(picked);
  return (
    <>
      {given.length === 0 && (
        <p>
          Give a table with a column each for the device, the input and the answer, or one table for
          each device. A task has 2 to 6 devices. The data stays in this browser.
        </p>
      )}
      <div class="row sources">
        {given.map((file) => (
          <span key={file.data} class="tag">
            <bdi>{file.name}</bdi>
            <Button
              kind="link"
              label={`Remove ${file.name}`}
              onClick={() => setFiles(given.filter((each) => each !== file))}
            >
              Remove
            </Button>
          </span>
        ))}
        <FileButton
          label={given.length ? "Add a table" : "Pick or drop CSV files"}
          multiple
          onFiles={take}
        />
      </div>
      {given.length === 0 ? (
        <Paste />
      ) : (
        <Expander key={given.length} summary="Paste another table">
          <Paste />
        </Expander>
      )}
    </>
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

function ColumnChoices(shown: TablePreview & { columns: Columns }) {
  const columns = choices.value.columns ?? shown.columns;
  const options = shown.headings.map((heading): [string, string] => [heading, heading]);
  const pick = (role: keyof Columns) => (heading: string) => {
    const next = { ...columns, [role]: heading || null };
    const other = role === "x" ? "y" : role === "y" ? "x" : null;
    if (other && columns[other] === heading) next[other] = columns[role] as string; // a swap
    const stale = (label: string) =>
      (["x", "y"] as const).some(
        (axis) => label.startsWith(`${axis}_`) && next[axis] !== columns[axis],
      );
    const labels = Object.entries(choices.value.labels).filter(([label]) => !stale(label));
    choose({
      columns: next,
      labels: Object.fromEntries(labels),
      drop_bad_rows: false,
      ...(role === "device" && { order: null, names: {} }),
    });
  };
  const label = (key: string, text: string) => (
    <Field
      label={text}
      value={choices.value.labels[key] ?? shown.labels[key] ?? ""}
      onInput={(typed) => choose({ labels: { ...choices.value.labels, [key]: typed } })}
    />
  );
  return (
    <>
      <div class="axes">
        <Select label="Input column" value={columns.x} options={options} onChange={pick("x")} />
        {label("x_name", "Input name")}
        {label("x_unit", "Input unit")}
        <Select label="Answer column" value={columns.y} options={options} onChange={pick("y")} />
        {label("y_name", "Answer name")}
        {label("y_unit", "Answer unit")}
      </div>
      <Select
        label="Device column"
        value={columns.device ?? ""}
        options={[["", "None: each table is a device"], ...options]}
        onChange={pick("device")}
      />
      <Devices all={shown.found} />
      <Expander summary="Title, credit and your own split">
        {label("title", "Title")}
        {label("credit", "Credit")}
        <Select
          label="Split column"
          value={columns.split ?? ""}
          options={[["", "None: share the rows out by their input"], ...options]}
          onChange={pick("split")}
        />
      </Expander>
    </>
  );
}

function Outcome({ task, problem, unusable, notes }: TablePreview) {
  const agreed = choices.value.drop_bad_rows;
  const blocked = unusable && !agreed ? "Agree to leave the rows out, or mend the table." : null;
  if (!task)
    return (
      <Notice tone="fail" alert>
        <p>{problem}</p>
      </Notice>
    );
  return (
    <>
      <Preview task={task} />
      <p class="note">{[task.limits, ...notes].join(" ")}</p>
      {task.diagnosis.map((finding) => (
        <Notice key={finding} tone="warning">
          <p>{finding}</p>
        </Notice>
      ))}
      {unusable && (
        <Notice tone="fail">
          <p>{unusable}</p>
          <label>
            <input
              type="checkbox"
              checked={agreed}
              onChange={() => choose({ drop_bad_rows: !agreed })}
            />{" "}
            Leave them out
          </label>
        </Notice>
      )}
      <div class="row confirm">
        <Button kind="primary" once blocked={blocked} onClick={confirmTable}>
          Use this task
        </Button>
      </div>
    </>
  );
}
