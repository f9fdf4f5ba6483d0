"""Finding a learner by their ID."""

import pytest

from pybench import BenchError
from pybench.classroom.project.assignment import Terms
from pybench.classroom.project.seeds import assign_seeds
from tests.classroom.learners import assignment


@pytest.mark.parametrize(
    ("typed", "learner"),
    [
        (" ANA\n", "ana"),
        ("ben  okafor", "Ben Okafor"),
        ("Ben\u00a0Okafor\u200b", "Ben Okafor"),
        ("李\u3000雷", "李雷"),
        ("ZOE\u0308", "Zoë"),
        ("\uff41na", "ana"),
    ],
)
def test_a_learner_finds_their_seat_however_they_type_it(typed, learner):
    assert assignment().seat(typed).learner == learner


@pytest.mark.parametrize(("typed", "cause"), [("Zoe", "not on this"), (" \u200b", "empty")])
def test_another_id_is_never_guessed(typed, cause):
    with pytest.raises(BenchError, match=cause):
        assignment().seat(typed)


def test_two_learners_who_could_not_be_told_apart_are_refused():
    with pytest.raises(BenchError, match=r"“ANA”.*twice.*“ana”"):
        assign_seeds(Terms(), ["ana", "ben", "ANA"])
