"""The browser's storage as the released page left it, and how to put it back into a browser.

It holds two workspaces. Zoë's is guided, at the third step, with two predictions and a new-only
run, and was never exported. Ana's, which the tab had open, holds an assignment, three checkpoints,
a release, a brief, the transfer cases, and a studio draft with its checks. Hers is what
`tests/fixtures/released/class/complete.json` was saved from.
"""

from tests.released.pinned import pinned

STORE = pinned("browser-store.json")

_RESTORE = """async ({ databases, sessionStorage: session }) => {
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath);
        for (const value of values) store.add(value);
      }
    };
    await new Promise((done, fail) => Object.assign(opening, { onsuccess: done, onerror: fail }));
    opening.result.close();
  }
  Object.assign(sessionStorage, session);
}"""


def restore(page, site_url):
    """Fill a fresh profile's storage for a site served at `/`. Open the site afterwards."""
    page.goto(site_url + "NOTICES.txt")
    page.evaluate(_RESTORE, STORE)


def stored_workspaces():
    """Each owner's profile, with the text of their rows."""
    stores = {store["name"]: store["values"] for store in STORE["databases"][0]["stores"]}
    return {
        profile["owner"]: profile
        | {"rows": [row["text"] for row in stores["rows"] if row["workspace"] == profile["id"]]}
        for profile in stores["profiles"]
    }
