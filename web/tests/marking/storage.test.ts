/** The marker's store: a class's files, its settings and the typed marks. */

import { expect, test } from "vitest";
import { denyStorage, failWrites, newTab, rows } from "../tabs";

async function visit() {
  const tab = newTab();
  return { ...tab, ...(await import("../../src/marking/storage")) };
}

test("hand-ins add up, and a gradebook replaces the one before", async () => {
  const tab = await visit();
  for (const role of ["hand-ins", "gradebook"] as const)
    for (const name of ["old", "new"]) await tab.storeFile({ file: new File([name], name), role });
  const stored = await (await visit()).storedFiles();
  const found = await Promise.all(stored.map(async (it) => `${it.role} ${await it.file.text()}`));
  expect(found).toEqual(["gradebook new", "hand-ins new", "hand-ins old"]);
});

test("putting the class away keeps the marks, until they are erased too", async () => {
  const tab = await visit();
  await tab.storeFile({ file: new File([], "class.zip"), role: "hand-ins" });
  await tab.storeSetting("column", "Lab 3");
  await tab.storeMarks(rows("ana 5", "ben 6"));
  await tab.storeMarks(rows("ana 7"));
  const again = await visit();
  expect(await again.storedSettings()).toEqual({ due: "", column: "Lab 3" });
  await again.eraseClass();
  expect([await again.storedFiles(), (await again.storedSettings()).column]).toEqual([[], ""]);
  expect(await again.storedMarks()).toEqual(["ana 7", "ben 6"]);
  await again.eraseMarks();
  expect(await again.storedMarks()).toEqual([]);
});

test("marks that do not fit are kept with a warning, and stored later", async () => {
  const tab = await visit();
  const failure = failWrites("put");
  await tab.storeMarks(rows("ana 5"));
  expect([tab.marksUnsaved.value, tab.asksBeforeLeaving()]).toEqual([true, true]);
  failure.mockRestore();
  await tab.storeMarks(rows("ben 6"));
  expect([tab.marksUnsaved.value, tab.asksBeforeLeaving()]).toEqual([false, false]);
  expect(await (await visit()).storedMarks()).toEqual(["ana 5", "ben 6"]);
});

test("marking works where storage is denied", async () => {
  denyStorage();
  const tab = await visit();
  await tab.storeMarks(rows("ana 5"));
  expect([await tab.storedMarks(), tab.marksUnsaved.value]).toEqual([["ana 5"], true]);
});
