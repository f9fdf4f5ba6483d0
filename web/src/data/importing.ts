/** The tables that are being made into a task, and what the user has chosen so far. */

import { batch, effect, signal } from "@preact/signals";
import { upload, withFile } from "../bridge/files";
import { messageOf, reporting, send } from "../bridge/requests";
import { problem } from "../bridge/state";
import type { Columns, GridChoices, TableChoices, TablePreview, UploadedFile } from "../protocol";
import { goTo, showOnBench } from "../shell/navigation";
import { onWorkspaceChange } from "../storage/autosave";

/** A file, and how it is read. A file with a column or a sheet for each device is in several. */
export interface Source {
  file: UploadedFile;
  grid: GridChoices;
  columns: Columns | null;
}

export const PROPOSED: GridChoices = {
  sheet: null,
  heading_row: null,
  separator: null,
  decimal: null,
  encoding: null,
};

type Choices = Omit<TableChoices, "sources">;
const UNDECIDED: Choices = { order: null, names: {}, labels: {}, answers: {} };

/** Null while the dialog is closed. */
export const sources = signal<Source[] | null>(null);
export const choices = signal(UNDECIDED);
export const preview = signal<TablePreview | null>(null);
/** The sources that `preview` shows. */
export const previewed = signal<Source[]>([]);

export function choose(change: Partial<Choices>): void {
  choices.value = { ...choices.value, ...change };
}

/** The choices stay for as long as a table does. */
export function setSources(next: Source[] | null): void {
  batch(() => {
    sources.value = next;
    problem.value = null;
    if (next?.length) return;
    choices.value = UNDECIDED;
    preview.value = null;
  });
}

export function changeSource(at: number, change: Partial<Source>): void {
  setSources((sources.value ?? []).map((each, n) => (n === at ? { ...each, ...change } : each)));
}

onWorkspaceChange(() => setSources(null));

export function addTables(picked: File[]): Promise<unknown> {
  return reporting(async () => {
    const files = await Promise.all(picked.map(upload));
    const held = sources.value ?? [];
    const isNew = ({ data }: UploadedFile) => !held.some(({ file }) => file.data === data);
    setSources([
      ...held,
      ...files.filter(isNew).map((file) => ({ file, grid: PROPOSED, columns: null })),
    ]);
  });
}

export function addPasted(text: string): Promise<unknown> {
  const taken = (name: string) => sources.value?.some(({ file }) => file.name === name);
  let number = 1;
  while (taken(`Pasted ${number}`)) number += 1;
  return addTables([new File([text], `Pasted ${number}`)]);
}

/** What Python is sent. Each file travels once. */
function tableFields(): { files: UploadedFile[]; choices: TableChoices } {
  const given = sources.value ?? [];
  const files = [...new Set(given.map(({ file }) => file))];
  const numbered = given.map((source) => ({ ...source, file: files.indexOf(source.file) }));
  return { files, choices: { ...choices.value, sources: numbered } };
}

export function confirmTable(): Promise<unknown> {
  return reporting(async () => {
    await send("UseTable", tableFields());
    setSources(null);
    showOnBench();
  });
}

export function declareAsSuite({ file, grid }: Source): Promise<unknown> {
  return reporting(async () => {
    await send("DeclareFile", { file, grid, receipt: null });
    setSources(null);
    goTo("Evidence");
  });
}

export function openTaskFile(picked: File): Promise<unknown> {
  return withFile(picked, async (file) => {
    await send("OpenTask", { file });
    setSources(null);
    showOnBench();
  });
}

// One question at a time, and then only the latest: typing never queues up previews.
let asking = false;
async function refresh(): Promise<void> {
  const [asked, chosen] = [sources.value, choices.value];
  if (asking || !asked?.length) return;
  asking = true;
  try {
    const answer = await send("PreviewTable", tableFields());
    if (asked === sources.peek()) show(asked, answer);
  } catch (error) {
    problem.value = messageOf(error);
  }
  asking = false;
  if (asked !== sources.peek() || chosen !== choices.peek()) refresh();
}
effect(() => void refresh());

/** When the devices change, those that remain keep their order, and new ones come last. */
function show(asked: Source[], answer: TablePreview): void {
  const [{ order }, { found }] = [choices.peek(), answer];
  batch(() => {
    if (order && found.length) {
      const added = found.filter((name) => !listed.includes(name));
      const next = [...order.filter((name) => found.includes(name)), ...added];
      if (next.join("\n") !== order.join("\n")) choose({ order: next.length > 1 ? next : null });
    }
    if (found.length) listed = found;
    previewed.value = asked;
    preview.value = answer;
  });
}

/** The devices when there last were any. */
let listed: string[] = [];
