"""Marking a class: taking files in, the table, and the downloads. No workspace is touched."""

from contextlib import suppress
from typing import Literal

import msgspec

from pybench.classroom.marking.batch import MarkingBatch
from pybench.classroom.marking.grades import Grades
from pybench.classroom.marking.intake import assignment_in, files_in, holds_marks
from pybench.classroom.marking.marks import Marks
from pybench.classroom.marking.overview import Overview, overview, summary
from pybench.classroom.marking.points import write_points
from pybench.classroom.marking.results import Result, read_due
from pybench.classroom.marking.table import Status
from pybench.classroom.marking.taking_marks import take_marks
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment
from pybench.formats.file_names import file_name
from pybench.importers.archives import Member, zip_chunks
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import upload_of
from pybench.page.protocol import Row
from pybench.page.session import Download, Request, Session, Upload
from pybench.record import Record

Role = Literal["hand-ins", "assignment", "gradebook", "marks"]

_TABLES = (".csv", ".tsv", ".xls")


class MarkingProgress(Record, frozen=True):
    done: int
    total: int


class LearnerRow(Record, frozen=True):
    key: str
    learner: str
    file: str
    status: Status
    handed_in: str
    late: bool
    decision: str
    by_part: list[str]
    points: str
    complete: bool
    notes: str


class ClassTable(Record, frozen=True):
    summary: list[str]
    part_titles: list[str]
    possible: int
    rows: list[LearnerRow]
    overview: Overview | None
    gradebook_columns: list[str] | None
    feedback_notes: list[str]


class TakenMarks(Record, frozen=True):
    rows: list[Row]
    notes: list[str]


class BeginMarking(Request, frozen=True):
    """Start with no file."""

    def run(self, session: Session) -> None:
        session.batch = MarkingBatch()


class HoldMarks(Request, frozen=True):
    """Marks as the browser stored them. A row that cannot be read stays there, unused."""

    rows: list[str]

    def run(self, session: Session) -> None:
        batch = batch_of(session)
        for row in self.rows:
            with suppress(msgspec.DecodeError):
                batch.hold([msgspec.json.decode(row, type=Marks)])


class SetDeadline(Request, frozen=True):
    due: str

    def run(self, session: Session) -> None:
        batch_of(session).due = read_due(self.due)


class AddClassFile(Request, frozen=True):
    """Answers what the file was taken as. Marks wait for `OpenMarks`, once the class is marked."""

    file: Upload
    role: Role | None
    alone: bool
    """Chosen by itself, so it is not a learner's stray file, and a refusal can be shown."""

    def run(self, session: Session) -> Role:
        batch, file = batch_of(session), Member.of(self.file.name, self.file.data)
        at_top = file.name.count("/") <= 1 and not upload_of(file.name)  # loose, or in one folder
        if assignment := assignment_in(file) if at_top else None:
            batch.check_same_class(assignment, file.name)
        role = self.role or self._role(batch, file, is_assignment=assignment is not None)
        if role == "assignment":
            batch.use_assignment(assignment or read_assignment(self.file.data), file.name)
        elif role == "gradebook":
            batch.use_gradebook(Gradebook(self.file.data))
        elif role == "hand-ins":
            try:
                batch.add(files_in(file))
            except BenchError as error:
                if self.alone:
                    raise
                batch.add([Member.refused(file.name, str(error))])
        return role

    def _role(self, batch: MarkingBatch, file: Member, *, is_assignment: bool) -> Role:
        if upload_of(file.name) or "/" in file.name:
            return "hand-ins"
        if holds_marks(file):
            return "marks"
        if (self.alone or not batch.assignment) and is_assignment:
            return "assignment"
        if file.name.casefold().endswith(_TABLES):
            with suppress(BenchError):
                headings, held = Gradebook(self.file.data).heading.cells, batch.gradebook
                if self.alone or not held or headings[0] == held.heading.cells[0]:
                    return "gradebook"
        return "hand-ins"


class AddUnreadable(Request, frozen=True):
    """A file that the browser could not hand over still gets its row."""

    name: str
    cause: str

    def run(self, session: Session) -> None:
        batch_of(session).add([Member.refused(self.name, self.cause)])


class MarkNext(Request, frozen=True):
    def run(self, session: Session) -> MarkingProgress:
        batch = batch_of(session)
        if batch.waiting:
            batch.mark_next()
        return MarkingProgress(batch.files - batch.waiting, batch.files)


class OpenMarks(Request, frozen=True):
    file: Upload

    def run(self, session: Session) -> TakenMarks:
        taken = take_marks(batch_of(session), self.file.data)
        return TakenMarks(list(map(row_to_store, taken.marks)), taken.notes)


class ShowClass(Request, frozen=True):
    def run(self, session: Session) -> ClassTable:
        batch = batch_of(session)
        results, lines = batch.results(), []
        if batch.assignment:
            terms = batch.assignment.terms
            lines.append(
                f"Checked against “{terms.title}” in {batch.assignment_file}: "
                f"{terms.scenario.title}, {terms.class_budget_text}."
            )
        if results:
            lines += summary(results, with_assignment=batch.assignment is not None) + batch.notes
        sheet = results[0].sheet if results else None
        return ClassTable(
            lines,
            [f"{title} ({weight})" for title, weight, _ in sheet.columns] if sheet else [],
            sheet.possible if sheet else 0,
            list(map(_row, results)),
            overview(results),
            batch.gradebook.mark_columns if batch.gradebook else None,
            Grades(batch).feedback_notes(),
        )


class CheckGradebook(Request, frozen=True):
    """What filling `column` would do."""

    column: str

    def run(self, session: Session) -> list[str]:
        try:
            return Grades(batch_of(session)).fill(self.column).notes
        except BenchError as error:
            return [str(error)]


class DownloadGradebook(Request, frozen=True):
    column: str
    name: str
    """The export's own, whose extension the platform may go by."""

    def run(self, session: Session) -> Download:
        stem, _, extension = self.name.rpartition(".")
        name = file_name(f"{stem} filled", f".{extension}" if stem else ".csv")
        return Download(name, Grades(batch_of(session)).fill(self.column).data)


class DownloadMarks(Request, frozen=True):
    what: Literal["table", "typed"]

    def run(self, session: Session) -> Download:
        batch = batch_of(session)
        if self.what == "table":
            return Download(file_name(f"{batch.title} marks", ".csv"), Grades(batch).csv())
        return Download(file_name(f"{batch.title} marks", ".json"), Grades(batch).marks_file())


class BeginZip(Request, frozen=True):
    """Answers the zip's name. `NextOfZip` hands it over a report at a time."""

    what: Literal["marks", "feedback"]

    def run(self, session: Session) -> str:
        batch = batch_of(session)
        grades = Grades(batch)
        session.zip = zip_chunks(grades.feedback() if self.what == "feedback" else grades.files())
        return file_name(f"{batch.title} {self.what}", ".zip")


class NextOfZip(Request, frozen=True):
    def run(self, session: Session) -> Download | None:
        if session.zip is None:
            raise BenchError("No zip is being written. Ask for it again.")
        chunk = next(session.zip, None)
        return None if chunk is None else Download("", chunk)


def batch_of(session: Session) -> MarkingBatch:
    if session.batch is None:
        raise BenchError("The marked files are no longer held. Reload the page.")
    return session.batch


def row_to_store(marks: Marks) -> Row:
    return Row(marks.id, msgspec.json.encode(marks).decode())


def _row(result: Result) -> LearnerRow:
    row = result.row()
    return LearnerRow(
        result.learner.key,
        row.learner,
        row.file,
        row.status,
        row.handed_in,
        row.late.startswith("yes"),
        row.decision,
        [write_points(points) for _, _, points in result.sheet.columns],
        row.points,
        result.sheet.complete,
        row.notes,
    )
