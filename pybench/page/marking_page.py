"""Marking a class: taking files in, the table, and the downloads. No workspace is touched."""

from contextlib import suppress
from typing import Literal

from pybench.classroom.marking.checks import AssignmentName
from pybench.classroom.marking.class_batch import MarkingBatch, read_due
from pybench.classroom.marking.class_files import Role, check_class_file, sort_files
from pybench.classroom.marking.grades import Grades
from pybench.classroom.marking.hand_ins import hand_in
from pybench.classroom.marking.intake import files_in
from pybench.classroom.marking.marks_files import read_stored_marks
from pybench.classroom.marking.marks_import import import_marks
from pybench.classroom.marking.points import write_points
from pybench.classroom.marking.results import Overview, Result, Status, overview, summary
from pybench.classroom.marking.sample_class import SAMPLE_CLASS_ID, sample_files
from pybench.classroom.project.brief import choice_text
from pybench.codec import encode
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment
from pybench.formats.file_names import file_name
from pybench.importers.archives import Member, zip_chunks
from pybench.importers.gradebooks import Gradebook
from pybench.page.jobs import PageJob
from pybench.page.protocol import SavedRow
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record
from pybench.wording import listing


class MarkingProgress(Record, frozen=True):
    done: int
    total: int


class LearnerRow(Record, frozen=True):
    key: str
    learner: str
    has_id: bool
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
    gradebook_file: str
    gradebook_columns: list[str] | None
    feedback_notes: list[str]


class TakenMarks(Record, frozen=True):
    rows: list[SavedRow]
    notes: list[str]


class PlacedFile(Record, frozen=True):
    at: int
    """Its place among the files that were offered."""
    id: str
    role: Role


class ClassFiles(Record, frozen=True):
    assignment: AssignmentName
    files: list[PlacedFile]


@request
def begin_marking(session: Session) -> None:
    """Start with no mark and no file."""
    session.batch = MarkingBatch()


@request
def hold_marks(session: Session, rows: list[str]) -> None:
    """Marks as the browser stored them. A row that cannot be read stays there, unused."""
    batch = batch_of(session)
    for row in rows:
        with suppress(BenchError):
            batch.hold(read_stored_marks(row), saved=True)


@request
def open_class(session: Session, assignment: str) -> None:
    """Start on the class of this assignment, with no file yet. The marks stay."""
    session.batch = MarkingBatch(store=batch_of(session).store, id=assignment)


@request
def make_sample_class(session: Session) -> PageJob[Download, None]:
    """Yields the files of the sample class, which the page adds as it would any others."""
    for name, data in sample_files():
        yield Download(name, data)


@request
def set_deadline(session: Session, due: str) -> None:
    batch_of(session).due = read_due(due)


@request
def offer_class_file(session: Session, file: UploadedFile, first: bool) -> None:
    """Keep one of several files for `SortClassFiles`."""
    offered = batch_of(session).offered
    if first:
        offered.clear()
    offered.append(Member.of(file.name, file.data))


@request
def sort_class_files(
    session: Session, role: Role | None, alone: bool, held: list[AssignmentName]
) -> list[ClassFiles]:
    """The offered files by class. Nothing is added to any.

    A file that was chosen `alone` is not a learner's stray file, so it is refused if it is faulty.
    `held` has the marker's classes. The first of them takes the files that name no assignment.
    """
    batch = batch_of(session)
    files = batch.offered
    if alone:
        check_class_file(files[0], role)
    classes: dict[str, ClassFiles] = {}
    for at, (file, found) in enumerate(zip(files, sort_files(files, role, held), strict=True)):
        if (name := found.assignment or next(iter(held), None)) is None:
            raise BenchError(f"{file.name} names no assignment. Add your assignment file first.")
        if name.id == SAMPLE_CLASS_ID and not found.assignment:
            raise BenchError(
                f"The sample class takes no files of yours, so {file.name} was not added. "
                "Choose your own class first, or add your assignment file."
            )
        own = classes.setdefault(name.id, ClassFiles(name, []))
        own.files.append(PlacedFile(at, f"{found.role} {hand_in(file).id}", found.role))
    batch.offered = []  # not earlier: after loading the workbook reader, this is sent again
    return list(classes.values())


@request
def add_class_file(session: Session, file: UploadedFile, role: Role, cause: str = "") -> None:
    """Add a file to the open class. With `cause`, the browser could not read it."""
    batch, member = batch_of(session), Member.of(file.name, file.data)
    try:
        if cause:
            raise BenchError(cause)
        if role == "assignment":
            batch.use_assignment(read_assignment(file.data), member.name)
        elif role == "table" and batch.gradebook:
            batch.unused_tables.append(member.name)
        elif role in ("gradebook", "table"):
            batch.use_gradebook(Gradebook(file.data), member.name)
        elif role == "hand-ins":
            batch.add(files_in(member))
    except BenchError as error:  # it still gets its row
        batch.add([Member.refused(member.name, str(error))])


@request
def mark_waiting(session: Session) -> PageJob[MarkingProgress, None]:
    batch = batch_of(session)
    while batch.waiting:
        yield MarkingProgress(batch.files - batch.waiting, batch.files)
        batch.mark_next()


@request
def open_marks(session: Session, file: UploadedFile) -> TakenMarks:
    taken = import_marks(batch := batch_of(session), file.data)
    return TakenMarks(rows_to_store(batch), taken.notes)


@request
def show_class(session: Session) -> ClassTable:
    batch = batch_of(session)
    results, lines = batch.results(), []
    if batch.assignment:
        terms = batch.assignment.terms
        lines.append(
            f"Checked against “{terms.label}” in {batch.assignment_file}: "
            f"{terms.scenario.title}, {terms.kind_rules.class_budget_text}."
        )
    if results:
        lines += summary(results, batch.assignment) + batch.notes
    if batch.gradebook:
        lines.append(f"The gradebook is {batch.gradebook_file}.")
    if unused := listing(list(dict.fromkeys(batch.unused_tables))):
        lines.append(f"Not used: {unused}. Only “Add your gradebook export” replaces a gradebook.")
    sheet = results[0].sheet if results else None
    return ClassTable(
        lines,
        [f"{title} ({weight})" for title, weight, _ in sheet.columns] if sheet else [],
        sheet.possible if sheet else 0,
        list(map(_row, results)),
        overview(results),
        batch.gradebook_file,
        batch.gradebook.mark_columns if batch.gradebook else None,
        Grades(batch).feedback_notes(),
    )


@request
def download_marks(session: Session, what: Literal["table", "typed"]) -> Download:
    batch = batch_of(session)
    if what == "table":
        return Download(file_name(f"{batch.name.label} marks", ".csv"), Grades(batch).csv())
    return Download(file_name(f"{batch.name.label} marks", ".json"), Grades(batch).marks_file())


@request
def write_zip(session: Session, what: Literal["marks", "feedback"]) -> PageJob[bytes, str]:
    """Yields the zip a report at a time, and returns its name."""
    batch = batch_of(session)
    grades = Grades(batch)
    yield from zip_chunks(grades.feedback() if what == "feedback" else grades.files())
    return file_name(f"{batch.name.label} {what}", ".zip")


def batch_of(session: Session) -> MarkingBatch:
    if session.batch is None:
        raise BenchError("The marked files are no longer held. Reload the page.")
    return session.batch


def rows_to_store(batch: MarkingBatch) -> list[SavedRow]:
    return [SavedRow(edit.id, encode(edit).decode()) for edit in batch.store.take_unsaved()]


def _row(result: Result) -> LearnerRow:
    counted, marking, sheet = result.hand_in, result.marking, result.sheet
    return LearnerRow(
        key=result.learner.key,
        learner=result.learner.name,
        has_id=result.learner.has_id,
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
