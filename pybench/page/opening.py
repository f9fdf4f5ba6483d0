"""Opening a file. One's own work merges, and anyone else's opens as a workspace of its own."""

from typing import Any

from pybench.classroom.project.decision_fields import DECISION
from pybench.classroom.project.enrolments import ASSIGNMENT, open_enrolments, other_enrolments
from pybench.classroom.project.owners import GUIDE, Owner, first_experiment, without_personal
from pybench.classroom.project.project import Project, take_up
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import IMPORT_CAVEAT
from pybench.decision.model_history import model_histories
from pybench.decision.workspace import Workspace
from pybench.edits import Edit, EditedFields
from pybench.errors import BenchError
from pybench.evidence.merge import Merged, merge
from pybench.formats.stored_entries import decode_rows
from pybench.formats.workspace_files import WorkspaceFile, read_workspace_file
from pybench.importers.kinds import FileKind, kind_of
from pybench.page.routing import request
from pybench.page.session import IncomingWork, Session, UploadedFile
from pybench.page.whose_work import Elsewhere, Stored, Unclear, find_home
from pybench.page.workspaces import own_experiment
from pybench.record import Entry, Record, new_id
from pybench.studio.records import STUDIO
from pybench.wording import listing, plural

_MOST_FINDINGS = 200
_PLACES = {
    ASSIGNMENT: "the open assignment",
    DECISION: "a decision",
    GUIDE: "the guide’s answers",
    STUDIO: "the studio code",
}


class Opened(Record, frozen=True, tag_field="outcome", tag="opened"):
    """The work is in this workspace, whose identity, owner and preferences are now these."""

    summary: str
    findings: list[str]
    identity: str
    owner: str
    preferences: dict[str, Any]
    in_file: bool
    """Whether the workspace holds nothing but what came in."""


@request
def identify_file(session: Session, file: UploadedFile, whole: bool) -> FileKind:
    """`file` may be only the start of a large one."""
    return kind_of(file.name, file.data, whole=whole)


@request
def open_workspace(
    session: Session, file: UploadedFile, stored: tuple[Stored, ...] = ()
) -> Opened | Elsewhere | Unclear:
    """Only the answer `Opened` changes anything. Otherwise the work waits for `merge_workspace`."""
    session.incoming = None  # so that two large files are never held at once
    session.incoming = _read(read_workspace_file(file.data))
    home = find_home(Owner.of(session.incoming.workspace), session.workspace, stored)
    return home or merge_workspace(session, own=True)


@request
def preview_merge(session: Session, rows: list[str]) -> bool:
    """Keep another stored workspace for `merge_workspace`. Answers whether it is a classmate's."""
    entries, _ = decode_rows(rows, session.workspace.store)
    session.incoming = _read(WorkspaceFile(entries, []))
    return _is_classmates(session, session.incoming)


@request
def merge_workspace(session: Session, own: bool) -> Opened:
    """Merge the incoming work. What was typed is left out unless the work is the person's `own`."""
    if (incoming := session.incoming) is None:
        raise BenchError("Python was restarted in the meantime. Open the file again.")
    if own and _is_classmates(session, incoming):
        raise BenchError("That work is enrolled under another learner’s ID.")
    session.pause()
    if own and not len(session.workspace.store):
        return _take_over(session, incoming)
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
    """The experiment that its owner last had on the bench.

    A sample counts only if the owner was in the guide, where a step is about it.
    """
    workspace, place = incoming.workspace, incoming.file.place
    last = next((each for each in workspace.experiments if each.id == place.experiment), None)
    guided = place.preferences.get("mode") == "guided"
    if last and (guided or last.history.released or not last.baseline.imported):
        return last
    return Project(workspace).experiment or own_experiment(workspace)


def _is_classmates(session: Session, incoming: IncomingWork) -> bool:
    return Owner.of(session.workspace).relation(Owner.of(incoming.workspace)) == "classmate"


def _take_over(session: Session, incoming: IncomingWork) -> Opened:
    """The work becomes this workspace, which was empty."""
    incoming.workspace.owner = session.workspace.owner.strip() or incoming.workspace.owner
    session.workspace = workspace = incoming.workspace
    _go_to_place(session, incoming)
    held = plural(_experiments(workspace), "experiment")
    summary = f"It holds {held}. {_what_was_checked(workspace)}"
    return _opened(session, incoming, incoming.merged, summary, in_file=True)


def _merge(session: Session, incoming: IncomingWork, *, own: bool) -> Opened:
    here, other = session.workspace, incoming.workspace
    before, entries = _experiments(here), incoming.file.entries
    merged = merge(here, entries if own else without_personal(entries))
    if own:
        here.owner = here.owner.strip() or other.owner
    switched = _open_its_assignment(session, other) if own else ""
    if merged.added and (own or session.current is None):
        _go_to_place(session, incoming)
    summary = "Nothing new to add."
    if merged.added:
        experiments = plural(_experiments(here) - before, "experiment")
        summary = f"Added {plural(merged.added, 'record')} and {experiments}. "
        summary += _what_was_checked(other)
    summary += switched + _conflicts(here)
    return _opened(session, incoming, merged, summary, in_file=_holds_all(other, here))


def _what_was_checked(arrived: Workspace) -> str:
    """A workspace names its ONNX files and does not hold them, so they cannot be run."""
    if not model_histories(arrived.store):
        return IMPORT_CAVEAT
    saved = "For ONNX models, only the arithmetic was checked. Their files were not run."
    return f"{saved} For the others: {IMPORT_CAVEAT}" if arrived.experiments else saved


def _experiments(workspace: Workspace) -> int:
    return len(workspace.experiments) + len(model_histories(workspace.store))


def _open_its_assignment(session: Session, other: Workspace) -> str:
    """Whoever opens last week's file expects last week's project, and would hand that in."""
    here = session.workspace
    wanted = {each.project for each in open_enrolments(other.store)}
    shown = open_enrolments(here.store)
    if len(shown) != 1 or shown[0].project in wanted:
        return ""  # if there are several, the Project page asks
    for enrolment in other_enrolments(here.store):
        if enrolment.project in wanted:
            session.select(take_up(here, enrolment))
            session.set_updates(enrolment.terms.budget.updates)
            return f" The file is for “{enrolment.terms.label}”, so that assignment is now open."
    return ""


def _conflicts(workspace: Workspace) -> str:
    fields = EditedFields(workspace.store.of(Edit)).under()
    pages = [_PLACES.get(each.field[0]) for each in fields if each.in_conflict and each.field]
    if not (named := list(dict.fromkeys(filter(None, pages)))):
        return ""
    return f" The two copies differ in {listing(named)}. Both versions are there to choose from."


def _holds_all(one: Workspace, other: Workspace) -> bool:
    held = ((entry, one.store.find(Entry, entry.id)) for entry in other.store)
    return all(own and not entry.continues(own) for entry, own in held)


def _go_to_place(session: Session, incoming: IncomingWork) -> None:
    if shown := _last_shown(incoming):
        head = shown.history.head
        holding = (
            each
            for each in session.workspace.experiments
            if head in (each.history.setup.id, *(event.id for event in each.history.events))
        )
        session.select(next(holding, None))
    project = Project(session.workspace, session.current)
    if project.enrolment and session.current in project.family:
        session.select(project.experiment)  # the other copy may hold the decision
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
