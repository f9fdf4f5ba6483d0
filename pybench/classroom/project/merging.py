"""Whose work a workspace holds, and merging two copies of one learner's work.

Runs and receipts simply add up. A project, though, has one assignment, one decision, one studio
code and one first attempt at each case, and each copy may hold its own. The fuller one counts.
"""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeVar

from msgspec.structs import asdict, astuple, replace

from pybench.classroom.project.drafts import open_drafts, save_draft
from pybench.classroom.project.learner_ids import learner_key
from pybench.classroom.project.project import Project, current_enrolment
from pybench.classroom.project.project_entries import (
    SELF_STUDY,
    Attempt,
    Decision,
    DecisionDraft,
    Enrolment,
    ProjectEntry,
)
from pybench.classroom.project.requirements import requirements
from pybench.decision.entries import Setup
from pybench.decision.experiment import Experiment
from pybench.decision.store import Store
from pybench.decision.workspace import Workspace
from pybench.evidence.merge import Merged, merge
from pybench.record import Entry, Record, time_after
from pybench.studio.records import StudioDraft, StudioResult, drafts, results, runs_of_draft
from pybench.wording import plural

Relation = Literal["own", "unknown", "classmate"]
"""A classmate's work is enrolled under another learner ID. Unknown work could be anyone's."""


def relation(here: Workspace, other: Workspace) -> Relation:
    """Whose work `other` is, as seen by the owner of `here`."""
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
    """The first experiment's ID, which identifies a workspace whose file has no ID."""
    return next((setup.id for setup in workspace.store.of(Setup)), None)


def _projects(workspace: Workspace) -> set[str]:
    return {enrolment.project for enrolment in workspace.store.of(Enrolment)}


R = TypeVar("R", bound=Record)


class CopyProgress(NamedTuple):
    """How much work a copy holds. Compare two as tuples."""

    done: int
    checks_passed: int
    records: int


def copy_progress(workspace: Workspace, shown: Experiment | None) -> CopyProgress:
    done = sum(each.met for each in requirements(Project(workspace, shown)))
    return CopyProgress(done, _checks_passed(workspace.store), len(workspace.store))


def without_project(entries: Iterable[Entry]) -> list[Entry]:
    """The entries without a learner's assignment, decision, answers and studio work."""
    personal = ProjectEntry | StudioDraft | StudioResult
    return [entry for entry in entries if not isinstance(entry, personal)]


def holds_all(one: Workspace, other: Workspace) -> bool:
    """Whether `other` has nothing to add to `one`."""
    return not any(_is_missing_from(entry, one.store) for entry in other.store)


def conflicts(here: Workspace, other: Workspace) -> list[str]:
    """What merging would decide for the learner, because both copies have work on it."""
    found = []
    briefs = [{each.decision.texts for each in pair} for pair in _rivals(here.store, other.store)]
    if any(sum(bool("".join(brief).strip()) for brief in pair) == 2 for pair in briefs):
        found.append("Each has its own brief. The fuller stays, and the other is a draft.")
    codes = [_code(copy.store) for copy in (here, other)]
    written = {draft.code for draft in codes if draft}
    working = all(any(run.passed for run in results(copy.store)) for copy in (here, other))
    if working and len(written) == 2 and _diverged(here.store, other.store, *codes):
        found.append("Each has its own studio code. The better stays, and the other is a draft.")
    if twice := _first_attempts(here.store, other.store) & _first_attempts(other.store, here.store):
        found.append(
            f"{plural(len(twice), 'transfer case')} got a first answer in both. "
            "Marking would report two first attempts."
        )
    return found


def merge_own(here: Workspace, other: Workspace, entries: Iterable[Entry]) -> Merged:
    """Merge `entries`, which `other` holds recomputed, and keep the fuller drafts in front."""
    store, theirs = here.store, other.store
    enrolment = _enrolment_in_front(here, other)
    rivals, code = _rivals(store, theirs), None
    if _diverged(store, theirs, _code(store), _code(theirs)):
        code = _code(max(store, theirs, key=_studio_progress))

    merged = merge(here, entries)
    # The latest draft is the one that counts, so a choice is recorded as a later draft.
    if enrolment and _project_key(here) != enrolment.project:
        time = time_after(store.of(Enrolment))
        store.add(Enrolment(enrolment.terms, enrolment.seat, time=time))
    for pair in rivals:
        fuller, lesser = sorted(pair, key=lambda draft: _fullness(draft.decision), reverse=True)
        project, decision = fuller.project, _filled_in(fuller.decision, lesser.decision)
        if (_decision(store, project), decision) != (fuller, fuller.decision):
            save_draft(store, project, decision, fuller.id, own=False)
    if code and _code(store) != code:
        store.add(StudioDraft(code.code, time=time_after(store.of(StudioDraft))))
    return merged


def _enrolment_in_front(here: Workspace, other: Workspace) -> Enrolment | None:
    """This copy's assignment, unless the other has gone on to one that this copy never opened."""
    mine, theirs = current_enrolment(here), current_enrolment(other)
    known = {enrolment.project for enrolment in here.store.of(Enrolment)}
    return theirs if theirs and theirs.project not in known else mine


def _project_key(workspace: Workspace) -> str:
    enrolment = current_enrolment(workspace)
    return enrolment.project if enrolment else SELF_STUDY


def _decision(store: Store, project: str) -> DecisionDraft | None:
    return next(iter(open_drafts(store, project)), None)


def _rivals(store: Store, other: Store) -> list[list[DecisionDraft]]:
    """Both copies' decisions, for each project in which both have changed."""
    projects = sorted({draft.project for draft in store.of(DecisionDraft)})
    pairs = ([_decision(each, project) for each in (store, other)] for project in projects)
    return [list(filter(None, pair)) for pair in pairs if _diverged(store, other, *pair)]


def _code(store: Store) -> StudioDraft | None:
    return next(reversed(drafts(store)), None)


def _diverged(store: Store, other: Store, mine: Entry | None, theirs: Entry | None) -> bool:
    """True if each store has a draft that the other lacks."""
    return bool(
        mine and theirs and _is_missing_from(mine, other) and _is_missing_from(theirs, store)
    )


def _is_missing_from(entry: Entry, store: Store) -> bool:
    held = store.find(Entry, entry.id)
    return held is None or entry.continues(held)


def _first_attempts(store: Store, other: Store) -> set[tuple[int, str]]:
    """The cases whose first attempt in `store` is not in `other`."""
    attempts = store.of(Attempt)
    return {(a.seed, a.case) for a in attempts if a.variant == 0 and a.id not in other}


def _fullness(decision: Decision) -> tuple[int, int]:
    parts = [*astuple(decision.figures), *decision.texts]
    return sum(bool(part.strip()) for part in parts), len("".join(parts))


def _filled_in(decision: Decision, other: Decision) -> Decision:
    """`decision`, with what it leaves blank taken from `other`. Figures go with their choice."""
    ships = decision.ships or other.ships
    if ships == other.ships:
        decision = replace(decision, figures=_either(decision.figures, other.figures))
    pairs = zip_longest(decision.answers, other.answers, fillvalue="")
    answers = tuple(own if own.strip() else theirs for own, theirs in pairs)
    return Decision(ships, decision.figures, _either(decision.brief, other.brief), answers)


def _either(first: R, second: R) -> R:
    blank = (name for name, text in asdict(first).items() if not text.strip())
    return replace(first, **{name: getattr(second, name) for name in blank})


def _checks_passed(store: Store) -> int:
    """By the latest draft, or if that never ran, by any code before it."""
    return max((result.passed for result in runs_of_draft(store) or results(store)), default=0)


def _studio_progress(store: Store) -> tuple[int, int]:
    return _checks_passed(store), len(drafts(store)[-1].code)
