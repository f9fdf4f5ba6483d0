/** Typing is on the page before Python has recorded it. A draft saves it, and never drops it. */

import { effect, signal, untracked } from "@preact/signals";
import { messageOf } from "../bridge/requests";
import { stopped } from "../bridge/state";
import { onWorkspaceChange, storageError } from "./autosave";

const drafts: Pick<Draft<unknown>, "saved" | "forget">[] = [];

export class Draft<T> {
  /** What was typed. It is null until then, and again once another workspace is opened. */
  readonly value = signal<T | null>(null);
  /** Whether `value` holds typing that has not been recorded. */
  readonly unsaved = signal(false);
  /** Why the last save failed. */
  readonly error = signal<string | null>(null);
  private readonly write: (value: T) => Promise<unknown>;
  private writing: Promise<void> = Promise.resolve();

  /** `write` records a value. It is never called twice at once, so keystrokes share a call. */
  constructor(write: (value: T) => Promise<unknown>) {
    this.write = write;
    drafts.push(this);
    onWorkspaceChange(() => this.forget());
    effect(() => {
      if (!stopped.value) untracked(() => this.save()); // Python is back
    });
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.value) event.preventDefault();
    });
  }

  /** How saving stands, in a few words. */
  get note(): string {
    if (this.error.value || storageError.value) return "Not saved";
    return this.unsaved.value ? "Saving…" : "Saved as you type";
  }

  edit(value: T): void {
    this.value.value = value;
    this.unsaved.value = true;
    this.save();
  }

  /** Resolves once all that was typed is recorded, and otherwise rejects with the reason. */
  async saved(): Promise<void> {
    await this.save();
    if (this.error.value) throw new Error(`Your latest typing is not saved. ${this.error.value}`);
  }

  forget(): void {
    this.value.value = this.error.value = null;
    this.unsaved.value = false;
  }

  private save(): Promise<void> {
    this.writing = this.writing.then(async () => {
      const sent = this.value.value;
      if (sent === null || !this.unsaved.value) return;
      try {
        await this.write(sent);
        this.error.value = null;
        if (this.value.value === sent) this.unsaved.value = false;
      } catch (error) {
        if (this.unsaved.value) this.error.value = messageOf(error);
      }
    });
    return this.writing;
  }
}

/** For whatever needs the whole workspace: an export, a hand-in, a merge or a switch. */
export async function draftsSaved(): Promise<void> {
  await Promise.all(drafts.map((draft) => draft.saved()));
}

/** Has every editor show what the workspace holds, as after a merge. */
export function forgetDrafts(): void {
  for (const draft of drafts) draft.forget();
}
