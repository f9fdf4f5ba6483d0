/**
 * The browser's storage. Rows are only ever added, under keys that the browser counts up, so one
 * tab cannot overwrite another's, and a row that cannot be read is never replaced.
 */

import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { SavedRow } from "../protocol";
import { storageScope } from "../runtime/hosting";
import { newProfile, type Profile, readProfile } from "./profile";

export interface StoredRow {
  key?: number;
  workspace: string;
  text: string;
}

interface Schema extends DBSchema {
  profiles: { key: string; value: Partial<Profile> };
  rows: { key: number; value: StoredRow; indexes: { workspace: string } };
}

type Transaction = IDBPTransaction<Schema, ("rows" | "profiles")[], "readonly" | "readwrite">;

/** The workspace was here, and is gone. Writing on would store a history without its start. */
export class WorkspaceDeleted extends Error {
  message = "This workspace was deleted in another tab.";
}

const NAME = `pybench:${storageScope}`;

export class Database {
  private readonly db: IDBPDatabase<Schema>;
  /** The key of the last row that this tab wrote for each entry. */
  private readonly written = new Map<string, number>();
  private readonly ownKeys = new Set<number>();
  /** The workspaces that this tab has known to be stored. */
  private readonly seen = new Set<string>();
  private lastRead = 0;

  private constructor(db: IDBPDatabase<Schema>) {
    this.db = db;
  }

  static async open(onLost: () => void): Promise<Database> {
    const db = await openDB<Schema>(NAME, 1, {
      upgrade(fresh) {
        fresh.createObjectStore("profiles", { keyPath: "id" });
        const rows = fresh.createObjectStore("rows", { keyPath: "key", autoIncrement: true });
        rows.createIndex("workspace", "workspace");
      },
      blocking() {
        db.close();
        onLost();
      },
      terminated: onLost,
    });
    return new Database(db);
  }

  static erase(): Promise<void> {
    return deleteDB(NAME);
  }

  close(): void {
    this.db.close();
  }

  /** Most recently used first. */
  async profiles(): Promise<Profile[]> {
    const stored = await this.db.getAll("profiles");
    const profiles = stored.map((each) => readProfile(each, newProfile(String(each.id))));
    return profiles.sort((a, b) => b.updated - a.updated);
  }

  async rows(workspace: string): Promise<string[]> {
    const rows = await this.db.getAllFromIndex("rows", "workspace", workspace);
    return rows.map((row) => String(row.text));
  }

  /** Every row of `workspace`, which `news` then follows. */
  async follow(workspace: string): Promise<string[]> {
    const { store } = this.db.transaction("rows");
    const [rows, last] = await Promise.all([
      store.index("workspace").getAll(workspace),
      store.openKeyCursor(null, "prev"),
    ]);
    this.lastRead = last?.key ?? 0;
    this.ownKeys.clear();
    return rows.map((row) => String(row.text));
  }

  /** What other tabs have added to `workspace` since the last read, and its profile as stored. */
  async news(workspace: string): Promise<{ rows: string[]; stored?: Partial<Profile> }> {
    const transaction = this.db.transaction(["rows", "profiles"]);
    const stored = await this.storedProfile(transaction, workspace);
    const { rows, last } = await this.unread(transaction, workspace);
    this.lastRead = last;
    return { rows, stored };
  }

  /**
   * All or nothing. A later state of an entry takes the place of this tab's own earlier row.
   * Resolves to the profile as stored.
   */
  async write(own: Profile, rows: SavedRow[], change: Partial<Profile>): Promise<Partial<Profile>> {
    const workspace = own.id;
    const transaction = this.db.transaction(["rows", "profiles"], "readwrite");
    const store = transaction.objectStore("rows");
    const writeRow = async ({ id, text }: SavedRow) => {
      const key = await store.add({ workspace, text });
      const earlier = this.written.get(`${workspace} ${id}`);
      if (earlier) await store.delete(earlier);
      return [`${workspace} ${id}`, key] as const;
    };
    const writeAll = async () => {
      const before = await this.storedProfile(transaction, workspace);
      // The first tab to write gives the identity, also to a workspace that release 1.0 stored.
      const stored = { identity: own.identity, ...before, ...change, id: workspace };
      // An export holds nothing of what another tab has stored in the meantime.
      if (change.unexported === false)
        stored.unexported = (await this.unread(transaction, workspace)).rows.length > 0;
      const keys = await Promise.all(rows.map(writeRow));
      await transaction.objectStore("profiles").put(stored);
      return { keys, stored };
    };
    const [{ keys, stored }] = await Promise.all([writeAll(), transaction.done]);
    for (const [entry, key] of keys) {
      this.written.set(entry, key);
      this.ownKeys.add(key);
    }
    this.seen.add(workspace);
    return stored;
  }

  async delete(workspace: string): Promise<void> {
    const transaction = this.db.transaction(["rows", "profiles"], "readwrite");
    const store = transaction.objectStore("rows");
    const keys = await store.index("workspace").getAllKeys(workspace);
    await Promise.all([
      ...keys.map((key) => store.delete(key)),
      transaction.objectStore("profiles").delete(workspace),
      transaction.done,
    ]);
  }

  private async storedProfile(transaction: Transaction, workspace: string) {
    const stored = await transaction.objectStore("profiles").get(workspace);
    if (stored) this.seen.add(workspace);
    else if (this.seen.has(workspace)) throw new WorkspaceDeleted();
    return stored;
  }

  private async unread(transaction: Transaction, workspace: string) {
    const store = transaction.objectStore("rows");
    const keys = await store.getAllKeys(IDBKeyRange.lowerBound(this.lastRead, true));
    const foreign = keys.filter((key) => !this.ownKeys.has(key));
    const found = await Promise.all(foreign.map((key) => store.get(key)));
    const rows = found
      .filter((row) => row?.workspace === workspace)
      .map((row) => String(row?.text));
    return { rows, last: keys.at(-1) ?? this.lastRead };
  }
}
