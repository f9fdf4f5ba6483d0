/** What Compare remembers of a workspace, across pages and reloads. */

import { computed } from "@preact/signals";
import { facts } from "../bridge/state";
import type { RunKey } from "../protocol";
import { profile, remember } from "../storage/autosave";

export const NONE_TICKED = "Tick at least one strategy.";

const AT_FIRST = {
  /** Null stands for the three. */
  strategies: null as string[] | null,
  tickedRuns: [] as RunKey[],
  /** The runs last compared, and the experiment that the Bench showed then. */
  compared: null as { runs: RunKey[]; under: string | null } | null,
  seeds: "200",
  firstSeed: "1",
  options: {} as Record<string, string>,
  /** The sweep on show. Its results are not stored, so after a reload they are computed again. */
  sweep: null as string | null,
};
type Choices = typeof AT_FIRST;

const stored = computed(() => profile.value.compare);
export const choices = computed(
  (): Choices => ({ ...AT_FIRST, ...JSON.parse(stored.value || "{}") }),
);

export function choose(change: Partial<Choices>): Promise<unknown> {
  return remember({ compare: JSON.stringify({ ...choices.value, ...change }) });
}

/** The strategies that a comparison and a sweep run. */
export const chosenStrategies = () =>
  choices.value.strategies ?? Object.keys(facts.value.strategies);
