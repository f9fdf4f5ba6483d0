/** The learner who is being marked, and what the marker types for them. */

import { effect, signal, untracked } from "@preact/signals";
import { type Fields, reporting, send } from "../bridge/requests";
import type { LearnerSheet, SavedMarks } from "../protocol";
import { Draft } from "../storage/draft";
import { inTurn, refresh, resume, table } from "./batch";
import { storeMarks } from "./storage";

export const sheet = signal<LearnerSheet | null>(null);

export const lastOpened = signal<string | null>(null);
/** How many changes of learner are under way. Keys typed meanwhile must not reach the last one. */
export const moving = signal(0);

export const draft = new Draft<Fields<"TypeMarks">>(async (typed) => {
  await resume();
  await keep(typed.key, await send("TypeMarks", typed));
});

// A late file, or marks from a file or another tab, may have changed what the sheet shows.
effect(() => {
  const [rows, open] = [table.value?.rows, sheet.peek()];
  if (open && rows?.some(({ key }) => key === open.key))
    untracked(() => show(() => sheet.value?.key));
  else sheet.value = null;
});

/** What the fields hold: the marker's typing, or else what was stored. */
export function typed({ key, marks }: LearnerSheet): Fields<"TypeMarks"> {
  if (draft.value.value?.key === key) return draft.value.value;
  const points = Object.fromEntries(marks.rubric.map((part) => [part.key, part.typed]));
  return { key, points, comment: marks.comment };
}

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
    await refresh();
  });
}

export function pick(key: string, hand_in: string): Promise<unknown> {
  return afterTyping(async () => {
    await keep(key, await send("PickHandIn", { key, hand_in }));
    sheet.value = await send("ShowLearner", { key });
  });
}

export function confirmMarks(key: string): Promise<unknown> {
  return afterTyping(async () => keep(key, await send("ConfirmMarks", { key })));
}

/** `which` is asked when its turn comes, so that two quick presses of Next move two learners. */
function show(which: () => string | undefined): Promise<unknown> {
  return afterTyping(async () => {
    const key = which();
    if (key === undefined) return;
    sheet.value = await send("ShowLearner", { key });
    if (!draft.unsaved.value) draft.forget();
  });
}

function afterTyping(task: () => Promise<unknown>): Promise<unknown> {
  return reporting(() => draft.saved().then(() => inTurn(task)));
}

async function keep(key: string, { row, marks }: SavedMarks): Promise<void> {
  await storeMarks([row]);
  if (sheet.value?.key === key) sheet.value = { ...sheet.value, marks };
}
