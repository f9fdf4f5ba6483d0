import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { withFile } from "../bridge/files";
import { messageOf, send } from "../bridge/requests";
import type { Offer, ProjectView, UploadedFile } from "../protocol";
import { profile, remember } from "../storage/autosave";
import { draftsSaved } from "../storage/draft";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { enter, otherWorkspaces } from "../workspace/switching";

type Opened = Offer & { file: UploadedFile };

const offer = signal<Opened | null>(null);

export function openAssignment(chosen: File): Promise<unknown> {
  return withFile(chosen, async (file) => {
    offer.value = { file, ...(await send("PreviewAssignment", { file })) };
  });
}

export function AssignmentPanel({ project: { enrolled, words } }: { project: ProjectView }) {
  return (
    <Panel title={enrolled?.terms.title ?? "Your project"} class="assignment">
      <div class="row">
        <div class="stack">
          <p>{words.aim}</p>
          <p class="note" data-testid="enrolment">
            {enrolled ? (
              <>
                <bdi>{enrolled.learner}</bdi> · seed {enrolled.seed} · {enrolled.terms.task} ·{" "}
                {enrolled.terms.budget}
              </>
            ) : (
              "Self-study, on the experiment that the bench shows. If your instructor gave you an assignment file, open it first: it gives you your own seed."
            )}
          </p>
        </div>
        <FileButton label="Open an assignment" onFiles={([file]) => openAssignment(file)} />
      </div>
      {enrolled?.terms.instructions && (
        <p class="instructions" dir="auto" data-testid="instructions">
          {enrolled.terms.instructions}
        </p>
      )}
      {enrolled && (
        <Expander summary="How it is marked">
          <Table
            caption="The rubric"
            columns={["Part", "Points", "For full marks"]}
            numeric={[1]}
            rows={enrolled.rubric}
          />
        </Expander>
      )}
      {offer.value && <WhoAreYou {...offer.value} />}
    </Panel>
  );
}

function WhoAreYou({ file, terms, instructors_copy }: Opened) {
  const onClose = () => {
    offer.value = null;
  };
  const [learner, setLearner] = useState("");
  const [error, setError] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const start = async (event?: Event) => {
    event?.preventDefault();
    try {
      await draftsSaved();
      const stored = await otherWorkspaces();
      const elsewhere = await send("FindWorkspace", { file, learner, stored });
      if (elsewhere) await enter(elsewhere.key);
      const owner = await send("OpenAssignment", { file, learner });
      if (!profile.value.owner) remember({ owner });
      onClose();
    } catch (refusal) {
      setError(messageOf(refusal));
    }
  };
  return (
    <Dialog title={terms.title} onClose={onClose}>
      <p>
        {terms.task} · {terms.budget}
      </p>
      {instructors_copy && (
        <Notice tone="warning">
          <span>
            This is the instructor’s own copy, which holds the withheld cases. It is for marking,
            and not to be handed out.
          </span>
        </Notice>
      )}
      <form ref={form} class="stack" onSubmit={start}>
        <Field
          label="Your learner ID"
          hint="As your instructor listed it. Capitals and spaces do not matter."
          value={learner}
          error={error}
          onInput={setLearner}
        />
        <Button kind="primary" onClick={start}>
          Start the assignment
        </Button>
      </form>
    </Dialog>
  );
}
