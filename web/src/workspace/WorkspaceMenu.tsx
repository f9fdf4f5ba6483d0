import { useEffect, useState } from "preact/hooks";
import { exportWorkspace, withFile } from "../bridge/files";
import { send } from "../bridge/requests";
import type { Opened } from "../protocol";
import { profile, remember, storageError, storedProfiles } from "../storage/autosave";
import { ownerOf, type Profile } from "../storage/profile";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Table } from "../ui/Table";
import { clearComputer, startAnother, switchTo } from "./switching";

const LONGEST_NAME = 80;

export function WorkspaceMenu() {
  const [open, setOpen] = useState(false);
  const { owner, unexported } = profile.value;
  return (
    <div class="workspace">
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
    </div>
  );
}

function WorkspaceDialog({ onClose }: { onClose: () => void }) {
  const [opened, setOpened] = useState<Opened>();
  const [stored, setStored] = useState<Profile[]>([]);
  const mine = profile.value;
  useEffect(() => {
    storedProfiles().then(setStored);
    setOpened(undefined);
  }, [mine.id]);
  const others = stored.filter(({ id, hasWork }) => id !== mine.id && hasWork);
  const open = (chosen: File) =>
    withFile(chosen, (file) => send("OpenWorkspace", { file })).then(setOpened);
  return (
    <Dialog title="Workspace" onClose={onClose}>
      <Field
        label="Whose work is this?"
        hint="The next person at this computer sees this name."
        maxLength={LONGEST_NAME}
        value={mine.owner}
        onInput={(owner) => remember({ owner })}
      />
      <p>
        {storageError.value ?? "Work is saved in this browser as it happens."}{" "}
        {mine.unexported
          ? "Some of it is in no exported file yet."
          : "Nothing is waiting to be exported."}
      </p>
      <div class="row">
        <Button kind="primary" onClick={exportWorkspace}>
          Export workspace
        </Button>
        <FileButton label="Open a workspace file" onFiles={([file]) => open(file)} />
        <span class="note">Opening adds to what is here.</span>
      </div>
      {opened && (
        <Notice tone={opened.findings.length ? "warning" : "pass"} alert>
          <div data-testid="opened">
            {opened.summary}
            <ul>
              {opened.findings.map((finding) => (
                <li key={finding}>{finding}</li>
              ))}
            </ul>
          </div>
        </Notice>
      )}
      <h3>This computer</h3>
      {others.length > 0 && (
        <Table
          caption="Other workspaces on this computer"
          columns={["Work of", "Last changed", "Exported", "Action"]}
          rows={others.map((other) => [
            <bdi key="owner">{ownerOf(other)}</bdi>,
            when(other.updated),
            other.unexported ? "not all" : "yes",
            <Button
              key="open"
              kind="link"
              label={`Switch to ${ownerOf(other)}`}
              onClick={() => switchTo(other)}
            >
              Switch to
            </Button>,
          ])}
        />
      )}
      <Button note="An empty one, beside this." onClick={() => startAnother("")}>
        Start another workspace
      </Button>
      <Clear unexported={[mine, ...others].filter((each) => each.unexported)} onDone={onClose} />
    </Dialog>
  );
}

function Clear({ unexported, onDone }: { unexported: Profile[]; onDone: () => void }) {
  const [asking, setAsking] = useState(false);
  if (!asking) {
    return (
      <Button note="Asks first." onClick={() => setAsking(true)}>
        Clear this computer…
      </Button>
    );
  }
  return (
    <Notice tone="fail" alert>
      <div class="stack">
        <p>
          This deletes every workspace in this browser, with all runs, receipts and exposures.{" "}
          {unexported.length > 0 && (
            <b>Not yet exported: the work of {unexported.map(ownerOf).join(", and of ")}.</b>
          )}
        </p>
        <div class="row">
          <Button onClick={exportWorkspace}>Export this workspace first</Button>
          <Button onClick={() => setAsking(false)}>Keep everything</Button>
          <Button kind="danger" onClick={() => clearComputer().then(onDone)}>
            Delete everything
          </Button>
        </div>
      </div>
    </Notice>
  );
}
