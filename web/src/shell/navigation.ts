/** Which page is showing. Its address follows the #, so it works wherever the bench is kept. */

import { computed, signal } from "@preact/signals";
import { profile, remember } from "../storage/autosave";

export const MAIN_PAGES = ["Bench", "Compare", "Evidence", "Project"] as const;
export const MORE_PAGES = ["Models", "Studio", "Reference"] as const;
export const INSTRUCTOR_PAGES = ["Projector", "Marking"] as const;
const PAGES = [...MAIN_PAGES, ...MORE_PAGES, ...INSTRUCTOR_PAGES];
export type PageName = (typeof PAGES)[number];

export const page = signal<PageName>("Bench");
/** The two modes differ only in what they show. */
export const technical = computed(() => profile.value.mode === "technical");

export const addressOf = (name: PageName) => `#/${name.toLowerCase()}`;

export function goTo(name: PageName): void {
  if (name !== page.value) history.pushState(null, "", new URL(addressOf(name), location.href));
  page.value = name;
  scrollTo(0, 0);
}

/** The guide shows only its own step's work, so anything else is shown with every control. */
export function showOnBench(): void {
  remember({ mode: "technical" });
  goTo("Bench");
}

export function pageAt(address: string): PageName {
  const [, wanted] = address.toLowerCase().split("/");
  return PAGES.find((name) => name.toLowerCase() === wanted) ?? "Bench";
}
