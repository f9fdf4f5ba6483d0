/**
 * The layout in IndexedDB: groups of rows, each with a header. Rows are only ever added, under keys
 * that the browser counts up, so one tab cannot overwrite another's, and a row that cannot be read
 * is never replaced. The stored names are those of the first groups, which were workspaces.
 */

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";

export type Header<H> = H & { id: string };
/** Gives a group's next header. `hasNews` says whether this tab has yet to read another's rows. */
export type HeaderUpdate<H> = (before: H | undefined, hasNews: boolean) => H;

interface Schema extends DBSchema {
  profiles: { key: string; value: { id: string } };
  rows: {
    key: number;
    value: { key?: number; workspace: string; text: unknown };
    indexes: { workspace: string };
  };
}

type Transaction = IDBPTransaction<Schema, ("rows" | "profiles")[], "readonly" | "readwrite">;

/** The group was here, and is gone. Writing on would store a history without its start. */
export class GroupDeleted extends Error {
  message = "This work was deleted in another tab.";
}

export class Database<H extends object> {
  private readonly db: IDBPDatabase<Schema>;
  /** The key of the last row that this tab wrote for each entry. */
  private readonly written = new Map<string, number>();
  private readonly ownKeys = new Set<number>();
  /** The groups that this tab has known to be stored. */
  private readonly seen = new Set<string>();
  private readonly lastRead = new Map<string, number>();

  private constructor(db: IDBPDatabase<Schema>) {
    this.db = db;
  }

  static async open<H extends object>(name: string, onLost: () => void): Promise<Database<H>> {
    const db = await openDB<Schema>(name, 1, {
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

  close(): void {
    this.db.close();
  }

  async headers(): Promise<Header<H>[]> {
    return (await this.db.getAll("profiles")) as Header<H>[];
  }

  async rows(group: string): Promise<unknown[]> {
    return (await this.db.getAllFromIndex("rows", "workspace", group)).map((row) => row.text);
  }

  /** Every row of `group`. `news` goes on from exactly there. */
  async follow(group: string): Promise<unknown[]> {
    const { store } = this.db.transaction("rows");
    const [rows, last] = await Promise.all([
      store.index("workspace").getAll(group),
      store.openKeyCursor(null, "prev"),
    ]);
    this.lastRead.set(group, last?.key ?? 0);
    return rows.map((row) => row.text);
  }

  /** What other tabs have added to `group` since the last read, and its header as stored. */
  async news(group: string): Promise<{ rows: unknown[]; header?: Header<H> }> {
    const transaction = this.db.transaction(["rows", "profiles"]);
    const header = await this.header(transaction, group);
    const { rows, last } = await this.unread(transaction, group);
    this.lastRead.set(group, last);
    return { rows, header };
  }

  /** All or nothing. A later state of an entry takes the place of this tab's own earlier row. */
  async write(group: string, rows: [id: string, text: unknown][], update?: HeaderUpdate<H>) {
    const transaction = this.db.transaction(["rows", "profiles"], "readwrite");
    const store = transaction.objectStore("rows");
    const writeRow = async ([id, text]: [string, unknown]) => {
      const key = await store.add({ workspace: group, text });
      const earlier = this.written.get(`${group} ${id}`);
      if (earlier) await store.delete(earlier);
      return [`${group} ${id}`, key] as const;
    };
    const writeAll = async () => {
      const before = await this.header(transaction, group);
      const next = update
        ? update(before, (await this.unread(transaction, group)).rows.length > 0)
        : before;
      const header = { ...next, id: group } as Header<H>;
      const keys = await Promise.all(rows.map(writeRow));
      await transaction.objectStore("profiles").put(header);
      return { keys, header };
    };
    const [{ keys, header }] = await Promise.all([writeAll(), transaction.done]);
    for (const [entry, key] of keys) {
      this.written.set(entry, key);
      this.ownKeys.add(key);
    }
    this.seen.add(group);
    return header;
  }

  async delete(group: string): Promise<void> {
    const transaction = this.db.transaction(["rows", "profiles"], "readwrite");
    const store = transaction.objectStore("rows");
    const keys = await store.index("workspace").getAllKeys(group);
    await Promise.all([
      ...keys.map((key) => store.delete(key)),
      transaction.objectStore("profiles").delete(group),
      transaction.done,
    ]);
    this.seen.delete(group);
  }

  private async header(transaction: Transaction, group: string) {
    const stored = await transaction.objectStore("profiles").get(group);
    if (stored) this.seen.add(group);
    else if (this.seen.has(group)) throw new GroupDeleted();
    return stored as Header<H> | undefined;
  }

  private async unread(transaction: Transaction, group: string) {
    const [store, lastRead] = [transaction.objectStore("rows"), this.lastRead.get(group) ?? 0];
    const keys = await store.getAllKeys(IDBKeyRange.lowerBound(lastRead, true));
    const foreign = keys.filter((key) => !this.ownKeys.has(key));
    const found = await Promise.all(foreign.map((key) => store.get(key)));
    const rows = found.filter((row) => row?.workspace === group).map((row) => row?.text);
    return { rows, last: keys.at(-1) ?? lastRead };
  }
}
