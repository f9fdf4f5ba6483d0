import pytest

from pybench import BenchError
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import Uploader


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("export", "maximum"),
    [
        (
            'Student,ID,Section,Lab (7),Sum\r\n Points Possible,,,10.00,\r\n"V, I",00429,,§,=1\r\n',
            10,
        ),
        ("Username,Lab Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#iv,§,#", 20),
        ('"Username"\t"Note"\t"Lab [Total Pts: 5 Score] |9"\n"iv"\t"a ""b""\n\tc"\t"§"\n\n', 5),
        ('Identifier,Lab,Maximum,"Last modified (grade)"\n"Participant 5",§,100.00,-\n', 100),
        ("Marks for the lab;;\n\nID;Name;Lab\n 007 ; Zoë ;§\r", None),
    ],
)
def test_filling_changes_one_cell_and_no_other_byte(export, maximum, encoding):
    for held in ("", "3"):
        gradebook = Gradebook(export.replace("§", held).encode(encoding))
        column, (person,) = gradebook.column("lab"), gradebook.people
        filled = gradebook.filled(column, {person.line: "4.5"})
        assert filled == export.replace("§", "4.5").encode(encoding)
        assert gradebook.maximum(column) == maximum


@pytest.mark.parametrize(
    ("heading", "maximum"),
    [
        ("Lab [Total Pts: 1,500 Score] |9", 1500),
        ("Lab [Gesamtpunktzahl: 7,5 Punktzahl] |9", 7.5),
        ("Lab Note <Numérique PointsMax:12,5 Pondération:10>", 12.5),
    ],
)
def test_a_maximum_in_a_heading_is_read_in_any_language(heading, maximum):
    gradebook = Gradebook(f"Username\t{heading}\na\t\n".encode())
    assert gradebook.maximum(gradebook.column("Lab")) == maximum


@pytest.mark.parametrize("heading", ["Lab [Total Pts: 5 Score] |9", "Lab"])
def test_utf_16_stays_where_it_is_taken_back(heading):
    export = f"Username\t{heading}\r\nZoë\t{{}}\r\n"
    filled = Gradebook(export.format("").encode("utf-16")).filled(1, {2: "4"})
    assert filled == export.format(4).encode("utf-16")


def test_a_table_of_ones_own_is_not_taken_for_a_worksheet():
    table = b"ID,Lab,Sent (UTC)\nstudent01,,2027-03-01 09:00\nstudent02,,2027-03-01 09:05\n"
    assert Gradebook(table).export.platform == ""


def test_a_short_row_is_lengthened_and_a_decimal_comma_is_followed():
    gradebook = Gradebook(b'ID,Quiz (7),Lab\na\nb,"7,50",\n')
    assert gradebook.filled(2, {2: "1.5", 3: "2"}) == b'ID,Quiz (7),Lab\na,,"1,5"\nb,"7,50",2\n'
    assert Gradebook(b'ID,Groups,Lab\na,"1,2",').filled(2, {2: "1.5"}).endswith(b",1.5")


def test_a_worksheet_in_another_language_is_found_by_its_participants():
    sheet = 'ID,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\nTeilnehmer/in12,,"50,00",-'
    gradebook = Gradebook(sheet.encode())
    assert gradebook.export.row_of(Uploader("Moodle", "12", "Z")).line == 2
    assert gradebook.maximum(gradebook.column("Bewertung")) == 50


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"ID,Lab 1 (7),Lab 2 (8)\na,,", "several columns 'Lab'"),
        (b"ID,Quiz (7)\na,", r"no column 'Lab'.*'Quiz \(7\)'"),
        (b"ID,Lab", "a row for each learner"),
        (b"ID,Lab\nZo\xeb,", "Save it as CSV UTF-8"),
        (b'Student,ID,Section,Lab (7)\nPoints Possible,,,"1,500"\nA,1,,', "'1,500'"),
        (b"Username,Lab Weighted Grade <Numeric MaxPoints:5>,Q Points Grade\na,,", "'Q Points"),
        (b"Username,Lab Points Grade <PassFail MaxPoints:5>\na,", "PassFail"),
        (b"Username,Lab Grade Symbol,Q Points Grade\na,,", "no points"),
        (b"Username,Lab [Total Pts: up to 5 Score] |9\na,", "calculated"),
        (b"Username,Lab [Total Pts: 5 Letter] |9\na,", "as Letter"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_says_why(data, cause):
    with pytest.raises(BenchError, match=cause):
        Gradebook(data).column("Lab")
