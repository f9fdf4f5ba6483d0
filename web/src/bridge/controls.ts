/** Numbers that are typed into the controls. Python reads one when it is finished, never sooner. */

import { computed, signal } from "@preact/signals";
import { attempt, messageOf, send } from "./requests";
import { view } from "./state";

/** What stands in each field in place of Python's value, and why Python refused it. */
export const typed = signal<Record<string, { text: string; refusal?: string }>>({});
export const anyRefused = computed(() => Object.values(typed.value).some((each) => each.refusal));

export function type(name: string, text: string): void {
  typed.value = { ...typed.value, [name]: { text } };
}

export function discard(name: string): void {
  const { [name]: dropped, ...rest } = typed.value;
  if (dropped) typed.value = rest;
}

export async function commit(name: string): Promise<void> {
  const entry = typed.value[name];
  if (!entry || entry.refusal) return;
  const refusal = await send("SetControl", {
    name,
    text: entry.text,
  }).then(() => "", messageOf);
  if (typed.value[name] !== entry) return; // typed on meanwhile
  if (refusal) typed.value = { ...typed.value, [name]: { ...entry, refusal } };
  else discard(name);
}

/** Runs `action` on the numbers in view, or not at all if one of them is refused. */
export async function withTyped(action: () => unknown): Promise<void> {
  await Promise.all(Object.keys(typed.value).map(commit));
  if (!anyRefused.value) await action();
}

export const setControl = (name: string, text: string) => attempt("SetControl", { name, text });

// A refused number does not stay over another experiment's.
const experiment = computed(() => view.value?.controls.experiment);
experiment.subscribe(() => {
  for (const [name, { refusal }] of Object.entries(typed.peek())) if (refusal) discard(name);
});
