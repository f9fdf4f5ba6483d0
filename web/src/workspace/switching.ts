/** Moving between the workspaces of one computer. */

import { reporting, restore } from "../bridge/requests";
import { pause } from "../bridge/training";
import type { Stored } from "../protocol";
import {
  adoptProfile,
  deleteStored,
  eraseEverything,
  profile,
  remember,
  storageError,
  storedProfiles,
  storedRows,
} from "../storage/autosave";
import { typingSaved } from "../storage/edits";
import { newProfile, type Profile } from "../storage/profile";

/** How the rows begin that say whose work a workspace is. The others can be many megabytes. */
const ENROLMENT = '{"kind":"enrolment"';

/** The other workspaces that hold anything, if only a name. */
export async function otherProfiles(): Promise<Profile[]> {
  const stored = await storedProfiles();
  return stored.filter((each) => each.id !== profile.value.id && isUsed(each));
}

export function isUsed({ hasWork, owner }: Profile): boolean {
  return hasWork || owner.trim() !== "";
}

export async function otherWorkspaces(): Promise<Stored[]> {
  const describe = async ({ id, identity, owner }: Profile) => {
    const rows = (await storedRows(id)).filter((row) => row.startsWith(ENROLMENT));
    return { key: id, identity, owner, rows };
  };
  return Promise.all((await otherProfiles()).map(describe));
}

/** Opens the stored workspace `id`, or with null an empty one. Rejects if work would be lost. */
export async function enter(id: string | null): Promise<void> {
  await typingSaved();
  if (id === profile.value.id) return;
  await pause();
  if (storageError.value && profile.value.unexported)
    throw new Error("This workspace is not saved on this computer. Export it before you leave it.");
  const next = id ? (await storedProfiles()).find((each) => each.id === id) : newProfile();
  if (!next) throw new Error("That workspace has been deleted.");
  await restore(async () => {
    await remember({});
    adoptProfile(next);
    await remember({});
  });
}

export function switchTo(id: string | null): Promise<unknown> {
  return reporting(() => enter(id));
}

/** Deleting the open workspace leaves an empty one in its place. */
export function deleteWorkspace(id: string): Promise<unknown> {
  return reporting(async () => {
    if (id !== profile.value.id) return deleteStored(id);
    await restore(async () => {
      await deleteStored(id);
      adoptProfile(newProfile());
    });
  });
}

export function clearComputer(): Promise<unknown> {
  return reporting(() => restore(eraseEverything));
}
