"""Assignment, work, submission and marking, as an instructor and learners go through them."""

import re

import pytest
from playwright.sync_api import expect

from pybench import grade
from pybench.classroom.project.transfer import KINDS, generate
from pybench.formats.course_files import read_assignment, write_assignment
from tests.browser.accessibility import LAPTOP, PHONE_IN_THE_DARK, expect_accessible
from tests.browser.bench import Bench
from tests.classroom.learners import assignment, submission, wrong_answer

CLASS = ["ana", "Ben Okafor", "李雷", "Zoë", "<b>Eve</b>"]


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
    for key in ("no-adaptation", "new-only"):  # the table's rows move until the control is in
        expect_met(bench, key)

    expect(bench.page.get_by_label("Cost")).to_be_hidden()
    bench.press("Next: Decide")
    bench.choose("Release replay")
    table = bench.page.get_by_role("region", name="The project’s checkpoints")
    cells = table.get_by_role("row", name="Replay").get_by_role("cell").all_inner_texts()
    labels = ("New MSE", "Rise in old error", "Fall in new error")
    for label, text in zip(labels, cells[1:4], strict=True):
        bench.type(label, text.replace(".", ","))
    bench.type("Old examples used", "1600")
    bench.type("Old examples stored", "16")
    expect(bench.page.get_by_text("The record gives 8.")).to_be_visible()
    bench.type("Old examples stored", "8")
    for section in ("Evidence", "Retention", "Cost", "Limits"):
        bench.page.get_by_role("textbox", name=section).press_sequentially(f"On <i>{section}.")
    for key in ("figures", "brief"):
        expect_met(bench, key)
    bench.press("Release it: The record agrees")
    bench.expect_active("candidate")

    bench.press("Next: Answer")
    for number, kind in enumerate(KINDS):
        case = generate(seed, kind)
        if number:
            bench.press("Next case")
        else:
            give_answer(bench, case, wrong_answer(case))
            bench.press("Try another like it")
            case = generate(seed, kind, 1)
        give_answer(bench, case, case.answer)
    expect(bench.page.get_by_test_id("project-progress")).to_have_text("9 of 10 done")


def test_the_round_trip_with_an_instructor_who_uses_the_single_file(
    cold_page, page, site_url, single_file, tmp_path
):
    folder = tmp_path / "handed in"
    instructor = Bench(cold_page, single_file.as_uri())
    instructor.go("Marking")
    instructor.type("Title", "Lab 3")
    instructor.type("Learner IDs", "Group\tStudent ID\n" + "".join(f"A\t{n}\n" for n in CLASS))
    instructor.press("Choose the seeds")
    lab = instructor.download("Save the assignment", folder)
    given = read_assignment(lab.read_bytes())
    assert [given.seat(each) for each in assignment().learners] == list(assignment().seats)
    instructor.download("Save your own copy", folder)
    instructor.set_passphrase("three plain words")

    learner = Bench(page, site_url)
    open_assignment(learner, lab, " ANA ")
    do_the_project(learner, given.seat("ana").seed)
    learner.reload()
    learner.go("Project")
    learner.open_stage("Hand in")
    honest = learner.download("Save the submission", folder)
    assert re.fullmatch(r"ana-Lab-3-[0-9a-f]{4}-submission\.json", honest.name)
    assert (
        b"On &lt;i&gt;Limits." in learner.download("Save a printable report", tmp_path).read_bytes()
    )

    instructor.page.get_by_label("Add submissions").set_input_files(sorted(folder.iterdir()))
    expect(instructor.page.get_by_test_id("marking-summary")).to_contain_text(
        re.compile("1 with no.*4 not")
    )
    expect(instructor.page.get_by_role("rowheader", name=CLASS[4])).to_be_visible()
    marks = instructor.download("Save the table (CSV)", tmp_path).read_bytes()
    assert [row.points for row in grade(folder).rows if row.file] == ["43"]
    assert marks == grade(folder).csv()


def test_a_brief_typed_in_two_tabs_loses_neither_text(page, second_tab, site_url, lab):
    one = Bench(page, site_url)
    open_assignment(one, lab, "ana")
    expect(page.get_by_test_id("enrolment")).to_contain_text("ana")
    one.open_stage("Decide")
    one.type("Cost", "first")
    other = Bench(second_tab, site_url)
    other.go("Project")
    other.open_stage("Decide")
    expect(other.page.get_by_label("Cost")).to_have_value("first")
    other.type("Limits", "second")
    expect(one.page.get_by_label("Limits")).to_have_value("second")
    one.type("Cost", "third")
    expect(other.page.get_by_label("Cost")).to_have_value("third")
    one.reload()
    one.go("Project")
    expect(one.page.get_by_label("Cost")).to_have_value("third")
    expect(one.page.get_by_label("Limits")).to_have_value("second")


def test_homework_from_the_form_to_the_desk(page, site_url, tmp_path):
    bench = Bench(page, site_url)
    bench.go("Marking")
    bench.type("Learner IDs", "ana, ben")
    bench.type("Training steps", "40")
    page.get_by_text("More: other kinds").click()
    for name in ("Anchor", "A sweep", "cases that I withhold"):
        page.get_by_role("checkbox", name=name).check()
    bench.type("Instructions", "Work <b>alone</b>.")
    for question in ("Dropped?", "Who is hurt?"):
        bench.press("Add a question to the brief")
        page.keyboard.type(question)
    bench.type("Brief: question 2", "25")
    bench.press("Remove question 1", "Choose the seeds")
    lab = bench.download("Save the assignment", tmp_path)
    own = read_assignment(bench.download("Save your own copy", tmp_path).read_bytes())
    assert (own.terms.questions, own.terms.rubric.questions) == (("Who is hurt?",), (25,))
    expect_accessible(page, "homework")

    open_assignment(bench, lab, "ana")
    expect(page.get_by_test_id("instructions")).to_have_text("Work <b>alone</b>.")
    bench.button("Train and freeze: Anchor checkpoint").dblclick()
    expect_met(bench, "anchor")
    bench.open_stage("Decide")
    bench.choose("Release anchor")
    bench.type("Question 1", "The old device’s users.")
    bench.open_stage("Hand in")
    bench.download("Save the submission", tmp_path)
    expect(bench.problem).to_have_count(0)

    bench.go("Marking")
    page.get_by_label("Add submissions").set_input_files(sorted(tmp_path.iterdir()))
    expect(page.get_by_test_id("marking-summary")).to_contain_text("measured on the withheld")
    bench.press("Mark the briefs")
    for text in ("The old device’s users.", "of 135", "On the withheld cases"):
        expect(page.get_by_test_id("desk")).to_contain_text(text)


def test_a_wrong_id_and_an_ambiguous_answer_cost_nothing(page, site_url, lab):
    bench = Bench(page, site_url)
    open_assignment(bench, lab, "anna")
    expect(page.get_by_role("dialog")).to_contain_text("“anna” is not on")
    bench.type("Your learner ID", "zoë")
    bench.press("Start the assignment")
    expect(page.get_by_test_id("enrolment")).to_contain_text(
        f"seed {assignment().seat('Zoë').seed}"
    )
    bench.open_stage("Answer")
    page.get_by_test_id("transfer-case").get_by_role("textbox").fill("1,250")
    bench.press("Check my answer")
    expect(page.get_by_test_id("transfer-case")).to_contain_text("did not use an attempt")
    expect(page.locator("#requirement-transfer")).to_contain_text("0 of 10 answered")


def test_both_panels_fit_and_pass_axe(page, site_url, tmp_path):
    bench = Bench(page, site_url)
    (tmp_path / "ana.json").write_bytes(submission())

    bench.go("Project")
    expect_met(bench, "baseline", False)
    expect_accessible(page, "an empty project", LAPTOP, PHONE_IN_THE_DARK)
    bench.open_workspace(tmp_path / "ana.json")
    expect(page.get_by_test_id("project-progress")).to_have_text("9 of 10 done")
    for stage in ("Run", "Decide", "Answer", "Hand in"):
        bench.open_stage(stage)
        expect_accessible(page, f"a finished project, {stage}", LAPTOP, PHONE_IN_THE_DARK)
    bench.go("Marking")
    bench.press("Try a sample class")
    expect(page.get_by_role("row", name="Sample learner 4").first).to_contain_text("needs a look")
    bench.type("Learner IDs", "ana, ben")
    bench.press("Choose the seeds")
    expect(page.get_by_role("list", name="IDs found")).to_have_text("anaben")
    expect(bench.button("Save the assignment")).to_be_visible()
    expect_accessible(page, "a new assignment", LAPTOP, PHONE_IN_THE_DARK)
