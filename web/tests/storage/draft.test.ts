/** Typing is saved in order, and kept until it is. */

import { expect, test, vi } from "vitest";
import { newProfile } from "../../src/storage/profile";
import { newTab } from "../tabs";

async function editor() {
  const tab = newTab();
  const drafts = await import("../../src/storage/draft");
  const write = vi.fn(async (_text: string) => {});
  return { ...tab, ...drafts, write, draft: new drafts.Draft(write) };
}

test("keys typed during a write share the next one", async () => {
  const { draft, write, asksBeforeLeaving } = await editor();
  write.mockImplementationOnce(async () => {
    draft.edit("ab");
    draft.edit("abc");
  });
  draft.edit("a");
  expect([draft.note, asksBeforeLeaving()]).toEqual(["Saving…", true]);
  await draft.saved();
  expect(write.mock.calls).toEqual([["a"], ["abc"]]);
  expect([draft.note, asksBeforeLeaving()]).toEqual(["Saved as you type", false]);
});

test("typing that was refused is kept, and holds up an export", async () => {
  const { draft, write, draftsSaved, asksBeforeLeaving } = await editor();
  write.mockRejectedValue(new Error("too long"));
  draft.edit("text");
  await expect(draftsSaved()).rejects.toThrow("too long");
  expect([draft.value.value, draft.note, asksBeforeLeaving()]).toEqual(["text", "Not saved", true]);
});

test("typing is sent again when Python is back", async () => {
  const { draft, write } = await editor();
  const { stopped } = await import("../../src/bridge/state");
  stopped.value = "Python stopped.";
  write.mockRejectedValue(new Error("stopped"));
  draft.edit("text");
  await expect(draft.saved()).rejects.toThrow("stopped");
  write.mockReset();
  stopped.value = null;
  await vi.waitUntil(() => !draft.unsaved.value);
  expect([write.mock.calls, draft.error.value]).toEqual([[["text"]], null]);
});

test("typing is not called saved while the store fails", async () => {
  const { draft } = await editor();
  const { storageError } = await import("../../src/storage/autosave");
  draft.edit("text");
  await draft.saved();
  storageError.value = "full";
  expect(draft.note).toBe("Not saved");
});

test("typing does not follow into another workspace", async () => {
  const { draft, write } = await editor();
  const { adoptProfile } = await import("../../src/storage/autosave");
  draft.edit("text");
  adoptProfile(newProfile());
  await draft.saved();
  expect([draft.value.value, write.mock.calls]).toEqual([null, []]);
});
