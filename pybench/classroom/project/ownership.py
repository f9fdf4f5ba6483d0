"""Whose work a workspace holds. Names are labels that people type: they prove nothing."""

from typing import Literal

from pybench.classroom.project.assignment import learner_key
from pybench.classroom.project.entries import Enrolment
from pybench.classroom.project.project import current_enrolment
from pybench.decision.entries import Setup
from pybench.decision.workspace import Workspace

Relation = Literal["own", "unknown", "classmate"]
"""A classmate's work is enrolled under another learner ID. Unknown work could be anyone's."""


def relation(here: Workspace, other: Workspace) -> Relation:
    """How `other` stands to the owner of `here`."""
    mine, theirs = current_enrolment(here), current_enrolment(other)
    if mine and theirs:
        if is_another_learner(here, theirs.seat.learner):
            return "classmate"
        if _projects(here) & _projects(other):
            return "own"
    elif names_differ(here.owner, other.owner):
        return "unknown"  # as when a class starts from one file, and each learner names their copy
    return "own" if other.id in (here.id, first_experiment(here)) else "unknown"


def is_another_learner(workspace: Workspace, learner: str) -> bool:
    """Whether `workspace` is enrolled, and under an ID other than `learner`."""
    enrolment = current_enrolment(workspace)
    return enrolment is not None and names_differ(enrolment.seat.learner, learner)


def names_differ(one: str, other: str) -> bool:
    """Whether both are given, and are not two spellings of one name."""
    return len({learner_key(one), learner_key(other)} - {""}) == 2


def first_experiment(workspace: Workspace) -> str | None:
    """What stands in as the identity of a workspace whose file states none."""
    return next((setup.id for setup in workspace.store.of(Setup)), None)


def _projects(workspace: Workspace) -> set[str]:
    return {enrolment.project for enrolment in workspace.store.of(Enrolment)}
