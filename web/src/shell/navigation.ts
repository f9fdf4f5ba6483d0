import { computed, signal } from "@preact/signals";
import { profile } from "../storage/autosave";

export type PageName =
  "Bench" | "Compare" | "Evidence" | "Project" | "Studio" | "Marking" | "Reference";

export const page = signal<PageName>("Bench");
/** The two modes differ only in what they show. */
export const technical = computed(() => profile.value.mode === "technical");

export function goTo(name: PageName): void {
  page.value = name;
  scrollTo(0, 0);
}
