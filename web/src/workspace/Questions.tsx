/** The two acts that cannot be undone, each explained before it is confirmed. */

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { reporting, send } from "../bridge/requests";
import { profile, storedRows } from "../storage/autosave";
import { ownerOf, type Profile } from "../storage/profile";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { exportWorkspace } from "./exporting";
import { dropWaiting, mergeWaiting } from "./opening";
import { clearComputer, deleteWorkspace } from "./switching";

export function AskToMerge(props: { other: Profile; onDone: () => void; onCancel: () => void }) {
  const { other, onDone, onCancel } = props;
  const [classmate, setClassmate] = useState<boolean>();
  useEffect(() => {
    reporting(() => storedRows(other.id).then((rows) => send("PreviewMerge", { rows }))).then(
      setClassmate,
    );
  }, []);
  const merge = (own: boolean) => mergeWaiting(own).then(onDone);
  if (classmate === undefined) return null;
  return (
    <Asking tone="warning">
      <p>
        This copies the experiments, receipts and exposures of <bdi>{ownerOf(other)}</bdi> into the
        open workspace, for good. They become part of any submission, and marking can tell that two
        files share records.
      </p>
      <Button
        once
        note="Their assignment, brief, answers and code stay out."
        onClick={() => merge(false)}
      >
        Merge the experiments only
      </Button>
      {!classmate && (
        <Button once note="The project and studio work come too." onClick={() => merge(true)}>
          It is my own work: merge all of it
        </Button>
      )}
      <Button onClick={() => dropWaiting().then(onCancel)}>Keep them apart</Button>
    </Asking>
  );
}

export function AskToDelete(props: {
  doomed: Profile[];
  everything?: boolean;
  onDone: () => void;
}) {
  const { doomed, everything, onDone } = props;
  const unexported = doomed.filter((each) => each.unexported).map(ownerOf);
  const remove = () => (everything ? clearComputer() : deleteWorkspace(doomed[0].id)).then(onDone);
  return (
    <Asking tone="fail">
      <p>
        This deletes{" "}
        {everything ? "every workspace in this browser" : `the workspace of ${ownerOf(doomed[0])}`},
        with all runs, receipts and exposures{everything && ", and any marks on the Marking page"}.{" "}
        {unexported.length > 0 ? (
          <b>Not yet exported: the work of {unexported.join(", and of ")}.</b>
        ) : (
          "Check that you have your exported file."
        )}
      </p>
      <div class="row">
        {doomed[0].id === profile.value.id && (
          <Button onClick={exportWorkspace}>Export this workspace first</Button>
        )}
        <Button onClick={onDone}>Keep everything</Button>
        <Button kind="danger" once onClick={remove}>
          {everything ? "Delete everything" : "Delete it"}
        </Button>
      </div>
    </Asking>
  );
}

/** A question at the dialog's foot, which a small screen would otherwise hide. */
function Asking({ tone, children }: { tone: "warning" | "fail"; children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    element.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <Notice tone={tone} alert>
      <div ref={element} class="stack">
        {children}
      </div>
    </Notice>
  );
}
