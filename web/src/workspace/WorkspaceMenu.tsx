import { useEffect, useState } from "preact/hooks";
import { openFiles } from "../open/routes";
import { profile, remember, storageError } from "../storage/autosave";
import { EVICTION_WARNING, mayBeEvicted } from "../storage/persistence";
import { ownerOf, type Profile } from "../storage/profile";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { when } from "../ui/format";
import { Table } from "../ui/Table";
import { ConfirmDownload } from "./ConfirmDownload";
import { exportWorkspace, unconfirmed } from "./exporting";
import { WhoseFile } from "./Opened";
import { AskToDelete, AskToMerge } from "./Questions";
import { otherProfiles, switchTo } from "./switching";
import "./workspace.css";

const LONGEST_NAME = 120;

/** What the learner is being asked to confirm, and about which workspace. */
type Question = { to: "merge" | "delete"; id: string } | { to: "clear" };

export function WorkspaceMenu() {
  const [open, setOpen] = useState(false);
  const { owner, unexported } = profile.value;
  return (
    <div class="workspace">
      <FileButton label="Open" multiple onFiles={openFiles} />
      <button type="button" class="button" onClick={() => setOpen(true)}>
        Workspace{owner && ": "}
        <bdi>{owner}</bdi>
        {unexported && (
          <span class="tag" data-testid="unexported">
            unexported
          </span>
        )}
      </button>
      {open && <WorkspaceDialog onClose={() => setOpen(false)} />}
      <WhoseFile />
      {unconfirmed.value && <ConfirmDownload {...unconfirmed.value} />}
    </div>
  );
}

function WorkspaceDialog({ onClose }: { onClose: () => void }) {
  const [others, setOthers] = useState<Profile[]>([]);
  const [question, setQuestion] = useState<Question>();
  const mine = profile.value;
  // Read again for each question, so that its warning takes in what other tabs have done.
  const ask = async (next?: Question) => {
    setOthers(await otherProfiles());
    setQuestion(next);
  };
  useEffect(() => {
    ask();
  }, [mine.id]);
  const all = [mine, ...others];
  const about = all.find(({ id }) => question?.to !== "clear" && id === question?.id);
  return (
    <Dialog title="Workspace" onClose={onClose}>
      <Field
        label="Whose work is this?"
        hint="The name goes into the workspace’s file, and the next person at this computer sees it."
        maxLength={LONGEST_NAME}
        value={mine.owner}
        onInput={(owner) => remember({ owner })}
      />
      <p>
        {storageError.value ?? "Work is saved in this browser as it happens."}{" "}
        {mine.unexported
          ? "Some of it is in no exported file yet."
          : "Nothing is waiting to be exported."}{" "}
        {mayBeEvicted.value && !storageError.value && EVICTION_WARNING}
      </p>
      <div class="row">
        <Button kind="primary" onClick={exportWorkspace}>
          Export workspace
        </Button>
        <Button onClick={() => ask({ to: "delete", id: mine.id })}>Delete this workspace…</Button>
      </div>
      <h3>This computer</h3>
      {others.length > 0 && <Others others={others} ask={ask} />}
      <div class="row">
        <Button onClick={() => switchTo(null)}>Start another workspace</Button>
        <Button onClick={() => ask({ to: "clear" })}>Clear this computer…</Button>
      </div>
      {question?.to === "merge" && about && (
        <AskToMerge key={about.id} other={about} onDone={onClose} onCancel={() => ask()} />
      )}
      {question?.to === "delete" && about && <AskToDelete doomed={[about]} onDone={() => ask()} />}
      {question?.to === "clear" && <AskToDelete doomed={all} everything onDone={() => ask()} />}
    </Dialog>
  );
}

function Others({ others, ask }: { others: Profile[]; ask: (question: Question) => unknown }) {
  return (
    <Table
      caption="Other workspaces on this computer"
      columns={["Work of", "Last changed", "Exported", "Actions"]}
      rows={others.map((other) => {
        const [id, owner] = [other.id, ownerOf(other)];
        return [
          <bdi key="owner">{owner}</bdi>,
          when(other.updated),
          other.unexported ? "not all" : other.hasWork ? "yes" : "no work yet",
          <div key="actions" class="row">
            <Button kind="link" label={`Switch to ${owner}`} onClick={() => switchTo(id)}>
              Switch to
            </Button>
            <Button
              kind="link"
              label={`Merge the work of ${owner}`}
              onClick={() => ask({ to: "merge", id })}
            >
              Merge
            </Button>
            <Button
              kind="link"
              label={`Delete the work of ${owner}`}
              onClick={() => ask({ to: "delete", id })}
            >
              Delete
            </Button>
          </div>,
        ];
      })}
    />
  );
}
