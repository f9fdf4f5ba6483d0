import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import type { MarkedFile, MarkingTable } from "../protocol";
import { Button } from "../ui/Button";
import { FileButton } from "../ui/FileButton";
import { Mark } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import { addFiles, chooseAssignment, clear, progress, table } from "./batch";

export function MarkClass() {
  const [shown, busy] = [table.value, progress.value];
  const drop = (event: DragEvent) => addFiles([...(event.dataTransfer?.files ?? [])]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the file picker does the same
    <div onDrop={drop} data-testid="marking">
      <Panel title="Mark a class" aside={<span class="tag">for instructors</span>}>
        <p>
          Everything is recomputed on this computer. No submitted code is run, nothing is stored,
          and your own workspace stays as it is.
        </p>
        <div class="row">
          <FileButton label="Add your assignment file" onFiles={([one]) => chooseAssignment(one)} />
          <FileButton label="Add submissions" multiple onFiles={addFiles} />
          {(shown || busy) && <Button onClick={clear}>Start again</Button>}
          {busy && <progress aria-label="Files marked" value={busy.done} max={busy.total || 1} />}
          {busy && (
            <span class="note">
              {busy.done} of {busy.total}
            </span>
          )}
        </div>
        <div role="status" data-testid="marking-summary">
          {!busy && shown && <Summary {...shown} />}
        </div>
        {shown?.rows.length ? (
          <Marks {...shown} blocked={busy && "Marking is under way."} />
        ) : (
          <Empty>Drop the class’s files here, together with your assignment file.</Empty>
        )}
      </Panel>
    </div>
  );
}

function Summary({ assignment, summary, rows }: MarkingTable) {
  return (
    <>
      {assignment && (
        <p>
          Checking against <b>{assignment.title}</b>: {assignment.task} · {assignment.budget}.
        </p>
      )}
      {rows.length > 0 && summary.map((line) => <p key={line}>{line}</p>)}
    </>
  );
}

function Marks({ columns, rows, blocked }: MarkingTable & { blocked: string | null }) {
  const save = (reports: boolean) => () => attempt("DownloadMarks", { reports }).then(download);
  return (
    <>
      <div class="row">
        <Button kind="primary" blocked={blocked} onClick={save(true)}>
          Save the table and all reports (zip)
        </Button>
        <Button blocked={blocked} onClick={save(false)}>
          Save the table (CSV)
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="table marks" aria-label="Marks" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {["Learner", "Status", ...columns, "Report"].map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          {rows.map((row, at) => (
            <FileMarks key={at} {...row} />
          ))}
        </table>
      </section>
      <p class="note">
        Each report holds the learner’s brief, for you to mark. Studio results are the learner’s
        claim. A file with no finding is not thereby shown to hold a complete history.
      </p>
    </>
  );
}

function FileMarks({ learner, file, status, clean, cells, notes, report }: MarkedFile) {
  const save = () => attempt("DownloadReport", { name: report }).then(download);
  return (
    <tbody>
      <tr>
        <th scope="row" rowSpan={notes ? 2 : 1}>
          <b dir="auto">{learner}</b>
          <bdi class="note">{file}</bdi>
        </th>
        <td>
          <Mark passed={clean}>{status}</Mark>
        </td>
        {cells.map((cell, at) => (
          <td key={at}>{cell}</td>
        ))}
        <td>
          {report && (
            <Button kind="link" label={`Save the report on ${file}`} onClick={save}>
              Save
            </Button>
          )}
        </td>
      </tr>
      {notes && (
        <tr>
          <td class="note" colSpan={cells.length + 2}>
            {notes}
          </td>
        </tr>
      )}
    </tbody>
  );
}
