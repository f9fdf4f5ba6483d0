import pytest

from pybench import BenchError
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import Uploader


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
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


def test_a_short_row_is_lengthened_and_a_decimal_comma_is_followed():
    gradebook = Gradebook(b'ID,Quiz (7),Lab\na\nb,"7,50",\n')
    assert gradebook.filled(2, {2: "1.5", 3: "2"}) == b'ID,Quiz (7),Lab\na,,"1,5"\nb,"7,50",2\n'
    assert Gradebook(b'ID,Groups,Lab\na,"1,2",').filled(2, {2: "1.5"}).endswith(b",1.5")


def test_a_worksheet_in_another_language_is_found_by_its_participants():
    sheet = 'ID,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\nTeilnehmer/in12,,"50,00",-'
    gradebook = Gradebook(sheet.encode())
    assert gradebook.row_of(Uploader("Moodle", "12", "Z")).line == 2
    assert gradebook.maximum(gradebook.column("Bewertung")) == 50


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"ID,Lab 1 (7),Lab 2 (8)\na,,", "several columns 'Lab'"),
        (b"ID,Quiz (7)\na,", r"no column 'Lab'.*'Quiz \(7\)'"),
        (b"ID,Lab", "a row for each learner"),
        (b"PK\x03\x04\0\0", "binary"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_says_why(data, cause):
    with pytest.raises(BenchError, match=cause):
        Gradebook(data).column("Lab")
