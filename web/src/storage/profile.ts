/** What the browser remembers about a workspace beside its records. None of it is evidence. */

export interface Profile {
  id: string;
  owner: string;
  updated: number;
  hasWork: boolean;
  unexported: boolean;
  /** The controls as Python last gave them, as JSON. */
  controls: string;
  mode: string;
  pace: string;
  guideStep: number;
  predictions: Record<string, string>;
}

export function newProfile(id: string): Profile {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return {
    id,
    owner: "",
    updated: 0,
    hasWork: false,
    unexported: false,
    controls: "",
    mode: "guided",
    pace: still ? "Instant" : "Normal",
    guideStep: 0,
    predictions: {},
  };
}

/** A stored profile, with the default for each field that is missing or of another type. */
export function readProfile(stored: Partial<Profile>): Profile {
  const defaults = newProfile(String(stored.id));
  const usable = Object.entries(stored).filter(
    ([field, value]) => value !== null && typeof value === typeof defaults[field as keyof Profile],
  );
  return { ...defaults, ...Object.fromEntries(usable) };
}

export function ownerOf(profile: Profile): string {
  return profile.owner.trim() || "an unnamed learner";
}
