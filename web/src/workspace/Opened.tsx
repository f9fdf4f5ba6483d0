/** What came of opening a workspace file, and the choice when two copies both hold work. */

import { profile } from "../storage/autosave";
import { ownerOf } from "../storage/profile";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { conflict, dropWaiting, keepApart, mergeWaiting, opened, opening } from "./opening";
import { switchTo } from "./switching";

export function OpenedNotice() {
  if (opening.value) {
    return (
      <Notice alert>
        <p>
          Opening <bdi>{opening.value}</bdi> and recomputing its records…
        </p>
      </Notice>
    );
  }
  if (!opened.value) return null;
  const { summary, findings, left } = opened.value;
  const dismiss = () => {
    opened.value = null;
  };
  return (
    <Notice tone={findings.length ? "warning" : "pass"} alert>
      <div data-testid="opened">
        <p>
          <b>
            This is the workspace of <bdi>{ownerOf(profile.value)}</bdi>.
          </b>{" "}
          {summary}{" "}
          {left && "The one that you had open is unchanged; the Workspace menu can merge them."}
        </p>
        {findings.length > 0 && <Lines lines={findings} />}
      </div>
      {left && (
        <Button onClick={() => switchTo(left.id)}>
          Back to <bdi>{left.owner.trim() || "the previous one"}</bdi>
        </Button>
      )}
      <Button onClick={dismiss}>Dismiss</Button>
    </Notice>
  );
}

export function ConflictDialog() {
  if (!conflict.value) return null;
  const { here, there, further, consequences } = conflict.value;
  return (
    <Dialog title="Two copies of your work" onClose={dropWaiting}>
      <p>
        <b>In the file:</b> {there}
      </p>
      <p>
        <b>On this computer:</b> {here}
      </p>
      <Button
        kind={further === "there" ? "primary" : "plain"}
        note="It opens as it was saved. This copy stays in the Workspace menu."
        onClick={keepApart}
      >
        Carry on from the file
      </Button>
      <Button
        kind={further === "here" ? "primary" : "plain"}
        note="Nothing changes."
        onClick={dropWaiting}
      >
        Keep to this copy
      </Button>
      <Button
        note="Every run of both is kept. This cannot be undone."
        onClick={() => mergeWaiting(true)}
      >
        Merge the two
      </Button>
      <Lines lines={consequences} />
    </Dialog>
  );
}

export function Lines({ lines }: { lines: string[] }) {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
