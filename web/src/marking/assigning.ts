/** The assignment form as typed, and the search for seeds that was begun from it. */

import { signal } from "@preact/signals";
import { download, withFile } from "../bridge/files";
import { cancelJob, runJob } from "../bridge/jobs";
import { messageOf, send } from "../bridge/requests";
import type { AssignmentForm, MadeAssignment, SeedProgress, UploadedFile } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

export type Search = SeedProgress & { made: MadeAssignment | null };

export const typed = signal<Partial<AssignmentForm>>({});
/** The instructor's own copy, while the form corrects that assignment. */
export const correcting = signal<{ file: UploadedFile; summary: string } | null>(null);
/** The own copy of the last assignment that was saved from this form. */
export const lastSaved = signal<UploadedFile | null>(null);
export const search = signal<Search | null>(null);
export const refusal = signal<string | null>(null);

/** Any change to the form withdraws the assignment that was made, or is being made, from it. */
export function change(fields: Partial<AssignmentForm>): void {
  typed.value = { ...typed.value, ...fields };
  cancelJob("MakeAssignment");
  search.value = refusal.value = null;
}

export function startNew(): void {
  typed.value = {};
  correcting.value = lastSaved.value = null;
  change({});
}

onWorkspaceChange(startNew);

/** The own copy that was saved last. Without it, a file for the class can never be corrected. */
let savedOwnCopy: UploadedFile | null = null;

addEventListener("beforeunload", (event) => {
  if (lastSaved.value && lastSaved.value !== savedOwnCopy) event.preventDefault();
});

export function save(copy: UploadedFile, ownCopy: UploadedFile): void {
  lastSaved.value = ownCopy;
  if (copy === ownCopy) savedOwnCopy = copy;
  download(copy);
}

export function openOwnCopy(chosen: File): Promise<unknown> {
  return withFile(chosen, async (file) => {
    const { form, summary } = await send("OpenOwnCopy", { file });
    correcting.value = { file, summary };
    lastSaved.value = null;
    change(form);
  });
}

/** With `own_copy`, this corrects that assignment. */
export async function make(form: AssignmentForm, own_copy: UploadedFile | null): Promise<void> {
  change({});
  let seated = { seated: 0, learners: 0 };
  const onProgress = (now: SeedProgress) => {
    seated = now;
    search.value = { ...now, made: null };
  };
  try {
    const end = await runJob("MakeAssignment", { form, own_copy }, { onProgress });
    if (end !== "cancelled") search.value = { ...seated, made: end.answer };
  } catch (error) {
    search.value = null;
    refusal.value = messageOf(error);
  }
}
