/** The class's files and the typed marks. They have a database of their own, outside every workspace. */

import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Answer } from "../bridge/requests";
import type { SavedRow } from "../protocol";
import { storageScope } from "../runtime/hosting";

export type Role = Answer<"AddClassFile">;
export interface ClassFile {
  file: File;
  role: Role | null;
}
export interface Settings {
  due: string;
  column: string;
}

interface Schema extends DBSchema {
  files: { key: string; value: ClassFile };
  marks: { key: string; value: string };
  settings: { key: keyof Settings; value: string };
}

const NAME = `pybench:${storageScope}:marking`;

/** Whether some mark has not reached storage. */
export const marksUnsaved = signal(false);
/** Carries the marks that one tab stores to the others. */
export const otherTabs = new BroadcastChannel(NAME);

const unsaved = new Map<string, string>();
let database: Promise<IDBPDatabase<Schema>> | null = null;

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});

function open(): Promise<IDBPDatabase<Schema>> {
  database ??= openDB<Schema>(NAME, 1, {
    upgrade(fresh) {
      for (const store of ["files", "marks", "settings"] as const) fresh.createObjectStore(store);
    },
  });
  return database;
}

/** Marking works without storage. Only the marks could not be had again, so only they warn. */
async function ifStored<T>(use: (db: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await open());
  } catch {
    return undefined;
  }
}

export async function storedFiles(): Promise<ClassFile[]> {
  return (await ifStored((db) => db.getAll("files"))) ?? [];
}

/** An assignment or a gradebook takes the place of the one before. */
export function keyOf({ file, role }: ClassFile): string {
  return role === "hand-ins" ? `${role} ${file.name} ${file.size} ${file.lastModified}` : `${role}`;
}

export function storeFile(file: ClassFile): Promise<unknown> {
  return ifStored((db) => db.put("files", file, keyOf(file)));
}

export async function storedSettings(): Promise<Settings> {
  const read = async (name: keyof Settings) =>
    (await ifStored((db) => db.get("settings", name))) ?? "";
  return { due: await read("due"), column: await read("column") };
}

export function storeSetting(name: keyof Settings, value: string): Promise<unknown> {
  return ifStored((db) => db.put("settings", value, name));
}

/** Every learner's marks, those that have not reached storage included. */
export async function storedMarks(): Promise<string[]> {
  return [...((await ifStored((db) => db.getAll("marks"))) ?? []), ...unsaved.values()];
}

export async function storeMarks(rows: SavedRow[]): Promise<void> {
  for (const { id, text } of rows) unsaved.set(id, text);
  await ifStored(async (db) => {
    for (const [id, text] of [...unsaved]) {
      await db.put("marks", text, id);
      if (unsaved.get(id) === text) unsaved.delete(id);
    }
  });
  marksUnsaved.value = unsaved.size > 0;
  otherTabs.postMessage(rows.map((row) => row.text));
}

export function eraseClass(): Promise<unknown> {
  return ifStored((db) => Promise.all([db.clear("files"), db.clear("settings")]));
}

export function eraseMarks(): Promise<unknown> {
  unsaved.clear();
  marksUnsaved.value = false;
  return ifStored((db) => db.clear("marks"));
}
