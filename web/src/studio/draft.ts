/** The text in the editor, saved as it is typed. This tab only ever revises a draft of its own. */

import { signal } from "@preact/signals";
import { messageOf, reporting, send } from "../bridge/requests";
import { guardTyping } from "../bridge/typing";
import type { Code } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

/** Null until the workspace's last draft has been read. */
export const code = signal<Code | null>(null);
/** Whether `code` holds typing that Python has not recorded, so that its digest is behind. */
export const unsaved = signal(false);
export const saveProblem = signal<string | null>(null);
/** What last took the draft's place in the editor. */
export const replacedBy = signal<string | null>(null);

let ownDraft: string | null = null;
let touched = false;
let saving: Promise<void> = Promise.resolve();

/** Shows the last edited draft, which a file or another tab may have brought, until one types. */
export async function followWorkspace(): Promise<void> {
  if (touched) return;
  const latest = await send("ReadDraft", { draft: null });
  if (!touched) code.value = latest;
}

export function edit(text: string): void {
  if (!code.value || text === code.value.text) return;
  code.value = { ...code.value, text };
  replacedBy.value = null;
  save().catch(() => {}); // `saveProblem` says why
}

/** Resolves once the editor's text is the workspace's last draft. Keystrokes share one request. */
export function save(): Promise<void> {
  touched = true;
  unsaved.value = true;
  saving = saving.catch(() => {}).then(write);
  return saving;
}

/** Puts other code in the editor, as a new draft. The one that it replaces stays as it is. */
export function replace(source: string, read: () => Promise<Code>): Promise<unknown> {
  return reporting(async () => {
    const next = await read();
    if (touched) await save();
    ownDraft = null;
    code.value = next;
    replacedBy.value = source;
    await save();
  });
}

async function write(): Promise<void> {
  const sent = code.value;
  if (!sent || !unsaved.value) return;
  try {
    const saved = await send("SaveDraft", { draft: ownDraft, code: wellFormed(sent.text) });
    ownDraft = saved.draft;
    saveProblem.value = null;
    if (code.value !== sent) return;
    code.value = { ...sent, digest: saved.digest };
    unsaved.value = false;
  } catch (error) {
    saveProblem.value = messageOf(error);
    throw error;
  }
}

onWorkspaceChange(() => {
  [ownDraft, touched] = [null, false];
  code.value = replacedBy.value = saveProblem.value = null;
  unsaved.value = false;
});

guardTyping(unsaved, () => save().catch(() => {}));

/** Half a surrogate pair is valid in a JavaScript string, but in no file and no request. */
export function wellFormed(text: string): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text));
}
