/** Typing becomes edits that name what was on the screen, and is kept until it is recorded. */

import { expect, test, vi } from "vitest";
import type { FieldState, Typing } from "../../src/protocol";
import { newProfile } from "../../src/storage/profile";
import { newTab } from "../tabs";

async function page() {
  const tab = newTab();
  const module = await import("../../src/storage/edits");
  const write = vi.fn(async (_typing: Typing) => {});
  const sent = () => write.mock.calls.map(([typing]) => typing);
  return { ...tab, ...module, write, sent, editor: new module.FieldEditor(write) };
}

/** A field in which these edits stand, each at revision 1. */
function field(standing: Record<string, string> = {}, replaced: Typing[] = []): FieldState {
  const versions = Object.entries(standing).map(([id, value]) => ({ value, edits: { [id]: 1 } }));
  const known = [...Object.keys(standing), ...replaced.map(({ id }) => id)].map((id) => [id, 1]);
  return { field: ["cost"], versions, known: Object.fromEntries(known) };
}

test("keys typed during a write share the next one, and revise one edit", async () => {
  const { editor, write, sent, asksBeforeLeaving } = await page();
  write.mockImplementationOnce(async () => {
    editor.type(field(), "ab");
    editor.type(field(), "abc");
  });
  editor.type(field(), "a");
  expect([editor.note, asksBeforeLeaving()]).toEqual(["Saving…", true]);
  await editor.saved();
  expect(sent()).toMatchObject([{ value: "a" }, { id: sent()[0].id, revision: 3, value: "abc" }]);
  expect([editor.note, asksBeforeLeaving()]).toEqual(["Saved as you type", false]);
});

test("typing does not replace a version that arrives after it began", async () => {
  const { editor, sent } = await page();
  editor.type(field({ old: "a" }), "ab");
  const later = field({ other: "x" });
  editor.type(later, "abc");
  await editor.saved();
  expect(sent().at(-1)?.saw).toEqual({ old: 1 });
  expect(editor.versions(later).map(({ value }) => value)).toEqual(["abc", "x"]);
});

test("the field follows another tab that replaced this tab's edit", async () => {
  const { editor, sent } = await page();
  editor.type(field(), "a");
  await editor.saved();
  const later = field({ other: "x" }, sent());
  expect(editor.value(later)).toBe("x");
  editor.type(later, "xy");
  await editor.saved();
  expect([sent()[1].saw, sent()[1].id === sent()[0].id]).toEqual([{ other: 1 }, false]);
});

test("typing changes one version of a conflict, and keeping one replaces them all", async () => {
  const { editor, sent } = await page();
  const both = field({ one: "a", two: "b" });
  editor.type(both, "ab");
  expect(editor.versions(both).map(({ value }) => value)).toEqual(["ab", "b"]);
  editor.replace(both, "b");
  await editor.saved();
  expect(sent()).toMatchObject([{ value: "b", saw: { one: 1, two: 1 } }]);
  expect(editor.versions(both)).toHaveLength(1);
});

test("typing that was refused is kept, and holds up an export but no other field", async () => {
  const { editor, write, sent, typingSaved, asksBeforeLeaving } = await page();
  write.mockImplementation(async ({ value }) => {
    if (value === "long") throw new Error("too long");
  });
  editor.type(field(), "long");
  editor.type({ ...field(), field: ["limits"] }, "short");
  await expect(typingSaved()).rejects.toThrow("too long");
  expect(sent().filter(({ value }) => value === "short")).toHaveLength(1);
  expect([editor.value(field()), editor.note]).toEqual(["long", "Not saved"]);
  expect(asksBeforeLeaving()).toBe(true);
});

test("typing is sent again when Python is back", async () => {
  const { editor, write, sent } = await page();
  const { stopped } = await import("../../src/bridge/state");
  stopped.value = "Python stopped.";
  write.mockRejectedValue(new Error("stopped"));
  editor.type(field(), "text");
  await expect(editor.saved()).rejects.toThrow("stopped");
  write.mockReset();
  stopped.value = null;
  await vi.waitUntil(() => !editor.unsaved.value);
  expect([sent(), editor.error.value]).toMatchObject([[{ value: "text" }], null]);
});

test("typing is not called saved while the store fails", async () => {
  const { editor } = await page();
  const { storageError } = await import("../../src/storage/autosave");
  editor.type(field(), "text");
  await editor.saved();
  storageError.value = "full";
  expect(editor.note).toBe("Not saved");
});

test("typing does not follow into another workspace", async () => {
  const { editor, sent } = await page();
  const { adoptProfile } = await import("../../src/storage/autosave");
  editor.type(field(), "text");
  adoptProfile(newProfile());
  await editor.saved();
  expect([editor.value(field()), sent()]).toEqual([undefined, []]);
});
