"""Filling the gradebook of the class that is being marked."""

from pybench.classroom.marking.grades import FilledGradebook, Grades
from pybench.errors import BenchError
from pybench.formats.file_names import file_name
from pybench.page.marking_page import batch_of
from pybench.page.routing import request
from pybench.page.session import Download, Session
from pybench.record import Record
from pybench.typed_numbers import read_decimal


class GradebookCheck(Record, frozen=True):
    notes: list[str]
    refusal: str | None
    takes_maximum: bool
    """Whether the export leaves the column's maximum to the user."""


@request
def check_gradebook(session: Session, column: str, maximum: str) -> GradebookCheck:
    """What filling `column` would do. `maximum` is as typed, and may be empty."""
    gradebook, takes_maximum = batch_of(session).gradebook, False
    try:
        takes_maximum = gradebook is not None and not gradebook.maximum(gradebook.column(column))
        return GradebookCheck(_fill(session, column, maximum).notes, None, takes_maximum)
    except BenchError as error:
        return GradebookCheck([], str(error), takes_maximum)


@request
def download_gradebook(session: Session, column: str, maximum: str, name: str) -> Download:
    """`name` is that of the exported gradebook. The platform may need the same extension."""
    filled, gradebook = _fill(session, column, maximum), batch_of(session).gradebook
    stem, _, extension = name.rpartition(".")
    kept = stem and gradebook and not gradebook.is_rewritten
    return Download(file_name(f"{stem} filled", f".{extension}" if kept else ".csv"), filled.data)


def _fill(session: Session, column: str, maximum: str) -> FilledGradebook:
    given = read_decimal("The maximum", maximum) if maximum.strip() else None
    return Grades(batch_of(session)).fill(column, given)
