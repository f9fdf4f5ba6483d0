import { useLayoutEffect } from "preact/hooks";
import type { ClassTable, LearnerRow } from "../protocol";
import { mayBeEvicted } from "../storage/persistence";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import {
  addFiles,
  choose,
  fileNames,
  openClass,
  openSampleClass,
  progress,
  removeClass,
  SAMPLE_CLASS,
  settings,
  switchClass,
  table,
  takenNotes,
  takeUnencrypted,
  unencrypted,
} from "./batch";
import { ClassView } from "./ClassView";
import { classes, labelOf } from "./classes";
import { pickedFolder } from "./folders";
import { HandBack } from "./HandBack";
import { lastOpened, openLearner } from "./learner";
import { classStore, foreignRows } from "./vault";

const MOST_NAMED = 4;
const TONES: Record<LearnerRow["status"], string> = {
  marked: "pass",
  "needs a look": "warning",
  unreadable: "fail",
  "not handed in": "absent",
};

export function MarkClass() {
  const [shown, busy] = [table.value, progress.value];
  const isSample = openClass.value?.id === SAMPLE_CLASS;
  const marked = shown?.rows.some((row) => row.file || row.points) ? shown : null;
  return (
    <>
      <Panel title="Mark a class">
        <div class="row">
          <FileButton
            label="Add your assignment file"
            onFiles={([one]) => addFiles([one], "assignment")}
          />
          <FileButton label="Add submissions" multiple onFiles={(files) => addFiles(files)} />
          <FileButton label="Add a folder" folder onFiles={(all) => addFiles(pickedFolder(all))} />
          {!isSample && (
            <Button kind={classes.value.length ? "link" : "primary"} onClick={openSampleClass} once>
              Try a sample class
            </Button>
          )}
          {busy && <progress aria-label={busy.doing} value={busy.done} max={busy.total || 1} />}
          {busy && (
            <span class="note">
              {busy.total ? `${busy.doing}: ${busy.done} of ${busy.total}` : `${busy.doing}…`}
            </span>
          )}
        </div>
        <Classes />
        {isSample && (
          <Notice>
            <span>
              This class is made up, and is kept apart from your own classes. Press “Mark the
              briefs”, then see why Sample learner 4 needs a look, and then save the feedback.
            </span>
          </Notice>
        )}
        <StoreNotices />
        <div role="status" data-testid="marking-summary">
          {shown?.summary.map((line) => (
            <p key={line}>{line}</p>
          ))}
          {takenNotes.value.length > 0 && (
            <Notice>
              <span>{takenNotes.value.join(" ")}</span>
            </Notice>
          )}
        </div>
        {marked ? (
          <Learners {...marked} />
        ) : (
          <Empty>
            Drop your assignment file here, with the class’s zip from Canvas, Moodle, Brightspace or
            Blackboard, a folder or loose files.
          </Empty>
        )}
        <p class="note">
          No submitted code is run, and nothing leaves this computer. The files stay in this browser
          until you remove them, and your marks until you clear this computer.
          {mayBeEvicted.value &&
            " This browser may delete them, so also save your marks as a file."}
        </p>
      </Panel>
      {marked && (
        <div class="pair">
          <HandBack {...marked} />
          {marked.overview && <ClassView {...marked.overview} />}
        </div>
      )}
    </>
  );
}

function Classes() {
  const [id, names] = [openClass.value?.id, fileNames.value];
  if (id === undefined) return null;
  const options = classes.value.map((each): [string, string] => [
    each.id,
    `${labelOf(each)}, added ${new Date(each.added).toLocaleDateString()}`,
  ]);
  return (
    <div class="row">
      <Select label="Class" value={id} options={options} onChange={switchClass} />
      <Button onClick={() => removeClass(id)} once>
        Remove its files
      </Button>
      <span class="note" dir="auto">
        {names.slice(0, MOST_NAMED).join(", ")}
        {names.length > MOST_NAMED && ` and ${names.length - MOST_NAMED} more`}
      </span>
    </div>
  );
}

function StoreNotices() {
  const released = unencrypted.value;
  return (
    <>
      {classStore.error.value && (
        <Notice tone="warning">
          <span>{classStore.error.value} After a reload, add the files again.</span>
        </Notice>
      )}
      {foreignRows.value && (
        <Notice tone="fail" alert>
          <span>
            Something else has changed what is stored here, and that part was left out. Open your
            saved marks, and check them.
          </span>
        </Notice>
      )}
      {released && (
        <Notice tone="warning">
          <span>
            This browser holds unencrypted marks or files. Take them in only if you stored them with
            an earlier release of the bench.
          </span>
          <Button onClick={() => takeUnencrypted(released)} once>
            Take them in
          </Button>
        </Notice>
      )}
    </>
  );
}

function Learners({ part_titles, possible, rows }: ClassTable) {
  // Back from a learner, the marker finds their place.
  useLayoutEffect(() => {
    const at = rows.findIndex(({ key }) => key === lastOpened.value);
    document.querySelectorAll<HTMLElement>(".marks tbody button")[at]?.focus();
    lastOpened.value = null;
  }, []);
  const waiting = rows.filter((row) => row.decision && !row.complete);
  return (
    <>
      <div class="row spread">
        <Button
          kind={waiting.length ? "primary" : "plain"}
          note={`${waiting.length || "None"} left to mark.`}
          onClick={() => openLearner((waiting[0] ?? rows[0]).key)}
        >
          Mark the briefs
        </Button>
        <label class="deadline">
          Deadline
          <input
            type="datetime-local"
            value={settings.value.due}
            onChange={(event) => choose("due", event.currentTarget.value)}
          />
        </label>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="table marks" aria-label="Marks" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Learner</th>
              <th scope="col">Status</th>
              {[`Points (${possible})`, ...part_titles].map((column) => (
                <th key={column} scope="col" class="number">
                  {column}
                </th>
              ))}
              <th scope="col">Decision</th>
              <th scope="col">Handed in</th>
            </tr>
          </thead>
          {rows.map((row) => (
            <LearnerMarks key={row.key} row={row} />
          ))}
        </table>
      </section>
    </>
  );
}

function LearnerMarks({ row }: { row: LearnerRow }) {
  const { key, learner, file, status, by_part, points, complete, notes } = row;
  return (
    <tbody>
      <tr>
        <th scope="row" rowSpan={notes ? 2 : 1}>
          <Button kind="link" onClick={() => openLearner(key)}>
            <bdi>{learner || file}</bdi>
          </Button>
        </th>
        <td>
          <span class={`mark ${TONES[status]}`}>{status === "marked" ? "no finding" : status}</span>
        </td>
        <td class="number">
          {points && (complete ? <b>{points}</b> : <span class="note">{points} so far</span>)}
        </td>
        {by_part.map((cell, at) => (
          <td key={at} class="number">
            {cell || "–"}
          </td>
        ))}
        <td>{row.decision}</td>
        <td>
          {row.handed_in} {row.late && <span class="tag">late</span>}
        </td>
      </tr>
      {notes && (
        <tr>
          <td class="note" colSpan={by_part.length + 4}>
            <span>{notes}</span>
          </td>
        </tr>
      )}
    </tbody>
  );
}
