"""The studio in a real browser: the learner's path, and what the sandbox keeps from their code."""

import json
import re

import pytest
from playwright.sync_api import expect

from pybench.cli import main
from pybench.decision.workspace import Workspace
from pybench.formats.course_files import read_manifest
from pybench.formats.workspace_files import open_workspace
from pybench.studio.records import code_digest
from pybench.studio.source import starter
from pybench.studio.status import studio_status
from tests.browser.accessibility import LAPTOP, PHONE_IN_THE_DARK, expect_accessible
from tests.browser.bench import Bench
from tests.browser.time_limits import shortened
from tests.listener import listening
from tests.studio.solutions import LOOPS, PROBE, RIGHT, edited, in_mse, with_step


class Studio(Bench):
    def __init__(self, page, url):
        super().__init__(page, url, mode=None, pace=None)
        self.editor = page.get_by_role("textbox", name="Your code")
        self.summary = page.get_by_test_id("checks-summary")
        self.manifest = page.get_by_test_id("manifest")
        self.comparison = page.get_by_test_id("manifest-comparison")
        self.progress = page.get_by_test_id("studio-progress")
        self.enter()

    def enter(self):
        """Go to the studio, which here starts a sandbox only when a run needs one."""
        self.page.evaluate("timeLimits.spareSandboxMs = 1e9")
        self.go("Studio")

    def write(self, code):
        self.editor.focus()
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(code)
        self.expect_saved()

    def expect_saved(self):
        expect(self.page.get_by_test_id("draft-state")).to_have_text("Saved as you type")

    def run(self, button="Run checks"):
        self.press(button)
        self.progress.wait_for(state="detached")

    def check(self, code, summary):
        self.write(code)
        self.run()
        expect(self.summary).to_contain_text(summary)

    def come_back(self):
        self.reload()
        self.enter()

    def code(self, folder):
        return self.download("Download code", folder).read_text(encoding="utf-8")


@pytest.fixture
def studio(page, site_url):
    return Studio(page, site_url)


def test_from_a_mistake_to_a_reproduced_manifest(studio, tmp_path):
    page = studio.page
    studio.write(edited("0.02 and", "0.02 or") + "print('é' * 500)")
    studio.type("Seeds", 500)
    studio.press("Run plan")
    expect(studio.problem).to_contain_text("from 1 to 100")
    studio.type("Seeds", 2)
    studio.type("Training steps", 20)
    page.get_by_role("checkbox", name="Pseudo-replay").check()
    page.get_by_label("Your own training step").select_option("replay")
    studio.run("Run plan")
    expect(studio.summary).to_contain_text("13 of 19 checks passed")
    expect(page.get_by_test_id("checks-gate")).to_contain_text("and, not or")
    expect(studio.manifest).to_contain_text("Write def update_step(")

    studio.expand("All drafts")
    expect_accessible(page, "failed checks", PHONE_IN_THE_DARK)

    with shortened(page, spareSandboxMs=0):
        studio.go("Bench")
        studio.go("Studio")
        expect(page.get_by_title("Sandbox for your code")).to_be_attached()
    studio.write(with_step())
    expect(studio.summary).to_contain_text("changed since")
    studio.run("Run plan")
    expect(studio.summary).to_contain_text("22 of 22 checks passed")
    expect(studio.manifest.get_by_role("cell", name="finished")).to_have_count(10)
    expect(studio.manifest.get_by_role("cell", name="Your step")).to_have_count(2)
    expect(studio.comparison).to_have_count(0)
    studio.run("Run again and compare")
    expect(studio.comparison).to_have_attribute("data-reproduced", "true")
    expect_accessible(page, "a manifest", LAPTOP)

    # What the browser wrote repeats on the command line.
    manifest, code = (studio.download(f"Download {it}", tmp_path) for it in ("manifest", "code"))
    assert read_manifest(manifest.read_bytes()).code_digest == code_digest(with_step())
    native = tmp_path / "native.json"
    assert main(["studio", "run", str(code), "--repeat", str(manifest), "--out", str(native)]) == 0

    fields = json.loads(native.read_bytes())
    fields["rows"][1]["eligible"] = True
    fields["rows"][2]["seed"] = 9
    native.write_text(json.dumps(fields))
    studio.give("Open a manifest", native)
    expect(studio.comparison).to_have_attribute("data-reproduced", "false")
    for words in ("eligible was true", "has no row", "not planned"):
        expect(studio.comparison).to_contain_text(words)
    studio.give("Open a manifest", code)
    expect(studio.problem).to_contain_text("not a studio manifest")

    workspace = Workspace()
    open_workspace(studio.export_workspace(tmp_path).read_bytes(), workspace)
    assert re.search("3 checks passed.*10 of 10", studio_status(workspace.store))


def test_no_draft_is_lost_to_a_reload_a_reset_a_file_or_another_tab(
    studio, second_tab, site_url, tmp_path
):
    studio.write("# first")
    studio.page.keyboard.type(" draft")
    studio.expect_saved()
    studio.come_back()
    expect(studio.editor).to_have_text("# first draft")

    other = Studio(second_tab, site_url)
    studio.write("# this tab")
    expect(other.editor).to_have_text("# this tab")
    other.write("# other tab")
    expect(studio.editor).to_have_text("# other tab")
    studio.press("Reset to starter")
    expect(studio.editor).to_contain_text("def predict")
    assert studio.code(tmp_path) == starter()
    expect(other.editor).to_contain_text("def predict")

    notepad = tmp_path / "mine.py"
    notepad.write_bytes("# Zoë\r\nx = 1\r\n".encode("utf-8-sig"))
    studio.give("Open a .py file", notepad)
    expect(studio.editor).to_contain_text("Zoë")
    notepad.write_bytes("# other".encode("utf-16"))
    studio.give("Open a .py file", notepad)
    expect(studio.problem).to_contain_text("UTF-8")
    studio.write("#" * 50_001)
    expect(studio.problem).to_contain_text("past 50,000 characters")
    assert studio.code(tmp_path) == "# Zoë\nx = 1\n"

    studio.expand("All drafts")
    for text in ("# first draft", "# this tab", "# other tab"):
        studio.press(f"Restore draft {code_digest(text)[:8]}")
        expect(studio.editor).to_have_text(text)

    studio.expect_saved()
    unseen = {"kind": "edit", "field": ["studio", "code"], "value": "# other tab\nx = 2"}
    studio.store_row(json.dumps(unseen | {"id": "a", "time": "2020-01-01T00:00:00Z"}))
    studio.come_back()
    versions = studio.page.get_by_role("group", name="Versions of your code")
    versions.locator("div", has_text="2: x = 2").get_by_role("button").click()
    expect(studio.editor).to_contain_text("x = 2")
    expect(versions).to_have_count(0)


def test_runaway_code_is_stopped_and_loses_nothing(studio, tmp_path):
    studio.go("Bench")
    studio.press("Train baseline")
    studio.go("Studio")
    studio.check(in_mse("import os", "os.abort()"), "crashed")
    with shortened(studio.page, studioSecondMs=200):
        studio.write(in_mse("while True: pass"))
        studio.page.keyboard.press("ControlOrMeta+Enter")
        expect(studio.summary).to_contain_text(re.compile("limit of 10 s.*loop"))
        studio.button("Go to line 13").press("Enter")
        studio.page.keyboard.press("Tab")
        assert studio.code(tmp_path) == in_mse("    while True: pass")

    in_c = in_mse("import itertools", "sum(itertools.count())")
    with shortened(studio.page, studioSecondMs=200, overrunMs=0):
        studio.check(in_c, "time limit of 10 s")
    with shortened(studio.page, studioSecondMs=20, overrunMs=0):
        studio.press("Run again with more time")
        expect(studio.summary).to_contain_text("time limit of 40 s")
    studio.come_back()
    studio.expect_active("baseline")
    expect(studio.summary).to_contain_text("2 of 19 checks passed")
    expect(studio.summary).not_to_contain_text("changed since")
    assert studio.code(tmp_path) == in_c


def test_a_plan_that_is_stopped_or_left_keeps_a_row_for_every_run(studio):
    in_the_plan = "(seed, update) == (2, 9) and len(examples) > 128"  # no check asks for this
    studio.write(edited("    rng = ", f"    while {in_the_plan}: pass\n    rng = "))
    studio.type("Training steps", 10)
    studio.press("Run plan")
    expect(studio.progress.get_by_role("progressbar")).to_have_attribute("value", "23")
    (sandboxed,) = studio.page.workers
    with sandboxed.expect_event("close"):
        studio.press("Stop")
    expect(studio.manifest).to_contain_text("You stopped this run.")
    expect(studio.manifest.get_by_role("cell", name="finished")).to_have_count(4)
    expect(studio.manifest.get_by_role("cell", name="not run")).to_have_count(11)

    studio.press("Run plan")
    expect(studio.progress).to_contain_text("Declared: Seeds 1–5")
    studio.come_back()
    expect(studio.manifest.get_by_role("cell", name="not run")).to_have_count(15)
    expect(studio.summary).to_contain_text("This run has not ended")


@pytest.fixture
def listener():
    with listening() as listener:
        yield listener


def test_the_code_reaches_neither_the_network_nor_the_stored_work(
    studio, site_url, listener, guard
):
    address, asked = listener
    studio.check(PROBE.format(site=site_url, listener=address) + LOOPS, "19 of 19 checks passed")
    assert studio.page.get_by_test_id("printed").inner_text().splitlines() == [
        "origin null",
        "bench loaded False",
        "page refused",
        "listener refused",
        "storage refused",
        "caches refused",
    ]
    studio.page.goto(f"http://{address}/control")
    assert asked == ["/control"]
    provoked = ("Failed to fetch", address, site_url)
    guard.problems[:] = [it for it in guard.problems if not any(word in it for word in provoked)]


def test_it_works_in_the_single_file(page, single_file):
    studio = Studio(page, single_file.as_uri())
    studio.write(RIGHT["arrays"] + "import js\nprint(js.origin, '<b>text</b>')\n")
    studio.type("Seeds", 1)
    studio.type("Training steps", 5)
    studio.run("Run plan")
    expect(studio.summary).to_contain_text("19 of 19 checks passed")
    expect(studio.manifest.get_by_role("cell", name="finished")).to_have_count(3)
    expect(page.get_by_test_id("printed")).to_have_text("null <b>text</b>")


def test_the_keyboard_leaves_the_editor(studio):
    keyboard = studio.page.keyboard
    for key, reached in (
        ("Tab", studio.page.get_by_text("All drafts", exact=True)),
        ("Shift+Tab", studio.button("Reset to starter")),
    ):
        studio.editor.focus()
        keyboard.press("Escape")
        keyboard.press(key)
        expect(reached).to_be_focused()
