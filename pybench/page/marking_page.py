"""Marking a class: taking files in, the table, and the downloads. No workspace is touched."""

from contextlib import suppress
from typing import Literal

import msgspec

from pybench.classroom.marking.class_batch import MarkingBatch, read_due
from pybench.classroom.marking.grades import Grades
from pybench.classroom.marking.intake import assignment_in, files_in, holds_marks
from pybench.classroom.marking.marks import Marks
from pybench.classroom.marking.marks_import import import_marks
from pybench.classroom.marking.points import write_points
from pybench.classroom.marking.results import Overview, Result, Status, overview, summary
from pybench.classroom.project.brief import choice_text
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment
from pybench.formats.file_names import file_name
from pybench.importers.archives import Member, zip_chunks
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import upload_of
from pybench.page.jobs import PageJob
from pybench.page.protocol import SavedRow
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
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
    rows: list[SavedRow]
    notes: list[str]


@request
def begin_marking(session: Session) -> None:
    """Start with no file."""
    session.batch = MarkingBatch()


@request
def hold_marks(session: Session, rows: list[str]) -> None:
    """Marks as the browser stored them. A row that cannot be read stays there, unused."""
    batch = batch_of(session)
    for row in rows:
        with suppress(msgspec.DecodeError):
            batch.hold([msgspec.json.decode(row, type=Marks)])


@request
def set_deadline(session: Session, due: str) -> None:
    batch_of(session).due = read_due(due)


@request
def add_class_file(session: Session, file: UploadedFile, role: Role | None, alone: bool) -> Role:
    """Answers what the file was taken as. Marks wait for `OpenMarks`, once the class is marked.

    A file that was chosen `alone` is not a learner's stray file, so a refusal can be shown.
    """
    batch, member = batch_of(session), Member.of(file.name, file.data)
    at_top = member.name.count("/") <= 1 and not upload_of(member.name)  # loose, or in one folder
    if assignment := assignment_in(member) if at_top else None:
        batch.check_same_class(assignment, member.name)
    role = role or _role(batch, member, file.data, alone=alone, is_assignment=bool(assignment))
    if role == "assignment":
        batch.use_assignment(assignment or read_assignment(file.data), member.name)
    elif role == "gradebook":
        batch.use_gradebook(Gradebook(file.data))
    elif role == "hand-ins":
        try:
            batch.add(files_in(member))
        except BenchError as error:
            if alone:
                raise
            batch.add([Member.refused(member.name, str(error))])
    return role


def _role(
    batch: MarkingBatch, file: Member, data: bytes, *, alone: bool, is_assignment: bool
) -> Role:
    if upload_of(file.name) or "/" in file.name:
        return "hand-ins"
    if holds_marks(file):
        return "marks"
    if (alone or not batch.assignment) and is_assignment:
        return "assignment"
    if file.name.casefold().endswith(_TABLES):
        with suppress(BenchError):
            headings, held = Gradebook(data).heading.cells, batch.gradebook
            if alone or not held or headings[0] == held.heading.cells[0]:
                return "gradebook"
    return "hand-ins"


@request
def add_unreadable(session: Session, name: str, cause: str) -> None:
    """A file that the browser could not hand over still gets its row."""
    batch_of(session).add([Member.refused(name, cause)])


@request
def mark_waiting(session: Session) -> PageJob[MarkingProgress, None]:
    batch = batch_of(session)
    while batch.waiting:
        yield MarkingProgress(batch.files - batch.waiting, batch.files)
        batch.mark_next()


@request
def open_marks(session: Session, file: UploadedFile) -> TakenMarks:
    taken = import_marks(batch_of(session), file.data)
    return TakenMarks(list(map(row_to_store, taken.marks)), taken.notes)


@request
def show_class(session: Session) -> ClassTable:
    batch = batch_of(session)
    results, lines = batch.results(), []
    if batch.assignment:
        terms = batch.assignment.terms
        lines.append(
            f"Checked against “{terms.title}” in {batch.assignment_file}: "
            f"{terms.scenario.title}, {terms.kind_rules.class_budget_text}."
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


@request
def check_gradebook(session: Session, column: str) -> list[str]:
    """What filling `column` would do."""
    try:
        return Grades(batch_of(session)).fill(column).notes
    except BenchError as error:
        return [str(error)]


@request
def download_gradebook(session: Session, column: str, name: str) -> Download:
    """`name` is that of the exported gradebook. The platform may need the same extension."""
    stem, _, extension = name.rpartition(".")
    name = file_name(f"{stem} filled", f".{extension}" if stem else ".csv")
    return Download(name, Grades(batch_of(session)).fill(column).data)


@request
def download_marks(session: Session, what: Literal["table", "typed"]) -> Download:
    batch = batch_of(session)
    if what == "table":
        return Download(file_name(f"{batch.title} marks", ".csv"), Grades(batch).csv())
    return Download(file_name(f"{batch.title} marks", ".json"), Grades(batch).marks_file())


@request
def write_zip(session: Session, what: Literal["marks", "feedback"]) -> PageJob[bytes, str]:
    """Yields the zip a report at a time, and returns its name."""
    batch = batch_of(session)
    grades = Grades(batch)
    yield from zip_chunks(grades.feedback() if what == "feedback" else grades.files())
    return file_name(f"{batch.title} {what}", ".zip")


def batch_of(session: Session) -> MarkingBatch:
    if session.batch is None:
        raise BenchError("The marked files are no longer held. Reload the page.")
    return session.batch


def row_to_store(marks: Marks) -> SavedRow:
    return SavedRow(marks.id, msgspec.json.encode(marks).decode())


def _row(result: Result) -> LearnerRow:
    counted, marking, sheet = result.hand_in, result.marking, result.sheet
    return LearnerRow(
        key=result.learner.key,
        learner=result.learner.name,
        file=counted.file.name if counted else "",
        status=result.status,
        handed_in=counted.when if counted else "",
        late=counted is not None and counted.is_late(result.due),
        decision=choice_text(marking.ships) if marking else "",
        by_part=[write_points(points) for _, _, points in sheet.columns],
        points=write_points(sheet.points),
        complete=sheet.complete,
        notes=" ".join(result.findings + result.notes),
    )
