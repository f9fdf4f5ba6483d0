/** What the browser remembers about a workspace beside its records. None of it is evidence. */

/** These travel in the workspace's file. A field that is added here does so too. */
function newPreferences() {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return {
    mode: "guided",
    pace: still ? "Instant" : "Normal",
    guideStep: 0,
    /** The ID of a further chapter's step, while one is open. */
    chapterStep: "",
  };
}

export type Preferences = ReturnType<typeof newPreferences>;

export interface Profile extends Preferences {
  /** This browser's key for the workspace. */
  id: string;
  /** What every copy of the workspace shares, on any computer and in any file. */
  identity: string;
  owner: string;
  updated: number;
  hasWork: boolean;
  unexported: boolean;
  /** The controls as Python last gave them, as JSON. */
  controls: string;
  /** The Compare page's form and what it shows, as JSON. */
  compare: string;
}

export function newProfile(id = randomId()): Profile {
  const empty = { owner: "", updated: 0, hasWork: false, unexported: false, controls: "" };
  return { id, identity: randomId(), ...empty, compare: "", ...newPreferences() };
}

/** A stored profile, with the default for each field that is missing or of another type. */
export function readProfile(stored: object, defaults: Profile): Profile {
  return { ...defaults, ...fieldsLike(defaults, stored) };
}

/** The preferences among `fields`, which may come from anyone's file. */
export function preferencesIn(fields: object): Partial<Preferences> {
  return fieldsLike(newPreferences(), fields);
}

export function ownerOf({ owner }: { owner: string }): string {
  return owner.trim() || "an unnamed learner";
}

function fieldsLike<T extends object>(model: T, fields: object): Partial<T> {
  const usable = Object.entries(fields).filter(
    ([field, value]) =>
      Object.hasOwn(model, field) &&
      value !== null &&
      typeof value === typeof model[field as keyof T],
  );
  return Object.fromEntries(usable) as Partial<T>;
}

function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}
