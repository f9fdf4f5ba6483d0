/** Work that comes in, from a file or from another workspace here. Python says where it goes. */

import { signal } from "@preact/signals";
import { withFile } from "../bridge/files";
import { attempt, reporting, send } from "../bridge/requests";
import { problem, revision } from "../bridge/state";
import type { Opened, Unclear } from "../protocol";
import { exportMarker, onWorkspaceChange, profile, remember } from "../storage/autosave";
import { type Profile, preferencesIn } from "../storage/profile";
import { describeWorkspace } from "./exporting";
import { enter, isUsed, otherWorkspaces } from "./switching";

/** What last came in, and the workspace that was left for it. */
export const opened = signal<(Opened & { left: Profile | null }) | null>(null);
/** The name of the file that is being read. */
export const opening = signal<string | null>(null);
/** Set while the person is asked whose work the file is. */
export const unclear = signal<Unclear | null>(null);

onWorkspaceChange(() => {
  opened.value = null;
});

export async function openWorkspaceFile(chosen: File): Promise<void> {
  if (opening.value) {
    problem.value = `${chosen.name} was not opened: ${opening.value} is still being read.`;
    return;
  }
  opened.value = unclear.value = null;
  opening.value = chosen.name;
  await withFile(chosen, async (file) => {
    await describeWorkspace();
    const answer = await send("OpenWorkspace", { file, stored: await otherWorkspaces() });
    if (answer.outcome === "unclear") unclear.value = answer;
    else if (answer.outcome === "elsewhere") await openIn(answer.key);
    else await settle(answer, null, true);
  });
  opening.value = null;
}

/** Opens the file that waits in a stored workspace, or with null in a new one. */
export async function openIn(workspace: string | null): Promise<void> {
  const here = profile.value;
  unclear.value = null;
  await enter(workspace);
  await describeWorkspace();
  const left = here.id !== profile.value.id && isUsed(here) ? here : null;
  await settle(await send("MergeWorkspace", { own: true }), left, true);
}

/** Merges the work that waits. Unless it is the learner's `own`, its project stays out. */
export function mergeWaiting(own: boolean): Promise<unknown> {
  return reporting(async () => {
    await describeWorkspace();
    await settle(await send("MergeWorkspace", { own }), null, false);
  });
}

export function dropWaiting(): Promise<unknown> {
  unclear.value = null;
  return attempt("DropIncoming", {});
}

async function settle(answer: Opened, left: Profile | null, fromFile: boolean): Promise<void> {
  const { identity, owner, preferences, in_file } = answer;
  const markExported = exportMarker();
  revision.value += 1;
  await remember({ identity, owner, ...preferencesIn(preferences) });
  if (fromFile && in_file) await markExported();
  opened.value = { ...answer, left };
}
