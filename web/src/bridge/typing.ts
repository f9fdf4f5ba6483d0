/** Typed text is on the page before Python has recorded it. This keeps it from being lost there. */

import { effect, type Signal, untracked } from "@preact/signals";
import { storageError } from "../storage/autosave";
import { stopped } from "./state";

/** While `unsaved`, the browser asks before it leaves, and `save` is called once Python is back. */
export function guardTyping(unsaved: Signal<boolean>, save: () => void): void {
  effect(() => {
    if (!stopped.value && unsaved.peek()) untracked(save);
  });
  addEventListener("beforeunload", (event) => {
    if (unsaved.value) event.preventDefault();
  });
}

export function savingNote(unsaved: boolean, refused = false): string {
  if (refused || storageError.value) return "Not saved";
  return unsaved ? "Saving…" : "Saved as you type";
}
