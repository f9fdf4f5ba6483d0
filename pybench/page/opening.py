"""Opening a file. One's own work merges, and any other opens as a workspace of its own."""

from typing import Any, Literal, NamedTuple

from pybench.classroom.project.merging import (
    conflicts,
    holds_all,
    merge_own,
    standing,
    without_project,
)
from pybench.classroom.project.ownership import first_experiment, names_differ, relation
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirements import requirements
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import IMPORT_CAVEAT
from pybench.decision.findings import Finding
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import Merged, merge
from pybench.formats.workspace_files import Place, WorkspaceFile, read_workspace_file
from pybench.importers.kinds import FileKind, kind_of
from pybench.page.session import Request, Session, Upload
from pybench.page.workspaces import Elsewhere, Stored, own_experiment, take_staged
from pybench.record import Entry, Record, new_id
from pybench.studio.status import studio_status
from pybench.wording import plural

_MOST_FINDINGS = 200


class Arrival(NamedTuple):
    """Work that has been read and recomputed, and waits to be told where it goes."""

    workspace: Workspace
    entries: list[Entry]
    place: Place
    invalid: list[Finding]
    merged: Merged

    @classmethod
    def of(cls, file: WorkspaceFile) -> "Arrival":
        workspace = Workspace()
        merged = merge(workspace, file.entries)
        workspace.id = file.id or first_experiment(workspace) or new_id()
        workspace.owner = file.owner
        return cls(workspace, file.entries, file.place, file.invalid, merged)

    @property
    def shown(self) -> Experiment | None:
        """Where its owner left off, unless that was a sample."""
        named = (each for each in self.workspace.experiments if each.id == self.place.experiment)
        left = next(named, None)
        if left and (left.history.released or not left.baseline.imported):
            return left
        return Project(self.workspace).experiment or own_experiment(self.workspace)


class Opened(Record, frozen=True, tag_field="outcome", tag="opened"):
    """The work is in this workspace, whose identity, owner and preferences are now these."""

    summary: str
    findings: list[str]
    identity: str
    owner: str
    preferences: dict[str, Any]
    in_file: bool
    """Whether the workspace holds nothing but what came in."""


class Conflict(Record, frozen=True, tag_field="outcome", tag="conflict"):
    """The work is the learner's own, but merging it would decide something for them."""

    here: str
    there: str
    further: Literal["here", "there"]
    consequences: list[str]


class MergePreview(Record, frozen=True):
    classmate: bool
    """Whether the work is enrolled under another learner's ID, so that its project cannot come."""
    consequences: list[str]


class IdentifyFile(Request, frozen=True):
    """`file` may be only the start of a large one."""

    file: Upload
    whole: bool

    def run(self, session: Session) -> FileKind:
        return kind_of(self.file.name, self.file.data, whole=self.whole)


class StageFile(Request, frozen=True):
    """Hold a part of a large file, which in one message would be copied several times over."""

    part: Upload
    number: int

    def run(self, session: Session) -> None:
        session.file_parts[self.number :] = [self.part.data]


class OpenWorkspace(Request, frozen=True):
    """Open a file, or with None the work that waits. Only the answer `Opened` changes anything."""

    file: Upload | None
    stored: tuple[Stored, ...] = ()
    staged: int = 0
    """How many parts of the file were sent ahead of the one in `file`."""

    def run(self, session: Session) -> Opened | Elsewhere | Conflict:
        if self.file:
            session.arrival = None  # so that two large files are never held at once
            data = b"".join([*session.file_parts[: self.staged], self.file.data])
            session.file_parts.clear()
            session.arrival = Arrival.of(read_workspace_file(data))
        session.pause()
        arrival, here = _arrival(session), session.workspace
        other = arrival.workspace
        if len(here.store) and relation(here, other) == "own":
            return _conflict(session, arrival) or _merge(session, arrival, own=True)
        for stored in self.stored:
            if stored.identity == other.id and not names_differ(stored.owner, other.owner):
                return Elsewhere(stored.key)
        if len(here.store) or (here.owner.strip() and not _same_owner(here, other)):
            return Elsewhere(None)
        return _take_over(session, arrival)


class PreviewMerge(Request, frozen=True):
    """Have the rows of another stored workspace wait for `MergeWorkspace`."""

    rows: list[str]

    def run(self, session: Session) -> MergePreview:
        entries, _ = take_staged(session, self.rows)
        session.arrival = Arrival.of(WorkspaceFile(entries, []))
        here, other = session.workspace, session.arrival.workspace
        classmate = relation(here, other) == "classmate"
        return MergePreview(classmate, [] if classmate else conflicts(here, other))


class MergeWorkspace(Request, frozen=True):
    """Merge the work that waits. Unless it is the learner's `own`, its project stays out."""

    own: bool

    def run(self, session: Session) -> Opened:
        arrival = _arrival(session)
        if self.own and relation(session.workspace, arrival.workspace) == "classmate":
            raise BenchError("That work is enrolled under another learner’s ID.")
        session.pause()
        return _merge(session, arrival, own=self.own)


class DropArrival(Request, frozen=True):
    def run(self, session: Session) -> None:
        session.arrival = None


def _arrival(session: Session) -> Arrival:
    if session.arrival is None:
        raise BenchError("Python was restarted in the meantime. Open the file again.")
    return session.arrival


def _same_owner(here: Workspace, other: Workspace) -> bool:
    if other.owner.strip():
        return not names_differ(here.owner, other.owner)
    return here.id == other.id


def _conflict(session: Session, arrival: Arrival) -> Conflict | None:
    copies = (session.workspace, session.current), (arrival.workspace, arrival.shown)
    if consequences := conflicts(session.workspace, arrival.workspace):
        further = _is_further(session, arrival)
        here, there = (_describe(*copy) for copy in copies)
        return Conflict(here, there, "there" if further else "here", consequences)
    return None


def _describe(workspace: Workspace, shown: Experiment | None) -> str:
    asked = requirements(Project(workspace, shown))
    done = f"{sum(each.met for each in asked)} of {len(asked)} done"
    return f"{done}. Studio: {studio_status(workspace.store)}."


def _is_further(session: Session, arrival: Arrival) -> bool:
    return standing(arrival.workspace, arrival.shown) > standing(session.workspace, session.current)


def _take_over(session: Session, arrival: Arrival) -> Opened:
    """The work becomes this workspace, which was empty."""
    arrival.workspace.owner = arrival.workspace.owner or session.workspace.owner
    session.workspace = workspace = arrival.workspace
    _go_to_place(session, arrival)
    held = plural(len(workspace.experiments), "experiment")
    summary = f"It holds {held}. {IMPORT_CAVEAT}"
    return _opened(session, arrival, arrival.merged, summary, in_file=True)


def _merge(session: Session, arrival: Arrival, *, own: bool) -> Opened:
    here, other = session.workspace, arrival.workspace
    before, further = len(here.experiments), own and _is_further(session, arrival)
    if own:
        merged = merge_own(here, other, arrival.entries)
        here.owner = here.owner.strip() or other.owner
    else:
        merged = merge(here, without_project(arrival.entries))
    if merged.added and (further or session.current is None):
        _go_to_place(session, arrival)
    summary = "Nothing new to add."
    if merged.added:
        experiments = plural(len(here.experiments) - before, "experiment")
        summary = f"Added {plural(merged.added, 'record')} and {experiments}."
        summary += f" Nothing was overwritten. {IMPORT_CAVEAT}"
    return _opened(session, arrival, merged, summary, in_file=holds_all(other, here))


def _go_to_place(session: Session, arrival: Arrival) -> None:
    if shown := arrival.shown:
        head = shown.history.head
        holding = (
            each
            for each in session.workspace.experiments
            if head in (each.history.setup.id, *(event.id for event in each.history.events))
        )
        session.select(next(holding, None))
    project = Project(arrival.workspace, shown)
    session.set_updates(arrival.place.updates or project.budget.updates)
    session.preferences = session.preferences | arrival.place.preferences


def _opened(
    session: Session, arrival: Arrival, merged: Merged, summary: str, *, in_file: bool
) -> Opened:
    session.arrival = None
    if arrival.invalid or merged.refused:
        summary += " Records that did not recompute were left out."
    found = arrival.invalid + merged.findings
    findings = [str(finding) for finding in found[:_MOST_FINDINGS]]
    if more := len(found) - len(findings):
        findings.append(f"And {more:,} more.")
    workspace = session.workspace
    return Opened(summary, findings, workspace.id, workspace.owner, session.preferences, in_file)
