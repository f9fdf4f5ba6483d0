"""The assignments of one workspace: which of them is open, and on which terms.

Both are fields whose value is the ID of an `Enrolment`. A corrected assignment adds an enrolment
to the same project.

Two assignments with one title can give a learner the same seed. So an experiment is claimed for
its project by a further field, and an attempt names its project.
"""

import hashlib
from collections import defaultdict

from msgspec.structs import replace

from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.learner_ids import learner_key
from pybench.classroom.project.project_entries import Enrolment
from pybench.codec import encode
from pybench.decision.store import Store
from pybench.edits import Edit, EditedFields, FieldKey

ASSIGNMENT = "assignment"
_OPEN = (ASSIGNMENT,)
_EXPERIMENT = "experiment"


def enrolment_in(terms: Terms, seat: Seat) -> Enrolment:
    """Its ID follows from its content, so that two computers which open one file agree."""
    own = terms.for_seat(seat)
    return Enrolment(own, seat, id=hashlib.sha256(encode([own, seat])).hexdigest()[:32])


def open_enrolments(store: Store) -> list[Enrolment]:
    """The one that is open, or several if two copies of the workspace opened different ones."""
    return _standing(store, _OPEN, store.of(Enrolment))


def current_enrolment(store: Store) -> Enrolment | None:
    return next(iter(open_enrolments(store)), None)


def project_enrolments(store: Store, project: str) -> list[Enrolment]:
    """The terms on which `project` was last open. Several, if two copies differ on that."""
    own = [enrolment for enrolment in store.of(Enrolment) if enrolment.project == project]
    return _standing(store, (ASSIGNMENT, project), own)


def other_enrolments(store: Store) -> list[Enrolment]:
    """Those that the learner can go back to."""
    if (current := current_enrolment(store)) is None:
        return []
    learner = learner_key(current.seat.learner)
    own = [each for each in store.of(Enrolment) if learner_key(each.seat.learner) == learner]
    projects = dict.fromkeys(each.project for each in own)
    listed = (each for project in projects for each in project_enrolments(store, project))
    return [each for each in listed if each != current]


def open_enrolment(store: Store, enrolment: Enrolment) -> None:
    store.add(enrolment)
    fields = EditedFields(store.of(Edit))
    for field in (_OPEN, (ASSIGNMENT, enrolment.project)):
        if fields[field].value != enrolment.id:
            store.add(fields[field].edit(enrolment.id))


def claim(store: Store, enrolment: Enrolment, setup: str) -> None:
    """Record that the experiment which began with `setup` is this project's."""
    state = EditedFields(store.of(Edit))[ASSIGNMENT, _EXPERIMENT, setup, enrolment.project]
    if not state.versions:
        store.add(state.edit("claimed"))


def claimants(store: Store) -> defaultdict[str, set[str]]:
    """By the ID of an experiment's setup, the projects that have claimed it."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for edit in store.of(Edit):
        if edit.field[:-2] == (ASSIGNMENT, _EXPERIMENT):
            found[edit.field[-2]].add(edit.field[-1])
    return found


def takes_unclaimed(store: Store, enrolment: Enrolment) -> bool:
    """Whether work on this seed that names no project counts for this one.

    It does not if an assignment without an ID has the seed, since such work named no project.
    """
    same_seed = (each for each in store.of(Enrolment) if each.seat.seed == enrolment.seat.seed)
    older = {each.project for each in same_seed if replace(each.terms, id="").id == each.terms.id}
    return not older or enrolment.project in older


def _standing(store: Store, field: FieldKey, among: list[Enrolment]) -> list[Enrolment]:
    """Files before version 3 have no such field. There, the last that was opened counts."""
    values = EditedFields(store.of(Edit))[field].values
    by_id = sorted(among, key=lambda each: each.id)
    return [each for each in by_id if each.id in values] or sorted(by_id, key=lambda e: e.time)[-1:]
