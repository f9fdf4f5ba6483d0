"""Nothing that a person types is lost, or lands on someone else."""

import pytest

from pybench.classroom.marking import class_batch, marks
from pybench.edits import EditedFields
from tests.page.learner_actors import Course
from tests.page.marker_actors import MarkingTeam
from tests.page.typing_machine import Machine

STEPS = 300


def run(seed):
    machine = Machine(seed)
    MarkingTeam(machine, Course(machine))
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


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [
        (class_batch, "is_for", lambda *_: True),
        (marks, "EditedFields", lambda edits: EditedFields(list(edits)[-1:])),
    ],
    ids=["marks go by the title", "the last mark to arrive wins"],
)
def test_the_machine_notices_a_fault_in_marking(monkeypatch, module, name, fault):
    monkeypatch.setattr(module, name, fault)
    with pytest.raises(AssertionError, match="marks of"):
        run(0)
