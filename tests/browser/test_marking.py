"""A class on the Marking page: from the platform's zip, over the desk, to the gradebook."""

import re

from playwright.sync_api import expect

from pybench import assign, grade
from pybench.formats.course_files import write_assignment
from tests.browser.accessibility import LAPTOP, PHONE_IN_THE_DARK, expect_accessible
from tests.browser.bench import Bench
from tests.classroom import learners
from tests.classroom.classes import own_work, unzipped, zipped
from tests.classroom.learners import altered, assignment
from tests.released.browser_store import restore_from_disk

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
    expect(page.get_by_label("Comment")).to_have_value("<b>Clear</b>")
    bench.press("All learners")
    week_2 = write_assignment(assign(["ana"], title="Lab 3", updates=20))
    bench.drop({"week2.json": week_2}, on=MARKING)
    expect(summary).to_contain_text("week2.json")
    page.get_by_label("Class", exact=True).select_option(assignment().id)
    expect(summary).to_contain_text("1 not handed in")
    expect(page.get_by_test_id("gradebook-notes")).to_contain_text("the points of 1 learner")
    filled = bench.download("Save the filled gradebook", tmp_path)
    assert filled.read_bytes().decode() == EXPORT.format("75.5")
    feedback = unzipped(bench.download("Save the feedback (zip)", tmp_path).read_bytes())
    assert b"&lt;b&gt;Clear" in feedback["lopesa_41_910_feedback.html"]
    marks = bench.download("Save your marks", tmp_path)
    table = bench.download("Save the table (CSV)", tmp_path).read_bytes()
    assert table == grade(files, assignment(), marks=marks.read_bytes()).csv()

    bench.press("Remove its files")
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


def open_desk(tab, learner="ana"):
    tab.get_by_role("rowheader").get_by_role("button", name=learner).click()
    expect(tab.get_by_test_id("desk")).to_contain_text(f"{learner} made three runs")


def test_a_tab_that_was_loading_takes_in_the_marks_of_another(page, second_tab, site_url):
    bench = Bench(page, f"{site_url}#/marking", mode=None, pace=None)
    bench.drop({"ana.json": own_work("ana"), "zoe.json": own_work("Zoë")}, on=MARKING)
    open_desk(page)
    second_tab.goto(f"{site_url}#/marking")
    page.get_by_label("Brief: evidence").fill("10")
    open_desk(second_tab)
    second_tab.get_by_label("Brief: cost").fill("4")
    for tab in (page, second_tab):
        expect(tab.get_by_test_id("desk-total")).to_have_text("57 of 100 so far")

    bench.drop({"third.csv": b"learner,brief_mark\nana,20"}, on=MARKING)
    expect(second_tab.get_by_test_id("desk")).to_contain_text("two marks")
    expect_accessible(second_tab, "a conflict")
    versions = second_tab.get_by_role("group", name="Versions of Brief")
    versions.locator("div", has_text="20").get_by_role("button").click()
    expect(page.get_by_test_id("desk-total")).to_have_text("63 of 100")


# Everything that another local file can get at, as text.
SNOOP = """async () => {
  const asText = async (value) =>
    value instanceof Blob ? value.text()
    : value instanceof ArrayBuffer || ArrayBuffer.isView(value) ? new TextDecoder().decode(value)
    : value && typeof value === "object"
      ? (await Promise.all(Object.values(value).map(asText))).join()
    : String(value);
  const done = (asked) => new Promise((end) => { asked.onsuccess = () => end(asked.result); });
  const found = { tab: JSON.stringify([sessionStorage, localStorage, history.state, name,
    navigation.entries().map((entry) => entry.getState())]) };
  for (const { name } of await indexedDB.databases()) {
    const db = await done(indexedDB.open(name));
    const rowsOf = (store) => done(db.transaction(store).objectStore(store).getAll());
    const all = [...db.objectStoreNames].map(rowsOf);
    found[name.split(":").at(-1)] = await asText(await Promise.all(all));
    db.close();
  }
  return found;
}"""


def test_from_disk_a_released_store_is_encrypted_and_no_other_file_can_read_it(
    cold_page, single_file, tmp_path
):
    page, address = cold_page, f"{single_file.as_uri()}#/marking"
    (report := tmp_path / "report.html").write_text("<p>A report")
    restore_from_disk(page, report)
    assert "Half marked." in page.evaluate(SNOOP)["marking"]
    bench = Bench(page, address, mode=None, pace=None)
    bench.set_passphrase("three plain words")
    open_desk(page, "Ben Okafor")
    page.get_by_label("Comment").fill("For Ben alone.")
    expect(page.get_by_test_id("desk")).to_contain_text("Saved as you type")
    bench.go("Bench")
    bench.reload()
    bench.go("Marking")
    expect(page.get_by_label("Comment")).to_have_value("For Ben alone.")

    page.goto(report.as_uri())  # in the same tab
    found = page.evaluate(SNOOP)
    assert (found["marking"].strip(","), len(found["classes"]) > 5000) == ("", True)
    assert not re.search("Okafor|okafor|marked|alone|Lab 3|lab.json|unlocked", str(found))

    bench = Bench(page, address, mode=None, pace=None)  # as in a new tab
    for passphrase, shown in (("wrong", "not the passphrase"), ("three plain words", "Lab 3")):
        bench.type("Passphrase", passphrase)
        bench.press("Unlock")
        expect(page.get_by_test_id("marking")).to_contain_text(shown)
    expect(page.get_by_role("row", name="ana no finding")).to_contain_text("75.5")
