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
from pybench.page.session import Controls, Download, Request, Session
from pybench.record import Entry, Record


class Stored(Record, frozen=True):
    """Another workspace on this computer. `key` is the browser's name for it."""

    key: str
    identity: str
    owner: str


class Elsewhere(Record, frozen=True, tag_field="outcome", tag="elsewhere"):
    """The work belongs in the stored workspace `key`, or with None in a new one."""

    key: str | None


class StageRows(Request, frozen=True):
    """Hold stored rows for the next request that takes rows, so that no message need be huge."""

    rows: list[str]

    def run(self, session: Session) -> None:
        session.staged += self.rows


class TakeRows(Request, frozen=True):
    """Asks for nothing but the rows that the last reply had no room for."""

    def run(self, session: Session) -> None:
        pass


class Restore(Request, frozen=True):
    """Begin again from stored rows and the stored controls. Answers how many were unreadable."""

    controls: str
    rows: list[str]

    def run(self, session: Session) -> int:
        entries, unreadable = take_staged(session, self.rows)
        session.reset()
        session.workspace.add_entries(entries, saved=True)
        try:
            session.start_from(Decoder(session.tables).decode(self.controls, Controls))
        except msgspec.DecodeError:  # only the place is lost
            session.select(own_experiment(session.workspace))
        return unreadable


class CatchUp(Request, frozen=True):
    """Take in rows that another tab has stored. Answers how many were unreadable.

    Training goes on, unless that tab has acted in the same experiment.
    """

    rows: list[str]

    def run(self, session: Session) -> int:
        entries, unreadable = take_staged(session, self.rows)
        acted_in = {entry.experiment for entry in entries if isinstance(entry, Event | Progress)}
        if session.current and session.current.history.setup.id in acted_in:
            session.pause()
        session.keep_progress()
        session.workspace.add_entries(entries, saved=True)
        return unreadable


class SetProfile(Request, frozen=True):
    """What the browser holds beside the records, for a file to carry or to be compared with."""

    identity: str
    owner: str
    preferences: dict[str, Any]

    def run(self, session: Session) -> None:
        session.workspace.id, session.workspace.owner = self.identity, self.owner
        session.preferences = self.preferences


class ExportWorkspace(Request, frozen=True):
    def run(self, session: Session) -> Download:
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


def take_staged(session: Session, rows: list[str]) -> tuple[list[Entry], int]:
    """The entries in the staged rows and in `rows`, and how many rows were unreadable."""
    rows, session.staged = session.staged + rows, []
    entries = decode_rows(rows, session.workspace.store)
    return entries, len(rows) - len(entries)
