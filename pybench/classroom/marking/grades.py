"""What comes out of marking: the table, the reports, the feedback and the filled gradebook."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple

from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.feedback import FeedbackPlan
from pybench.classroom.marking.filling import fill_column
from pybench.classroom.marking.intake import files_in
from pybench.classroom.marking.marks_files import write_marks
from pybench.classroom.marking.marks_import import import_marks
from pybench.classroom.marking.marks_table import MarkRow, not_counted_rows, result_row
from pybench.classroom.marking.report import write_notice, write_report
from pybench.classroom.marking.results import Result
from pybench.classroom.project.assignment import Assignment
from pybench.classroom.project.learner_ids import learner_key
from pybench.errors import BenchError
from pybench.formats.csv_writer import write_csv
from pybench.formats.file_names import file_name
from pybench.importers.archives import Member, folder_members
from pybench.importers.gradebooks import Gradebook
from pybench.wording import plural

_ANOTHER_ID = "The file that was handed in is under another learner ID. Please ask your instructor."


class Report(NamedTuple):
    name: str
    data: bytes

    def __repr__(self) -> str:
        return f"<Report {self.name!r}, {len(self.data):,} bytes>"


class FilledGradebook(NamedTuple):
    data: bytes
    notes: list[str]
    """What was filled, who was not and why, and what to know before uploading."""


class Grades:
    """A marked class. A report is written only when it is asked for, and none is kept."""

    def __init__(self, batch: MarkingBatch) -> None:
        self._batch = batch
        self._results = batch.results()
        self._names = _report_names(self._results)

    def __repr__(self) -> str:
        return f"<Grades of {self._batch.title!r}, {plural(len(self._results), 'row')}>"

    @property
    def rows(self) -> list[MarkRow]:
        """One for each learner, and then one for each unreadable file that names nobody."""
        return [
            result_row(result, self._names.get(result.learner.key, "")) for result in self._results
        ]

    def csv(self, *, every_file: bool = False) -> bytes:
        """With `every_file`, each file that does not count has a row too, after its learner's."""
        rows = []
        for result, row in zip(self._results, self.rows, strict=True):
            rows += [row, *not_counted_rows(result)] if every_file else [row]
        return write_csv(MarkRow.__struct_fields__, map(astuple, rows))

    def marks_file(self) -> bytes:
        """All that was typed for this class, to be taken in on another computer."""
        return write_marks(self._batch.edits)

    def reports(self) -> Iterator[Report]:
        """A report for each learner who handed in a readable file, or has a mark or a comment."""
        for result in self._results:
            if result.has_report:
                yield self.report(result.learner.key)

    def files(self) -> Iterator[tuple[str, bytes]]:
        """The table and the reports, laid out as `pybench grade` writes them."""
        yield "marks.csv", self.csv()
        for report in self.reports():
            yield f"marks-reports/{report.name}", report.data

    def report(self, learner: str) -> Report:
        """The report for the learner with this ID."""
        key = learner if learner in self._batch.learners else learner_key(learner)
        result = self._batch.result(key)
        return Report(self._names.get(key, file_name(key, ".html")), self._write(result))

    def feedback(self) -> Iterator[Report]:
        """The reports, named so that the platform that the files came from takes them back.

        One that it would not take is named by its learner, and `feedback_notes` lists it.
        """
        plan = FeedbackPlan(self._batch, self._results)
        for result in plan.written:
            key = result.learner.key
            report, address = self.report(key), plan.addresses.get(key)
            yield report._replace(name=address.name) if address else report

    def feedback_notes(self) -> list[str]:
        """How to upload the feedback, and whose report the platform will not take."""
        return FeedbackPlan(self._batch, self._results).notes()

    def fill(self, heading: str, maximum: float | None = None) -> FilledGradebook:
        """The gradebook with the points of everyone who is fully marked in the column `heading`.

        `maximum` is what the column is out of, for an export that does not state it.
        """
        return FilledGradebook(*fill_column(self._batch, self._results, heading, maximum))

    def _write(self, result: Result) -> bytes:
        """Nothing in it comes from a classmate's file, or names a classmate."""
        counted, comment = result.hand_in, result.marks.comment
        if counted and counted.marking and result.learner.is_own(counted):
            file = "" if result.learner.account_in_doubt else counted.file.name
            return write_report(counted.marking, counted.open(), file, result.sheet, comment)
        if counted is None:
            reason = "Nothing was handed in."
        else:
            reason = _ANOTHER_ID if counted.marking else f"The file was not marked. {counted.cause}"
        return write_notice(result.learner.name, self._batch.title, reason, comment, result.sheet)


def grade(
    source: str | PathLike[str] | Mapping[str, bytes],
    assignment: Assignment | None = None,
    *,
    marks: bytes | None = None,
    gradebook: bytes | None = None,
    due: datetime | None = None,
) -> Grades:
    """Mark a folder, a zip, or files by their names.

    `marks` is a file of marks or an earlier table, and `gradebook` a course platform's export.
    """
    batch = MarkingBatch(assignment)
    batch.due = due.astimezone().replace(tzinfo=None) if due and due.tzinfo else due
    if gradebook is not None:
        batch.use_gradebook(Gradebook(gradebook))
    if isinstance(source, Mapping):
        batch.add([each for item in source.items() for each in files_in(Member.of(*item))])
    else:
        batch.add(files_at(Path(source)))
    if not batch.files:
        raise BenchError("There is no file to mark.")
    while batch.waiting:
        batch.mark_next()
    if marks is not None:
        import_marks(batch, marks)
    return Grades(batch)


def files_at(path: Path) -> list[Member]:
    """The files of a folder or a zip."""
    try:
        return folder_members(path) if path.is_dir() else files_in(Member.at(path, path.name))
    except OSError as error:
        raise BenchError(f"Cannot read {path}: {error.strerror}.") from None
    except BenchError as error:
        raise BenchError(f"{path}: {error}") from None


def _report_names(results: list[Result]) -> dict[str, str]:
    """Names that differ, also where file names ignore case."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for learner in (result.learner for result in results if result.has_report):
        name, copy = file_name(learner.name, ".html"), 1
        while name.casefold() in taken:
            copy += 1
            name = file_name(learner.name, f"-{copy}.html")
        taken.add(name.casefold())
        names[learner.key] = name
    return names
