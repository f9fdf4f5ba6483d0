/**
 * Turns typing into edits, which pybench/edits.py describes. Typing is on the page before Python
 * has recorded it, and is kept here until it has.
 */

import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { messageOf, send } from "../bridge/requests";
import { revision, stopped } from "../bridge/state";
import type { FieldState, FieldVersion, Typing } from "../protocol";
import { onWorkspaceChange, storageError } from "./autosave";

const RECHECK_MS = 350; // so that half a number is not marked as wrong

const editors: FieldEditor[] = [];

/** Every method takes a field's state as it is on the screen, since that is what its user saw. */
export class FieldEditor {
  /** This tab's last edit to each field. */
  private readonly typed = signal<Record<string, Typing>>({});
  private readonly waiting = signal<Record<string, Typing>>({});
  /** Whether some typing has not been recorded. */
  readonly unsaved = computed(() => Object.keys(this.waiting.value).length > 0);
  /** Why the last save failed. */
  readonly error = signal<string | null>(null);
  private readonly write: (typing: Typing) => Promise<unknown>;
  private readonly storeError: ReadonlySignal<string | null>;
  private writing: Promise<void> = Promise.resolve();

  /** `write` records an edit. It is never called twice at once, so keystrokes share a call. */
  constructor(write: (typing: Typing) => Promise<unknown>, storeError = storageError) {
    this.write = write;
    this.storeError = storeError;
    editors.push(this);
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
    if (this.error.value || this.storeError.value) return "Not saved";
    return this.unsaved.value ? "Saving…" : "Saved as you type";
  }

  /** What stands in the field, with typing that `state` lacks. This tab's own version is first. */
  versions(state: FieldState): FieldVersion[] {
    const own = this.typed.value[keyOf(state)];
    if (!own) return state.versions;
    const isOwn = ({ edits }: FieldVersion) => own.id in edits;
    const others = state.versions.filter((version) => !isOwn(version));
    if (hasArrived(own, state)) return [...state.versions.filter(isOwn), ...others];
    const unseen = ({ value, edits }: FieldVersion) =>
      value !== own.value && Object.keys(edits).some((id) => edits[id] > (own.saw[id] ?? 0));
    return [{ value: own.value, edits: { [own.id]: own.revision } }, ...others.filter(unseen)];
  }

  /** The text for the field's control. Undefined while nobody has edited the field. */
  value(state: FieldState): string | undefined {
    return this.versions(state)[0]?.value;
  }

  /** Changes the version that the control shows. Any other version still stands. */
  type(state: FieldState, value: string): void {
    const [own, shown] = [this.typed.value[keyOf(state)], this.versions(state).slice(0, 1)];
    const ids = shown.flatMap(({ edits }) => Object.keys(edits));
    if (own && ids.join() === own.id) this.send({ ...own, value, revision: own.revision + 1 });
    else this.replace(state, value, shown);
  }

  /** Puts `value` in the place of `seen`, as a new edit. By default that settles a conflict. */
  replace(state: FieldState, value: string, seen = this.versions(state)): void {
    const own = this.typed.value[keyOf(state)];
    const unsent = own && !hasArrived(own, state) ? own.saw : {};
    const saw = Object.assign({}, unsent, ...seen.map(({ edits }) => edits));
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.send({ id, revision: 1, field: state.field, value, saw });
  }

  /** Resolves once all that was typed is recorded, and otherwise rejects with the reason. */
  async saved(): Promise<void> {
    await this.save();
    if (this.error.value) throw new Error(`Your latest typing is not saved. ${this.error.value}`);
  }

  /** For when the fields themselves are gone. */
  forget(): void {
    this.typed.value = this.waiting.value = {};
    this.error.value = null;
  }

  private send(typing: Typing): void {
    this.typed.value = { ...this.typed.value, [keyOf(typing)]: typing };
    this.waiting.value = { ...this.waiting.value, [keyOf(typing)]: typing };
    this.save();
  }

  /** A field that is refused waits for the next try, and holds up no other field. */
  private save(): Promise<void> {
    this.writing = this.writing.then(async () => {
      let refusal: string | null = null;
      for (const key of Object.keys(this.waiting.value)) {
        const sent = this.waiting.value[key];
        try {
          if (sent) await this.write({ ...sent, value: wellFormed(sent.value) });
          const { [key]: latest, ...rest } = this.waiting.value;
          if (latest === sent) this.waiting.value = rest;
        } catch (error) {
          refusal = messageOf(error);
        }
      }
      this.error.value = this.unsaved.value ? refusal : null;
    });
    return this.writing;
  }
}

/** An editor for fields of the open workspace. What depends on them is asked again at each pause. */
export function workspaceEditor(): FieldEditor {
  let timer: number | undefined;
  return new FieldEditor(async (typing) => {
    await send("SaveEdit", { typing });
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      revision.value += 1; // an edit that is revised in place adds no record to the count
    }, RECHECK_MS);
  });
}

/** For whatever needs all the work: an export, a hand-in, a merge or a switch. */
export async function typingSaved(): Promise<void> {
  await Promise.all(editors.map((editor) => editor.saved()));
}

/** Half a surrogate pair is valid in a JavaScript string, but in no file and no request. */
export function wellFormed(text: string): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text));
}

function keyOf({ field }: FieldState | Typing): string {
  return JSON.stringify(field);
}

function hasArrived({ id, revision }: Typing, { known }: FieldState): boolean {
  return (known[id] ?? 0) >= revision;
}
