"""Restoring the workspace from the browser's storage, and exporting it to a file.

Every visit waits for this module, so it imports the file formats only where they are used.
"""

from typing import TYPE_CHECKING, Any

import msgspec

from pybench.codec import Decoder
from pybench.decision.entries import Event, Progress
from pybench.decision.experiment import Experiment
from pybench.decision.workspace import Workspace
from pybench.page.routing import request
from pybench.page.session import Controls, Download, Session
from pybench.record import Entry

if TYPE_CHECKING:
    from pybench.formats.workspace_files import Place


@request
def restore(session: Session, controls: str, rows: list[str]) -> int:
    """Begin again from stored rows and the stored controls. Answers how many were unreadable."""
    entries, unreadable = _entries_in(session, rows)
    session.reset()
    session.workspace.add_entries(entries, saved=True)
    try:
        session.start_from(Decoder(session.tables).decode(controls, Controls))
    except msgspec.DecodeError:  # only the place is lost
        session.select(own_experiment(session.workspace))
    return unreadable


@request
def catch_up(session: Session, rows: list[str]) -> int:
    """Take in rows that another tab has stored. Answers how many were unreadable.

    Training goes on, unless that tab has acted in the same experiment.
    """
    entries, unreadable = _entries_in(session, rows)
    acted_in = {entry.experiment for entry in entries if isinstance(entry, Event | Progress)}
    if session.current and session.current.history.setup.id in acted_in:
        session.pause()
    session.keep_progress()
    session.workspace.add_entries(entries, saved=True)
    return unreadable


@request
def set_profile(session: Session, identity: str, owner: str, preferences: dict[str, Any]) -> None:
    """Take the workspace's ID, owner and preferences, which the browser stores itself."""
    session.workspace.id, session.workspace.owner = identity, owner
    session.preferences = preferences


@request
def export_workspace(session: Session) -> Download:
    from pybench.formats.file_names import file_name
    from pybench.formats.workspace_files import write_workspace

    workspace = session.workspace
    name = file_name(f"{workspace.owner} bench workspace".strip(), ".json")
    return Download(name, write_workspace(workspace, place_of(session)))


def place_of(session: Session) -> "Place":
    from pybench.formats.workspace_files import Place

    return Place(session.controls.experiment, session.controls.updates, session.preferences)


def own_experiment(workspace: Workspace) -> Experiment | None:
    """The latest experiment, preferring one with a release, and then one that is no sample."""
    return max(
        reversed(workspace.experiments),
        key=lambda each: (each.history.released is not None, not each.baseline.imported),
        default=None,
    )


def _entries_in(session: Session, rows: list[str]) -> tuple[list[Entry], int]:
    if not rows:
        return [], 0
    from pybench.formats.stored_entries import decode_rows

    return decode_rows(rows, session.workspace.store)
