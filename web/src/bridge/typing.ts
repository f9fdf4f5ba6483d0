import { storageError } from "../storage/autosave";

export function savingNote(unsaved: boolean, refused = false): string {
  if (refused || storageError.value) return "Not saved";
  return unsaved ? "Saving…" : "Saved as you type";
}
