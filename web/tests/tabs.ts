/** A browser for unit tests. Its tabs share one IndexedDB, and each has its own copy of the modules. */

import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, vi } from "vitest";

const SITE = { textContent: JSON.stringify({ singleFile: "pybench.html" }) };

beforeEach(() => {
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.stubGlobal("document", { getElementById: () => SITE });
  vi.stubGlobal("location", new URL("https://bench.test/"));
  vi.stubGlobal("navigator", {});
  vi.stubGlobal("matchMedia", () => ({ matches: false }));
  vi.stubGlobal("self", globalThis);
});

afterEach(() => {
  vi.restoreAllMocks();
});

/**
 * Modules that are imported after this call belong to a new tab. To reload a tab, pass its
 * `session`. All tabs use the `sessionStorage` of the newest one.
 */
export function newTab(session = new Map<string, string>()) {
  const events = new EventTarget();
  vi.resetModules();
  vi.stubGlobal("addEventListener", events.addEventListener.bind(events));
  vi.stubGlobal("sessionStorage", {
    getItem: (key: string) => session.get(key) ?? null,
    setItem: (key: string, value: string) => session.set(key, value),
    removeItem: (key: string) => session.delete(key),
  });
  return {
    session,
    leave: () => events.dispatchEvent(new Event("pagehide")),
    asksBeforeLeaving: () => !events.dispatchEvent(new Event("beforeunload", { cancelable: true })),
  };
}

/** Makes one of IndexedDB's ways to write fail, until `mockRestore` is called on the result. */
export function failWrites(method: "add" | "put", error = "QuotaExceededError") {
  return vi.spyOn(IDBObjectStore.prototype, method).mockImplementation(() => {
    throw new DOMException("", error);
  });
}

export function denyStorage(): void {
  vi.spyOn(indexedDB, "open").mockImplementation(() => {
    throw new DOMException("", "SecurityError");
  });
}

/** One row for each text. A text such as "run 2" is the second state of the entry "run". */
export function rows(...texts: string[]) {
  return texts.map((text) => ({ id: text.split(" ")[0], text }));
}
