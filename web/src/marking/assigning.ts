/** The assignment form as typed, and the search for seeds that was begun from it. */

import { signal } from "@preact/signals";
import { messageOf, send } from "../bridge/requests";
import type { AssignmentForm, SeedProgress } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

export const typed = signal<Partial<AssignmentForm>>({});
export const search = signal<SeedProgress | null>(null);
export const refusal = signal<string | null>(null);

/** Any change to the form withdraws the assignment that was made, or is being made, from it. */
export function change(fields: Partial<AssignmentForm>): void {
  typed.value = { ...typed.value, ...fields };
  search.value = refusal.value = null;
}

onWorkspaceChange(() => {
  typed.value = {};
  change({});
});

export async function make(form: AssignmentForm): Promise<void> {
  change({});
  const begun = typed.value;
  try {
    await send("BeginAssignment", { form });
    while (typed.value === begun && !search.value?.made) {
      const step = await send("StepAssignment", {});
      if (typed.value === begun) search.value = step;
    }
  } catch (error) {
    if (typed.value !== begun) return;
    search.value = null;
    refusal.value = messageOf(error);
  }
}
