"""Whose work it is, on a shared computer and on a second one."""

import json
import re

from playwright.sync_api import expect

from pybench import assign
from pybench.formats.course_files import write_assignment
from tests.browser.accessibility import expect_accessible
from tests.browser.bench import Bench
from tests.classroom.learners import BRIEF, assignment, submission
from tests.reference import REFERENCE

FORMATS = REFERENCE.parent / "formats"


def enrol(bench, learner, given=None):
    bench.drop({"lab.json": write_assignment(given or assignment())})
    bench.type("Your learner ID", learner)
    bench.press("Start the assignment")
    expect(bench.page.get_by_test_id("enrolment")).to_contain_text(learner)


def expect_page(bench, name):
    expect(bench.page.locator("nav [aria-current]")).to_have_text(name)


def refuse_to_persist(page):
    """Chromium's own answer depends on how much its profile has used the site."""
    page.add_init_script(
        "navigator.storage.persisted = navigator.storage.persist = async () => false"
    )


def test_a_shared_computer(page, site_url, tmp_path):
    refuse_to_persist(page)
    bench = Bench(page, site_url)
    bench.release_replay()
    bench.choose("Guided")
    bench.press("Next")
    bench.open_workspace_menu()
    bench.type("Whose work is this?", "<b>L-01</b>")
    expect(page.get_by_role("dialog")).to_contain_text("may delete")
    expect(page.get_by_text("may delete your work")).to_have_count(1)
    page.evaluate("sessionStorage.clear()")  # as in the next learner's tab
    bench.reload()
    expect(page.get_by_test_id("found-work")).to_contain_text("<b>L-01</b>")
    bench.press("Start another workspace")
    expect(page.get_by_test_id("found-work")).to_have_count(0)

    bench.open_workspace_menu()
    bench.type("Whose work is this?", "L-02")
    bench.press("Switch to <b>L-01</b>")
    bench.expect_active("candidate")
    before = bench.stored_rows()
    bench.press("Delete the work of L-02", "Delete it")
    expect(bench.button("Switch to L-02")).to_have_count(0)
    assert bench.stored_rows() == before

    bench.press("Clear this computer…")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Not yet exported.*<b>L-01</b>"))
    expect_accessible(page, "the question")
    exported = bench.download("Export this workspace first", tmp_path)
    bench.press("Delete everything")
    expect(page.get_by_label("Whose work is this?")).to_have_value("")
    expect(bench.active).to_have_count(0)  # Python begins again only once the new store is open
    assert bench.stored_rows() == []
    bench.press("Close")

    assert "workspace of <b>L-01</b>" in bench.open_workspace(exported)
    bench.expect_active("candidate")
    expect(page.get_by_label("Steps of the guide")).to_have_attribute("value", "2")
    expect(page.get_by_test_id("unexported")).to_have_count(0)
    assert "Nothing new" in bench.open_workspace(exported)

    workspace = json.loads(exported.read_bytes())
    workspace["workspace"]["owner"] = "L-03"
    receipt = next(entry for entry in workspace["entries"] if entry["kind"] == "receipt")
    receipt["candidate"]["parameters"][12] = 5.0
    exported.write_text(json.dumps(workspace))
    bench.give("Open", exported)
    expect_accessible(page, "whose file it is")
    bench.press("No, open it as a workspace of its own")
    expect(page.get_by_test_id("opened")).to_contain_text("candidate.old_mse is stated as")
    bench.expect_active("baseline")


def test_a_classmates_file_and_ones_own(page, site_url, tmp_path):
    refuse_to_persist(page)
    bench = Bench(page, site_url)
    enrol(bench, "ana")
    bench.open_stage("Hand in")
    expect(page.get_by_test_id("eviction")).to_be_visible()
    bench.open_stage("Decide")
    bench.type("Cost", "x" * 20_001)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("20,001.*20,000"))
    bench.open_stage("Hand in")
    bench.press("Save the submission")
    expect(bench.problem).to_contain_text("not saved")
    bench.open_stage("Decide")
    bench.type("Cost", "A first thought.")

    bench.drop({"ben.json": submission("Ben Okafor")})
    expect(page.get_by_test_id("enrolment")).to_contain_text("Ben Okafor")
    bench.press("Back to ana")
    expect(page.get_by_label("Cost")).to_have_value("A first thought.")
    bench.open_workspace_menu()
    bench.press("Merge the work of Ben Okafor", "Merge the experiments only")
    expect(page.get_by_test_id("opened")).to_contain_text("1 experiment")
    bench.open_stage("Hand in")
    assert bench.download("Save the submission", tmp_path).name.startswith("ana-")

    bench.drop({"ana.json": submission()})
    bench.open_stage("Decide")
    versions = page.get_by_role("group", name="Versions of Cost")
    expect(versions).to_contain_text("A first thought.")
    expect_accessible(page, "a conflict")
    versions.locator("div", has_text=BRIEF.cost).get_by_role("button").click()
    expect(page.get_by_label("Cost", exact=True)).to_have_value(BRIEF.cost)
    expect(page.get_by_test_id("project-progress")).to_have_text("9 of 10 done")

    enrol(bench, "Zoë")
    expect(page.get_by_label("Cost")).to_have_value("")


def test_work_before_an_assignment_and_two_assignments_with_one_title(page, site_url):
    bench = Bench(page, site_url, mode=None, pace=None)
    page.locator(".options button").first.click()
    expect(page.get_by_test_id("unexported")).to_be_visible()
    bench.drop({"lab.json": write_assignment(assignment())})
    bench.type("Your learner ID", "ana")
    bench.press("Start the assignment", "Yes, use the workspace of an unnamed learner")
    expect(page.get_by_test_id("enrolment")).to_contain_text("ana")
    bench.open_stage("Decide")
    bench.type("Cost", "Week 1.")
    enrol(bench, "Zoë")
    enrol(bench, "ana", assign(["ana"], title="Lab 3"))
    expect(page.get_by_label("Cost")).to_have_value("")
    bench.press(f"Go to {assignment().terms.label}")
    expect(page.get_by_label("Cost")).to_have_value("Week 1.")
    bench.go("Bench")
    expect(page.locator(".prediction.seen")).to_be_visible()  # it needs the first answer


def test_a_drop_on_any_page_goes_where_its_kind_belongs(page, site_url):
    bench = Bench(page, site_url)
    bench.press("Train baseline", "Freeze selection")
    for name, part in (("suite", "Evidence"), ("checkpoint", "Bench")):
        bench.drop({"file.json": (FORMATS / f"{name}-v1.json").read_bytes()})
        expect_page(bench, part)
    bench.drop({"notes.txt": b"Dear diary"})
    expect(bench.problem).to_contain_text("notes.txt was refused")
    bench.drop({"receipt.json": (FORMATS / "receipt-v1.json").read_bytes()})
    bench.press("Close")
    bench.drop({"solution.py": b"# from a file"})
    expect(page.locator(".editor")).to_contain_text("# from a file")
    bench.drop({"manifest.json": (FORMATS / "studio-manifest-v1.json").read_bytes()})
    expect(page.get_by_test_id("opened-manifest")).to_be_visible()


def test_two_tabs_agree_on_what_is_exported_typed_and_deleted(page, second_tab, site_url, tmp_path):
    one = Bench(page, site_url)
    one.start_slow_training()
    two = Bench(second_tab, site_url, pace=None)
    two.go("Project")
    two.open_stage("Decide")
    two.type("Cost", "Typed meanwhile.")
    expect(two.page.get_by_text("Saved as you type")).to_be_visible()
    one.go("Project")
    one.open_stage("Hand in")
    one.type("Your name or ID", "Ana")
    assert "Typed meanwhile." in one.download("Save the submission", tmp_path).read_text("utf-8")
    expect(two.page.get_by_test_id("unexported")).to_have_count(0)

    one.go("Bench")
    one.press("Freeze selection")
    two.open_workspace_menu()
    two.press("Delete this workspace…")
    expect(two.page.get_by_role("dialog")).to_contain_text("Not yet exported")
    two.press("Delete it")
    expect(page.get_by_test_id("storage-error")).to_contain_text("deleted in another tab")
    one.press("Step")
    expect(page.get_by_test_id("unexported")).to_be_visible()
    assert one.stored_rows() == []


def test_a_frame_that_blocks_downloads_leaves_the_work_unexported(cold_page, site_url):
    sandbox = "allow-scripts allow-same-origin"
    host = f'<iframe src="{site_url}" sandbox="{sandbox}" width="1300" height="700"></iframe>'
    cold_page.route("**/course", lambda route: route.fulfill(body=host, content_type="text/html"))
    cold_page.goto(f"{site_url}course")
    bench = Bench(cold_page.frames[1], pace=None, sections=False)
    bench.press("Train baseline")
    bench.open_workspace_menu()
    bench.press("Export workspace", "It did not arrive")
    text = bench.page.get_by_label("Copy all of this").input_value()
    assert json.loads(text)["entries"][0]["kind"] == "experiment"
    expect(bench.page.get_by_test_id("unexported")).to_have_count(1)
    bench.press("I have the file")
    expect(bench.page.get_by_test_id("unexported")).to_have_count(0)
