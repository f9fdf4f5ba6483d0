/**
 * Each workspace's model files and tables, and what is chosen among them. They have a row store of
 * their own: the workspace names files by content, and its file must stay small enough to commit.
 */

import { signal } from "@preact/signals";
import type { GridChoices, ModelFile, ModelForm } from "../protocol";
import { storageScope } from "../runtime/hosting";
import {
  onClearComputer,
  onWorkspaceChange,
  onWorkspaceDelete,
  profile,
} from "../storage/autosave";
import { RowStore } from "../storage/rows";

export interface StoredFile extends ModelFile {
  bytes: ArrayBuffer;
}

/** Files are named by their SHA-256. */
export interface Choices {
  /** Null while a new experiment is being set up. */
  experiment: string | null;
  baseline: string;
  candidate: string;
  cases: string;
  grid: GridChoices;
  /** Set while a contract waits to be confirmed. */
  form: ModelForm | null;
}

interface Header extends Choices {
  /** For each receipt whose models were run in this browser, the file that held its cases. */
  tables: Record<string, string>;
}

export const NO_CHOICES: Choices = {
  experiment: null,
  baseline: "",
  candidate: "",
  cases: "",
  grid: { sheet: null, heading_row: null, separator: null, decimal: null, encoding: null },
  form: null,
};

const store = new RowStore<StoredFile, Header>(`pybench:${storageScope}:models`, {
  encode: async (file) => file,
  decode: async (stored) => stored as StoredFile,
});

/** Newest first. */
export const files = signal<StoredFile[]>([]);
export const choices = signal(NO_CHOICES);
export const tables = signal<Header["tables"]>({});
export const loaded = signal(false);
export const storageError = store.error;

let loading: Promise<void> | null = null;

onWorkspaceChange(() => {
  loading = null;
  loaded.value = false;
  [files.value, choices.value, tables.value] = [[], NO_CHOICES, {}];
});
onWorkspaceDelete((workspace) => store.open().then(() => store.delete(workspace)));
onClearComputer(() => store.erase());
store.otherTabs.onmessage = async ({ data: workspace }) => {
  if (!loaded.value || workspace !== profile.value.id) return;
  const { rows, header } = await store.news(workspace);
  if (workspace !== profile.value.id) return;
  take(rows);
  tables.value = { ...header?.tables, ...tables.value };
};

/** Nothing is read until the files are first needed. */
export function load(): Promise<void> {
  const read = async (workspace: string) => {
    await store.open();
    const rows = await store.follow(workspace);
    const header = (await store.headers()).find(({ id }) => id === workspace);
    if (workspace !== profile.value.id) return;
    const { tables: known = {}, ...chosen } = header ?? {};
    take(rows);
    [choices.value, tables.value] = [{ ...NO_CHOICES, ...chosen }, known];
    loaded.value = true;
  };
  loading ??= read(profile.value.id);
  return loading;
}

/** A file that comes again under another name keeps the newer name. */
export async function keep(added: StoredFile[]): Promise<void> {
  await load();
  const fresh = added.filter(({ sha256, name }) => fileWith(sha256)?.name !== name);
  take(added);
  await save(fresh);
}

export function choose(change: Partial<Choices>): Promise<unknown> {
  choices.value = { ...choices.value, ...change };
  return save([]);
}

export function noteTable(receipt: string, sha256: string): Promise<unknown> {
  tables.value = { ...tables.value, [receipt]: sha256 };
  return save([]);
}

/** Frees the space. The records stay, and ask for a file when they need it. */
export async function removeFiles(): Promise<void> {
  await store.delete(profile.value.id);
  files.value = [];
  await choose({ baseline: "", candidate: "", cases: "" });
}

export function fileWith(sha256: string | null | undefined): StoredFile | undefined {
  return files.value.find((file) => file.sha256 === sha256);
}

function take(rows: StoredFile[]): void {
  const all = [...rows].reverse().concat(files.value);
  files.value = all.filter((file, at) => at === all.findIndex((it) => it.sha256 === file.sha256));
}

async function save(added: StoredFile[]): Promise<unknown> {
  const [workspace, chosen, known] = [profile.value.id, choices.value, tables.value];
  const rows = added.map((file) => ({ id: file.sha256, text: file }));
  if (store.lost.value) await store.open(); // another tab may have removed the files
  return store.save(workspace, rows, (before) => ({
    ...chosen,
    tables: { ...before?.tables, ...known },
  }));
}
