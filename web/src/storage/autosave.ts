/** Keeps the open workspace saved, and knows when it is not. No storage failure stops the bench. */

import { effect, signal } from "@preact/signals";
import type { SavedRow } from "../protocol";
import { storageScope } from "../runtime/hosting";
import { askToPersist } from "./persistence";
import { newProfile, type Profile, readProfile } from "./profile";
import { RowStore } from "./rows";

const FIRST = "first"; // one fixed ID, so that two tabs of a first visit share a workspace
const THIS_TAB = `pybench:${storageScope}:workspace`;
const LAST_CHOICES = `${THIS_TAB}:choices`;

const store = new RowStore<string, Partial<Profile>>(`pybench:${storageScope}`);

export const profile = signal<Profile>(newProfile(FIRST));
/** Why work is not reaching storage, in plain words. */
export const storageError = store.error;
/** Set when this tab opened on work that an earlier visit left here. */
export const foundWork = signal(false);
/** False only in a browser that denied storage from the start, where a reload forgets all. */
export const everStored = signal(false);
export const otherTabs = store.otherTabs;

let unsavedChange: Partial<Profile> = {};
/** Counts the times that records came in, here or from another tab. */
let changes = 0;
const forgetters: (() => void)[] = [];
const deleters: ((workspace: string) => Promise<void>)[] = [];
const erasers: (() => Promise<void>)[] = [];

// An export may be the only copy of work that storage no longer holds.
effect(() => {
  const now = profile.peek();
  if (store.lost.value && now.hasWork) profile.value = { ...now, unexported: true };
});

/** Opens the workspace that this tab had, or else the one last used on this computer. */
export async function openStorage(): Promise<void> {
  await store.open();
  const known = await storedProfiles();
  if (!store.isOpen) return;
  everStored.value = true;
  const had = sessionStorage.getItem(THIS_TAB);
  const mine = known.find(({ id }) => id === had);
  adoptProfile(mine ?? known[0] ?? newProfile(FIRST));
  foundWork.value = !mine && profile.value.hasWork;
  const choices = sessionStorage.getItem(LAST_CHOICES);
  sessionStorage.removeItem(LAST_CHOICES);
  if (choices && profile.value.id === had) remember(JSON.parse(choices));
}

export function adoptProfile(next: Profile): void {
  unsavedChange = {};
  profile.value = next;
  foundWork.value = false;
  for (const forget of forgetters) forget();
  changes += 1;
  if (store.isOpen) sessionStorage.setItem(THIS_TAB, next.id);
  if (store.isOpen && next.hasWork) askToPersist();
}

/** Most recently used first. */
export async function storedProfiles(): Promise<Profile[]> {
  const stored = await store.headers();
  const profiles = stored.map((each) => readProfile(each, newProfile(String(each.id))));
  return profiles.sort((a, b) => b.updated - a.updated);
}

export async function storedRows(workspace: string): Promise<string[]> {
  return [...(await store.rows(workspace)), ...(await releasedAnswers(workspace))];
}

/** Earlier releases kept the guide's answers in the profile. Python reads them as a row. */
async function releasedAnswers(workspace: string): Promise<string[]> {
  const preferences = (await store.headers()).find(({ id }) => id === workspace);
  if (!preferences || !("predictions" in preferences)) return [];
  return [JSON.stringify({ kind: "guide-answers", preferences, id: "0", time: new Date(0) })];
}

/** The open workspace's profile with what every tab has added to it. */
export async function sharedProfile(): Promise<Profile> {
  await remember({});
  const stored = (await storedProfiles()).find(({ id }) => id === profile.value.id);
  return { ...(stored ?? profile.value), ...unsavedChange };
}

/** Every row of the open workspace, those that have not reached storage included. */
export async function allRows(): Promise<string[]> {
  const { id } = profile.value;
  return [...(await store.follow(id)), ...(await releasedAnswers(id))];
}

export async function rowsFromOtherTabs(): Promise<string[]> {
  const { rows, header } = await store.news(profile.value.id);
  if (rows.length) changes += 1;
  if (rows.length && unsavedChange.unexported === false) remember({ unexported: true });
  if (header) takeShared(header);
  return rows;
}

/** Call it as a file is made. What it returns marks the work as exported, unless more has come. */
export function exportMarker(): () => Promise<unknown> {
  const held = changes;
  return async () => held === changes && remember({ unexported: false });
}

/** Resolves once `rows` are stored or `storageError` says why not. What failed is tried again later. */
export async function save(rows: SavedRow[], change: Partial<Profile> = {}): Promise<void> {
  const marks = rows.length ? { hasWork: true, unexported: true } : {};
  if (rows.length) changes += 1;
  unsavedChange = { ...unsavedChange, ...marks, ...change, updated: Date.now() };
  profile.value = { ...profile.value, ...unsavedChange };
  const [{ id, identity }, sent] = [profile.value, unsavedChange];
  const stored = await store.save(id, rows, (before, hasNews) => ({
    identity, // the first tab to write gives it, also to a workspace that release 1.0 stored
    ...before,
    ...sent,
    // An export holds nothing of what another tab has stored in the meantime.
    ...(sent.unexported === false && { unexported: hasNews }),
  }));
  if (!stored) return;
  if (unsavedChange === sent) unsavedChange = {};
  takeShared(stored);
}

export function remember(change: Partial<Profile>): Promise<unknown> {
  return save([], change);
}

// A choice is shown before it is stored, and a reload aborts the write. The tab carries it over,
// but not the fields that are true only together with stored rows.
addEventListener("pagehide", () => {
  const { controls, hasWork, unexported, updated, ...choices } = unsavedChange;
  if (store.isOpen && Object.keys(choices).length)
    sessionStorage.setItem(LAST_CHOICES, JSON.stringify(choices));
});

export async function deleteStored(workspace: string): Promise<void> {
  await Promise.all([store.delete(workspace), ...deleters.map((remove) => remove(workspace))]);
}

export async function eraseEverything(): Promise<void> {
  await Promise.all([store.erase(), ...erasers.map((erase) => erase())]);
  adoptProfile(newProfile(FIRST));
  await openStorage();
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

/** Calls `forget` whenever another workspace is opened, so that no panel shows the last one's. */
export function onWorkspaceChange(forget: () => void): void {
  forgetters.push(forget);
}

/** Has the deletion of a workspace also delete what another store keeps for it. */
export function onWorkspaceDelete(remove: (workspace: string) => Promise<void>): void {
  deleters.push(remove);
}

/** Has "Clear this computer" also erase something that is stored outside every workspace. */
export function onClearComputer(erase: () => Promise<void>): void {
  erasers.push(erase);
}
