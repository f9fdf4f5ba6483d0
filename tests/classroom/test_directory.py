"""Telling which account and which row of a gradebook is whose."""

from pybench.classroom.marking.directory import Directory
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import Uploader


def test_an_account_whose_name_fits_two_learners_is_neithers():
    accounts = [Uploader("Canvas", "41", "liwei"), Uploader("Canvas", "42", "okaforben")]
    directory = Directory(["Li Wei", "Wei Li", "Ben Okafor"], accounts, None)
    assert list(map(directory.owner, accounts)) == [None, "Ben Okafor"]


def test_a_column_of_exact_ids_wins_over_one_that_matches_without_their_zeros():
    export = Gradebook(b"Student,ID,SIS User ID,Lab (7)\nA,2,001,\nB,1,002,\n")
    assert Directory(["001", "002"], [], export).line_of("001") == export.people[0].line


def test_short_learner_ids_are_not_taken_for_canvass_numbers():
    accounts = [Uploader("Canvas", "2", "ashana"), Uploader("Canvas", "1", "birchben")]
    export = Gradebook(b"Student,ID,SIS User ID,Lab (7)\nA,2,1,\nB,1,2,\n")
    assert list(map(Directory(["1", "2"], accounts, None).owner, accounts)) == [None, None]
    assert list(map(Directory(["1", "2"], accounts, export).owner, accounts)) == ["1", "2"]
    long = Uploader("Canvas", "40417", "ashana")
    assert Directory(["40417"], [long], None).owner(long) == "40417"


def test_vowel_signs_tell_names_apart_and_accents_do_not():
    directory = Directory(["करण", "Zoë", "สมศักดิ์ ใจดี"], [], None)
    assert [directory.find(name) for name in ("किरण", "zoe")] == [None, "Zoë"]
    assert directory.in_file_name("lab/ใจดี-สมศักดิ์ (1).json") == "สมศักดิ์ ใจดี"


def test_a_worksheets_grades_are_never_taken_for_the_ids():
    sheet = "识别码,全名,状态,成绩,最高成绩,最后修改\n参与者7,A,ok,1,20,-\n参与者8,B,ok,2,20,-\n"
    assert Directory(["1", "2"], [], Gradebook(sheet.encode())).id_columns == []
