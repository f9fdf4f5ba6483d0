import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { withFile } from "../bridge/files";
import { messageOf, reporting, send } from "../bridge/requests";
import type { Enrolled, Offer, ProjectView, Unclear, UploadedFile } from "../protocol";
import { profile, remember } from "../storage/autosave";
import { typingSaved } from "../storage/edits";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { describeWorkspace } from "../workspace/exporting";
import { enter, otherWorkspaces } from "../workspace/switching";
import { WhichWorkspace } from "../workspace/WhichWorkspace";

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
              "You are studying on your own, with the experiment that the Bench shows. If your instructor gave you an assignment file, open it first: it gives you your own seed."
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
      {enrolled && enrolled.others.length > 0 && <OtherAssignments {...enrolled} />}
      {offer.value && <WhoAreYou {...offer.value} />}
    </Panel>
  );
}

function OtherAssignments({ id, others, in_conflict }: Enrolled) {
  const open = (enrolment: string) =>
    reporting(() => typingSaved().then(() => send("ReturnToAssignment", { enrolment })));
  return (
    <div class="stack" data-testid="other-assignments">
      {in_conflict && (
        <Notice tone="warning">
          <span>Another tab or file had another assignment open. Choose the one to work on.</span>
          <Button onClick={() => open(id)}>Stay with this one</Button>
        </Notice>
      )}
      {others.map(({ id, terms, seed, opened }) => (
        <p key={id} class="note">
          <Button kind="link" onClick={() => open(id)}>
            Go to <bdi>{terms.title}</bdi>
          </Button>{" "}
          first opened {when(opened)} · seed {seed} · {terms.task} · {terms.budget}
        </p>
      ))}
    </div>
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
  const [unclear, setUnclear] = useState<Unclear | null>(null);
  const refuse = (refusal: unknown) => {
    setUnclear(null);
    setError(messageOf(refusal));
  };
  const startIn = async (workspace: string | null) => {
    await enter(workspace);
    const owner = await send("OpenAssignment", { file, learner });
    if (!profile.value.owner) remember({ owner });
    onClose();
  };
  const start = async (event?: Event) => {
    event?.preventDefault();
    try {
      await describeWorkspace();
      const home = await send("FindWorkspace", { file, learner, stored: await otherWorkspaces() });
      if (home?.outcome === "unclear") setUnclear(home);
      else await startIn(home ? home.key : profile.value.id);
    } catch (refusal) {
      refuse(refusal);
    }
  };
  if (unclear) {
    return (
      <WhichWorkspace
        title="Is this your work?"
        unclear={unclear}
        none="No, start a new workspace"
        onChoose={(workspace) => startIn(workspace).catch(refuse)}
        onClose={onClose}
      >
        This computer holds work that has no learner ID. If it is yours, the assignment joins it,
        and you hand it in as <bdi>{unclear.name}</bdi>.
      </WhichWorkspace>
    );
  }
  return (
    <Dialog title={terms.title} onClose={onClose}>
      <p>
        {terms.task} · {terms.budget}
      </p>
      {instructors_copy && (
        <Notice tone="warning">
          <span>
            This is the instructor’s own copy, which holds the class list and any withheld cases. It
            is for marking, and not to be handed out.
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
