import { computed, signal } from "@preact/signals";

/** The hidden unit under the pointer or the focus, and the one that was clicked to stay lit. */
export const pointedUnit = signal<number | null>(null);
export const pinnedUnit = signal<number | null>(null);
export const litUnit = computed(() => pointedUnit.value ?? pinnedUnit.value);
