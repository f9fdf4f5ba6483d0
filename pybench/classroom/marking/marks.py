"""What a marker types, and the two files that carry it: a file of marks, and an earlier table."""

import re
from typing import Annotated, NamedTuple

import msgspec
from msgspec.structs import replace

from pybench.classroom.marking.points import WHOLE_BRIEF, read_mark
from pybench.classroom.project.assignment import MAX_LEARNER, MAX_TITLE, learner_key
from pybench.classroom.project.numerals import MAX_TYPED
from pybench.errors import BenchError, check_length
from pybench.formats import documents, versions
from pybench.importers.delimited import TextTable, heading_key, table_text
from pybench.record import Record, Time, now

FORMAT = "pybench-marking"
MAX_COMMENT = 20_000
_MAX_NAME = 4 * MAX_LEARNER  # room for an account's name, where a file gives no ID
_TABLE = "The table of marks"
_DIGEST = "digest "
# The apostrophes with which `write_csv` keeps text from being run as a formula.
_ESCAPE = re.compile(r"(?:^|(?<=[;\t\r\n]))'(?=\s*\"*[-=+@\uff1d\uff0b\uff0d\uff20])")


class Marks(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One learner's marks in one assignment, as typed."""

    title: str
    learner: str
    points: Annotated[dict[str, str], msgspec.Meta(max_length=100)] = msgspec.field(
        default_factory=dict
    )
    comment: str = ""
    counts: str = ""
    """The ID of the hand-in that the marker picked, in place of the latest."""
    brief: str = ""
    """The digest of the brief that was marked, to tell when a late file has changed it."""
    time: Time = msgspec.field(default_factory=now)

    def __post_init__(self) -> None:
        check_length("The title", self.title, MAX_TITLE)
        check_length("The learner ID", self.learner, _MAX_NAME)
        check_length("The comment", self.comment, MAX_COMMENT)
        for typed in self.points.values():
            check_length("A mark", typed, MAX_TYPED)

    @property
    def id(self) -> str:
        return f"{learner_key(self.title)}\n{learner_key(self.learner)}"

    @property
    def typed(self) -> dict[str, str]:
        """Every field that holds something."""
        fields = {**self.points, " comment": self.comment, " counts": self.counts}
        return {key: text for key, text in fields.items() if text.strip()}


class MarksFile(Record, frozen=True, kw_only=True):
    marks: list[Marks]


class TypedRow(NamedTuple):
    """A row of an earlier table into which something was typed."""

    line: int
    learner: str
    file: str
    brief_mark: str
    comment: str
    title: str
    brief: str
    """The digest of the brief that the row was written for."""
    picked: str


def digest_cell(digest: str) -> str:
    """With a word in front, since a spreadsheet would take some digests for numbers."""
    return digest and _DIGEST + digest


def write_marks(marks: list[Marks]) -> bytes:
    return documents.write_document(FORMAT, MarksFile(marks=marks))


def read_marks(data: bytes, brief_weight: int) -> list[Marks] | list[TypedRow]:
    """The marks in either kind of file."""
    if documents.as_text(data[:4096]).lstrip().startswith("{"):
        return documents.read_document(data, FORMAT, MarksFile).marks
    rows = TextTable(table_text(data, _TABLE, versions.FORMATS[FORMAT].max_bytes), _TABLE).rows
    top = [list(map(heading_key, row.cells)) for row in rows[:10]]
    keys = next((keys for keys in top if {"learner", "briefmark"} <= set(keys)), None)
    if keys is None:
        raise BenchError(f"{_TABLE} needs the columns learner and brief_mark.")
    typed = []
    for row in rows[top.index(keys) + 1 :]:
        cells = dict(zip(keys, (_ESCAPE.sub("", cell) for cell in row.cells), strict=False))
        learner, file, mark, comment, title = (
            cells.get(key, "") for key in ("learner", "file", "briefmark", "comment", "title")
        )
        brief, picked = (
            cells.get(key, "").removeprefix(_DIGEST) for key in ("markedbrief", "picked")
        )
        if any(row.cells[len(keys) :]):
            raise BenchError(
                f"Line {row.line} holds more values than there are headings. "
                "If a mark has a decimal comma, put it in quotes or type a point."
            )
        if mark:
            read_mark(f"The brief_mark on line {row.line}", mark, brief_weight)
        if mark or comment or picked:
            typed.append(TypedRow(row.line, learner, file, mark, comment, title, brief, picked))
    return typed


def merged(held: Marks, other: Marks) -> Marks:
    """Whatever either holds. Where both hold something, the one that was typed later."""
    earlier, later = sorted((held, other), key=lambda marks: marks.time)
    points = {key: text for key, text in later.points.items() if text.strip()}
    kept = dict(earlier.points)
    if points:  # or a mark for the whole brief would hide those of its sections
        kept.pop(WHOLE_BRIEF, None)
    return replace(
        later,
        points=kept | points,
        comment=later.comment or earlier.comment,
        counts=later.counts or earlier.counts,
        brief=later.brief or earlier.brief,
    )
