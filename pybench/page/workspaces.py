"""The workspace on its way to and from the browser's storage, and out to a file."""

from typing import Any

import msgspec

from pybench.codec import Decoder
from pybench.decision.entries import Event, Progress
from pybench.decision.experiment import Experiment
from pybench.decision.workspace import Workspace
from pybench.formats.file_names import file_name
from pybench.formats.stored_entries import decode_rows
from pybench.formats.workspace_files import Place, write_workspace
from pybench.page.routing import request
from pybench.page.session import Controls, Download, Session
from pybench.record import Record


class Stored(Record, frozen=True):
    """Another workspace on this computer. `key` is the browser's name for it."""

    key: str
    identity: str
    owner: str


class Elsewhere(Record, frozen=True, tag_field="outcome", tag="elsewhere"):
    """The work belongs in the stored workspace `key`, or with None in a new one."""

    key: str | None


@request
def restore(session: Session, controls: str, rows: list[str]) -> int:
    """Begin again from stored rows and the stored controls. Answers how many were unreadable."""
    entries = decode_rows(rows, session.workspace.store)
    session.reset()
    session.workspace.add_entries(entries, saved=True)
    try:
        session.start_from(Decoder(session.tables).decode(controls, Controls))
    except msgspec.DecodeError:  # only the place is lost
        session.select(own_experiment(session.workspace))
    return len(rows) - len(entries)


@request
def catch_up(session: Session, rows: list[str]) -> int:
    """Take in rows that another tab has stored. Answers how many were unreadable.

    Training goes on, unless that tab has acted in the same experiment.
    """
    entries = decode_rows(rows, session.workspace.store)
    acted_in = {entry.experiment for entry in entries if isinstance(entry, Event | Progress)}
    if session.current and session.current.history.setup.id in acted_in:
        session.pause()
    session.keep_progress()
    session.workspace.add_entries(entries, saved=True)
    return len(rows) - len(entries)


@request
def set_profile(session: Session, identity: str, owner: str, preferences: dict[str, Any]) -> None:
    """What the browser holds beside the records, for a file to carry or to be compared with."""
    session.workspace.id, session.workspace.owner = identity, owner
    session.preferences = preferences


@request
def export_workspace(session: Session) -> Download:
    workspace = session.workspace
    name = file_name(f"{workspace.owner} bench workspace".strip(), ".json")
    return Download(name, write_workspace(workspace, place_of(session)))


def place_of(session: Session) -> Place:
    return Place(session.controls.experiment, session.controls.updates, session.preferences)


def own_experiment(workspace: Workspace) -> Experiment | None:
    """The latest experiment, preferring one with a release, and then one that is no sample."""
    return max(
        reversed(workspace.experiments),
        key=lambda each: (each.history.released is not None, not each.baseline.imported),
        default=None,
    )
