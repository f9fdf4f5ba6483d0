/** Reading a profile from the store or from a file. */

import { expect, test, vi } from "vitest";
import { newProfile, preferencesIn, readProfile } from "../../src/storage/profile";
import "../tabs";

test("a field that is missing, unknown or of another type gets its default", () => {
  const defaults = newProfile();
  const stored = { owner: "Ana", guideStep: "3", pace: null, colour: "red" };
  expect(readProfile(stored, defaults)).toEqual({ ...defaults, owner: "Ana" });
});

test("a file gives preferences, and nothing that says whose work it is", () => {
  const fields = { guideStep: 3, id: "first", identity: "1-2-3", owner: "Eve", toString: () => "" };
  expect(preferencesIn(fields)).toEqual({ guideStep: 3 });
});

test("training is not animated for someone who asks for less motion", () => {
  expect(newProfile().pace).toBe("Normal");
  vi.stubGlobal("matchMedia", () => ({ matches: true }));
  expect(newProfile().pace).toBe("Instant");
});
