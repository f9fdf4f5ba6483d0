/** The class that is open. Its files go to Python one at a time, and again after a reload. */

import { effect, signal, untracked } from "@preact/signals";
import { saveBlob, upload, withFile } from "../bridge/files";
import { cancelJob, runJob } from "../bridge/jobs";
import { messageOf, reporting, send } from "../bridge/requests";
import { stopped } from "../bridge/state";
import type { AssignmentName, ClassTable, Download, MarkingProgress, SavedRow } from "../protocol";
import { fromBase64 } from "../runtime/base64";
import { onClearComputer } from "../storage/autosave";
import {
  addToClass,
  type ClassRow,
  classes,
  classRows,
  deleteClass,
  type FileRow,
  forgetClasses,
  listClasses,
  newClassRows,
} from "./classes";
import { clearReleased, type Released, readReleased } from "./releasedStore";
import { keepInTab, tabMemory } from "./tabMemory";
import { classStore, eraseVaults, isEncrypted, lock, marksStore, openVault, vault } from "./vault";

type Role = FileRow["role"];

/** The ID that Python gives the sample class. */
export const SAMPLE_CLASS = "sample-class";
const NO_SETTINGS = { due: "", column: "", maximum: "" };

export const openClass = signal<AssignmentName | null>(null);
export const fileNames = signal<string[]>([]);
export const table = signal<ClassTable | null>(null);
export const progress = signal<{ doing: string; done: number; total: number } | null>(null);
export const settings = signal(NO_SETTINGS);
/** What came of the files that were added last. */
export const takenNotes = signal<string[]>([]);
/** From disk, any file could have written these, so they are taken in only if the marker says so. */
export const unencrypted = signal<Released | null>(null);

/** The rows of the open class that Python holds. */
const held = new Set<string>();
let begun = false;
let catchingUp = false;
let queue: Promise<unknown> | null = null;

onClearComputer(async () => {
  stopWork();
  if (!lock.value) await queue;
  await Promise.all([eraseVaults(), clearReleased()]);
  forgetClasses();
  await open(null);
  unencrypted.value = null;
  begun = false;
  if (queue) await send("BeginMarking", {});
});
effect(() => {
  if (stopped.value) begun = false;
  else if (table.peek()) untracked(resume); // Python is back
});
marksStore.otherTabs.onmessage = classStore.otherTabs.onmessage = () => {
  if (!queue || catchingUp) return;
  catchingUp = true;
  inTurn(catchUp);
};
addEventListener("beforeunload", (event) => {
  if (marksStore.hasUnsaved) event.preventDefault();
});

/** Resolves once Python holds the marks and the open class. */
export async function resume(): Promise<void> {
  await queue;
  if (!begun) await inTurn(async () => {});
}

/** Runs `task` after those before it, once Python holds the class. A refusal is shown. */
export function inTurn<T>(task: () => Promise<T>): Promise<T | undefined> {
  const result = Promise.resolve(queue).then(async () => {
    const outcome = await reporting(async () => {
      if (!begun) await begin();
      return task();
    });
    progress.value = null;
    return outcome;
  });
  queue = result;
  return result;
}

/** Each file goes to the class of its assignment, or to the open one if it names none. */
export async function addFiles(chosen: File[], role: Role | null = null): Promise<void> {
  await inTurn(() => take(chosen, role, chosen.length === 1));
}

export function openSampleClass(): Promise<unknown> {
  return inTurn(async () => {
    if (classes.value.some(({ id }) => id === SAMPLE_CLASS)) return show(SAMPLE_CLASS);
    const files: File[] = [];
    progress.value = { doing: "Making the sample class", done: 0, total: 0 };
    const onProgress = ({ name, data }: Download) => files.push(new File([fromBase64(data)], name));
    const made = await runJob("MakeSampleClass", {}, { onProgress });
    if (made !== "cancelled") await take(files, null, false);
  });
}

export function switchClass(id: string): Promise<unknown> {
  stopWork();
  return inTurn(() => show(id));
}

/** The marks stay, for when this assignment's files come again. */
export function removeClass(id: string): Promise<unknown> {
  stopWork();
  return inTurn(() => deleteClass(id).then(() => show()));
}

export function choose(setting: keyof typeof NO_SETTINGS, value: string): Promise<unknown> {
  settings.value = { ...settings.value, [setting]: value };
  const chosenFor = openClass.value;
  return inTurn(async () => {
    if (chosenFor) await store(chosenFor, [{ id: setting, setting, value }]).then(refresh);
  });
}

export function takeUnencrypted(released: Released): Promise<unknown> {
  return inTurn(() => migrate(released));
}

export function storeMarks(rows: SavedRow[]): Promise<unknown> {
  return marksStore.save(vault(), rows);
}

export function gradebookName(): string {
  return table.value?.gradebook_file ?? "";
}

export function saveZip(what: "marks" | "feedback"): Promise<unknown> {
  return inTurn(async () => {
    const [parts, total] = [[] as Blob[], table.value?.rows.length ?? 0];
    const onProgress = (chunk: string) => {
      parts.push(new Blob([fromBase64(chunk)]));
      progress.value = { doing: "Writing reports", done: Math.min(parts.length, total), total };
    };
    const end = await runJob("WriteZip", { what }, { onProgress });
    if (end !== "cancelled") saveBlob(end.answer, new Blob(parts));
  });
}

export async function refresh(): Promise<void> {
  table.value = openClass.value && (await send("ShowClass", {}));
}

async function begin(): Promise<void> {
  const isFirstVault = await openVault();
  await send("BeginMarking", {});
  await send("HoldMarks", { rows: await marksStore.follow(vault()) });
  await listClasses();
  await show(tabMemory().openClass);
  begun = true;
  const released = await readReleased();
  if (released && (isFirstVault || !isEncrypted)) await migrate(released);
  else unencrypted.value = released;
}

/** Takes in what other tabs have stored, including whatever they stored while this one loaded. */
async function catchUp(): Promise<void> {
  catchingUp = false;
  await send("HoldMarks", { rows: (await marksStore.news(vault())).rows });
  await listClasses();
  const id = openClass.value?.id;
  if (!classes.value.some((each) => each.id === id) || !id) return show();
  await hold(await newClassRows(id));
  await markWaiting();
}

/** Opens and marks the class `id`, or the newest if there is no such class. */
async function show(id?: string): Promise<void> {
  await open(classes.value.find((each) => each.id === id) ?? classes.value.at(-1) ?? null);
  if (openClass.value) await markWaiting();
}

async function open(next: AssignmentName | null): Promise<void> {
  if (next?.id !== tabMemory().openClass) {
    keepInTab({ openClass: next?.id, learner: undefined });
    table.value = null;
  }
  openClass.value = next;
  settings.value = NO_SETTINGS;
  takenNotes.value = [];
  fileNames.value = [];
  held.clear();
  if (!next) {
    table.value = null;
    return;
  }
  await send("OpenClass", { assignment: next.id });
  await hold(await classRows(next.id));
}

async function hold(rows: ClassRow[]): Promise<void> {
  for (const row of rows) {
    held.add(row.id);
    if ("setting" in row) settings.value = { ...settings.value, [row.setting]: row.value };
    else await send("AddClassFile", { file: row.file, role: row.role, cause: row.cause });
  }
  const names = rows.flatMap((row) => ("file" in row ? row.file.name : []));
  fileNames.value = [...new Set([...fileNames.value, ...names])];
  await send("SetDeadline", { due: settings.value.due });
}

async function store(target: AssignmentName, rows: ClassRow[]): Promise<void> {
  if (target.id !== openClass.value?.id) await open(target);
  else await hold(await newClassRows(target.id)); // so that this tab takes them in stored order
  await addToClass(target, rows);
  await hold(rows);
}

async function take(chosen: File[], role: Role | null, alone: boolean, spare?: AssignmentName) {
  const read: Pick<FileRow, "file" | "cause">[] = [];
  takenNotes.value = [];
  for (const [done, each] of chosen.entries()) {
    progress.value = { doing: "Reading", done, total: chosen.length };
    const sent = await upload(each).then(
      (file) => ({ file, cause: "" }),
      (error) => {
        if (alone) throw error;
        return { file: { name: each.name, data: "" }, cause: messageOf(error) };
      },
    );
    await send("OfferClassFile", { file: sent.file, first: !done });
    read.push(sent);
  }
  const first = spare ?? classes.value.find(({ id }) => id === openClass.value?.id);
  const known = first ? [first, ...classes.value] : classes.value;
  const groups = await send("SortClassFiles", { role, alone, held: known });
  for (const { assignment, files } of groups) {
    const isNew = ({ id, role }: FileRow) =>
      role !== "hand-ins" || assignment.id !== openClass.value?.id || !held.has(id);
    const rows = files.map(({ at, id, role }) => ({ id, role, ...read[at] }));
    await store(
      assignment,
      rows.filter((row) => row.role !== "marks" && isNew(row)),
    );
    await markWaiting();
    for (const { at, role } of files) if (role === "marks") await openMarks(chosen[at]);
  }
  if (groups.length > 1)
    note(`The files are for ${groups.length} assignments. Each is a class in the list.`);
  return groups;
}

/** The old store is emptied only once all of it is in the new one. */
async function migrate({ files, marks, settings: chosen }: Released): Promise<void> {
  await storeMarks(marks.map((text) => ({ id: text, text })));
  await send("HoldMarks", { rows: marks });
  const filesOf = (gradebook: boolean) =>
    files.filter(({ role }) => (role === "gradebook") === gradebook).map(({ file }) => file);
  const spare = { id: "earlier-files", title: "Earlier files" };
  if (files.length) {
    const groups = await take(filesOf(false), null, false, spare);
    const target = groups.sort((a, b) => b.files.length - a.files.length)[0]?.assignment ?? spare;
    await take(filesOf(true), "gradebook", false, target);
    await store(
      target,
      chosen.map(([setting, value]) => ({ id: setting, setting, value })),
    );
  }
  await refresh();
  if (!marksStore.hasUnsaved && !classStore.hasUnsaved) await clearReleased(marks);
  unencrypted.value = null;
}

async function markWaiting(): Promise<void> {
  const onProgress = (now: MarkingProgress) => {
    progress.value = { doing: "Marking", ...now };
  };
  if ((await runJob("MarkWaiting", {}, { onProgress })) !== "cancelled") await refresh();
}

async function openMarks(chosen: File): Promise<void> {
  const taken = await withFile(chosen, (file) => send("OpenMarks", { file }));
  if (!taken) return;
  await storeMarks(taken.rows);
  note(...taken.notes);
  await refresh();
}

function note(...notes: string[]): void {
  takenNotes.value = [...takenNotes.value, ...notes];
}

function stopWork(): void {
  cancelJob("MarkWaiting");
  cancelJob("WriteZip");
}
