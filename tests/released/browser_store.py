"""The browser's storage as each released page left it, and how to put it back into a browser.

5ab45f5 stored two workspaces. Zoë's is guided, at the third step, with two predictions and a
new-only run, and was never exported. Ana's, which the tab had open, holds an assignment, three
checkpoints, a release, a brief, the transfer cases, and a studio draft with its checks. Hers is
what `tests/fixtures/released/class/complete.json` was saved from.

7237dba stored Zoë's workspace, with two guide answers, an assignment, a release, half a brief, one
transfer answer and studio code. Its store of marks holds the assignment, a gradebook, a zip with
two hand-ins, a deadline, and marks typed for Ana and Ben. A `File` is written out in base64.
"""

from base64 import b64decode

from tests.released.pinned import pinned

STORES = {"5ab45f5": pinned("browser-store.json"), "7237dba": pinned("browser-store-7237dba.json")}

_RESTORE = """async ({ databases, sessionStorage: session }) => {
  const asFile = ({ base64, name, ...about }) =>
    new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt())], name, about);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath);
        for (const [at, value] of values.entries())
          store.add(value.file ? { ...value, file: asFile(value.file) } : value, keys?.[at]);
      }
    };
    await new Promise((done, fail) => Object.assign(opening, { onsuccess: done, onerror: fail }));
    opening.result.close();
  }
  Object.assign(sessionStorage, session);
}"""


def restore(page, site_url, release):
    """Fill a fresh profile's storage for a site served at `/`. Open the site afterwards."""
    page.goto(site_url + "NOTICES.txt")
    page.evaluate(_RESTORE, STORES[release])


def restore_from_disk(page, local_file):
    """Fill the storage that local files share, with the class and marks of 7237dba."""
    marking = STORES["7237dba"]["databases"][1] | {"name": "pybench:single-file:marking"}
    page.goto(local_file.as_uri())
    page.evaluate(_RESTORE, {"databases": [marking], "sessionStorage": {}})


def stored_workspaces(release):
    """Each owner's profile, with the text of their rows."""
    learners = STORES[release]["databases"][0]
    stores = {store["name"]: store["values"] for store in learners["stores"]}
    return {
        profile["owner"]: profile
        | {"rows": [row["text"] for row in stores["rows"] if row["workspace"] == profile["id"]]}
        for profile in stores["profiles"]
    }


def stored_class():
    """The class's files by name, and the text of each row of marks, as 7237dba stored them."""
    stores = {s["name"]: s["values"] for s in STORES["7237dba"]["databases"][1]["stores"]}
    files = {row["file"]["name"]: b64decode(row["file"]["base64"]) for row in stores["files"]}
    return files, stores["marks"]
