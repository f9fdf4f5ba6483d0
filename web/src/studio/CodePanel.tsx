import { effect } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { saveBlob, withFile } from "../bridge/files";
import { send } from "../bridge/requests";
import { problem } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { FieldVersion, StudioCode } from "../protocol";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { Versions } from "../ui/EditedField";
import { FileButton } from "../ui/FileButton";
import { count, short, when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander, Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { code, edit, editor, replace, replacedBy } from "./code";
import type { Editor } from "./codemirror";
import { BUSY, runChecks, running } from "./running";

let view: Editor | null = null;

/** A link to one line of the learner's code. */
export function LineLink({ line }: { line: number }) {
  return (
    <Button kind="link" onClick={() => view?.goToLine(line)}>
      Go to line {line}
    </Button>
  );
}

export async function openCode(file: File): Promise<void> {
  const opened = await withFile(file, (sent) => send("ReadCodeFile", { file: sent }));
  if (opened !== undefined) await replace(file.name, () => opened);
}

export function CodePanel({ shown }: { shown: StudioCode }) {
  const checks = useAnswer("ShowStudioChecks", {});
  const done = checks?.all_passed && !checks.of_earlier_code;
  return (
    <Panel
      title="Your code"
      aside={
        <span class="note" data-testid="draft-state">
          {editor.note}
        </span>
      }
    >
      <div class="row">
        <Button
          kind={done ? "plain" : "primary"}
          blocked={running.value && BUSY}
          onClick={runChecks}
        >
          Run checks
        </Button>
        <FileButton label="Open a .py file" onFiles={([file]) => openCode(file)} />
        <Button onClick={() => saveBlob("solution.py", code.value ?? "")}>Download code</Button>
        <Button onClick={() => replace("the starter", () => shown.starter)}>
          Reset to starter
        </Button>
      </div>
      {editor.error.value && (
        <Notice tone="fail" alert>
          <span>
            Your latest typing is not saved. {editor.error.value} You can still download it.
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
      <Versions
        editor={editor}
        state={shown.state}
        label="your code"
        describe={(text) => ownLines(text, editor.versions(shown.state))}
      />
      <EditorHost limit={shown.limit} />
      <p class="note">
        Ctrl+Enter (⌘+Enter on a Mac) runs the checks. Tab indents; to leave the editor, press
        Escape and then Tab.
      </p>
      <Expander summary="All drafts">
        <Drafts shown={editor.versions(shown.state)[0]?.edits ?? {}} />
      </Expander>
    </Panel>
  );
}

/** Two versions of a program are mostly alike, so each is shown by the lines that only it has. */
function ownLines(text: string, versions: FieldVersion[]): string {
  const others = versions.filter(({ value }) => value !== text);
  const shared = new Set(others.flatMap(({ value }) => value.split("\n")));
  const own = text
    .split("\n")
    .flatMap((line, at) => (shared.has(line) ? [] : `${at + 1}: ${line}`));
  const title = text === code.value ? "The version in the editor" : "Another version";
  if (!own.length) return `${title}. It has no line of its own.`;
  return [`${title}. Only it has these lines:`, ...own].join("\n");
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
        const text = code.peek() ?? "";
        const options = { text, limit, onEdit: edit, onTooLong, onRun: runChecks };
        const mounted = mount(host.current, options);
        view = mounted;
        unfollow = effect(() => {
          if (code.value !== null) mounted.show(code.value);
        });
      },
      () => setFailed(true),
    );
    return () => {
      wanted = false;
      unfollow();
      view?.destroy();
      view = null;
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

function Drafts({ shown }: { shown: Record<string, number> }) {
  const drafts = useAnswer("ListDrafts", {}) ?? [];
  if (!drafts.length) return <p class="note">None yet. Your first keystroke saves one.</p>;
  return (
    <Table
      caption="Drafts, the newest first"
      columns={["Last edited", "Lines", "Digest", "Code"]}
      numeric={[1]}
      rows={drafts.map(({ id, time, lines, digest }) => [
        when(time),
        count(lines),
        <Digest key="digest" value={digest} />,
        id in shown ? (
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
