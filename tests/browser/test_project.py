"""Assignment, work, submission and marking, as an instructor and learners go through them."""

import csv
import io
import zipfile

import pytest
from playwright.sync_api import expect

from pybench.classroom.project.project import Project
from pybench.classroom.project.transfer.practice import KINDS, generate
from pybench.cli import main
from pybench.files.assignments import read_assignment, write_assignment
from pybench.files.submissions import write_submission
from tests.browser.bench import Bench
from tests.classroom import learners
from tests.classroom.learners import altered, assignment, submission, wrong_answer
from tooling.tools import WEB

CLASS = ["ana", "Ben Okafor", "李雷", "Zoë", "<b>Eve</b>"]
DROP = """(target, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def lab(tmp_path):
    path = tmp_path / "lab.json"
    path.write_bytes(write_assignment(assignment()))
    return path


def open_assignment(bench, path, learner):
    bench.go("Project")
    bench.give("Open an assignment", path)
    expect(bench.page.get_by_label("Your learner ID")).to_be_focused()
    bench.page.keyboard.type(learner + "\n")


def expect_met(bench, key, met=True):
    item = bench.page.locator(f"#requirement-{key}")
    expect(item).to_have_attribute("data-met", str(met).lower())


def give_answer(bench, case, typed):
    shown = bench.page.get_by_test_id("transfer-case")
    expect(shown).to_contain_text(case.question.story)
    if case.question.options:
        shown.get_by_role("radio", name=case.in_words(typed), exact=True).check()
        bench.press("Check my answer")
    else:
        shown.get_by_role("textbox").fill(f" {typed.replace('.', ',')} ")
        shown.get_by_role("textbox").press("Enter")
    result = bench.page.get_by_test_id("transfer-result")
    expect(result).to_contain_text(case.explanation)
    expect(result).to_contain_text("Right." if typed == case.answer else "Not right.")
    expect(result).to_be_focused()


def do_the_project(bench, seed):
    """Two checkpoints on the bench and one from the checklist, then all the rest."""
    bench.press("Work on the bench")
    for strategy in ("New only", "Replay"):
        bench.adapt(strategy)
        bench.press("Freeze selection")
    bench.go("Project")
    expect_met(bench, "replay")
    expect_met(bench, "no-adaptation", False)
    bench.press("Freeze the control: No adaptation checkpoint")

    bench.choose("Release replay")
    table = bench.page.get_by_role("region", name="The project’s checkpoints")
    cells = table.get_by_role("row", name="Replay").get_by_role("cell").all_inner_texts()
    labels = ("New MSE", "Old regression", "New improvement")
    for label, text in zip(labels, cells[1:4], strict=True):
        bench.type(label, text.replace(".", ","))
    bench.type("Retained examples fitted", "1600")
    bench.type("Old examples stored", "16")
    expect(bench.page.get_by_text("The record gives 8.")).to_be_visible()
    bench.type("Old examples stored", "8")
    for section in ("Evidence", "Retention", "Cost", "Limits"):
        bench.page.get_by_role("textbox", name=section).press_sequentially(f"On <i>{section}.")
    bench.press("Release it: The record agrees")
    bench.expect_active("candidate")

    for number, kind in enumerate(KINDS):
        case = generate(seed, kind)
        if number:
            bench.press("Next case")
        else:
            give_answer(bench, case, wrong_answer(case))
            bench.press("Try a fresh one")
            case = generate(seed, kind, 1)
        give_answer(bench, case, case.answer)
    expect(bench.page.get_by_test_id("project-progress")).to_have_text("9 of 9 done")


def read_marks(data):
    return {row["file"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}


def test_the_round_trip_from_the_single_file(new_page, single_file, tmp_path):
    folder = tmp_path / "handed in"
    instructor = Bench(new_page(), single_file.as_uri())
    instructor.go("Marking")
    instructor.type("Title", "Lab 3")
    instructor.type("Learner IDs", "Group\tStudent ID\n" + "".join(f"A\t{n}\n" for n in CLASS))
    instructor.press("Choose the seeds")
    lab = instructor.download("Save the assignment", folder)
    given = read_assignment(lab.read_bytes())
    assert given.seats[:4] == assignment().seats

    learner = Bench(new_page(), single_file.as_uri())
    open_assignment(learner, lab, " ANA ")
    do_the_project(learner, given.seat("ana").seed)
    learner.reload()
    learner.go("Project")
    honest = learner.download("Save the submission", folder)
    assert honest.name == "ana-Lab-3-submission.json"
    assert (
        b"On &lt;i&gt;Limits." in learner.download("Save a printable report", tmp_path).read_bytes()
    )

    eve = learners.finished(CLASS[4], given=given)
    files = {
        "native.json": submission("Zoë", "no-adaptation"),
        "score.json": altered(submission("Ben Okafor"), learners.edit_score),
        "baseline.json": altered(submission("李雷"), learners.swap_baseline),
        "cut.json": altered(write_submission(Project(eve)), learners.cut_run),
        "corrupt.json": honest.read_bytes()[:999],
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    instructor.page.get_by_label("Add submissions").set_input_files(sorted(folder.iterdir()))
    expect(instructor.page.get_by_test_id("marking-summary")).to_contain_text(
        "6 files: 2 with no finding, 3 to look at, 1 unreadable."
    )
    expect(instructor.page.get_by_role("rowheader", name=CLASS[4])).to_be_visible()
    expect(instructor.active).not_to_contain_text("Baseline")

    with zipfile.ZipFile(
        instructor.download("Save the table and all reports (zip)", tmp_path)
    ) as z:
        marks = read_marks(z.read("marks.csv"))
        reports = {
            f: z.read(f"marks-reports/{r['report']}") for f, r in marks.items() if r["report"]
        }
    expected = {
        honest.name: {
            "status": "marked",
            "assignment_match": "yes",
            "baseline_match": "yes",
            "matched_settings": "yes",
            "reproduced": "yes",
            "decision_checks": "all met",
            "transfer_first": "9",
            "transfer_with_retries": "10",
            "brief_mark": "",
        },
        "native.json": {"status": "marked", "decision": "keep the baseline"},
        "score.json": {"verdict_new_only": "not eligible", "discrepancies": "4"},
        "baseline.json": {"status": "needs a look", "baseline_match": "no"},
        "cut.json": {"verdict_new_only": "missing", "history_gaps": "2", "runs": "2"},
        "corrupt.json": {"status": "unreadable"},
    }
    assert {f: {key: marks[f][key] for key in row} for f, row in expected.items()} == expected
    assert b"candidate.old_mse is stated as 0.001" in reports["score.json"]
    assert b"the history has a gap" in reports["cut.json"]

    assert main(["grade", str(folder), "--out", str(tmp_path / "native.csv")]) == 0
    for file, row in read_marks((tmp_path / "native.csv").read_bytes()).items():
        assert row | {"notes": ""} == marks[file] | {"notes": ""}  # notes quote last digits


def test_a_brief_typed_in_two_tabs_loses_neither_text(page, site_url, lab):
    one = Bench(page, site_url)
    open_assignment(one, lab, "ana")
    expect(page.get_by_test_id("enrolment")).to_contain_text("ana")
    one.type("Cost", "first")
    other = Bench(page.context.new_page(), site_url)
    other.go("Project")
    expect(other.page.get_by_label("Cost")).to_have_value("first")
    other.type("Limits", "second")
    expect(one.page.get_by_label("Limits")).to_have_value("second")
    one.type("Cost", "third")
    expect(other.page.get_by_label("Cost")).to_have_value("third")
    one.reload()
    one.go("Project")
    expect(one.page.get_by_label("Cost")).to_have_value("third")
    expect(one.page.get_by_label("Limits")).to_have_value("second")


def test_a_wrong_id_and_an_ambiguous_answer_cost_nothing(page, site_url, lab):
    bench = Bench(page, site_url)
    open_assignment(bench, lab, "anna")
    expect(page.get_by_role("dialog")).to_contain_text("“anna” is not on this assignment’s list")
    bench.type("Your learner ID", "zoë")
    bench.press("Start the assignment")
    expect(page.get_by_test_id("enrolment")).to_contain_text(
        f"seed {assignment().seat('Zoë').seed}"
    )
    page.get_by_test_id("transfer-case").get_by_role("textbox").fill("1,250")
    bench.press("Check my answer")
    expect(page.get_by_test_id("transfer-case")).to_contain_text("did not use an attempt")
    expect(page.locator("#requirement-transfer")).to_contain_text("0 of 10 answered")


def test_dropped_files_are_marked_again_once_the_assignment_comes(page, site_url, lab):
    bench = Bench(page, site_url)
    bench.go("Marking")
    files = [[name, submission().decode()] for name in ("ana.json", "ana (1).json")]
    page.get_by_test_id("marking").evaluate(DROP, files)
    summary = page.get_by_test_id("marking-summary")
    expect(summary).to_contain_text("only against the submission’s own copy")
    expect(page.get_by_text("2 files are from this learner")).to_have_count(2)
    bench.give("Add your assignment file", lab)
    expect(summary).to_contain_text("No readable file from: Ben Okafor, 李雷, Zoë.")
    bench.press("Start again")
    expect(page.get_by_role("region", name="Marks")).to_have_count(0)


def violations(page):
    page.evaluate((WEB / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_both_panels_and_the_report_fit_and_pass_axe(new_page, site_url, tmp_path, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    bench = Bench(page, site_url)
    (tmp_path / "ana.json").write_bytes(submission())
    (tmp_path / "cut.json").write_bytes(altered(submission("Zoë"), learners.cut_run))

    def check():
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    bench.go("Project")
    expect_met(bench, "baseline", False)
    check()
    bench.open_workspace(tmp_path / "ana.json")
    expect(page.get_by_test_id("project-progress")).to_have_text("9 of 9 done")
    check()
    bench.go("Marking")
    bench.type("Learner IDs", "ana, ben")
    bench.press("Choose the seeds")
    page.get_by_label("Add submissions").set_input_files(sorted(tmp_path.iterdir()))
    report = bench.download("Save the report on cut.json", tmp_path)
    check()
    page.goto(report.as_uri())
    check()
