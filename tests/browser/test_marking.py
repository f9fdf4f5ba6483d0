"""A class on the Marking page: from the platform's zip, over the desk, to the gradebook."""

import re

from playwright.sync_api import expect

from pybench import grade
from pybench.formats.course_files import write_assignment
from tests.browser.accessibility import LAPTOP, PHONE_IN_THE_DARK, expect_accessible
from tests.browser.bench import Bench
from tests.classroom import learners
from tests.classroom.classes import own_work, unzipped, zipped
from tests.classroom.learners import altered, assignment

MARKING = "[data-testid=marking]"
EXPORT = "Student,ID,SIS Login ID,Lab 3 (771)\r\n  Points Possible,,,100\r\nA,41,00429,{}\r\n"


def test_a_class_from_its_zip_to_its_gradebook(page, site_url, tmp_path):
    files = {
        "lopesa_41_910_w.json": own_work("ana"),
        "okaforben_LATE_42_920_w.zip": zipped({"w.json": own_work("Ben Okafor")}),
        "martinz_43_930_w.json": altered(own_work("Zoë"), learners.cut_run),
    }
    (tmp_path / "submissions.zip").write_bytes(zipped(files))
    bench = Bench(page, site_url)
    bench.give("Open", tmp_path / "submissions.zip")
    summary, desk = page.get_by_test_id("marking-summary"), page.get_by_test_id("desk")
    expect(summary).to_contain_text("own copy")
    lab = write_assignment(assignment())
    bench.drop({"lab.json": lab, "g.csv": EXPORT.format("").encode()}, on=MARKING)
    expect(summary).to_contain_text(re.compile("2 with no.*1 to look.*1 not"))
    expect(bench.active).to_have_count(0)
    expect_accessible(page, "the class", PHONE_IN_THE_DARK)

    bench.press("Mark the briefs")
    expect(desk).to_contain_text("ana made three runs")
    page.get_by_label("Brief: evidence").focus()
    page.keyboard.type("10\n7,5\n5\n10\n<b>Clear</b>")
    page.keyboard.press("Control+Enter")
    expect(desk).to_contain_text("Ben Okafor made three runs")
    expect(page.get_by_label("Brief: evidence")).to_be_focused()
    page.keyboard.type("11")
    expect(desk).to_contain_text("0 to 10")
    bench.press("Next")
    expect(desk).to_contain_text("missing or was refused")
    expect_accessible(page, "the desk", PHONE_IN_THE_DARK, LAPTOP)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_test_id("desk-total")).to_have_text("75.5 of 100")

    bench.reload()
    bench.go("Marking")
    expect(summary).to_contain_text("1 not handed in")
    week_2 = lab.replace(assignment().terms.title.encode(), b"Week 2")
    bench.drop({"li.json": own_work("李雷"), "week2.json": week_2}, on=MARKING)
    expect(bench.problem).to_contain_text("another assignment")
    expect(summary).to_contain_text("1 not handed in")
    expect(page.get_by_test_id("gradebook-notes")).to_contain_text("the points of 1 learner")
    filled = bench.download("Save the filled gradebook", tmp_path)
    assert filled.read_bytes().decode() == EXPORT.format("75.5")
    feedback = unzipped(bench.download("Save the feedback (zip)", tmp_path).read_bytes())
    assert b"&lt;b&gt;Clear" in feedback["lopesa_41_910_feedback.html"]
    marks = bench.download("Save your marks", tmp_path)
    table = bench.download("Save the table (CSV)", tmp_path).read_bytes()
    assert table == grade(files, assignment(), marks=marks.read_bytes()).csv()

    bench.press("Start again")
    expect(page.get_by_role("region", name="Marks")).to_have_count(0)
    folder = tmp_path / "class" / "A Lopes_7_assignsubmission_file"
    folder.mkdir(parents=True)
    (folder / "w.json").write_bytes(own_work("ana"))
    bench.give("Add a folder", folder.parent)
    expect(page.get_by_role("row", name="ana no finding")).to_contain_text("75.5")
    feedback = unzipped(bench.download("Save the feedback (zip)", tmp_path).read_bytes())
    (tmp_path / "report.html").write_bytes(feedback[f"{folder.name}/feedback.html"])
    page.goto((tmp_path / "report.html").as_uri())
    expect_accessible(page, "a report", (390, 844, "light"))
