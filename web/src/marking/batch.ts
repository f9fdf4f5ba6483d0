/** The class that is being marked. Its files go to Python one at a time, and again after a reload. */

import { effect, signal, untracked } from "@preact/signals";
import { saveBlob, upload, withFile } from "../bridge/files";
import { cancelJob, runJob } from "../bridge/jobs";
import { messageOf, reporting, send } from "../bridge/requests";
import { stopped } from "../bridge/state";
import type { ClassTable, MarkingProgress } from "../protocol";
import { fromBase64 } from "../runtime/base64";
import { onClearComputer } from "../storage/autosave";
import * as storage from "./storage";

export const table = signal<ClassTable | null>(null);
export const progress = signal<{ doing: string; done: number; total: number } | null>(null);
export const settings = signal<storage.Settings>({ due: "", column: "" });
/** What opening a file of marks did. */
export const takenNotes = signal<string[]>([]);

const files = new Map<string, storage.ClassFile>();
let begun = false;
/** Counts up at "Start again", so that work on the class before it stops. */
let round = 0;
let queue: Promise<unknown> = Promise.resolve();

onClearComputer(async () => {
  await Promise.all([startAgain(), storage.eraseMarks()]);
});
effect(() => {
  if (stopped.value) begun = false;
  else if (table.peek()) untracked(resume); // Python is back
});
storage.otherTabs.onmessage = ({ data: rows }) => {
  if (begun) inTurn(() => send("HoldMarks", { rows }).then(refresh));
};

/** Takes up the class that this browser holds, unless Python has it already. */
export function resume(): Promise<unknown> {
  return queue.then(() => (begun ? undefined : inTurn(async () => {})));
}

export function addFiles(chosen: File[], role: storage.Role | null = null): Promise<void> {
  return inTurn(async () => {
    const [mine, taken] = [round, [] as storage.ClassFile[]];
    takenNotes.value = [];
    for (const [done, file] of chosen.entries()) {
      if (mine !== round) return;
      progress.value = { doing: "Reading", done, total: chosen.length };
      try {
        taken.push({ file, role: await add({ file, role }, chosen.length === 1) });
      } catch (refusal) {
        if (done) await begin(); // none of the chosen files stays
        throw refusal;
      }
    }
    for (const each of taken) {
      if (!each.role || each.role === "marks" || mine !== round) continue;
      files.set(storage.keyOf(each), each);
      await storage.storeFile(each);
    }
    await markWaiting();
    for (const each of taken) if (each.role === "marks") await openMarks(each.file);
  });
}

/** Forgets the files. The marks stay, for when their learners' files come again. */
export function startAgain(): Promise<unknown> {
  round += 1;
  cancelJob("MarkWaiting");
  cancelJob("WriteZip");
  queue = queue.then(async () => {
    await storage.eraseClass();
    files.clear();
    begun = false;
    table.value = null;
    takenNotes.value = [];
    settings.value = { due: "", column: "" };
  });
  return queue;
}

export function choose(name: keyof storage.Settings, value: string): Promise<unknown> {
  settings.value = { ...settings.value, [name]: value };
  storage.storeSetting(name, value);
  return inTurn(() => send("SetDeadline", { due: settings.value.due }).then(refresh));
}

export function gradebookName(): string {
  return files.get("gradebook")?.file.name ?? "";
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
  table.value = await send("ShowClass", {});
}

/** Runs `task` after those before it, once Python holds the class. A refusal is shown. */
export function inTurn<T>(task: () => Promise<T>): Promise<T | undefined> {
  const result = queue.then(async () => {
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

async function begin(): Promise<void> {
  await send("BeginMarking", {});
  await send("HoldMarks", { rows: await storage.storedMarks() });
  if (!files.size) {
    for (const each of await storage.storedFiles()) files.set(storage.keyOf(each), each);
    settings.value = await storage.storedSettings();
  }
  await send("SetDeadline", { due: settings.value.due });
  for (const each of files.values()) await add(each, false);
  if (files.size) await markWaiting();
  begun = true;
}

async function add({ file: chosen, role }: storage.ClassFile, alone: boolean) {
  if (alone)
    return (await withFile(chosen, (file) => send("AddClassFile", { file, role, alone }))) ?? null;
  const file = await upload(chosen).catch(async (error) => {
    await send("AddUnreadable", { name: chosen.name, cause: messageOf(error) });
  });
  return file ? send("AddClassFile", { file, role, alone }) : "hand-ins";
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
  await storage.storeMarks(taken.rows);
  takenNotes.value = [...takenNotes.value, ...taken.notes];
  await refresh();
}
