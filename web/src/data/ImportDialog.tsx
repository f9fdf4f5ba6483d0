import { useState } from "preact/hooks";
import type { TablePreview } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Empty, Expander } from "../ui/Panel";
import { ColumnChoices } from "./ColumnChoices";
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
            {shown.task ? <Preview task={shown.task} /> : <Refusal {...shown} />}
          </div>
          <div class="stack conclusion">
            <Conclusion {...shown} />
          </div>
        </div>
      ) : (
        shown && <Refusal {...shown} />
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

function Refusal({ problem }: TablePreview) {
  return (
    <Notice tone="fail" alert>
      <p>{problem}</p>
    </Notice>
  );
}

function Conclusion({ task, unusable, notes }: TablePreview) {
  const agreed = choices.value.drop_bad_rows;
  const undecided =
    unusable && !agreed ? "Agree to leave the rows out, or correct the table." : null;
  return (
    <>
      {task?.diagnosis.map((finding) => (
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
            Leave such rows out
          </label>
        </Notice>
      )}
      <div class="row confirm">
        <p class="note">{[task?.limits, ...notes].join(" ")}</p>
        <Button
          kind="primary"
          once
          blocked={task ? undecided : "These choices do not make a task yet."}
          onClick={confirmTable}
        >
          Use this task
        </Button>
      </div>
    </>
  );
}
