"""Each report reaches its own learner through the platform, or the notes say that it will not."""

import pytest

from pybench.classroom.project.project import Project
from pybench.formats.course_files import write_submission
from tests.classroom.classes import graded, own_work
from tests.classroom.courses import MARKS, handed_in, marked, people, said
from tests.classroom.learners import finished
from tests.classroom.platform_models import Canvas, Moodle


def delivered(course, grades):
    """Who gets a report. It must be their own, and the notes must count it."""
    taken = course.take_feedback(dict(grades.feedback()))
    assert taken == {learner: grades.report(learner).data for learner in taken}
    assert not taken or said(grades.feedback_notes(), "Named for", f": {len(taken)} report")
    return list(taken)


def late_file(learner):
    return {"by email.json": write_submission(Project(finished(learner)))}


@pytest.mark.parametrize(
    "names",
    [
        [("प्रिया", "शर्मा"), ("สมศักดิ์", "ใจดี"), ("Zoe\u0308", "İnce")],
        [("Иван", "Петров"), ("芳", "王"), ("علی", "حسن")],
        [("", "20270001"), ("Ben", "Birch"), ("", "—")],
    ],
)
def test_canvas_takes_feedback_for_names_in_any_script(names):
    course = Canvas(people())
    for person, name in zip(course.people, names, strict=True):
        person.first, person.last = name
    assert delivered(course, graded(handed_in(course))) == ["ana", "Ben Okafor", "Zoë"]


def test_a_new_canvas_site_has_short_numbers():
    course = Canvas(people())
    files = {
        course.upload(p, 8 + n, late=n == 1): own_work(p.id) for n, p in enumerate(course.people)
    }
    grades = graded(files)
    assert delivered(course, grades) == ["ana", "Ben Okafor", "Zoë"]
    assert [row.late for row in grades.rows[:3]] == ["no", "yes", "no"]
    assert delivered(course, marked(course, dict(list(files.items())[:1]))) == ["ana"]


def test_canvas_gets_feedback_on_the_latest_upload_even_if_an_earlier_one_counts():
    course = Canvas(people())
    files = handed_in(course) | {course.upload(course.people[0], 9900): b"{"}
    assert "ana" in delivered(course, graded(files))


def test_canvas_takes_no_feedback_on_a_text_entry():
    course = Canvas(people())
    grades = graded(handed_in(course, course.people[1:]) | {"ana_501_text.html": b"<p>"})
    assert delivered(course, grades) == ["Ben Okafor", "Zoë"]
    assert said(grades.feedback_notes(), "by hand: ana.")
    assert "ana.html" in dict(grades.feedback())


@pytest.mark.parametrize("name", ["by email.json", "lab_3_2_final.json", "ana_3_2027_lab.json"])
def test_a_loose_file_with_no_upload_is_said_to_be_ignored_by_canvas(name):
    course = Canvas(people())
    grades = marked(course, handed_in(course, course.people[1:]) | {name: own_work("ana")})
    assert delivered(course, grades) == ["Ben Okafor", "Zoë"]
    assert said(grades.feedback_notes(), "will ignore", "by hand: ana.")


@pytest.mark.parametrize("platform", [Canvas, Moodle])
def test_a_loose_file_that_follows_an_upload_gets_feedback_through_that_account(platform):
    course = platform(people())
    grades = marked(course, handed_in(course) | late_file("ana"))
    assert grades.rows[0].file == "by email.json"
    assert delivered(course, grades) == ["ana", "Ben Okafor", "Zoë"]
    assert said(grades.feedback_notes(), "earlier upload", "ana") == (platform is Canvas)


def test_a_loose_files_report_does_not_go_to_an_account_that_only_uploaded_a_copy():
    course = Canvas(people())
    grades = graded({course.upload(course.people[2], 9001): own_work("ana")} | late_file("ana"))
    assert delivered(course, grades) == []
    assert said(grades.feedback_notes(), "by hand")


@pytest.mark.parametrize(("language", "uploads"), [("en", 0), ("en", 2), ("zh", 2)])
def test_moodles_worksheet_names_the_feedback_for_a_loose_file(language, uploads):
    course = Moodle(people(), language)
    course.people[0].last = "A_sh/../"
    files = handed_in(course, course.people[1 : 1 + uploads]) | late_file("ana")
    assert delivered(course, marked(course, files))[0] == "ana"
    without = graded(files, marks=MARKS)
    assert "ana" not in delivered(course, without)
    assert said(without.feedback_notes(), "will ignore")


@pytest.mark.parametrize("uploads", [0, 2])
def test_a_loose_files_report_does_not_go_to_the_group_with_its_participants_number(uploads):
    course = Moodle(people())
    for person, group in zip(course.people, [("A", 7), ("B", 501), ("C", 9)], strict=True):
        person.group = group
    grades = marked(course, handed_in(course, course.people[1 : 1 + uploads]) | late_file("ana"))
    assert delivered(course, grades) == ["Ben Okafor", "Zoë"][:uploads]
    assert said(grades.feedback_notes(), "everyone in that group") == bool(uploads)
