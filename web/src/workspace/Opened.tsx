/** What came of opening a workspace file, and the question when it is unclear whose it is. */

import { reporting } from "../bridge/requests";
import { profile } from "../storage/autosave";
import { ownerOf } from "../storage/profile";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { dropWaiting, opened, openIn, opening, unclear } from "./opening";
import { switchTo } from "./switching";
import { WhichWorkspace } from "./WhichWorkspace";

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

export function WhoseFile() {
  if (!unclear.value) return null;
  return (
    <WhichWorkspace
      title="Is this file the same person’s work?"
      unclear={unclear.value}
      none="No, open it as a workspace of its own"
      onChoose={(workspace) => reporting(() => openIn(workspace))}
      onClose={dropWaiting}
    >
      The file holds the work of <bdi>{ownerOf({ owner: unclear.value.name })}</bdi>. If a workspace
      on this computer is that person’s too, the two are merged, which cannot be undone.
    </WhichWorkspace>
  );
}

function Lines({ lines }: { lines: string[] }) {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
