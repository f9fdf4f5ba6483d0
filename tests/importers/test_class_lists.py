import re
from pathlib import Path

import pytest

from pybench import BenchError
from pybench.importers.class_lists import read_class_list
from pybench.importers.grid_choices import GridChoices

EXPORTS = Path(__file__).parents[1] / "fixtures" / "platforms"
CLASS = ["007", "Zoë Ng", "李雷"]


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
        (b"Name\nDoe, Jane\nRoe, Rich", "Line 2 .*than.* headings"),
        (b"Name,ID\nDoe, Jane,s1\nRoe, Rich,s2", "Line 2 holds more values"),
        (b"Name,ID\nJane,s1\nRich,\n", "Line 3 .*no learner ID.*'ID'"),
        (b"ID\n1.23457E+11\n", "spreadsheet has rounded"),
        (b'ana\n"ben\nchidi\n', "quotation mark.*line 2"),
        (b"ID\n", "no learner ID"),
        (b"", "no learner ID"),
        (b"Zo\xeb\nana\n", "not UTF-8"),
        (b"PK\x03\x04\0\0", "binary"),
        (b'{"format": "pybench-assignment"}', "JSON"),
        (b"x" * 121, "limit is 120"),
        (b"a\n" * 1_000_001, "limit of 2 MB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_an_ambiguous_or_broken_list_names_the_cause(data, cause):
    with pytest.raises(BenchError, match=cause):
        read_class_list(data)


@pytest.mark.parametrize(
    ("name", "learners", "notes"),
    [
        ("canvas", ["S20001"], ["points row.*line 2.*test student.*line 4"]),
        ("brightspace", ["ivarga"], ["#.*removed"]),
        (
            "moodle",
            ["ivarga@example.edu", "tobuya@example.edu"],
            ["'ID number' is empty"],
        ),
        ("one-column", ["ivarga"], []),
    ],
)
def test_a_platforms_export_enrols_its_learners_and_says_what_was_left_out(name, learners, notes):
    listed = read_class_list((EXPORTS / f"roster-{name}.csv").read_bytes())
    assert listed.learners == learners
    for pattern, note in zip(notes, listed.notes, strict=True):
        assert re.search(pattern, note)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{heading}\nivarga" for heading in ("Student IDs", "Usernames", "Emails", "Campus ID")),
        *(f"{heading}\nivarga" for heading in ("SIS Login ID", "UniID", "Roll no.", "Names")),
        "Student,ID,SIS User ID,SIS Login ID,Lab\n,,,,Manual Posting\nV,41,,ivarga,",
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"V"\t"I"\t"ivarga"\t""',
        "Lab,SIS Login ID,ID,Student\n10.00,,,Mögliche Punkte\n,ivarga,41,V\n,8f,49,Test Student",
        "OrgDefinedId,End-of-Line Indicator\n#ivarga,#",
    ],
)
def test_other_headings_and_exports(text):
    assert read_class_list(text.encode()).learners == ["ivarga"]


def test_a_name_that_ends_like_a_heading_is_a_learner():
    names = ["David", "DAVID R", "ASTRID", "Bruno", "Al-Rashid"]
    assert read_class_list("\n".join(names).encode()).learners == names


@pytest.mark.parametrize("separator", ["\n", ", "])
def test_a_name_that_could_be_a_heading_costs_no_learner(separator):
    names = ["Ana Silva", "Kim No", "Sam Id", "Ben Okafor"]
    assert read_class_list(separator.join(names).encode()).learners == names


def test_a_value_that_reads_like_a_heading_is_not_one():
    table = "{},Role\nAna,Student\nBen,Student"
    assert read_class_list(table.format("Name").encode()).learners == ["Ana", "Ben"]
    with pytest.raises(BenchError, match="no heading says"):
        read_class_list(table.format("Nom").encode())


def test_every_line_that_is_not_taken_is_named():
    listed = read_class_list(b"Lab 3\nName,ID\nAna,1\nName,ID\nBen,2")
    assert listed.learners == ["1", "2"]
    (note,) = listed.notes
    assert re.search(r"'Lab 3'.*line 1.*headings again.*line 4", note)


@pytest.mark.parametrize(
    ("text", "column", "choices"),
    [
        ("Élève\nZoë\nana", "", {"heading_row": 1}),
        ("Lab 3\nNº:Élève\n1:Zoë\n2:ana", "2", {"heading_row": 2, "separator": ":"}),
        ("Name,ID\n" * 11 + "Nº,Élève\n1,Zoë\n2,ana", "élève", {"heading_row": 12}),
    ],
)
def test_the_instructor_can_settle_how_it_is_read(text, column, choices):
    chosen = GridChoices(encoding="cp1252", **choices)
    assert read_class_list(text.encode("cp1252"), column, chosen).learners == ["Zoë", "ana"]
