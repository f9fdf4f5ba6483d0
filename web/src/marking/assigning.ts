/** The assignment form as typed, and the search for seeds that was begun from it. */

import { signal } from "@preact/signals";
import { cancelJob, runJob } from "../bridge/jobs";
import { messageOf } from "../bridge/requests";
import type { AssignmentForm, MadeAssignment, SeedProgress } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

export type Search = SeedProgress & { made: MadeAssignment | null };

export const typed = signal<Partial<AssignmentForm>>({});
export const search = signal<Search | null>(null);
export const refusal = signal<string | null>(null);

/** Any change to the form withdraws the assignment that was made, or is being made, from it. */
export function change(fields: Partial<AssignmentForm>): void {
  typed.value = { ...typed.value, ...fields };
  cancelJob("MakeAssignment");
  search.value = refusal.value = null;
}

onWorkspaceChange(() => {
  typed.value = {};
  change({});
});

export async function make(form: AssignmentForm): Promise<void> {
  change({});
  let seated = { seated: 0, learners: 0 };
  const onProgress = (now: SeedProgress) => {
    seated = now;
    search.value = { ...now, made: null };
  };
  try {
    const end = await runJob("MakeAssignment", { form }, { onProgress });
    if (end !== "cancelled") search.value = { ...seated, made: end.answer };
  } catch (error) {
    search.value = null;
    refusal.value = messageOf(error);
  }
}
