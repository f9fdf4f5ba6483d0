"""Nothing that a person types is lost, or lands on someone else."""

import pytest

from pybench.edits import EditedFields
from tests.page.learner_actors import Course
from tests.page.typing_machine import Machine

STEPS = 150


def run(seed):
    machine = Machine(seed)
    Course(machine)
    machine.run(STEPS)
    return machine


@pytest.mark.parametrize("seed", range(4))
def test_what_was_typed_is_shown_or_was_seen_and_replaced(seed):
    assert run(seed).conflicts > 0


def test_the_machine_notices_if_the_later_clock_wins(monkeypatch):
    def keep_the_latest(self, edits, fold=EditedFields.__init__):
        fold(self, {edit.field: edit for edit in sorted(edits, key=lambda e: e.time)}.values())

    monkeypatch.setattr(EditedFields, "__init__", keep_the_latest)
    with pytest.raises(AssertionError, match=r"ana|Zoë"):
        run(0)
