/**
 * The one way to the browser's storage, for learners and markers. A store holds groups of rows,
 * such as workspaces or classes. No failure to read or write rejects: `error` says what happened,
 * and the rows that are not stored stay in the tab.
 */

import { signal } from "@preact/signals";
import { deleteDB } from "idb";
import { Database, GroupDeleted, type Header, type HeaderUpdate } from "./database";
import { askToPersist } from "./persistence";

/** What rows pass through on their way to and from storage, to encrypt them. Headers do not. */
export interface RowCodec<T> {
  encode(text: T): Promise<unknown>;
  /** If it rejects, the store is closed and left as it is. */
  decode(stored: unknown): Promise<T>;
}

const PLAIN_TEXT: RowCodec<unknown> = {
  encode: async (text) => text,
  decode: async (stored) => String(stored),
};

export class RowStore<T = string, H extends object = object> {
  /** Why work is not reaching storage, in plain words. */
  readonly error = signal<string | null>(null);
  /** Whether the store was denied, or has been closed for good. */
  readonly lost = signal(false);
  /** Each write posts the ID of its group here. On a message, ask for the `news`. */
  readonly otherTabs: BroadcastChannel;
  private readonly name: string;
  private readonly codec: RowCodec<T>;
  private database: Database<H> | null = null;
  /** By group, and then by the ID of the entry. */
  private readonly unsaved = new Map<string, Map<string, T>>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(name: string, codec = PLAIN_TEXT as RowCodec<T>) {
    this.name = name;
    this.codec = codec;
    this.otherTabs = new BroadcastChannel(name);
  }

  get isOpen(): boolean {
    return this.database !== null;
  }

  get hasUnsaved(): boolean {
    return [...this.unsaved.values()].some((rows) => rows.size > 0);
  }

  /** Calls that follow wait for it. */
  open(): Promise<void> {
    return this.inTurn(async () => {
      try {
        const onLost = () => this.giveUp("Storage was cleared or closed elsewhere.");
        this.database ??= await Database.open<H>(this.name, onLost);
        this.error.value = null;
        this.lost.value = false;
      } catch (error) {
        this.giveUp(`This browser's storage is denied or cannot be read (${nameOf(error)}).`);
      }
    });
  }

  /** One for each stored group. */
  headers(): Promise<Header<H>[]> {
    return this.read((db) => db.headers(), []);
  }

  /** The stored rows of `group`, in the order in which they were written. */
  rows(group: string): Promise<T[]> {
    return this.read(async (db) => this.decode(await db.rows(group)), []);
  }

  /** Every row of `group`, those that have not reached storage included. `news` gives the rest. */
  async follow(group: string): Promise<T[]> {
    const stored = await this.read(async (db) => this.decode(await db.follow(group)), []);
    return [...stored, ...this.waiting(group).values()];
  }

  /** The rows that other tabs have added since `follow` or the last call, and the header. */
  news(group: string): Promise<{ rows: T[]; header?: Header<H> }> {
    const query = async (db: Database<H>) => {
      const { rows, header } = await db.news(group);
      return { rows: await this.decode(rows), header };
    };
    return this.read<{ rows: T[]; header?: Header<H> }>(query, { rows: [] });
  }

  /**
   * Adds rows. One with the ID of a row that this tab wrote earlier takes that row's place.
   * Resolves to the header as stored, or to undefined if the next call must try again.
   */
  save(group: string, rows: { id: string; text: T }[], update?: HeaderUpdate<H>) {
    const waiting = this.waiting(group);
    for (const { id, text } of rows) waiting.set(id, text);
    return this.inTurn(async () => {
      const [database, sent] = [this.database, [...waiting]];
      if (!database) return undefined;
      try {
        const encode = async ([id, text]: [string, T]): Promise<[string, unknown]> => [
          id,
          await this.codec.encode(text),
        ];
        const header = await database.write(group, await Promise.all(sent.map(encode)), update);
        for (const [id, text] of sent) if (waiting.get(id) === text) waiting.delete(id);
        this.error.value = null;
        this.otherTabs.postMessage(group);
        if (sent.length) askToPersist();
        return header;
      } catch (error) {
        this.refused(error);
        return undefined;
      }
    });
  }

  delete(group: string): Promise<void> {
    return this.inTurn(async () => {
      await this.database?.delete(group);
      this.unsaved.delete(group);
      this.otherTabs.postMessage(group);
    });
  }

  /** Deletes every group, and closes the store in every tab. `open` begins a new one. */
  erase(): Promise<void> {
    return this.inTurn(async () => {
      this.close();
      this.unsaved.clear();
      await deleteDB(this.name);
    });
  }

  private waiting(group: string): Map<string, T> {
    const rows = this.unsaved.get(group) ?? new Map<string, T>();
    this.unsaved.set(group, rows);
    return rows;
  }

  private decode(stored: unknown[]): Promise<T[]> {
    return Promise.all(stored.map((row) => this.codec.decode(row)));
  }

  private inTurn<R>(task: () => Promise<R>): Promise<R> {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  private read<R>(query: (db: Database<H>) => Promise<R>, nothing: R): Promise<R> {
    return this.inTurn(async () => {
      try {
        return this.database ? await query(this.database) : nothing;
      } catch (error) {
        const reason = `The stored work cannot be read (${nameOf(error)}). It is left as it is.`;
        this.giveUp(error instanceof GroupDeleted ? error.message : reason);
        return nothing;
      }
    });
  }

  private refused(error: unknown): void {
    const name = nameOf(error);
    if (error instanceof GroupDeleted) this.giveUp(error.message);
    else if (name === "QuotaExceededError") this.error.value = "This browser's storage is full.";
    else this.error.value = `This browser refused to store the work (${name}).`;
  }

  private giveUp(reason: string): void {
    this.close();
    this.error.value = reason;
    this.lost.value = true;
  }

  private close(): void {
    this.database?.close();
    this.database = null;
  }
}

function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : "unknown error";
}
