/** The files that an instructor has chosen, fed to Python one at a time. Nothing here is stored. */

import { signal } from "@preact/signals";
import { upload, withFile } from "../bridge/files";
import { messageOf, reporting, send } from "../bridge/requests";
import type { MarkingTable, Upload } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

export const table = signal<MarkingTable | null>(null);
export const progress = signal<{ done: number; total: number } | null>(null);

let files: File[] = [];
let assignment: Upload | null = null;
/** How many of `files` Python's table holds; null when it must start a new one. */
let marked: number | null = null;
let working = false;
onWorkspaceChange(clear);

export function addFiles(chosen: File[]): void {
  files.push(...chosen);
  work();
}

/** Marks every file again, against the instructor's own assignment file. */
export async function chooseAssignment(chosen: File): Promise<void> {
  await withFile(chosen, async (file) => {
    await send("ReadAssignment", { file });
    [assignment, marked] = [file, null];
    work();
  });
}

export function clear(): void {
  [files, assignment, marked] = [[], null, null];
  table.value = null;
}

async function work(): Promise<void> {
  if (working) return;
  working = true;
  await reporting(async () => {
    while (assignment || files.length) {
      const file = files[marked ?? 0];
      progress.value = { done: marked ?? 0, total: files.length };
      if (marked === null) {
        marked = 0;
        await send("BeginMarking", { assignment });
      } else if (file) {
        marked += 1;
        await mark(file);
      } else {
        const shown = await send("ShowMarking", {});
        if (marked !== files.length) continue; // more came, or all were cleared, in the meantime
        table.value = shown;
        return;
      }
    }
  });
  if (marked !== files.length) marked = null;
  progress.value = null;
  working = false;
}

async function mark(chosen: File): Promise<void> {
  const file = await upload(chosen).catch(async (error) => {
    await send("MarkUnreadable", { name: chosen.name, cause: messageOf(error) });
  });
  const isAssignment = file && (await send("MarkFile", { file }));
  if (isAssignment && files.includes(chosen)) {
    files = files.filter((other) => other !== chosen);
    [assignment, marked] = [file, null];
  }
}
