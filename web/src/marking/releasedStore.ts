/** The store in which earlier releases kept one class and all marks, unencrypted. */

import { type IDBPDatabase, openDB } from "idb";
import type { Fields } from "../bridge/requests";
import { storageScope } from "../runtime/hosting";

export interface Released {
  files: { file: File; role: Fields<"AddClassFile">["role"] }[];
  marks: string[];
  settings: [name: string, value: string][];
}

/** Null if there is no such store, or if it is empty. */
export async function readReleased(): Promise<Released | null> {
  const found = await withStore(async (db) => {
    const names = await db.getAllKeys("settings");
    const setting = async (name: IDBValidKey) => [name, await db.get("settings", name)];
    const settings = (await Promise.all(names.map(setting))) as Released["settings"];
    return { files: await db.getAll("files"), marks: await db.getAll("marks"), settings };
  });
  return found && found.files.length + found.marks.length > 0 ? found : null;
}

/** Empties the store, except for marks that are not in `moved`: an old tab may still be open. */
export function clearReleased(moved?: string[]): Promise<unknown> {
  return withStore(async (db) => {
    const { store } = db.transaction("marks", "readwrite");
    for (let at = await store.openCursor(); at; at = await at.continue())
      if (moved?.includes(at.value) ?? true) await at.delete();
    await Promise.all([db.clear("files"), db.clear("settings")]);
  });
}

async function withStore<T>(use: (db: IDBPDatabase) => Promise<T>): Promise<T | null> {
  let db: IDBPDatabase | undefined;
  try {
    db = await openDB(`pybench:${storageScope}:marking`, 1, {
      upgrade(_db, _from, _to, creating) {
        creating.done.catch(() => {});
        creating.abort();
      },
    });
    return await use(db);
  } catch {
    return null; // there is none, or storage is denied
  } finally {
    db?.close();
  }
}
