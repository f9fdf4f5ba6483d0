/** What Python last said. The UI reads these and never works out a number or a decision itself. */

import { computed, signal } from "@preact/signals";
import type { Facts, StepRun, View } from "../protocol";

/** Both are set before the app is first drawn. */
export const view = signal(null as unknown as View);
export const facts = signal(null as unknown as Facts);

/** A stored run that the guide draws in place of the candidate. Nothing is recorded for it. */
export const standIn = signal<{ experiment: string; run: string | null; parts: StepRun } | null>(
  null,
);
export const bench = computed(() => {
  const [{ bench, controls }, other] = [view.value, standIn.value];
  return bench && other?.experiment === controls.experiment ? { ...bench, ...other.parts } : bench;
});
export const controls = computed(() => view.value.controls);

/** Whether this tab is animating a run. */
export const training = signal(false);
/** Changes whenever the record or the chosen experiment does. */
export const revision = signal(0);
/** The last refusal that no control showed in place. */
export const problem = signal<string | null>(null);
/** What the user has to do outside the page to finish their last action. */
export const hint = signal<string | null>(null);
/** Why Python is gone, until it has been restarted. */
export const stopped = signal<string | null>(null);
/** How many stored rows Python could not read. They stay in storage. */
export const unreadableRows = signal(0);

/** `next`, but with each part that equals `previous`'s taken from there, so it is not redrawn. */
export function reuse<T>(previous: unknown, next: T): T {
  if (!isObject(previous) || !isObject(next)) return next;
  const keys = Object.keys(next);
  const parts: Record<string, unknown> = next;
  for (const key of keys) parts[key] = reuse(previous[key], next[key]);
  const same =
    keys.length === Object.keys(previous).length &&
    keys.every((key) => next[key] === previous[key]);
  return same ? (previous as T) : next;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
