"""Submission files: a whole workspace under a cover. And a pile of them, marked one by one."""

from typing import NamedTuple

import msgspec

from pybench.course.project.assignment import Assignment
from pybench.course.project.gradebook import MarkRow, finish, row_of, unreadable_row
from pybench.course.project.marking import Marking, mark
from pybench.course.project.project import Project
from pybench.course.project.submission import Cover, cover_of
from pybench.errors import BenchError
from pybench.files import documents
from pybench.files.names import file_name
from pybench.files.report import write_report
from pybench.files.tables import write_csv
from pybench.files.workspaces import entries_of, write_workspace

FORMAT = "pybench-submission"
MARKS_FORMAT = "pybench-marks"
COLUMNS = (*MarkRow.__struct_fields__, "format", "version")


class Report(NamedTuple):
    name: str
    data: bytes


def write_submission(project: Project, name: str = "") -> bytes:
    """Every entry of the workspace, whatever it shows. `name` serves only in self-study."""
    cover = msgspec.structs.asdict(cover_of(project, name))
    head = msgspec.json.encode({"format": FORMAT, "version": documents.VERSION, **cover})
    _, key, entries = write_workspace(project.workspace).partition(b',"entries":')
    return head.removesuffix(b"}") + key + entries


def mark_submission(data: bytes, assignment: Assignment | None = None) -> Marking:
    """Read and mark one file. An entry that is not valid is a discrepancy, and stops nothing."""
    fields = documents.load_document(data, FORMAT, "pybench-workspace")
    if fields["format"] != FORMAT:
        raise BenchError(
            "This is a workspace, which names no learner. "
            "The learner can open it on the page and save the submission from the project."
        )
    cover = documents.convert(fields, Cover)
    entries, invalid = entries_of(fields)
    marking = mark(cover, entries, assignment)
    return marking._replace(discrepancies=invalid + marking.discrepancies)


class Pile:
    """A class's files. Only their rows are kept, so memory does not grow with their size."""

    def __init__(self, assignment: Assignment | None = None) -> None:
        self.assignment = assignment
        self._rows: list[MarkRow] = []
        self._names: set[str] = set()

    def add(self, file: str, data: bytes) -> Report | None:
        """Give the file its row. Return its report, or None if it could not be read."""
        try:
            marking = mark_submission(data, self.assignment)
            report = Report(self._free_name(marking.cover.learner), write_report(marking, file))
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
