"""The bench as a learner drives it, by the names that they see."""

import re

from playwright.sync_api import expect

from pybench.maths.recipes import MAX_UPDATES
from tests.reference import REFERENCE

SECTIONS = ("Task and settings", "Details", "Files and history")
OPEN_SECTIONS = """try {
  sessionStorage["pybench:open-sections"] ??= "settings details files";
} catch {}"""
DROP = """(target, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
ON_ROWS = """async (added) => {
  const isLearners = (each) => !/:(marking|marks|classes)$/.test(each.name);
  const { name } = (await indexedDB.databases()).find(isLearners);
  const db = await new Promise((done) => {
    indexedDB.open(name).onsuccess = (event) => done(event.target.result);
  });
  const store = db.transaction("rows", "readwrite").objectStore("rows");
  const request = added ? store.add(added) : store.getAll();
  await new Promise((done) => { store.transaction.oncomplete = done; });
  db.close();
  return request.result;
}"""


def follow_link(page, part):
    """Go to a page by the header, through its menu if it is in one."""
    link = page.get_by_role("link", name=part, exact=True, include_hidden=True)
    header = page.get_by_role("navigation", name="Parts of the bench")
    header.wait_for()
    if not header.locator(link).is_visible():
        header.locator(".menu", has=link).get_by_role("button").click()
    header.locator(link).click()


class Bench:
    def __init__(self, page, url=None, *, mode="Technical", pace="Instant", sections=True):
        """With `sections`, the Bench starts with everything open that is one click away."""
        self.page = page
        self.active = page.get_by_test_id("active-model")
        self.candidate = page.get_by_test_id("stored-candidate")
        self.verdict = page.get_by_test_id("verdict")
        self.problem = page.locator("[data-testid=problem]:visible")
        self.history = page.get_by_role("region", name="History")
        if sections:
            page.add_init_script(OPEN_SECTIONS)
        if url:
            page.goto(url)
        self.wait_until_ready()
        if pace:  # only Technical mode has that control
            self.choose("Technical")
            for name in SECTIONS if sections else ():  # in a page that had already loaded
                if self.button(name).get_attribute("aria-expanded") == "false":
                    self.press(name)
            page.get_by_label("Pace").select_option(pace)
        if mode or pace:
            self.choose(mode or "Guided")

    def wait_until_ready(self):
        self.page.wait_for_selector("html[data-ready=true]", state="attached")

    def reload(self):
        self.page.reload()
        self.wait_until_ready()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        """Press buttons in turn: in the open dialog, or else on the page."""
        scope = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        for name in names:
            scope.get_by_role("button", name=name, exact=True).last.click()

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def go(self, part):
        follow_link(self.page, part)

    def open_stage(self, name):
        """Open a stage of the project, whatever its number."""
        stages = self.page.get_by_role("navigation", name="Stages of the project")
        stages.get_by_role("button", name=name).click()

    def expand(self, summary):
        self.page.get_by_text(summary, exact=True).first.click()

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(str(text))
        field.blur()

    def set_passphrase(self, passphrase):
        for label in ("Passphrase", "The same again"):
            self.type(label, passphrase)
        self.press("Set the passphrase")

    def adapt(self, strategy=None, updates=200):
        """Adapt, and wait until the candidate has `updates` in all."""
        if strategy:
            self.choose(strategy)
        self.press("Adapt")
        expect(self.candidate).to_contain_text(f"· {updates:,} training steps")
        expect(
            self.button("Adapt" if updates < MAX_UPDATES else "Freeze selection")
        ).to_be_enabled()

    def start_slow_training(self):
        self.press("Train baseline")
        self.type("Training steps", 2000)
        self.page.get_by_label("Pace").select_option("Slow")
        self.press("Adapt")
        expect(self.candidate).to_contain_text(re.compile(r"· \d\d+ training steps"))

    def release_replay(self):
        self.press("Train baseline")
        self.adapt("Replay")
        self.press("Freeze selection", "Release")
        self.expect_active("candidate")

    def expect_active(self, model):
        expect(self.active).to_have_attribute("data-model", model)

    def expect_eligible(self, eligible):
        expect(self.verdict).to_have_attribute("data-eligible", str(eligible).lower())

    def give(self, label, file):
        """Hand a file input a path, or a reference file by name."""
        self.page.get_by_label(label, exact=True).set_input_files(REFERENCE / file)

    def drop(self, files, on="body"):
        """Drop text files, given as a mapping of names to bytes, on the element `on` selects."""
        texts = [[name, data.decode()] for name, data in files.items()]
        self.page.locator(on).evaluate(DROP, texts)

    def stored_rows(self):
        return self.page.evaluate(ON_ROWS)

    def store_row(self, text):
        """Add a row to the first workspace, without the page's knowledge."""
        self.page.evaluate(ON_ROWS, {"workspace": "first", "text": text})

    def download(self, button, folder):
        with self.page.expect_download() as pending:
            self.press(button)
        path = folder / pending.value.suggested_filename
        pending.value.save_as(path)
        return path

    def open_workspace_menu(self):
        self.page.get_by_role("banner").get_by_role("button", name="Workspace").click()

    def export_workspace(self, folder):
        self.open_workspace_menu()
        path = self.download("Export workspace", folder)
        self.press("Close")
        return path

    def open_workspace(self, path):
        """Open a workspace file, and return what the page said of it."""
        self.give("Open", path)
        said = self.page.get_by_test_id("opened").inner_text()
        self.press("Dismiss")
        return said
