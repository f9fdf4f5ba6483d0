from pathlib import Path

import pytest

from pybench import BenchError
from pybench.classroom.project.seeds import assign_seeds
from pybench.files.assignments import read_assignment, read_class_list, write_assignment
from tests.classroom.learners import altered, assignment

V1 = Path(__file__).parents[1] / "fixtures" / "formats" / "assignment-v1.json"
CLASS = ["007", "Zoë Ng", "李雷"]


def test_a_version_1_file_opens_and_its_class_list_gives_the_same_seeds():
    opened = read_assignment(V1.read_bytes())
    assert [seat.learner for seat in opened.seats] == ["ana", "Ben Okafor", "李雷", "Zoë"]
    assert opened == assign_seeds(opened.terms, [seat.learner for seat in opened.seats])
    assert write_assignment(opened) == V1.read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.update(version=2), "version 2"),
        (lambda f: f.update(seats=[]), "number of learners is 0"),
        (lambda f: f["seats"][1].update(learner="ANA"), "listed twice"),
        (lambda f: f["seats"][0].update(seed=-1), "Seed is -1"),
        (lambda f: f["terms"]["budget"].update(updates=10**9), "update count"),
        (lambda f: f["terms"]["budget"].update(capacity=33), "Capacity is 33"),
        (lambda f: f["terms"]["scenario"].update(name="other"), "Unknown scenario"),
    ],
)
def test_a_bad_assignment_names_its_fault(change, cause):
    with pytest.raises(BenchError, match=cause):
        read_assignment(altered(write_assignment(assignment()), change))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "007\nZoë Ng\n李雷",
        " 007 ,Zoe\u0308  Ng, 李雷,\n",
        "007; Zoë Ng; 李雷",
        "007、Zoë Ng、李雷",
        "007,\r\n\r\nZoë Ng,\r\n李雷\r\n",
        "007\rZoë Ng\r李雷\r",
        "1. 007\n2. Zoë Ng\n3. 李雷",
        "Student ID\n007\nZoë Ng\n李雷\n",
        'Name,student_id\n"Bond, J",007\n,,\nZ,Zoë Ng\nL,李雷\n',
        "Lab 3, spring;;\nStudents;;\n\nNo.;Name;Username\n1;J;007\n2;Z;Zoë Ng\n3;L;李雷\n",
        "sep=;\nID;Group\n007;A\nZoë Ng;A\n李雷;B\n",
        "\tid\n0\t007\n1\tZoë Ng\n2\t李雷\n",
        "Surname,First name\n007,\nNg,Zoë\n李雷,\n",
    ],
)
def test_a_class_list_as_people_type_paste_and_save_it(text, encoding):
    assert read_class_list(text.encode(encoding)).learners == CLASS


@pytest.mark.parametrize(
    ("text", "column", "learners"),
    [
        ("Doe, Jane\nRoe, Rich", "all", ["Doe, Jane", "Roe, Rich"]),
        ("Jane,s1\nRich,s2", "2", ["s1", "s2"]),
        ("Name,Code\nJane,s1\nRich,s2", "2", ["s1", "s2"]),
        ("ID,Número\n1,s1\n2,s2", " número", ["s1", "s2"]),
    ],
)
def test_the_instructor_can_name_the_column(text, column, learners):
    assert read_class_list(text.encode(), column).learners == learners


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Doe, Jane\nRoe, Rich", "Line 1 holds several values"),
        (b"Name\nDoe, Jane\nRoe, Rich", "Line 2 holds more values than there are headings"),
        (b"Name,ID\nDoe, Jane,s1\nRoe, Rich,s2", "Line 2 holds more values"),
        (b"Name,ID\nJane,s1\nRich,\n", "Line 3 has no learner ID"),
        (b"ID\n1.23457E+11\n", "spreadsheet has rounded"),
        (b'ana\n"ben\nchidi\n', "line 3"),
        (b"ID\n", "no learner ID"),
        (b"", "no learner ID"),
        (b"Zo\xeb\nana\n", "not UTF-8"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b'{"format": "pybench-assignment"}', "JSON"),
        (b"x" * 121, "limit is 120"),
        (b"a\n" * 1_000_001, "larger than 2 MB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_an_ambiguous_or_broken_list_names_the_cause(data, cause):
    with pytest.raises(BenchError, match=cause):
        read_class_list(data)
