"""Assignment files, and class lists as people type, paste and save them."""

import csv
import io
import re
from typing import NamedTuple

from pybench.classroom.project.assignment import Assignment, check_class, tidy_learner
from pybench.errors import BenchError
from pybench.files import documents
from pybench.files.documents import quote

MAX_LIST_BYTES = 2 * documents.MB
WHOLE_LINE = "all"
"""The `column` that takes each whole line as one ID, as for "Doe, Jane"."""

_HEADINGS = (
    *("learnerid", "studentid", "studentnumber", "studentno", "sisuserid", "idnumber", "userid"),
    *("matriculationnumber", "matrikelnummer", "id", "username", "login", "email", "emailaddress"),
    *("learner", "student", "fullname", "studentname", "name", "learners", "students", "names"),
)
"""The headings of a column of IDs, in order of preference, without case, spaces or punctuation."""
_NAME_PARTS = (("firstname", "givenname", "forename"), ("lastname", "surname", "familyname"))
_HEADING_WITHIN = 10
_SEPARATORS = "\t;,\uff0c\u3001\u060c"  # the last three: Chinese, Japanese and Arabic commas
_BULLET = re.compile(r"([-*•]|\d{1,4}[.)]) ")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")

Rows = list[tuple[int, list[str]]]


class ClassList(NamedTuple):
    learners: list[str]
    source: str
    """Where in the text the IDs were found, for the instructor to confirm."""


def write_assignment(assignment: Assignment) -> bytes:
    return documents.write_document(assignment)


def read_assignment(data: bytes) -> Assignment:
    return documents.read_document(data, "pybench-assignment", Assignment)


def class_list_text(data: bytes) -> str:
    if len(data) > MAX_LIST_BYTES:
        raise BenchError(f"The class list is larger than {MAX_LIST_BYTES // documents.MB} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise BenchError("The class list is not text. Save it as CSV, or paste its column of IDs.")
    try:
        text = documents.as_text(data, "strict")
    except UnicodeError:
        raise BenchError("The class list is not UTF-8. Save it as CSV UTF-8.") from None
    if text.lstrip().startswith(("{", "[", "```")):
        raise BenchError("The class list looks like JSON or code. List one ID on each line.")
    return text


def read_class_list(data: bytes, column: str = "") -> ClassList:
    """Learner IDs from one line, from one line each, or from a column of a table.

    `column` is a heading, a number from 1, or "all". Without it, a table needs a known heading.
    """
    learners, source = _learners(class_list_text(data), column.strip())
    if all(map(_BULLET.match, learners)):
        learners = [learner.split(" ", 1)[1] for learner in learners]
    if not learners:
        raise BenchError("The class list has no learner ID.")
    if rounded := next(filter(_ROUNDED.fullmatch, learners), None):
        raise BenchError(f"A spreadsheet has rounded an ID to {rounded}. Format the IDs as text.")
    check_class(learners)
    return ClassList(learners, source)


def _learners(text: str, column: str) -> tuple[list[str], str]:
    if column.casefold() == WHOLE_LINE:
        return list(filter(None, map(tidy_learner, text.splitlines()))), "each whole line"
    rows = _rows(text)
    if re.fullmatch("[1-9][0-9]{0,2}", column):
        below, _ = _heading(rows, "") or (-1, [])
        return _column(rows[below + 1 :], [int(column) - 1]), f"column {column}"
    if found := _heading(rows, column):
        at, columns = found
        for line, cells in rows[at + 1 :]:
            if any(cells[len(rows[at][1]) :]):
                raise BenchError(
                    f"Line {line} holds more values than there are headings. For IDs such as "
                    f"“Doe, Jane”, remove the heading and give the column as “{WHOLE_LINE}”."
                )
        titles = " and ".join(quote(rows[at][1][index]) for index in columns)
        return _column(rows[at + 1 :], columns), f"the column {titles}"
    if column:
        raise BenchError(f"The class list has no column {quote(column)}.")
    for line, cells in rows:
        if len(rows) > 1 and sum(map(bool, cells)) > 1:
            raise BenchError(
                f"Line {line} holds several values ({quote(', '.join(cells))}), and no heading "
                "says which is the ID. Name the column by its heading or number, or give the "
                f"column as “{WHOLE_LINE}” to take each whole line as one ID."
            )
    return [cell for _, cells in rows for cell in cells if cell], "the whole list"


def _rows(text: str) -> Rows:
    """The lines that are not blank, split at the separator that most of them hold."""
    lines = text.splitlines()
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(
        io.StringIO(text, None), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        rows = [(reader.line_num, list(map(tidy_learner, cells))) for cells in reader]
    except csv.Error as error:
        raise BenchError(
            f"The class list cannot be read at line {reader.line_num}: {error}."
        ) from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _heading(rows: Rows, column: str) -> tuple[int, list[int]] | None:
    """Which row holds the headings, and which of its columns make up an ID."""
    top = [[_plain(cell) for cell in cells] for _, cells in rows[:_HEADING_WITHIN]]
    if column:
        wanted: list[tuple[tuple[str, ...], ...]] = [((_plain(column),),)]
    else:
        wanted = [((heading,),) for heading in _HEADINGS]
        wanted.insert(_HEADINGS.index("learner"), _NAME_PARTS)
    for parts in wanted:
        for at, cells in enumerate(top):
            columns = [cells.index(name) for names in parts for name in names if name in cells]
            if len(columns) == len(parts):
                return at, columns
    return None


def _column(rows: Rows, columns: list[int]) -> list[str]:
    learners = []
    for line, cells in rows:
        learners.append(tidy_learner(" ".join(cells[i] for i in columns if i < len(cells))))
        if not learners[-1]:
            raise BenchError(
                f"Line {line} has no learner ID. "
                "Fill it in, remove the line, or name another column."
            )
    return learners


def _plain(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))
