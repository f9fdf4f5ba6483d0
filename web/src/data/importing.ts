/** The tables that are being made into a task, and what the user has chosen so far. */

import { batch, effect, signal } from "@preact/signals";
import { upload, withFile } from "../bridge/files";
import { messageOf, reporting, send } from "../bridge/requests";
import { problem } from "../bridge/state";
import type { TableChoices, TablePreview, UploadedFile } from "../protocol";
import { showOnBench } from "../shell/navigation";
import { onWorkspaceChange } from "../storage/autosave";

const UNDECIDED: TableChoices = {
  columns: null,
  order: null,
  names: {},
  labels: {},
  drop_bad_rows: false,
};

/** Null while the dialog is closed. */
export const files = signal<UploadedFile[] | null>(null);
export const choices = signal(UNDECIDED);
export const preview = signal<TablePreview | null>(null);

export function choose(change: Partial<TableChoices>): void {
  choices.value = { ...choices.value, ...change };
}

/** Other files have other columns and devices. The title and the credit stay. */
export function setFiles(next: UploadedFile[] | null): void {
  const kept = Object.entries(next ? choices.value.labels : {}).filter(
    ([key]) => !key.includes("_"),
  );
  batch(() => {
    files.value = next;
    choices.value = { ...UNDECIDED, labels: Object.fromEntries(kept) };
    preview.value = problem.value = null;
  });
}

onWorkspaceChange(() => setFiles(null));

export function addTables(picked: File[]): Promise<unknown> {
  return reporting(async () => {
    const added = await Promise.all(picked.map(upload));
    const isNew = (file: UploadedFile) => !added.some(({ data }) => data === file.data);
    setFiles([...(files.value ?? []).filter(isNew), ...added]);
  });
}

export function addPasted(text: string): Promise<unknown> {
  return addTables([new File([text], `Pasted ${(files.value?.length ?? 0) + 1}`)]);
}

export function confirmTable(): Promise<unknown> {
  return reporting(async () => {
    await send("UseTable", { files: files.value ?? [], choices: choices.value });
    setFiles(null);
    showOnBench();
  });
}

export function openTaskFile(picked: File): Promise<unknown> {
  return withFile(picked, async (file) => {
    await send("OpenTask", { file });
    setFiles(null);
    showOnBench();
  });
}

// One question at a time, and then only the latest: typing never queues up previews.
let asking = false;
async function refresh(): Promise<void> {
  const [asked, chosen] = [files.value, choices.value];
  if (asking || !asked?.length) return;
  asking = true;
  try {
    const answer = await send("PreviewTable", { files: asked, choices: chosen });
    if (asked === files.peek() && chosen.columns === choices.peek().columns) preview.value = answer;
  } catch (error) {
    problem.value = messageOf(error);
  }
  asking = false;
  if (asked !== files.peek() || chosen !== choices.peek()) refresh();
}
effect(() => void refresh());
