"""Every mark that is reported as filled is one that the platform takes."""

import pytest

from pybench import BenchError
from tests.classroom.classes import own_work
from tests.classroom.courses import OUT_OF_20, handed_in, marked, people, said
from tests.classroom.platform_models import LANGUAGES, Canvas, Moodle, Refused, written


@pytest.mark.parametrize(
    ("points", "separator", "split_names", "factor"),
    [
        ("20.00", ",", False, 1),
        ("20,00", ";", True, 1),
        ("1,000.00", ",", True, 50),
        ("1.000,00", ",", False, 50),
        ("1\u202f000,00", ";", False, 50),
        ("\u0662\u0660\u066b\u0660\u0660", ",", False, 1),
    ],
)
def test_canvas_takes_every_mark_scaled_to_its_maximum(points, separator, split_names, factor):
    course = Canvas(people(), points, split_names=split_names)
    filled = marked(course, export=written(course.rows(), separator)).fill("Lab 3")
    expected = {learner: mark * factor for learner, mark in OUT_OF_20.items()}
    assert course.take_grades(filled.data) == pytest.approx(expected)
    assert said(filled.notes, "3 learners", "read from")
    assert not said(filled.notes, "Student")


def test_canvas_keeps_excused_and_unassigned_cells_and_a_replaced_mark_is_named():
    course = Canvas(people())
    for person, cell in zip(course.people, ("EX", "N/A", "3.00"), strict=True):
        person.grade = cell
    filled = marked(course).fill("Lab 3")
    assert course.take_grades(filled.data) == {"Zoë": 10}
    for words in (["1 learner"], ["excused: ana"], ["N/A", "Ben Okafor"], ["Zoë had 3.00"]):
        assert said(filled.notes, *words)


@pytest.mark.parametrize(
    ("options", "column", "cause"),
    [
        ({}, "Labs Final Score", r"read-only.*Lab 3 \(771\)"),
        ({"read_only": "(只读)"}, "Current Score (2027)", r"read-only.*Lab 3 \(771\)"),
        ({}, "Notes", "no assignment"),
        ({}, "Section", "who a learner is"),
        ({"title": "Final Grade essay"}, "Final Grade essay", "ignored by Canvas"),
        ({"points": "0.00"}, "Lab 3", "maximum.*0.00"),
    ],
)
def test_a_column_that_canvas_would_drop_is_refused(options, column, cause):
    with pytest.raises(BenchError, match=cause):
        marked(Canvas(people(), **options), files={"a": own_work("ana")}).fill(column)


def test_a_canvas_column_that_is_hidden_by_anonymous_marking_is_refused():
    course = Canvas(people())
    for person in course.people:
        person.grade = "N/A"
    with pytest.raises(BenchError, match="N/A for everyone"):
        marked(course).fill("Lab 3")


def test_a_canvas_export_without_its_section_column_is_said_to_be_refused():
    course = Canvas(people())
    filled = marked(course, export=written(row[:4] + row[5:] for row in course.rows())).fill("Lab")
    assert said(filled.notes, "Canvas will refuse")
    with pytest.raises(Refused):
        course.take_grades(filled.data)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "options", [{}, {"decimals": 3, "workflow": True}, {"decimals": 0, "anonymous": True}]
)
def test_moodle_takes_every_mark_but_the_locked_one_in_any_language(language, options):
    course = Moodle(people(), language, **options)
    course.people[1].locked = True
    filled = marked(course).fill(course.column)
    assert course.take_grades(filled.data) == {"ana": 14.6, "Zoë": 10}
    assert said(filled.notes, "2 learners", "to 20", "read from")
    assert said(filled.notes, "locked", "Ben Okafor")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_one_edited_cell_does_not_lose_moodles_maximum(language):
    course = Moodle(people(), language)
    export = written(course.rows()).replace(b"20.00", b"", 1)
    assert course.take_grades(marked(course, export=export).fill(course.column).data) == OUT_OF_20


def test_locks_in_an_unknown_language_are_said_to_be_unread():
    course = Moodle(people(), "de")
    export = written(course.rows()).replace(b",Ja,", b",Ndiyo,")
    assert said(marked(course, export=export).fill("Bewertung").notes, "Locked", "Änderbar")
    trimmed = written(row[:6] + row[7:] for row in course.rows())
    assert said(marked(course, export=trimmed).fill("Bewertung").notes, "locked", "not show")


def test_an_earlier_grade_that_moodle_would_keep_is_named_with_the_box_to_tick():
    course = Moodle(people(), "de")
    course.people[0].grade = "3,00"
    filled = marked(course).fill("Bewertung")
    assert "ana" not in course.take_grades(filled.data)
    assert course.take_grades(filled.data, allow_updating=True) == OUT_OF_20
    assert said(filled.notes, "Allow updating", ": Ana Ash.")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("scale", [("Fail", " Pass"), ("1", "2", "3"), ("Done",)])
def test_a_moodle_scale_is_refused(language, scale):
    course = Moodle(people(), language, scale=scale)
    with pytest.raises(BenchError, match="takes a scale"):
        marked(course, files={"a": own_work("ana")}).fill(course.column)


def test_only_moodles_column_of_grades_is_filled():
    with pytest.raises(BenchError, match=r"Bestwertung.*can go in 'Bewertung'"):
        marked(Moodle(people(), "de")).fill("Bestwertung")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("names", [("Team A", "Team B", "Team C"), ("Ana Ash", "Ben Birch", "C")])
def test_a_groups_number_is_not_taken_for_a_participants(language, names):
    course = Moodle(people(), language)
    for person, name, number in zip(course.people, names, (502, 503, 501), strict=True):
        person.group = (name, number)
    filled = marked(course).fill(course.column)
    assert course.take_grades(filled.data) == OUT_OF_20
    assert said(filled.notes, "group hand-ins")


@pytest.mark.parametrize("anonymous", [False, True])
def test_the_worksheet_of_another_assignment_is_refused(anonymous):
    course, earlier = Moodle(people(), anonymous=anonymous), Moodle(people(), anonymous=anonymous)
    for person in earlier.people:
        person.number -= 100
    with pytest.raises(BenchError, match="another assignment"):
        marked(course, export=written(earlier.rows())).fill("Grade")


@pytest.mark.parametrize("platform", [Canvas, Moodle])
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: written(rows, "\t", "utf-16"),
        lambda rows: written([["Marks for Lab 3"], [], *rows]),
        lambda rows: written([rows[0], *(row[:-1] for row in rows[1:])]),
        lambda rows: written(rows, ";").replace(b"20.00", b"20,00"),
    ],
)
def test_an_export_that_a_spreadsheet_saved_again_is_still_taken(platform, save):
    course = platform(people())
    filled = marked(course, export=save(course.rows())).fill(getattr(course, "column", "Lab 3"))
    assert course.take_grades(filled.data) == OUT_OF_20


def test_a_maximum_is_said_to_be_assumed_or_given_and_never_overrules_the_export():
    grades = marked(Canvas(people()), export=b"Login,Lab\nana,\n")
    assumed, given = grades.fill("Lab"), grades.fill("Lab", maximum=10)
    assert (assumed.data, given.data) == (b"Login,Lab\nana,73\n", b"Login,Lab\nana,7.3\n")
    assert ("assumed" in assumed.notes[0], "you gave" in given.notes[0]) == (True, True)
    with pytest.raises(BenchError, match="above 0"):
        grades.fill("Lab", maximum=0)
    with pytest.raises(BenchError, match="20, not 10"):
        marked(Canvas(people())).fill("Lab 3", maximum=10)


def test_a_late_loose_file_is_filled_by_the_account_of_an_earlier_upload():
    course = Moodle(people(), anonymous=True)
    files = handed_in(course) | {"late.json": own_work("ana", "no-adaptation")}
    grades = marked(course, files)
    assert grades.rows[0].file == "late.json"
    assert "ana" in course.take_grades(grades.fill("Grade").data)
