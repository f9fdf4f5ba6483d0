"""The instructor's desk: making an assignment, and marking. Neither touches the workspace.

Few visitors are instructors, so the code behind these requests is imported when first used.
"""

from typing import TYPE_CHECKING

from pybench.errors import BenchError
from pybench.files.names import file_name
from pybench.page.project import AssignmentTerms
from pybench.page.session import Download, Request, Session, Upload
from pybench.record import Record

if TYPE_CHECKING:
    from pybench.classroom.marking.batch import PageBatch


class MarkedFile(Record, frozen=True):
    learner: str
    file: str
    status: str
    clean: bool
    cells: list[str]
    notes: str
    report: str


class MarkingTable(Record, frozen=True):
    assignment: AssignmentTerms | None
    summary: list[str]
    columns: list[str]
    rows: list[MarkedFile]


class BeginMarking(Request, frozen=True):
    """Start an empty table, to be checked against the instructor's own assignment file if any."""

    assignment: Upload | None

    def run(self, session: Session) -> None:
        from pybench.classroom.marking.batch import PageBatch
        from pybench.files.assignments import read_assignment

        session.batch = PageBatch(
            read_assignment(self.assignment.data) if self.assignment else None
        )


class MarkFile(Request, frozen=True):
    """Answers True, and adds no row, for the assignment file that the table still lacks."""

    file: Upload

    def run(self, session: Session) -> bool:
        return _batch(session).take(self.file.name, self.file.data)


class MarkUnreadable(Request, frozen=True):
    """A file that the browser could not hand over still gets its row."""

    name: str
    cause: str

    def run(self, session: Session) -> None:
        _batch(session).add_unreadable(self.name, self.cause)


class ShowMarking(Request, frozen=True):
    def run(self, session: Session) -> MarkingTable:
        from pybench.classroom.marking.gradebook import AT_A_GLANCE, summary

        batch = _batch(session)
        rows = batch.rows()
        return MarkingTable(
            AssignmentTerms.of(batch.assignment.terms) if batch.assignment else None,
            summary(rows, batch.assignment),
            list(AT_A_GLANCE),
            [
                MarkedFile(
                    row.learner,
                    row.file,
                    row.status,
                    row.status == "marked",
                    [cell(row) if row.report else "" for cell in AT_A_GLANCE.values()],
                    row.notes,
                    row.report,
                )
                for row in rows
            ],
        )


class DownloadMarks(Request, frozen=True):
    """The CSV, or with `reports` a zip file of it and every report."""

    reports: bool

    def run(self, session: Session) -> Download:
        batch = _batch(session)
        stem = f"{batch.assignment.terms.title} marks" if batch.assignment else "marks"
        if self.reports:
            return Download(file_name(stem, ".zip"), batch.archive())
        return Download(file_name(stem, ".csv"), batch.csv())


class DownloadReport(Request, frozen=True):
    name: str

    def run(self, session: Session) -> Download:
        if self.name not in (reports := _batch(session).reports):
            raise BenchError("That report is no longer held. Add the files again.")
        return Download(self.name, reports[self.name])


def _batch(session: Session) -> "PageBatch":
    if session.batch is None:
        raise BenchError("The marked files are no longer held. Choose “Start again” and add them.")
    return session.batch
