import { useState } from "preact/hooks";
import { download } from "../bridge/files";
import { reporting, send } from "../bridge/requests";
import type { ProjectView } from "../protocol";
import { profile } from "../storage/autosave";
import { typingSaved } from "../storage/edits";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { saveWorkspace } from "../workspace/exporting";

export function HandIn({ project }: { project: ProjectView }) {
  const [typed, setTyped] = useState<{ id: string; name: string }>();
  const { id, owner } = profile.value;
  const name = typed?.id === id ? typed.name : owner;
  const [file, setFile] = useState<string>();
  const missing = project.requirements.filter(({ met }) => !met).map(({ title }) => title);
  const submit = () => saveWorkspace(() => send("DownloadSubmission", { name })).then(setFile);
  const report = () =>
    reporting(() => typingSaved().then(() => send("DownloadOwnReport", { name }))).then(download);
  return (
    <Panel title="Hand in" class="hand-in">
      <p>
        One file holds this whole workspace: every run, every result that you saw, your brief, your
        attempts and your studio work. You can open it again on any computer.
      </p>
      <Notice tone={missing.length ? "warning" : "pass"}>
        <span>
          {missing.length
            ? `You can hand in at any time. Still to do: ${missing.join(" · ")}.`
            : "Everything on the checklist is done."}
        </span>
      </Notice>
      {project.studio && <p class="note">Studio: {project.studio}.</p>}
      <div class="row">
        {!project.enrolled && (
          <Field label="Your name or ID" value={name} onInput={(name) => setTyped({ id, name })} />
        )}
        <Button kind="primary" onClick={submit}>
          Save the submission
        </Button>
        <Button onClick={report}>Save a printable report</Button>
      </div>
      <p role="status">
        {file && (
          <>
            Look for <bdi>{file}</bdi> among your downloads, and give it to your instructor: the
            bench sends nothing. After any change, save it again.
          </>
        )}
      </p>
    </Panel>
  );
}
