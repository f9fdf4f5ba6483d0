/** Saving a file that holds the whole workspace, which is what makes the work "exported". */

import { signal } from "@preact/signals";
import { download } from "../bridge/files";
import { reporting, send } from "../bridge/requests";
import type { Download } from "../protocol";
import { exportMarker, sharedProfile } from "../storage/autosave";
import { typingSaved } from "../storage/edits";
import { preferencesIn } from "../storage/profile";

/** A frame may block a download without a word, so there the learner says whether it came. */
export const unconfirmed = signal<{ file: Download; confirm: () => unknown } | null>(null);

/** Brings Python up to date with all that the browser holds: typing, name and preferences. */
export async function describeWorkspace(): Promise<void> {
  await typingSaved();
  const { identity, owner, ...rest } = await sharedProfile();
  await send("SetProfile", { identity, owner, preferences: preferencesIn(rest) });
}

/** Resolves to the file's name, or to undefined if it was refused. */
export function saveWorkspace(make: () => Promise<Download>): Promise<string | undefined> {
  return reporting(async () => {
    await describeWorkspace();
    const file = await make();
    const confirm = exportMarker();
    download(file);
    if (window.top === window) await confirm();
    else unconfirmed.value = { file, confirm };
    return file.name;
  });
}

export function exportWorkspace(): Promise<unknown> {
  return saveWorkspace(() => send("ExportWorkspace", {}));
}
