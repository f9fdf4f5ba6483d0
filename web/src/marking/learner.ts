/** The learner who is being marked, and what the marker types for them. */

import { effect, signal, untracked } from "@preact/signals";
import { reporting, send } from "../bridge/requests";
import type { FieldState, LearnerSheet } from "../protocol";
import { FieldEditor } from "../storage/edits";
import { inTurn, refresh, resume, storeMarks, table } from "./batch";
import { keepInTab, tabMemory } from "./tabMemory";
import { marksStore } from "./vault";

export const sheet = signal<LearnerSheet | null>(null);

export const lastOpened = signal<string | null>(null);
/** How many changes of learner are under way. Keys typed meanwhile must not reach the last one. */
export const moving = signal(0);

export const editor = new FieldEditor(async (typing) => {
  await resume();
  const { rows, key, marks } = await send("TypeMark", { typing });
  await storeMarks(rows);
  const shown = sheet.value;
  if (!marks || shown?.key !== key) return;
  const sameFile = marks.fields.comment.field.join() === shown.marks.fields.comment.field.join();
  if (sameFile) sheet.value = { ...shown, marks };
  else show(() => sheet.value?.key); // another hand-in counts now
}, marksStore.error);

// A late file, or marks from a file or another tab, may have changed what the sheet shows.
effect(() => {
  if (table.value?.rows.some(({ key }) => key === tabMemory().learner))
    untracked(() => show(() => tabMemory().learner));
  else sheet.value = null;
});

export function openLearner(key: string): Promise<unknown> {
  return show(() => key);
}

export async function step(by: 1 | -1): Promise<void> {
  moving.value += 1;
  await show(() => {
    const rows = table.value?.rows ?? [];
    return rows[rows.findIndex(({ key }) => key === sheet.value?.key) + by]?.key;
  });
  moving.value -= 1;
}

export function closeLearner(): Promise<unknown> {
  return afterTyping(async () => {
    lastOpened.value = sheet.value?.key ?? null;
    sheet.value = null;
    keepInTab({ learner: undefined });
    await refresh();
  });
}

/** For a choice that changes more than the marks. It replaces every version that is shown. */
export function decide(
  state: FieldState,
  value: string,
  goTo = sheet.value?.key,
): Promise<unknown> {
  editor.replace(state, value);
  return afterTyping(async () => {
    keepInTab({ learner: goTo });
    await refresh();
  });
}

/** `which` is asked when its turn comes, so that two quick presses of Next move two learners. */
function show(which: () => string | undefined): Promise<unknown> {
  return afterTyping(async () => {
    const key = which();
    if (key === undefined) return;
    sheet.value = await send("ShowLearner", { key });
    keepInTab({ learner: key });
  });
}

function afterTyping(task: () => Promise<unknown>): Promise<unknown> {
  return reporting(() => editor.saved().then(() => inTurn(task)));
}
