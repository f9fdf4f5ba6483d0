/** The marker's store: in the clear on a site, and behind a passphrase from disk. */

import { openDB } from "idb";
import { expect, test, vi } from "vitest";
import { denyStorage, failWrites, newTab, rows } from "../tabs";

vi.setConfig({ testTimeout: 60_000 }); // deriving a key is slow on purpose

const LAB = { id: "lab", title: "Lab 3" };
const DUE = { id: "due", setting: "due", value: "2027-03-01" };

/** A new tab, or with `entry` the reload of one. */
async function visit(address = "file:///bench.html", entry = { state: null as unknown }) {
  newTab();
  vi.stubGlobal("location", new URL(address));
  const replaceState = (state: unknown) => Object.assign(entry, { state });
  vi.stubGlobal("history", Object.assign(entry, { replaceState }));
  const modules = {
    ...(await import("../../src/marking/vault")),
    ...(await import("../../src/marking/classes")),
  };
  const opened = modules.openVault();
  await Promise.race([opened, new Promise((end) => modules.lock.subscribe((on) => on && end(on)))]);
  return { ...modules, entry, marks: () => modules.marksStore.rows(modules.vault()) };
}

async function marked() {
  const tab = await visit();
  await tab.choosePassphrase("first words");
  await tab.marksStore.save(tab.vault(), rows("ana 5"));
  await tab.addToClass(LAB, [DUE]);
  return tab;
}

test("a reload keeps the key, and a new tab asks for the passphrase", async () => {
  const reloaded = await visit(undefined, (await marked()).entry);
  expect([reloaded.lock.value, await reloaded.marks()]).toEqual([null, ["ana 5"]]);
  const second = await visit();
  expect([await second.enterPassphrase("wrong"), second.lock.value]).toEqual([false, "enter"]);
  await second.enterPassphrase("first words");
  expect(await second.classRows(LAB.id)).toEqual([DUE]);
});

test("a new passphrase leaves the work under a forgotten one as it is", async () => {
  await marked();
  const forgetful = await visit();
  await forgetful.choosePassphrase("other words");
  await forgetful.listClasses();
  expect([await forgetful.marks(), forgetful.classes.value]).toEqual([[], []]);
  const later = await visit();
  await later.enterPassphrase("first words");
  expect(await later.marks()).toEqual(["ana 5"]);
});

test("a row that another file wrote is left out, and reported", async () => {
  const tab = await marked();
  const db = await openDB("pybench:/:marks");
  await db.add("rows", { workspace: tab.vault(), text: "ana 10" });
  db.close();
  expect([await tab.marks(), tab.foreignRows.value]).toEqual([["ana 5", ""], true]);
});

test("a site asks for no passphrase, and one class is removed without the others", async () => {
  const [tab, other] = [await visit("http://lan.test/"), await visit("http://lan.test/")];
  for (const id of ["one", "two"]) await tab.addToClass({ ...LAB, id }, [DUE]);
  await other.deleteClass("one");
  await tab.addToClass({ ...LAB, id: "one" }, []);
  const kept = [await tab.classRows("two"), tab.classStore.error.value, tab.lock.value];
  expect(kept).toEqual([[DUE], null, null]);
});

test.each([denyStorage, () => failWrites("add")])(
  "a class stays in the tab unstored",
  async (fail) => {
    fail();
    const tab = await visit("https://bench.test/");
    await tab.addToClass(LAB, [DUE]);
    expect([tab.classes.value[0].title, await tab.classRows(LAB.id)]).toEqual([LAB.title, [DUE]]);
    expect(tab.classStore.error.value).not.toBeNull();
  },
);
