/** Keeps the open workspace saved, and knows when it is not. No storage failure stops the bench. */

import { signal } from "@preact/signals";
import type { SavedRow } from "../protocol";
import { storageScope } from "../runtime/hosting";
import { Database, WorkspaceDeleted } from "./database";
import { askToPersist } from "./persistence";
import { newProfile, type Profile, readProfile } from "./profile";

const FIRST = "first"; // one fixed ID, so that two tabs of a first visit share a workspace
const THIS_TAB = `pybench:${storageScope}:workspace`;
const LAST_CHOICES = `${THIS_TAB}:choices`;

export const profile = signal<Profile>(newProfile(FIRST));
/** Why work is not reaching storage, in plain words. */
export const storageError = signal<string | null>(null);
/** Set when this tab opened on work that an earlier visit left here. */
export const foundWork = signal(false);
/** False only in a browser that denied storage from the start, where a reload forgets all. */
export const everStored = signal(false);
export const otherTabs = new BroadcastChannel(THIS_TAB);

let database: Database | null = null;
const unsavedRows = new Map<string, SavedRow>();
let unsavedChange: Partial<Profile> = {};
/** Counts the times that records came in, here or from another tab. */
let changes = 0;
const forgetters: (() => void)[] = [];
const erasers: (() => Promise<void>)[] = [];
let writing: Promise<unknown> = Promise.resolve();

/** Opens the workspace that this tab had, or else the one last used on this computer. */
export async function openStorage(): Promise<void> {
  try {
    database = await Database.open(() => giveUp("Storage was cleared or closed elsewhere."));
    const known = await database.profiles();
    everStored.value = true;
    const had = sessionStorage.getItem(THIS_TAB);
    const mine = known.find(({ id }) => id === had);
    adoptProfile(mine ?? known[0] ?? newProfile(FIRST));
    foundWork.value = !mine && profile.value.hasWork;
    const choices = sessionStorage.getItem(LAST_CHOICES);
    sessionStorage.removeItem(LAST_CHOICES);
    if (choices && profile.value.id === had) remember(JSON.parse(choices));
  } catch (error) {
    giveUp(`This browser's storage is denied or cannot be read (${nameOf(error)}).`);
  }
}

export function adoptProfile(next: Profile): void {
  unsavedRows.clear();
  unsavedChange = {};
  profile.value = next;
  foundWork.value = false;
  for (const forget of forgetters) forget();
  changes += 1;
  if (database) sessionStorage.setItem(THIS_TAB, next.id);
  if (database && next.hasWork) askToPersist();
}

export function storedProfiles(): Promise<Profile[]> {
  return read((db) => db.profiles(), []);
}

export function storedRows(workspace: string): Promise<string[]> {
  return read((db) => db.rows(workspace), []);
}

/** The open workspace's profile with what every tab has added to it. */
export async function sharedProfile(): Promise<Profile> {
  await remember({});
  const stored = (await storedProfiles()).find(({ id }) => id === profile.value.id);
  return { ...(stored ?? profile.value), ...unsavedChange };
}

/** Every row of the open workspace, those that have not reached storage included. */
export async function allRows(): Promise<string[]> {
  await writing;
  const stored = await read((db) => db.follow(profile.value.id), []);
  return [...stored, ...[...unsavedRows.values()].map((row) => row.text)];
}

export async function rowsFromOtherTabs(): Promise<string[]> {
  const { rows, stored } = await read((db) => db.news(profile.value.id), { rows: [] });
  if (rows.length) changes += 1;
  if (rows.length && unsavedChange.unexported === false) remember({ unexported: true });
  if (stored) takeShared(stored);
  return rows;
}

/** Call it as a file is made. What it returns marks the work as exported, unless more has come. */
export function exportMarker(): () => Promise<unknown> {
  const held = changes;
  return async () => held === changes && remember({ unexported: false });
}

/** Resolves once `rows` are stored or `storageError` says why not. What failed is tried again later. */
export function save(rows: SavedRow[], change: Partial<Profile> = {}): Promise<unknown> {
  const marks = rows.length ? { hasWork: true, unexported: true } : {};
  if (rows.length) changes += 1;
  unsavedChange = { ...unsavedChange, ...marks, ...change, updated: Date.now() };
  profile.value = { ...profile.value, ...unsavedChange };
  for (const row of rows) unsavedRows.set(row.id, row);
  writing = writing.then(flush);
  return writing;
}

export function remember(change: Partial<Profile>): Promise<unknown> {
  return save([], change);
}

// A choice is shown before it is stored, and a reload aborts the write. The tab carries it over,
// but not the fields that are true only together with stored rows.
addEventListener("pagehide", () => {
  const { controls, hasWork, unexported, updated, ...choices } = unsavedChange;
  if (database && Object.keys(choices).length)
    sessionStorage.setItem(LAST_CHOICES, JSON.stringify(choices));
});

export async function deleteStored(workspace: string): Promise<void> {
  await writing;
  await database?.delete(workspace);
  otherTabs.postMessage(workspace);
}

export async function eraseEverything(): Promise<void> {
  await writing;
  database?.close();
  await Promise.all([Database.erase(), ...erasers.map((erase) => erase())]);
  storageError.value = null;
  adoptProfile(newProfile(FIRST));
  await openStorage();
}

async function flush(): Promise<void> {
  if (!database) return;
  const [rows, change] = [[...unsavedRows.values()], unsavedChange];
  let stored: Partial<Profile>;
  try {
    stored = await database.write(profile.value, rows, change);
  } catch (error) {
    if (error instanceof WorkspaceDeleted) return giveUp(error.message);
    const name = nameOf(error);
    storageError.value =
      name === "QuotaExceededError"
        ? "This browser's storage is full."
        : `This browser refused to store the work (${name}).`;
    return;
  }
  for (const row of rows) if (unsavedRows.get(row.id) === row) unsavedRows.delete(row.id);
  if (unsavedChange === change) unsavedChange = {};
  storageError.value = null;
  takeShared(stored);
  otherTabs.postMessage(profile.value.id);
  if (rows.length) askToPersist();
}

/** Takes on what holds for the workspace in every tab. The mode and the like stay this tab's. */
function takeShared(stored: Partial<Profile>): void {
  const now = profile.value;
  if (stored.id !== now.id) return; // another workspace has been opened since
  const { identity, owner, hasWork, unexported } = readProfile(
    { ...stored, ...unsavedChange },
    now,
  );
  const next = { ...now, identity, owner, hasWork, unexported };
  if (JSON.stringify(next) !== JSON.stringify(now)) profile.value = next;
}

async function read<T>(query: (db: Database) => Promise<T>, nothing: T): Promise<T> {
  try {
    return database ? await query(database) : nothing;
  } catch (error) {
    const unreadable = `The stored work cannot be read (${nameOf(error)}). It is left as it is.`;
    giveUp(error instanceof WorkspaceDeleted ? error.message : unreadable);
    return nothing;
  }
}

function giveUp(reason: string): void {
  database?.close();
  database = null;
  storageError.value = reason;
  if (profile.value.hasWork) profile.value = { ...profile.value, unexported: true };
}

function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : "unknown error";
}

/** Calls `forget` whenever another workspace is opened, so that no panel shows the last one's. */
export function onWorkspaceChange(forget: () => void): void {
  forgetters.push(forget);
}

/** Has "Clear this computer" also erase something that is stored outside every workspace. */
export function onClearComputer(erase: () => Promise<void>): void {
  erasers.push(erase);
}
