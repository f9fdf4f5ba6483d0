"""What comes out of marking: the table, the reports, the feedback and the filled gradebook."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple

from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.intake import files_in
from pybench.classroom.marking.marks import write_marks
from pybench.classroom.marking.marks_import import import_marks
from pybench.classroom.marking.marks_table import MarkRow, not_counted_rows, result_row
from pybench.classroom.marking.points import write_points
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
    """What was filled, and who was left blank and why."""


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
        return write_marks([result.marks for result in self._results if result.marks.typed])

    def reports(self) -> Iterator[Report]:
        """A report for each learner who handed in a readable file."""
        for result in self._results:
            if result.marking:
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
        """The reports, named so that the platform that the files came from takes them back."""
        for result in self._results:
            upload = result.hand_in.upload if result.hand_in else None
            if upload and result.account_is_known:
                yield Report(upload.feedback, self._write(result))
            elif result.marking and not upload:
                yield self.report(result.learner.key)

    def feedback_notes(self) -> list[str]:
        held = [r.learner.name for r in self._results if not r.account_is_known]
        return _naming("No feedback until you pick the hand-in that counts", held)

    def fill(self, heading: str) -> FilledGradebook:
        """The gradebook with the points of everyone who is fully marked in the column `heading`."""
        gradebook = self._batch.gradebook
        if gradebook is None or not self._results:
            raise BenchError("Filling a gradebook needs its export, and the class’s files.")
        column, possible = gradebook.column(heading), self._results[0].sheet.possible
        if column in self._batch.directory.id_columns:
            raise BenchError(f"The column “{heading}” holds the learners’ IDs. Choose another.")
        maximum = gradebook.maximum(column) or possible
        lines, marks = self._lines(), dict[int, str]()
        blank: dict[str, list[str]] = {}
        doubtful = []
        for result in (result for result in self._results if result.learner.name):
            line, sheet = lines.get(result.learner.key), result.sheet
            if line and sheet.complete:
                marks[line] = write_points((sheet.points or 0) * maximum / possible)
                doubtful += [result.learner.name] * bool(result.findings)
            else:
                blank.setdefault(_why_blank(result, line), []).append(result.learner.name)
        heading = gradebook.heading.cells[column]
        filled = f"“{heading}” gets the points of {plural(len(marks), 'learner')}"
        if maximum != possible:
            filled += f", scaled from {possible} points to the column’s {write_points(maximum)}"
        notes = [f"{filled}, out of {possible}." if maximum == possible else f"{filled}."]
        held = [row for row in gradebook.people if row.line in marks and row.cell(column)]
        replaced = [f"{gradebook.name_of(row)} had {row.cell(column)}" for row in held]
        notes += _naming(f"That replaces {plural(len(held), 'mark')} in the export", replaced)
        notes += _naming("Filled, but needs a look", doubtful)
        for why, names in blank.items():
            notes += _naming(f"Left blank, {why}", names)
        placed = set(lines.values())
        others = [gradebook.name_of(row) for row in gradebook.people if row.line not in placed]
        notes += _naming("In the gradebook, but matched to no learner", others)
        return FilledGradebook(gradebook.filled(column, marks), notes)

    def _lines(self) -> dict[str, int]:
        """Each learner's line in the gradebook: by their ID, or else by their account."""
        directory = self._batch.directory
        lines = {r.learner.key: directory.line_of(r.learner.name) or 0 for r in self._results}
        taken = set(lines.values())
        for result in self._results:
            upload = result.hand_in.upload if result.hand_in else None
            if upload and result.account_is_known and not lines[result.learner.key]:
                line = directory.line_of_account(upload.uploader) or 0
                lines[result.learner.key] = 0 if line in taken else line
                taken.add(line)
        return lines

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
        return write_notice(result.learner.name, self._batch.title, reason, comment)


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
    for learner in (result.learner for result in results if result.marking):
        name, copy = file_name(learner.name, ".html"), 1
        while name.casefold() in taken:
            copy += 1
            name = file_name(learner.name, f"-{copy}.html")
        taken.add(name.casefold())
        names[learner.key] = name
    return names


def _why_blank(result: Result, line: int | None) -> str:
    if not line:
        return "not found in the gradebook"
    if result.marking is None:
        return result.status
    return "a mark is not valid" if result.sheet.brief.complete else "brief not marked"


def _naming(lead: str, names: list[str]) -> list[str]:
    return [f"{lead}: {'; '.join(names)}."] if names else []
