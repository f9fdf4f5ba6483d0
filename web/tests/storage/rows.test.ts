/** What the store of rows does beyond the learners' use of it, which autosave.test.ts covers. */

import { openDB } from "idb";
import { expect, test } from "vitest";
import { RowStore } from "../../src/storage/rows";
import { rows } from "../tabs";

const reversed = async (text: unknown) => [...String(text)].reverse().join("");

function tab(decode = reversed) {
  const store = new RowStore("classes", { encode: reversed, decode });
  store.open();
  return store;
}

test("rows are stored as the codec gives them, and read back through it", async () => {
  const [one, two] = [tab(), tab()];
  await two.follow("week 1");
  await one.save("week 1", rows("mark"));
  expect(await (await openDB("classes")).getAll("rows")).toMatchObject([{ text: "kram" }]);
  expect((await two.news("week 1")).rows).toEqual(["mark"]);
  expect([await two.follow("week 1"), await two.rows("week 1")]).toEqual([["mark"], ["mark"]]);
});

test("rows that cannot be decoded close the store, and stay", async () => {
  await tab().save("week 1", rows("mark"));
  const locked = tab(() => Promise.reject(new DOMException("", "OperationError")));
  expect(await locked.follow("week 1")).toEqual([]);
  await locked.save("week 1", rows("comment"));
  expect([locked.error.value, locked.hasUnsaved]).toEqual([expect.stringMatching("read"), true]);
  expect(await tab().rows("week 1")).toEqual(["mark"]);
});

test("the news of one group does not use up another's", async () => {
  const [one, two] = [tab(), tab()];
  await one.save("week 1", rows("a"));
  await one.save("week 2", rows("b"));
  expect((await two.news("week 2")).rows).toEqual(["b"]);
  expect((await two.news("week 1")).rows).toEqual(["a"]);
});

test("a tab can begin again a group that it deleted itself", async () => {
  const store = tab();
  await store.save("week 1", rows("a"));
  await store.delete("week 1");
  await store.save("week 1", rows("b"));
  expect([await store.rows("week 1"), store.error.value]).toEqual([["b"], null]);
});
