/** The learners' store, through the functions that the page calls. */

import { openDB } from "idb";
import { describe, expect, test, vi } from "vitest";
import { newProfile } from "../../src/storage/profile";
import { denyStorage, failWrites, newTab, rows } from "../tabs";

const DATABASE = "pybench:/";

/** Opens the bench, and reads the rows as the page does when Python starts. */
async function visit(session?: Map<string, string>) {
  const tab = newTab(session);
  const autosave = await import("../../src/storage/autosave");
  await autosave.openStorage();
  return { ...tab, ...autosave, rowsAtStart: await autosave.allRows() };
}

/** Every row in the store, read without the bench's own code. */
async function rawRows() {
  const database = await openDB(DATABASE);
  const all = await database.getAll("rows");
  database.close();
  return all;
}

describe("one tab", () => {
  test("a reload finds the rows and the choices", async () => {
    const tab = await visit();
    await tab.save(rows("baseline", "run"), { owner: "Zoë", guideStep: 3 });
    const again = await visit(tab.session);
    expect(again.rowsAtStart).toEqual(["baseline", "run"]);
    expect(again.profile.value).toEqual(tab.profile.value);
    expect(again.profile.value).toMatchObject({ owner: "Zoë", hasWork: true, unexported: true });
    expect(again.foundWork.value).toBe(false);
  });

  test("a new tab says that it found work only if there is some", async () => {
    const tab = await visit();
    await tab.remember({ mode: "technical" });
    expect((await visit()).foundWork.value).toBe(false);
    await tab.save(rows("run"));
    expect((await visit()).foundWork.value).toBe(true);
  });

  test("a later state of an entry replaces the earlier one", async () => {
    const tab = await visit();
    await tab.save(rows("run 1", "receipt"));
    await tab.save(rows("run 2"));
    expect(await tab.allRows()).toEqual(["receipt", "run 2"]);
  });

  test("choices survive a reload that aborts their write, but claims about rows do not", async () => {
    const tab = await visit();
    await tab.remember({ guideStep: 1 });
    const aborted = failWrites("put", "AbortError");
    await tab.remember({ guideStep: 2, pace: "Slow", controls: "{}", hasWork: true });
    tab.leave();
    aborted.mockRestore();
    const again = await visit(tab.session);
    const expected = { guideStep: 2, pace: "Slow", controls: "", hasWork: false };
    expect(again.profile.value).toMatchObject(expected);
    expect((await visit()).profile.value).toMatchObject(expected);
  });

  test("an export counts only if no work came after the file was made", async () => {
    const tab = await visit();
    await tab.save(rows("run"));
    const markEarlyFile = tab.exportMarker();
    await tab.save(rows("receipt"));
    await markEarlyFile();
    expect(tab.profile.value.unexported).toBe(true);
    await tab.exportMarker()();
    expect(tab.profile.value.unexported).toBe(false);
  });

  test("guide answers that a release kept in the profile are handed on as a row", async () => {
    const tab = await visit();
    const database = await openDB(DATABASE);
    await database.put("profiles", { id: "first", predictions: { forget: "worse" } });
    await tab.save(rows("run"));
    for (const [run, answers] of [await tab.allRows(), await tab.storedRows("first")]) {
      expect(run).toBe("run");
      expect(JSON.parse(answers).preferences.predictions).toEqual({ forget: "worse" });
    }
  });

  test("a row that cannot be read is handed on and never replaced", async () => {
    await (await visit()).save(rows("run 1"));
    const database = await openDB(DATABASE);
    await database.add("rows", { workspace: "first", text: '{"kind": "run", "id' });
    const before = await rawRows();
    const tab = await visit();
    expect(tab.rowsAtStart).toEqual(before.map((row) => row.text));
    await tab.save(rows("run 2"));
    expect((await rawRows()).slice(0, 2)).toEqual(before);
  });
});

describe("two tabs", () => {
  test("each takes in the other's rows once, and replaces none of them", async () => {
    const [one, two] = [await visit(), await visit()];
    await Promise.all([one.save(rows("run a")), two.save(rows("run b"))]);
    await two.save(rows("run c"));
    expect(await one.rowsFromOtherTabs()).toEqual(["run c"]);
    expect(await two.rowsFromOtherTabs()).toEqual(["run a"]);
    expect(await one.rowsFromOtherTabs()).toEqual([]);
    expect((await visit()).rowsAtStart).toEqual(["run a", "run c"]);
  });

  test("a write is announced to the other", async () => {
    const [one, two] = [await visit(), await visit()];
    const heard = new Promise((resolve) => {
      two.otherTabs.onmessage = ({ data }) => resolve(data);
    });
    await one.save(rows("run"));
    expect(await heard).toBe(one.profile.value.id);
  });

  test("they share the identity and the owner, and each keeps its own mode", async () => {
    const [one, two] = [await visit(), await visit()];
    await one.remember({ owner: "Ana", mode: "technical" });
    await two.remember({ pace: "Slow" });
    const { identity } = one.profile.value;
    expect(two.profile.value).toMatchObject({ identity, owner: "Ana", mode: "guided" });
    expect(await one.sharedProfile()).toMatchObject({ mode: "technical", pace: "Slow" });
  });

  test("an export counts in both, unless it lacks the other's rows", async () => {
    const [one, two] = [await visit(), await visit()];
    await two.save(rows("run"));
    await one.exportMarker()();
    expect(one.profile.value.unexported).toBe(true);
    await one.rowsFromOtherTabs();
    await one.exportMarker()();
    await two.rowsFromOtherTabs();
    expect(two.profile.value.unexported).toBe(false);
  });

  test.each(["writes", "reads"])("a deleted workspace stays so when the other %s", async (act) => {
    const [one, two] = [await visit(), await visit()];
    await one.save(rows("run"));
    await one.exportMarker()();
    await two.deleteStored("first");
    await (act === "writes" ? one.save(rows("receipt")) : one.rowsFromOtherTabs());
    expect(one.storageError.value).toMatch("deleted");
    expect(one.profile.value.unexported).toBe(true);
    expect(await rawRows()).toEqual([]);
  });
});

describe("several workspaces", () => {
  async function anaThenBen() {
    const now = vi.spyOn(Date, "now").mockReturnValue(1);
    const ana = await visit();
    await ana.save(rows("run ana"), { owner: "Ana" });
    now.mockReturnValue(2);
    const ben = await visit();
    ben.adoptProfile(newProfile("second"));
    await ben.save(rows("run ben"), { owner: "Ben" });
    return { ana, ben };
  }

  test("a reload returns to the tab's own, and a new tab opens the last used", async () => {
    const { ana } = await anaThenBen();
    expect(await ana.rowsFromOtherTabs()).toEqual([]);
    expect((await visit(ana.session)).rowsAtStart).toEqual(["run ana"]);
    expect((await visit()).rowsAtStart).toEqual(["run ben"]);
  });

  test("deleting one leaves the other", async () => {
    const { ben } = await anaThenBen();
    await ben.deleteStored("first");
    expect((await ben.storedProfiles()).map(({ owner }) => owner)).toEqual(["Ben"]);
    expect((await rawRows()).map(({ text }) => text)).toEqual(["run ben"]);
  });

  test("clearing the computer erases all, and other tabs stop saving", async () => {
    const { ana, ben } = await anaThenBen();
    const eraseMarks = vi.fn(async () => {});
    ben.onClearComputer(eraseMarks);
    await ben.eraseEverything();
    expect(eraseMarks).toHaveBeenCalledOnce();
    expect([await ben.storedProfiles(), ben.profile.value.owner]).toEqual([[], ""]);
    await ana.save(rows("late"));
    await ben.save(rows("new"));
    expect(ana.storageError.value).toMatch("cleared");
    expect((await rawRows()).map(({ text }) => text)).toEqual(["new"]);
  });
});

describe("a store that fails", () => {
  test.each([
    ["QuotaExceededError", "full"],
    ["UnknownError", "UnknownError"],
  ])("%s is reported, and the rows are stored later", async (error, cause) => {
    const tab = await visit();
    const failure = failWrites("add", error);
    await tab.save(rows("run"));
    expect(tab.storageError.value).toMatch(cause);
    expect([await tab.allRows(), await rawRows()]).toEqual([["run"], []]);
    failure.mockRestore();
    await tab.save(rows("receipt"));
    expect(tab.storageError.value).toBeNull();
    expect((await visit()).rowsAtStart).toEqual(["run", "receipt"]);
  });

  test("denied storage is reported, and the rows stay in the tab", async () => {
    denyStorage();
    const tab = await visit();
    await tab.save(rows("run"));
    expect(tab.storageError.value).toMatch("SecurityError");
    expect([tab.everStored.value, await tab.allRows()]).toEqual([false, ["run"]]);
  });

  test("a store from a newer bench is left as it is", async () => {
    const open = await visit();
    await open.save(rows("run 1"));
    (await openDB(DATABASE, 99)).close();
    const before = await rawRows();
    const later = await visit();
    await Promise.all([open.save(rows("run 2")), later.save(rows("run 3"))]);
    expect(open.storageError.value).toMatch("elsewhere");
    expect(later.storageError.value).toMatch("VersionError");
    expect(await rawRows()).toEqual(before);
  });
});
