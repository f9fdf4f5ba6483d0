/** Follows the address: on arrival, on Back and Forward, and when a link is pasted. */

import { attempt } from "../bridge/requests";
import { CHAPTERS, place, showStep, stepNamed } from "../guide/lesson";
import { remember } from "../storage/autosave";
import { page, pageAt, technical } from "./navigation";

/** Settings or a chapter in the address apply once, so that a reload returns to the work. */
export async function followAddress(): Promise<void> {
  const { hash } = location;
  page.value = pageAt(hash);
  const chapter = CHAPTERS.find(({ id }) => hash === `#/bench/${id}`);
  const settings = hash.includes("=") && !hash.startsWith("#/");
  if (chapter || settings) history.replaceState(null, "", location.href.split("#")[0]);
  if (chapter) {
    remember({ mode: "guided" });
    await showStep(chapter.steps[0]);
  } else if (settings && (await attempt("FollowLink", { query: hash.slice(1) }))) {
    remember({ mode: "technical" }); // where the link's settings can be seen
  }
}

export function followStep({ state }: PopStateEvent): void {
  const step = stepNamed(state?.step);
  if (step && step !== place.value.step && !technical.value) showStep(step);
}
