"""Whose work a workspace holds. Where its records do not say, the person is asked."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pybench.classroom.project.decision_fields import DECISION
from pybench.classroom.project.enrolments import ASSIGNMENT, current_enrolment
from pybench.classroom.project.learner_ids import learner_key
from pybench.classroom.project.project_entries import ProjectEntry
from pybench.decision.entries import Setup
from pybench.decision.workspace import Workspace
from pybench.edits import Edit
from pybench.record import Entry
from pybench.studio.records import STUDIO, StudioResult

GUIDE = "guide"
"""The start of the key of each guide answer."""

Relation = Literal["own", "unclear", "classmate"]


class Owner(NamedTuple):
    learner: str
    """The ID under which the work is enrolled, if it is."""
    name: str = ""
    """Only a label: one person can have two names, and two people one."""
    identities: frozenset[str] = frozenset()
    """What the copies of a workspace share, as do all who began from one file."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Owner":
        enrolment = current_enrolment(workspace.store)
        identities = frozenset(filter(None, [workspace.id, first_experiment(workspace)]))
        return cls(enrolment.seat.learner if enrolment else "", workspace.owner, identities)

    def shares_origin(self, other: "Owner") -> bool:
        return bool(self.identities & other.identities)

    def relation(self, other: "Owner") -> Relation:
        if self.learner and other.learner:
            return "own" if learner_key(self.learner) == learner_key(other.learner) else "classmate"
        renamed = learner_key(self.name) != learner_key(other.name)
        return "own" if self.shares_origin(other) and not renamed else "unclear"


def first_experiment(workspace: Workspace) -> str | None:
    """The first experiment's ID, which identifies a workspace whose file has no ID."""
    return next((setup.id for setup in workspace.store.of(Setup)), None)


def without_personal(entries: Iterable[Entry]) -> list[Entry]:
    """The entries without a learner's assignments, decisions, answers and studio work."""
    return [entry for entry in entries if not _is_personal(entry)]


def _is_personal(entry: Entry) -> bool:
    if isinstance(entry, Edit):
        return entry.field[:1] in [(ASSIGNMENT,), (DECISION,), (GUIDE,), (STUDIO,)]
    return isinstance(entry, ProjectEntry | StudioResult)
