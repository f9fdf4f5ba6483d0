/** The stored classes, side by side. Each is the files and settings given for one assignment. */

import { signal } from "@preact/signals";
import type { Fields } from "../bridge/requests";
import type { AssignmentName } from "../protocol";
import { classStore, decode, encode, marksStore, vault } from "./vault";

export type ListedClass = AssignmentName & { added: number };
export type FileRow = Fields<"AddClassFile"> & { id: string };
/** Of two rows for one setting, the one that was stored later counts. */
export type ClassRow = FileRow | { id: string; setting: string; value: string };

/** Oldest first. */
export const classes = signal<ListedClass[]>([]);

/** Those that only this tab holds, because storage refused them. */
const unstored = new Map<string, ListedClass>();

const groupOf = (id: string) => `${vault()} ${id}`;

/** As `assignment_label` writes it. A class that is for no assignment has a word for its ID. */
export function labelOf({ id, title }: AssignmentName): string {
  return /^[0-9a-f]+$/.test(id) ? `${title} (${id.slice(0, 4)})` : title;
}

export async function listClasses(): Promise<void> {
  await reopen();
  const found = new Map(unstored);
  for (const { id: group, about } of await classStore.headers()) {
    if (!group.startsWith(groupOf(""))) continue;
    const listed: ListedClass | null = JSON.parse((await decode(about)) || "null");
    if (listed && groupOf(listed.id) === group) found.set(listed.id, listed);
  }
  classes.value = [...found.values()].sort((a, b) => a.added - b.added);
}

export async function classRows(id: string): Promise<ClassRow[]> {
  await reopen();
  const rows = await classStore.follow(groupOf(id));
  return parsed(id, rows);
}

/** The rows that other tabs have added since `classRows`, or since the last call. */
export async function newClassRows(id: string): Promise<ClassRow[]> {
  return parsed(id, (await classStore.news(groupOf(id))).rows);
}

export async function addToClass({ id, title }: AssignmentName, rows: ClassRow[]): Promise<void> {
  const added = classes.value.find((each) => each.id === id)?.added ?? Date.now();
  const about = await encode(JSON.stringify({ id, title, added })).catch(() => undefined);
  const texts = rows.map((row) => ({ id: row.id, text: JSON.stringify([id, row]) }));
  const save = () => classStore.save(groupOf(id), texts, () => ({ about }));
  if ((await save()) || ((await reopen()) && (await save()))) unstored.delete(id);
  else unstored.set(id, { id, title, added });
  await listClasses();
}

export async function deleteClass(id: string): Promise<void> {
  unstored.delete(id);
  await classStore.delete(groupOf(id));
  await listClasses();
}

export function forgetClasses(): void {
  unstored.clear();
  classes.value = [];
}

/** A row names its class, so that one that was moved to another class is left out. */
function parsed(id: string, texts: string[]): ClassRow[] {
  const rows = texts.filter(Boolean).map((text): [string, ClassRow] => JSON.parse(text));
  return rows.filter(([stated]) => stated === id).map(([, row]) => row);
}

/** A store closes when it finds that another tab removed a class. That is no reason to stop. */
async function reopen(): Promise<boolean> {
  if (!classStore.lost.value || marksStore.lost.value) return false;
  await classStore.open();
  return true;
}
