from datetime import datetime

import pytest

from pybench import BenchError
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import Uploader, upload_of


@pytest.mark.parametrize(
    ("path", "account", "original", "feedback", "time"),
    [
        ("vargailka_4101_880_a_1_2.json", "4101", "a_1_2.json", "vargailka_4101_880_", None),
        ("in/li_LATE_7_880_w.zip/a/b.json", "7", "w.zip/a/b.json", "li_LATE_7_880_", None),
        ("LATE_anon_x9Kq2_880_a.json", "anon_x9Kq2", "a.json", "LATE_anon_x9Kq2_880_", None),
        ("anon_x9Kq2_880_a.json", "anon_x9Kq2", "a.json", "anon_x9Kq2_880_", None),
        ("李雷_12_text.html", "12", "text.html", "李雷_12_", None),
        ("I V_5_assignsubmission_file/a.json", "5", "a.json", "I V_5_assignsubmission_file/", None),
        ("I V_5_assignsubmission_file_/a", "5", "a", "I V_5_assignsubmission_file_/", None),
        (
            "I V_5_assignsubmission_file_a.json",
            "5",
            "a.json",
            "I V_5_assignsubmission_file_/",
            None,
        ),
        (
            "Lab/31-7 - A Al-Sa - Oct 9, 2027 912 PM/a - b.json",
            *("31", "a - b.json", "31-7 - A Al-Sa - Oct 9, 2027 912 PM/", (10, 9, 21, 12)),
        ),
        (
            "31-7 - A B- 9 October 2027 2112 - a.json",
            *("31", "a.json", "31-7 - A B- 9 October 2027 2112 - ", (10, 9, 21, 12)),
        ),
        ("31-7 - A B - 9 mei 2027 2112/a", "31", "a", "31-7 - A B - 9 mei 2027 2112/", None),
        ("L_3_iv_poging_2027-10-09-21-12-00_a.txt", "L_3_iv", "a.txt", "L_3_iv_", (10, 9, 21, 12)),
        ("L_3_iv_attempt_2027-10-09-21-12-00.txt", "L_3_iv", "", "L_3_iv_", (10, 9, 21, 12)),
    ],
)
def test_what_a_platform_says_in_a_name(path, account, original, feedback, time):
    upload = upload_of(path)
    assert (upload.uploader.id, upload.original) == (account, original)
    assert upload.feedback == f"{feedback}feedback.html"
    assert (upload.time, upload.late) == (time and datetime(2027, *time), "LATE" in path)


@pytest.mark.parametrize(
    "path", ["ana-Lab-3-submission.json", "lab_3_2_final.json", "a_2027_0301_b.json", "Zoë_12/a"]
)
def test_a_learners_own_name_for_a_file_is_no_platforms(path):
    assert upload_of(path) is None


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
        (b"ID,Quiz (7)\na,", r"no column 'Lab'. It has 'Quiz \(7\)'"),
        (b"ID,Lab", "a row for each learner"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_says_why(data, cause):
    with pytest.raises(BenchError, match=cause):
        Gradebook(data).column("Lab")
