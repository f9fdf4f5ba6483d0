/** The text in the editor, saved as it is typed. This tab only ever revises a draft of its own. */

import { computed, effect, signal } from "@preact/signals";
import { reporting, send } from "../bridge/requests";
import type { Code } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { Draft } from "../storage/draft";

/** The code as Python last read or recorded it. */
const stored = signal<Code | null>(null);
let ownDraft: string | null = null;

export const draft = new Draft<string>(async (text) => {
  const saved = await send("SaveDraft", { draft: ownDraft, code: wellFormed(text) });
  ownDraft = saved.draft;
  if (stored.value) stored.value = { ...stored.value, text, digest: saved.digest };
});

/** Null until the workspace's last draft has been read. Its digest is behind while `unsaved`. */
export const code = computed<Code | null>(
  () => stored.value && { ...stored.value, text: draft.value.value ?? stored.value.text },
);
export const { unsaved, error: saveProblem } = draft;
/** What last took the draft's place in the editor. */
export const replacedBy = signal<string | null>(null);

effect(() => {
  if (draft.value.value === null) ownDraft = replacedBy.value = null;
});
onWorkspaceChange(() => {
  stored.value = null;
});

/** Shows the last edited draft, which a file or another tab may have brought, until one types. */
export async function followWorkspace(): Promise<void> {
  if (draft.value.value !== null) return;
  const latest = await send("ReadDraft", { draft: null });
  if (draft.value.value === null) stored.value = latest;
}

export function edit(text: string): void {
  if (!code.value || text === code.value.text) return;
  replacedBy.value = null;
  draft.edit(text);
}

/** Resolves once the editor's text is the workspace's last draft. */
export function save(): Promise<void> {
  if (code.value) draft.edit(code.value.text);
  return draft.saved();
}

/** Puts other code in the editor, as a new draft. The one that it replaces stays as it is. */
export function replace(source: string, read: () => Promise<Code>): Promise<unknown> {
  return reporting(async () => {
    const next = await read();
    await draft.saved();
    ownDraft = null;
    stored.value = next;
    draft.edit(next.text);
    replacedBy.value = source;
    await draft.saved();
  });
}

/** Half a surrogate pair is valid in a JavaScript string, but in no file and no request. */
export function wellFormed(text: string): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text));
}
