import { effect } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { saveBlob, withFile } from "../bridge/files";
import { send } from "../bridge/requests";
import { problem } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { Code } from "../protocol";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { FileButton } from "../ui/FileButton";
import { count, short, when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import type { Editor } from "./codemirror";
import { code, draft, edit, replace, replacedBy, saveProblem } from "./draft";
import { BUSY, runChecks, running } from "./running";

let editor: Editor | null = null;

/** A link to one line of the learner's code. */
export function LineLink({ line }: { line: number }) {
  return (
    <Button kind="link" onClick={() => editor?.goToLine(line)}>
      Go to line {line}
    </Button>
  );
}

export async function openCode(file: File): Promise<void> {
  const opened = await withFile(file, (sent) => send("ReadCodeFile", { file: sent }));
  if (opened) await replace(file.name, async () => opened);
}

export function CodePanel({ shown }: { shown: Code }) {
  return (
    <Panel
      title="Your code"
      aside={
        <span class="note" data-testid="draft-state">
          {draft.note}
        </span>
      }
    >
      <div class="row">
        <Button kind="primary" blocked={running.value && BUSY} onClick={runChecks}>
          Run checks
        </Button>
        <FileButton label="Open a .py file" onFiles={([file]) => openCode(file)} />
        <Button onClick={() => saveBlob("solution.py", shown.text)}>Download code</Button>
        <Button onClick={() => replace("the starter", () => send("ReadStarter", {}))}>
          Reset to starter
        </Button>
      </div>
      {saveProblem.value && (
        <Notice tone="fail" alert>
          <span>
            Your latest typing is not saved. {saveProblem.value} You can still download it.
          </span>
        </Notice>
      )}
      {replacedBy.value && (
        <Notice alert>
          <span>
            The editor now holds {replacedBy.value}. Whatever you had written is kept under “All
            drafts”.
          </span>
        </Notice>
      )}
      <EditorHost limit={shown.limit} />
      <p class="note">
        Ctrl+Enter (⌘+Enter on a Mac) runs the checks. Tab indents; to leave the editor, press
        Escape and then Tab.
      </p>
      <Expander summary="All drafts">
        <Drafts current={shown.digest} />
      </Expander>
    </Panel>
  );
}

function EditorHost({ limit }: { limit: number }) {
  const host = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    let wanted = true;
    let unfollow = () => {};
    const onTooLong = () => {
      problem.value = `That would take the code past ${count(limit)} characters, so it was left out.`;
    };
    import("./codemirror").then(
      ({ mount }) => {
        if (!wanted || !host.current) return;
        const text = code.peek()?.text ?? "";
        const options = { text, limit, onEdit: edit, onTooLong, onRun: runChecks };
        const mounted = mount(host.current, options);
        editor = mounted;
        unfollow = effect(() => {
          if (code.value) mounted.show(code.value.text);
        });
      },
      () => setFailed(true),
    );
    return () => {
      wanted = false;
      unfollow();
      editor?.destroy();
      editor = null;
    };
  }, [limit]);
  if (failed) {
    return (
      <Notice tone="fail" alert>
        <span>The editor could not be downloaded. Check the connection and reload the page.</span>
      </Notice>
    );
  }
  return <div class="editor" ref={host} />;
}

function Drafts({ current }: { current: string }) {
  const drafts = useAnswer("ListDrafts", { shown: current }) ?? [];
  if (!drafts.length) return <p class="note">None yet. Your first keystroke saves one.</p>;
  return (
    <Table
      caption="Drafts, last edited first"
      columns={["Last edited", "Lines", "Digest", "Code"]}
      numeric={[1]}
      rows={drafts.map(({ id, time, lines, digest, in_editor }) => [
        when(time),
        count(lines),
        <Digest key="digest" value={digest} />,
        in_editor ? (
          "In the editor"
        ) : (
          <Button
            key={id}
            kind="link"
            label={`Restore draft ${short(digest)}`}
            onClick={() => replace("an earlier draft", () => send("ReadDraft", { draft: id }))}
          >
            Restore
          </Button>
        ),
      ])}
    />
  );
}
