"""Opening a file. One's own work merges, and any other opens as a workspace of its own."""

from typing import Any, Literal

from pybench.classroom.project.merging import (
    conflicts,
    copy_progress,
    first_experiment,
    holds_all,
    merge_own,
    names_differ,
    relation,
    without_project,
)
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirements import requirements
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import IMPORT_CAVEAT
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import Merged, merge
from pybench.formats.stored_entries import decode_rows
from pybench.formats.workspace_files import WorkspaceFile, read_workspace_file
from pybench.importers.kinds import FileKind, kind_of
from pybench.page.routing import request
from pybench.page.session import IncomingWork, Session, UploadedFile
from pybench.page.workspaces import Elsewhere, Stored, own_experiment
from pybench.record import Record, new_id
from pybench.studio.status import studio_status
from pybench.wording import plural

_MOST_FINDINGS = 200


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
    """The work is the learner's own, but merging it would replace one of their choices."""

    here: str
    there: str
    further: Literal["here", "there"]
    consequences: list[str]


class MergePreview(Record, frozen=True):
    classmate: bool
    """Whether the work is enrolled under another learner's ID, so that its project cannot come."""
    consequences: list[str]


@request
def identify_file(session: Session, file: UploadedFile, whole: bool) -> FileKind:
    """`file` may be only the start of a large one."""
    return kind_of(file.name, file.data, whole=whole)


@request
def open_workspace(
    session: Session, file: UploadedFile | None, stored: tuple[Stored, ...] = ()
) -> Opened | Elsewhere | Conflict:
    """Open `file`, or with None the incoming work. Only the answer `Opened` changes anything."""
    if file:
        session.incoming = None  # so that two large files are never held at once
        session.incoming = _read(read_workspace_file(file.data))
    session.pause()
    incoming, here = _incoming(session), session.workspace
    other = incoming.workspace
    if len(here.store) and relation(here, other) == "own":
        return _conflict(session, incoming) or _merge(session, incoming, own=True)
    for each in stored:
        if each.identity == other.id and not names_differ(each.owner, other.owner):
            return Elsewhere(each.key)
    if len(here.store) or (here.owner.strip() and not _same_owner(here, other)):
        return Elsewhere(None)
    return _take_over(session, incoming)


@request
def preview_merge(session: Session, rows: list[str]) -> MergePreview:
    """Read the rows of another stored workspace, and keep them for `merge_workspace`."""
    entries = decode_rows(rows, session.workspace.store)
    session.incoming = _read(WorkspaceFile(entries, []))
    here, other = session.workspace, session.incoming.workspace
    classmate = relation(here, other) == "classmate"
    return MergePreview(classmate, [] if classmate else conflicts(here, other))


@request
def merge_workspace(session: Session, own: bool) -> Opened:
    """Merge the incoming work. Its project is left out unless the work is the learner's `own`."""
    incoming = _incoming(session)
    if own and relation(session.workspace, incoming.workspace) == "classmate":
        raise BenchError("That work is enrolled under another learner’s ID.")
    session.pause()
    return _merge(session, incoming, own=own)


@request
def drop_incoming(session: Session) -> None:
    session.incoming = None


def _read(file: WorkspaceFile) -> IncomingWork:
    workspace = Workspace()
    merged = merge(workspace, file.entries)
    workspace.id = file.id or first_experiment(workspace) or new_id()
    workspace.owner = file.owner
    return IncomingWork(file, workspace, merged)


def _last_shown(incoming: IncomingWork) -> Experiment | None:
    """The experiment that its owner last had on the bench, unless that was a sample."""
    workspace, place = incoming.workspace, incoming.file.place
    last = next((each for each in workspace.experiments if each.id == place.experiment), None)
    if last and (last.history.released or not last.baseline.imported):
        return last
    return Project(workspace).experiment or own_experiment(workspace)


def _incoming(session: Session) -> IncomingWork:
    if session.incoming is None:
        raise BenchError("Python was restarted in the meantime. Open the file again.")
    return session.incoming


def _same_owner(here: Workspace, other: Workspace) -> bool:
    if other.owner.strip():
        return not names_differ(here.owner, other.owner)
    return here.id == other.id


def _conflict(session: Session, incoming: IncomingWork) -> Conflict | None:
    copies = (session.workspace, session.current), (incoming.workspace, _last_shown(incoming))
    if consequences := conflicts(session.workspace, incoming.workspace):
        further = _is_further(session, incoming)
        here, there = (_describe(*copy) for copy in copies)
        return Conflict(here, there, "there" if further else "here", consequences)
    return None


def _describe(workspace: Workspace, shown: Experiment | None) -> str:
    asked = requirements(Project(workspace, shown))
    done = f"{sum(each.met for each in asked)} of {len(asked)} done"
    return f"{done}. Studio: {studio_status(workspace.store)}."


def _is_further(session: Session, incoming: IncomingWork) -> bool:
    return copy_progress(incoming.workspace, _last_shown(incoming)) > copy_progress(
        session.workspace, session.current
    )


def _take_over(session: Session, incoming: IncomingWork) -> Opened:
    """The work becomes this workspace, which was empty."""
    incoming.workspace.owner = incoming.workspace.owner or session.workspace.owner
    session.workspace = workspace = incoming.workspace
    _go_to_place(session, incoming)
    held = plural(len(workspace.experiments), "experiment")
    summary = f"It holds {held}. {IMPORT_CAVEAT}"
    return _opened(session, incoming, incoming.merged, summary, in_file=True)


def _merge(session: Session, incoming: IncomingWork, *, own: bool) -> Opened:
    here, other = session.workspace, incoming.workspace
    before, further = len(here.experiments), own and _is_further(session, incoming)
    if own:
        merged = merge_own(here, other, incoming.file.entries)
        here.owner = here.owner.strip() or other.owner
    else:
        merged = merge(here, without_project(incoming.file.entries))
    if merged.added and (further or session.current is None):
        _go_to_place(session, incoming)
    summary = "Nothing new to add."
    if merged.added:
        experiments = plural(len(here.experiments) - before, "experiment")
        summary = f"Added {plural(merged.added, 'record')} and {experiments}."
        summary += f" Nothing was overwritten. {IMPORT_CAVEAT}"
    return _opened(session, incoming, merged, summary, in_file=holds_all(other, here))


def _go_to_place(session: Session, incoming: IncomingWork) -> None:
    if shown := _last_shown(incoming):
        head = shown.history.head
        holding = (
            each
            for each in session.workspace.experiments
            if head in (each.history.setup.id, *(event.id for event in each.history.events))
        )
        session.select(next(holding, None))
    project = Project(incoming.workspace, shown)
    session.set_updates(incoming.file.place.updates or project.budget.updates)
    session.preferences = session.preferences | incoming.file.place.preferences


def _opened(
    session: Session, incoming: IncomingWork, merged: Merged, summary: str, *, in_file: bool
) -> Opened:
    session.incoming = None
    if incoming.file.invalid or merged.refused:
        summary += " Records that did not recompute were left out."
    found = incoming.file.invalid + merged.findings
    findings = [str(finding) for finding in found[:_MOST_FINDINGS]]
    if more := len(found) - len(findings):
        findings.append(f"And {more:,} more.")
    workspace = session.workspace
    return Opened(summary, findings, workspace.id, workspace.owner, session.preferences, in_file)
