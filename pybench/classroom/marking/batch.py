"""A class's files, marked one by one into a table and a report each."""

import hashlib
import io
import zipfile
from contextlib import suppress
from typing import NamedTuple

import msgspec

from pybench.classroom.marking.checks import Marking, mark
from pybench.classroom.marking.gradebook import MarkRow, finish, row_of, unreadable_row
from pybench.classroom.marking.report import REPORT_MARK, write_report
from pybench.classroom.project.assignment import Assignment
from pybench.classroom.project.submission import SubmissionHeader
from pybench.errors import BenchError
from pybench.files import documents
from pybench.files.assignments import read_assignment
from pybench.files.names import file_name
from pybench.files.submissions import FORMAT as SUBMISSION
from pybench.files.tables import write_csv
from pybench.files.workspaces import entries_of

MARKS_FORMAT = "pybench-marks"
COLUMNS = (*MarkRow.__struct_fields__, "format", "version")
_PEEK = 1024


def mark_submission(data: bytes, assignment: Assignment | None = None) -> Marking:
    """Read and mark one file. An entry that is not valid is a discrepancy, and stops nothing."""
    if REPORT_MARK.encode() in data[:_PEEK]:
        raise BenchError("This is a printable report. Ask for the submission, a .json file.")
    fields = documents.load_document(data, SUBMISSION, "pybench-workspace")
    if fields["format"] != SUBMISSION:
        raise BenchError(
            "This is a workspace, which names no learner. "
            "The learner can open it on the page and save the submission from the project."
        )
    header = documents.convert(fields, SubmissionHeader)
    entries, invalid = entries_of(fields)
    marking = mark(header, entries, assignment)
    return marking._replace(discrepancies=invalid + marking.discrepancies)


class Report(NamedTuple):
    name: str
    data: bytes


class MarkingBatch:
    """A class's files. Only their rows are kept, so memory does not grow with their size."""

    def __init__(self, assignment: Assignment | None = None) -> None:
        self.assignment = assignment
        self._rows: list[MarkRow] = []
        self._names: set[str] = set()

    def add(self, file: str, data: bytes) -> Report | None:
        """Give the file its row. Return its report, or None if it could not be read."""
        try:
            marking = mark_submission(data, self.assignment)
            report = Report(self._free_name(marking.header.learner), write_report(marking, file))
            self._rows.append(row_of(file, marking, report.name))
        except BenchError as error:
            self.add_unreadable(file, str(error))
        except Exception as fault:  # one learner's file must not cost the class its marks
            self.add_unreadable(file, f"Marking met a fault of its own: {fault!r:.200}")
        else:
            return report
        return None

    def add_unreadable(self, file: str, cause: str) -> None:
        self._rows.append(unreadable_row(file, cause))

    def rows(self) -> list[MarkRow]:
        return finish(self._rows)

    def csv(self) -> bytes:
        rows = [
            (*msgspec.structs.astuple(row), MARKS_FORMAT, documents.VERSION) for row in self.rows()
        ]
        return write_csv(COLUMNS, rows)

    def _free_name(self, learner: str) -> str:
        """A report's name that no other has, also where file names ignore case."""
        name, copy = file_name(learner, ".html"), 1
        while name.casefold() in self._names:
            copy += 1
            name = file_name(learner, f"-{copy}.html")
        self._names.add(name.casefold())
        return name


class PageBatch(MarkingBatch):
    """A batch on the page, which has no folder to read from or to write to."""

    def __init__(self, assignment: Assignment | None = None) -> None:
        super().__init__(assignment)
        self.reports: dict[str, bytes] = {}
        self._taken: set[tuple[str, bytes]] = set()

    def take(self, file: str, data: bytes) -> bool:
        """Mark a file once, however often it is chosen. True if it is the missing assignment."""
        key = (file, hashlib.sha256(data).digest())
        found = assignment_in(data)
        if found and self.assignment in (None, found):
            return self.assignment is None
        if key not in self._taken and (report := self.add(file, data)):
            self.reports[report.name] = report.data
        self._taken.add(key)
        return False

    def archive(self) -> bytes:
        """The table and the reports, laid out as `pybench grade` writes them."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("marks.csv", self.csv())
            for name, data in self.reports.items():
                archive.writestr(f"marks-reports/{name}", data)
        return packed.getvalue()


def assignment_in(data: bytes) -> Assignment | None:
    """The assignment that `data` holds, if it is a valid one."""
    if "pybench-assignment" in documents.as_text(data):
        with suppress(BenchError):
            return read_assignment(data)
    return None
