/** Asking the browser to keep the work. */

import { expect, test, vi } from "vitest";
import { newTab, rows } from "../tabs";

const fail = () => Promise.reject(new Error());

test.each<[string, Partial<StorageManager> | undefined, boolean]>([
  ["has agreed before", { persisted: async () => true }, false],
  ["agrees", { persisted: async () => false, persist: async () => true }, false],
  ["refuses", { persisted: async () => false, persist: async () => false }, true],
  ["fails", { persisted: fail, persist: fail }, true],
  ["cannot be asked", undefined, true],
])("the warning in a browser that %s", async (_, storage, warns) => {
  vi.stubGlobal("navigator", { storage });
  newTab();
  const { askToPersist, mayBeEvicted } = await import("../../src/storage/persistence");
  await askToPersist();
  expect(mayBeEvicted.value).toBe(warns);
});

test("the browser is asked once a visit, and only when there is work", async () => {
  const persist = vi.fn(async () => true);
  vi.stubGlobal("navigator", { storage: { persisted: async () => false, persist } });
  for (const earlierVisits of [0, 1]) {
    newTab();
    const { openStorage, remember, save } = await import("../../src/storage/autosave");
    await openStorage();
    await remember({ mode: "technical" });
    expect(persist).toHaveBeenCalledTimes(2 * earlierVisits);
    await save(rows("run"));
    await save(rows("receipt"));
    expect(persist).toHaveBeenCalledTimes(earlierVisits + 1);
  }
});
