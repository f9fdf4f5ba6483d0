import { useEffect, useRef, useState } from "preact/hooks";
import { withFile } from "../bridge/files";
import { messageOf, send } from "../bridge/requests";
import type { AssignmentTerms, Enrolled, ProjectView, Upload } from "../protocol";
import { profile, remember } from "../storage/autosave";
import { draftsSaved } from "../storage/draft";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";

interface Offer {
  file: Upload;
  terms: AssignmentTerms;
}

export function AssignmentPanel({ project: { enrolled } }: { project: ProjectView }) {
  const [offer, setOffer] = useState<Offer>();
  const read = ([chosen]: [File, ...File[]]) =>
    withFile(chosen, async (file) => {
      setOffer({ file, terms: await send("ReadAssignment", { file }) });
    });
  return (
    <Panel title={enrolled?.terms.title ?? "Your project"} class="assignment">
      <div class="row">
        <div class="stack">
          <p>
            Compare three strategies from one baseline, decide which model ships, and say why.
            Passing the gate earns no marks: keeping the baseline is as good an answer.
          </p>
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
        <FileButton label="Open an assignment" onFiles={read} />
      </div>
      {offer && <WhoAreYou {...offer} before={enrolled} onClose={() => setOffer(undefined)} />}
    </Panel>
  );
}

function WhoAreYou(props: Offer & { before: Enrolled | null; onClose: () => void }) {
  const { file, terms, before, onClose } = props;
  const [learner, setLearner] = useState("");
  const [error, setError] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const start = async (event?: Event) => {
    event?.preventDefault();
    try {
      await draftsSaved();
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
      {before && (
        <Notice tone="warning">
          <span>
            This workspace holds the work of <bdi>{before.learner}</bdi>, and a submission takes all
            of it along. If that is someone else, start another workspace first.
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
