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
