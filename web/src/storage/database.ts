/**
 * The browser's storage. Rows are only ever added, under keys that the browser counts up, so one
 * tab cannot overwrite another's, and a row that cannot be read is never replaced.
 */

import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from "idb";
import type { Row } from "../protocol";
import { storageScope } from "../runtime/hosting";
import { type Profile, readProfile } from "./profile";

export interface StoredRow {
  key?: number;
  workspace: string;
  text: string;
}

interface Schema extends DBSchema {
  profiles: { key: string; value: Partial<Profile> };
  rows: { key: number; value: StoredRow; indexes: { workspace: string } };
}

const NAME = `pybench:${storageScope}`;

export class Database {
  private readonly db: IDBPDatabase<Schema>;
  /** The key of the last row that this tab wrote for each entry. */
  private readonly written = new Map<string, number>();
  private readonly ownKeys = new Set<number>();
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
    return stored.map(readProfile).sort((a, b) => b.updated - a.updated);
  }

  async rows(workspace: string): Promise<string[]> {
    const rows = await this.db.getAllFromIndex("rows", "workspace", workspace);
    this.lastRead = rows.at(-1)?.key ?? 0;
    return rows.map((row) => String(row.text));
  }

  /** What other tabs have added to `workspace` since the last read. */
  async news(workspace: string): Promise<string[]> {
    const rows = await this.db.getAll("rows", IDBKeyRange.lowerBound(this.lastRead, true));
    this.lastRead = rows.at(-1)?.key ?? this.lastRead;
    return rows
      .filter((row) => row.workspace === workspace && !this.ownKeys.delete(row.key ?? 0))
      .map((row) => String(row.text));
  }

  /** All or nothing. A later state of an entry takes the place of this tab's own earlier row. */
  async write(workspace: string, rows: Row[], change: Partial<Profile>): Promise<void> {
    const transaction = this.db.transaction(["rows", "profiles"], "readwrite");
    const [store, profiles] = [
      transaction.objectStore("rows"),
      transaction.objectStore("profiles"),
    ];
    const writeRow = async ({ id, text }: Row) => {
      const key = await store.add({ workspace, text });
      const earlier = this.written.get(`${workspace} ${id}`);
      if (earlier) await store.delete(earlier);
      return [`${workspace} ${id}`, key] as const;
    };
    const writeProfile = async () =>
      profiles.put({ ...(await profiles.get(workspace)), ...change, id: workspace });
    const [keys] = await Promise.all([
      Promise.all(rows.map(writeRow)),
      writeProfile(),
      transaction.done,
    ]);
    for (const [entry, key] of keys) {
      this.written.set(entry, key);
      this.ownKeys.add(key);
    }
  }
}
