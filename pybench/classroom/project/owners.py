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
    identity: str = ""
    """What the copies of a workspace share, as do all who began from one file."""
    first_experiment: str | None = None

    @classmethod
    def of(cls, workspace: Workspace) -> "Owner":
        enrolment = current_enrolment(workspace.store)
        learner = enrolment.seat.learner if enrolment else ""
        return cls(learner, workspace.owner, workspace.id, first_experiment(workspace))

    def shares_origin(self, other: "Owner") -> bool:
        """A file that states no identity has taken that of its first experiment."""
        pairs = ((self, other), (other, self))
        return any(a.identity and a.identity in (b.identity, b.first_experiment) for a, b in pairs)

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
