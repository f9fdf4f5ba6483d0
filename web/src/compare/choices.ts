import { signal } from "@preact/signals";
import { facts } from "../bridge/state";

export const NONE_TICKED = "Tick at least one strategy.";

const ticked = signal<string[] | null>(null);

/** The strategies that a comparison and a sweep run: the three, until others are ticked. */
export const chosenStrategies = () => ticked.value ?? Object.keys(facts.value.strategies);

export function chooseStrategies(names: string[] | null): void {
  ticked.value = names;
}
