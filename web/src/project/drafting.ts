/** The decision while it is typed. Every change is saved at once, under a draft of this tab's own. */

import { signal } from "@preact/signals";
import { attempt } from "../bridge/requests";
import { revision } from "../bridge/state";
import { guardTyping } from "../bridge/typing";
import type { Decision, DecisionDraft, ProjectView } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";

const RECHECK_MS = 350; // so that half a number is not marked as wrong

interface Editing {
  project: string;
  decision: Decision;
  edited: string | null;
  own: boolean;
}

const editing = signal<Editing | null>(null);
/** Whether `editing` holds typing that Python has not recorded. */
export const unsaved = signal(false);
let saving: Promise<void> | null = null;
let timer: number | undefined;
onWorkspaceChange(() => {
  editing.value = null;
  unsaved.value = false;
});
guardTyping(unsaved, () => {
  saving ??= save();
});

export function decisionOf(project: ProjectView): Decision {
  return editing.value?.project === project.key ? editing.value.decision : project.decision;
}

export function edit(project: ProjectView, change: (now: Decision) => Partial<Decision>): void {
  const now = decisionOf(project);
  const begun = { project: project.key, edited: project.draft, own: false };
  const from = editing.value?.project === project.key ? editing.value : begun;
  editing.value = { ...from, decision: { ...now, ...change(now) } };
  saving ??= save();
}

/** Carries on from another draft. The one that was shown stays in the workspace. */
export async function takeUp(project: ProjectView, draft: DecisionDraft): Promise<void> {
  await saving;
  editing.value = { project: project.key, decision: draft.decision, edited: draft.id, own: false };
  saving ??= save();
}

/** Shows the draft that counts, when another tab or a file has brought a later one. */
export function followLatest(project: ProjectView): void {
  if (!unsaved.value && editing.value?.edited !== project.draft) editing.value = null;
}

/** Resolves once all that was typed is in the workspace. */
export async function saved(): Promise<void> {
  await saving;
}

async function save(): Promise<void> {
  let sent: Decision | undefined;
  let draft: string | undefined;
  unsaved.value = true;
  while (editing.value && editing.value.decision !== sent) {
    sent = editing.value.decision;
    draft = await attempt("SaveDecision", editing.value);
    if (draft && editing.value) editing.value = { ...editing.value, edited: draft, own: true };
  }
  saving = null;
  unsaved.value = editing.value !== null && !draft;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    revision.value += 1; // a draft that is revised in place adds no record to the count
  }, RECHECK_MS);
}
