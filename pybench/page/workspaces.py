"""The workspace on its way to and from the browser's storage, and to and from a file."""

from contextlib import suppress

import msgspec

from pybench.decision.explanation import IMPORT_CAVEAT
from pybench.errors import BenchError
from pybench.files.names import file_name
from pybench.files.workspaces import decode_entry, open_workspace, write_workspace
from pybench.page.session import Controls, Download, Request, Session, Upload
from pybench.record import Record
from pybench.wording import plural

_MOST_FINDINGS = 200


class Opened(Record, frozen=True):
    summary: str
    findings: list[str]


class Restore(Request, frozen=True):
    """Begin again from stored rows and the stored controls. Answers how many were unreadable."""

    rows: list[str]
    controls: str

    def run(self, session: Session) -> int:
        session.reset()
        unreadable = _take_in(session, self.rows)
        try:
            session.start_from(msgspec.json.decode(self.controls, type=Controls))
        except msgspec.DecodeError:  # only the place is lost: go to the latest work
            session.select(next(reversed(session.workspace.experiments), None))
        return unreadable


class CatchUp(Request, frozen=True):
    """Take in rows that another tab has stored. Answers how many were unreadable."""

    rows: list[str]

    def run(self, session: Session) -> int:
        session.pause()
        return _take_in(session, self.rows)


class ExportWorkspace(Request, frozen=True):
    owner: str

    def run(self, session: Session) -> Download:
        name = file_name(f"{self.owner} bench workspace".strip(), ".json")
        return Download(name, write_workspace(session.workspace), holds_workspace=True)


class OpenWorkspace(Request, frozen=True):
    file: Upload

    def run(self, session: Session) -> Opened:
        session.pause()
        workspace = session.workspace
        before = list(workspace.experiments)
        merged = open_workspace(self.file.data, workspace)
        new = [experiment for experiment in workspace.experiments if experiment not in before]
        if new:
            session.select(new[-1])
        added = f"Added {plural(merged.added, 'record')} and {plural(len(new), 'experiment')}."
        added += f" Nothing was overwritten. {IMPORT_CAVEAT}"
        summary = added if merged.added else "Nothing new to add."
        if merged.refused:
            summary += " Records that did not recompute were left out."
        findings = [str(finding) for finding in merged.findings[:_MOST_FINDINGS]]
        if more := len(merged.findings) - len(findings):
            findings.append(f"And {more:,} more, which pybench verify lists.")
        return Opened(summary, findings)


def _take_in(session: Session, rows: list[str]) -> int:
    entries = []
    for row in rows:
        with suppress(BenchError):  # it is counted below, and stays in storage as it is
            entries.append(decode_entry(row))
    session.workspace.add_entries(entries, saved=True)
    return len(rows) - len(entries)
