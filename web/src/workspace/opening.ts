/** Work that comes in, from a file or from another workspace here. Python says where it goes. */

import { signal } from "@preact/signals";
import { withFile } from "../bridge/files";
import { type Answer, attempt, reporting, send } from "../bridge/requests";
import { problem, revision } from "../bridge/state";
import type { Conflict, Opened } from "../protocol";
import { exportMarker, onWorkspaceChange, profile, remember } from "../storage/autosave";
import { forgetDrafts } from "../storage/draft";
import { type Profile, preferencesIn } from "../storage/profile";
import { describeWorkspace } from "./exporting";
import { enter, isUsed, otherWorkspaces } from "./switching";

/** What last came in, and the workspace that was left for it. */
export const opened = signal<(Opened & { left: Profile | null }) | null>(null);
/** The name of the file that is being read. */
export const opening = signal<string | null>(null);
export const conflict = signal<Conflict | null>(null);

onWorkspaceChange(() => {
  opened.value = null;
});

export async function openWorkspaceFile(chosen: File): Promise<void> {
  if (opening.value) {
    problem.value = `${chosen.name} was not opened: ${opening.value} is still being read.`;
    return;
  }
  opened.value = conflict.value = null;
  opening.value = chosen.name;
  await withFile(chosen, async (file) => {
    await describeWorkspace();
    await follow(await send("OpenWorkspace", { file, stored: await otherWorkspaces() }));
  });
  opening.value = null;
}

/** Opens the work that waits as a workspace of its own. */
export function keepApart(): Promise<unknown> {
  conflict.value = null;
  return reporting(() => follow({ outcome: "elsewhere", key: null }));
}

/** Merges the work that waits. Unless it is the learner's `own`, its project stays out. */
export function mergeWaiting(own: boolean): Promise<unknown> {
  conflict.value = null;
  return reporting(async () => {
    await describeWorkspace();
    await settle(await send("MergeWorkspace", { own }), null, false);
  });
}

export function dropWaiting(): Promise<unknown> {
  conflict.value = null;
  return attempt("DropIncoming", {});
}

async function follow(first: Answer<"OpenWorkspace">): Promise<void> {
  const here = profile.value;
  let answer = first;
  while (answer.outcome === "elsewhere") {
    await enter(answer.key);
    await describeWorkspace();
    answer = await send("OpenWorkspace", { file: null });
  }
  if (answer.outcome === "conflict") conflict.value = answer;
  else await settle(answer, here.id !== profile.value.id && isUsed(here) ? here : null, true);
}

async function settle(answer: Opened, left: Profile | null, fromFile: boolean): Promise<void> {
  const { identity, owner, preferences, in_file } = answer;
  const markExported = exportMarker();
  forgetDrafts();
  revision.value += 1;
  await remember({ identity, owner, ...preferencesIn(preferences) });
  if (fromFile && in_file) await markExported();
  opened.value = { ...answer, left };
}
