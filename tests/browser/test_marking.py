"""A class on the Marking page: from the platform's zip, over the desk, to the gradebook."""

from playwright.sync_api import expect

from pybench import grade
from pybench.formats.course_files import write_assignment
from tests.browser.bench import Bench
from tests.browser.test_project import violations
from tests.classroom import learners
from tests.classroom.classes import own_work, unzipped, zipped
from tests.classroom.learners import altered, assignment

DROP = """(target, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
EXPORT = "Student,ID,SIS Login ID,Lab 3 (771)\r\n  Points Possible,,,100\r\nA,41,00429,{}\r\n"


def test_a_class_from_its_zip_to_its_gradebook(page, site_url, tmp_path):
    def check(scheme, width):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 768})
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    files = {
        "lopesa_41_910_w.json": own_work("ana"),
        "okaforben_LATE_42_920_w.zip": zipped({"w.json": own_work("Ben Okafor")}),
        "martinz_43_930_w.json": altered(own_work("Zoë"), learners.cut_run),
    }
    (tmp_path / "submissions.zip").write_bytes(zipped(files))
    bench = Bench(page, site_url)
    bench.give("Open", tmp_path / "submissions.zip")
    summary, desk = page.get_by_test_id("marking-summary"), page.get_by_test_id("desk")
    expect(summary).to_contain_text("only against the submission’s own copy")
    dropped = [["lab.json", write_assignment(assignment()).decode()], ["g.csv", EXPORT.format("")]]
    page.get_by_test_id("marking").evaluate(DROP, dropped)
    expect(summary).to_contain_text(
        "2 with no finding, 1 to look at, 0 unreadable, 1 not handed in"
    )
    expect(bench.active).to_have_count(0)
    check("dark", 390)

    bench.press("Mark the briefs")
    expect(desk).to_contain_text("ana made three runs")
    page.get_by_label("Brief: evidence").focus()
    page.keyboard.type("10\n7,5\n5\n10\n<b>Clear</b>")
    page.keyboard.press("Control+Enter")
    expect(desk).to_contain_text("Ben Okafor made three runs")
    expect(page.get_by_label("Brief: evidence")).to_be_focused()
    page.keyboard.type("11")
    expect(desk).to_contain_text("must be from 0 to 10")
    bench.press("Next")
    expect(desk).to_contain_text("which is missing or was refused")
    check("dark", 390)
    check("light", 1366)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_test_id("desk-total")).to_have_text("75.5 of 100")

    bench.reload()
    bench.go("Marking")
    expect(summary).to_contain_text("1 not handed in")
    week_2 = dropped[0][1].replace(assignment().terms.title, "Week 2")
    mixed = [["li.json", own_work("李雷").decode()], ["week2.json", week_2]]
    page.get_by_test_id("marking").evaluate(DROP, mixed)
    expect(bench.problem).to_contain_text("Start again to mark another assignment")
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
    check("light", 390)
