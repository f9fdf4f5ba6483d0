/** The text in the editor, saved as it is typed. */

import { computed, signal } from "@preact/signals";
import { reporting, send } from "../bridge/requests";
import type { StudioCode } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { workspaceEditor } from "../storage/edits";

export const editor = workspaceEditor();
/** The code as Python last showed it. */
export const stored = signal<StudioCode | null>(null);
/** Null until the workspace's code has been read. */
export const code = computed(
  () => stored.value && (editor.value(stored.value.state) ?? stored.value.starter),
);
/** What last took the place of the code in the editor. */
export const replacedBy = signal<string | null>(null);

onWorkspaceChange(() => {
  stored.value = replacedBy.value = null;
});

/** Takes in what a file or another tab has brought. */
export async function followWorkspace(): Promise<void> {
  stored.value = await send("ShowStudioCode", {});
}

export function edit(text: string): void {
  if (!stored.value || text === code.value) return;
  replacedBy.value = null;
  editor.type(stored.value.state, text);
}

/** Puts other code in the editor, as a new edit. The code that it replaces stays a draft. */
export function replace(source: string, read: () => string | Promise<string>): Promise<unknown> {
  return reporting(async () => {
    const text = await read();
    if (!stored.value) await followWorkspace();
    await editor.saved();
    const state = stored.value?.state;
    if (state && text !== code.value)
      editor.replace(state, text, editor.versions(state).slice(0, 1));
    replacedBy.value = source;
    await editor.saved();
  });
}
