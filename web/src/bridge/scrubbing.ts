/** Looking at an earlier update of the candidate's run. The candidate stays until one is taken. */

import { computed, signal } from "@preact/signals";
import type { Moment } from "../protocol";
import { attempt } from "./requests";
import { bench, controls, training, view } from "./state";

/** Where the scrubber stands, if not at the run's end. Python's picture follows a moment later. */
export const scrubbedTo = signal<number | null>(null);
const answered = signal<Moment | null>(null);

export const moment = computed(() => (scrubbedTo.value === null ? null : answered.value));
/** The verdict and the pictures in view: the candidate's, or those of the update looked at. */
export const shown = computed(() => moment.value ?? bench.value);

/** Why an action on the run's last update is unavailable while an earlier one is in view. */
export const whileScrubbed = computed(() =>
  scrubbedTo.value === null ? null : "Take this step first, or go back.",
);

let asking = false;

export async function scrub(update: number | null): Promise<void> {
  scrubbedTo.value = update;
  if (update === null) answered.value = null;
  if (asking) return; // the loop below goes on to the latest place, and skips those between
  asking = true;
  while (scrubbedTo.value !== null && scrubbedTo.value !== answered.value?.update) {
    const answer = await attempt("Scrub", {
      update: scrubbedTo.value,
      leaves_end: !answered.value,
    });
    if (!answer) scrubbedTo.value = null;
    answered.value = answer && scrubbedTo.value !== null ? answer : null;
  }
  asking = false;
}

export const takeUpdate = (update: number) => attempt("TakeUpdate", { update });

/** Changes whenever the candidate does. */
export const candidateKey = computed(() => {
  const candidate = view.value && bench.value?.candidate;
  return candidate ? `${controls.value.experiment} ${candidate.name} ${candidate.digest}` : "";
});
candidateKey.subscribe(() => scrub(null));
training.subscribe(() => scrub(null));
