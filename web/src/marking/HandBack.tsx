import { useEffect, useState } from "preact/hooks";
import { download } from "../bridge/files";
import { attempt, send } from "../bridge/requests";
import type { ClassTable, GradebookCheck } from "../protocol";
import { Button } from "../ui/Button";
import { Field, Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Panel } from "../ui/Panel";
import { addFiles, choose, gradebookName, progress, saveZip, settings, table } from "./batch";
import { CourseTableButton } from "./CourseTableButton";
import { MarksNotStored } from "./MarksNotStored";

export function HandBack({ gradebook_columns: columns, feedback_notes }: ClassTable) {
  const blocked = progress.value && "The class’s files are still being worked on.";
  const save = (what: "table" | "typed") => () => attempt("DownloadMarks", { what }).then(download);
  return (
    <Panel title="Hand back" class="hand-back">
      <MarksNotStored />
      <h3>Gradebook</h3>
      {columns ? (
        <Gradebook columns={columns} blocked={blocked} />
      ) : (
        <p class="note">Add the export from your course platform, and get it back filled in.</p>
      )}
      <div class="row">
        <CourseTableButton
          label="Add your gradebook export"
          kind="gradebook"
          onFile={(file) => addFiles([file], "gradebook")}
        />
      </div>
      <h3>Feedback</h3>
      <Button blocked={blocked} onClick={() => saveZip("feedback")}>
        Save the feedback (zip)
      </Button>
      <div class="note" data-testid="feedback-notes">
        {feedback_notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
      <h3>For your records, or another computer</h3>
      <div class="row">
        <Button blocked={blocked} onClick={save("table")}>
          Save the table (CSV)
        </Button>
        <Button blocked={blocked} onClick={() => saveZip("marks")}>
          Save the table and all reports (zip)
        </Button>
        <Button blocked={blocked} onClick={save("typed")}>
          Save your marks
        </Button>
        <FileButton label="Open saved marks" onFiles={([one]) => addFiles([one], "marks")} />
      </div>
    </Panel>
  );
}

function Gradebook({ columns, blocked }: { columns: string[]; blocked: string | null }) {
  const only = columns.length === 1 ? columns[0] : "";
  const column = columns.includes(settings.value.column) ? settings.value.column : only;
  const [typing, setTyping] = useState<string | null>(null);
  const name = gradebookName();
  const maximum = typing ?? settings.value.maximum;
  const [checked, setChecked] = useState<GradebookCheck | null>(null);
  useEffect(() => {
    if (column)
      send("CheckGradebook", { column, maximum }).then(setChecked, () => setChecked(null));
  }, [column, maximum, table.value]);
  const check = column ? checked : null;
  const save = () => attempt("DownloadGradebook", { column, maximum, name }).then(download);
  const keepMaximum = (text: string) => {
    setTyping(null);
    if (text !== settings.value.maximum) choose("maximum", text);
  };
  const chooseColumn = (heading: string) => {
    keepMaximum(""); // it was the other column's
    choose("column", heading);
  };
  const unready = column ? check?.refusal : "Choose the column first.";
  return (
    <>
      <div class="row">
        <Select
          label="Column to fill"
          value={column}
          options={["", ...columns].map((heading) => [heading, heading || "Choose one"])}
          onChange={chooseColumn}
        />
        {(check?.takes_maximum || maximum) && (
          <Field
            label="Its maximum"
            mode="decimal"
            value={maximum}
            onInput={setTyping}
            onDone={keepMaximum}
          />
        )}
        <Button blocked={blocked ?? unready} onClick={save}>
          Save the filled gradebook
        </Button>
      </div>
      <div class="note" role="status" data-testid="gradebook-notes">
        {check?.refusal && <p class="field-error">{check.refusal}</p>}
        {check?.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
    </>
  );
}
