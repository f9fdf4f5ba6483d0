"""Importing marks that were typed elsewhere, from a file of marks or an earlier table."""

import hashlib
import re
import sys
from collections import defaultdict
from typing import NamedTuple

import msgspec

from pybench.classroom.marking.checks import AssignmentName
from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.hand_ins import referred_to
from pybench.classroom.marking.marks import COMMENT, MARKED_BRIEF, PICKED, MarkField
from pybench.classroom.marking.marks_files import MARKS_FILE, read_marks_file
from pybench.classroom.marking.marks_table import DIGEST_PREFIX
from pybench.classroom.marking.points import WHOLE_BRIEF, brief_weight, read_mark, score_sheet
from pybench.classroom.marking.results import Result
from pybench.classroom.project.assignment import assignment_label
from pybench.classroom.project.learner_ids import learner_key
from pybench.edits import Edit, migrated
from pybench.errors import BenchError
from pybench.formats import documents, versions
from pybench.importers.doubtful_rows import summary_labels
from pybench.importers.grids import GridKind, heading_key, read_grid
from pybench.typed_numbers import is_number, read_decimal
from pybench.wording import plural

_TABLE = "The table of marks"
# The apostrophes with which `write_csv` keeps text from being run as a formula.
_ESCAPE = re.compile(r"(?:^|(?<=[;\t\r\n]))'(?=\s*\"*[-=+@\uff1d\uff0b\uff0d\uff20])")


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
    assignment: str
    hand_in: str
    points: str
    typed: dict[str, list[str]]


class ImportedMarks(NamedTuple):
    notes: list[str]
    whole: bool
    """Whether every mark in the file found its learner."""


def read_marks(data: bytes, brief_weight: int) -> list[Edit] | list[TypedRow]:
    """The marks in either kind of file."""
    if documents.as_text(data[:4096]).lstrip().startswith("{"):
        return read_marks_file(data)
    rows = read_grid(
        data, GridKind(_TABLE, versions.FORMATS[MARKS_FILE].max_bytes, 100_000, 1_000)
    ).rows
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
        brief, picked, assignment, hand_in = (
            cells.get(key, "").removeprefix(DIGEST_PREFIX)
            for key in ("markedbrief", "picked", "assignment", "handin")
        )
        parts = _typed_marks(cells.get("typedmarks", ""), row.line)
        if any(row.cells[len(keys) :]):
            raise BenchError(
                f"Line {row.line} holds more values than there are headings. "
                "If a mark has a decimal comma, put it in quotes or type a point."
            )
        if mark and not summary_labels([learner]):
            read_mark(f"The brief_mark on line {row.line}", mark, brief_weight)
        if mark or comment or picked or parts:
            stated = (title, brief, picked, assignment, hand_in, cells.get("points", ""))
            typed.append(TypedRow(row.line, learner, file, mark, comment, *stated, parts))
    return typed


def assignments_marked(data: bytes) -> set[str]:
    """The IDs that a file of either kind states. Version 1 states none that a class has."""
    return {
        MarkField.of(each).assignment if isinstance(each, Edit) else each.assignment
        for each in read_marks(data, sys.maxsize)
    }


def _typed_marks(cell: str, line: int) -> dict[str, list[str]]:
    try:
        return msgspec.json.decode(cell or "{}", type=dict[str, list[str]])
    except msgspec.DecodeError:
        raise BenchError(f"typed_marks on line {line} is not as marking wrote it.") from None


def import_marks(batch: MarkingBatch, data: bytes) -> ImportedMarks:
    """Merge a file of marks or an earlier table. Where it is not known which of two values is the
    correction, both stand as a conflict.
    """
    read = read_marks(data, brief_weight(batch.terms))
    given = [each for each in read if isinstance(each, Edit)]
    if given and not batch.own(given):
        raise BenchError("These marks are for another assignment. Add its files first.")
    batch.hold(given)
    rows, strangers = _by_learner(batch, [row for row in read if isinstance(row, TypedRow)])
    source = hashlib.sha256(data).hexdigest()
    typed = [edit for key, row in rows.items() for edit in _edits(batch.result(key), row, source)]
    short = [row.learner for key, row in rows.items() if _lacks_points(batch.result(key), row)]
    batch.hold(typed)
    keys = {*batch.keys_of(batch.own(given) + typed), *(rows.keys() & batch.learners.keys())}
    results = [batch.result(key) for key in batch.learners if key in keys]
    strangers += batch.without_row(batch.own(given))
    named = {
        "Two versions differ, so keep one on the Marking page, for": [
            each.learner.name or "an unnamed file" for each in results if each.in_conflict
        ],
        "The table’s points include marks that it does not hold, so check": short,
        "Read the changed brief, then empty marked_brief to confirm the mark, for": [
            each.learner.name for each in results if rows and each.brief_changed
        ],
        "Not in this class": strangers,
    }
    notes = [f"Took in the marks of {plural(len(results), 'learner')}."]
    notes += [f"{lead}: {', '.join(names)}." for lead, names in named.items() if names]
    return ImportedMarks(notes, not strangers)


def _by_learner(batch: MarkingBatch, rows: list[TypedRow]) -> tuple[dict[str, TypedRow], list[str]]:
    """A row goes with its hand-in, or else its learner, or else its file's name."""
    holders = {h.id: key for key, each in batch.learners.items() for h in each.hand_ins}
    hand_ins = [h for each in batch.learners.values() for h in each.hand_ins]
    by_file = {h.file.name: holders[h.id] for h in hand_ins}
    found: defaultdict[str, list[TypedRow]] = defaultdict(list)
    for row in rows:
        _check_assignment(batch.name, row)
        key = learner_key(row.learner)
        if hand_in := referred_to(row.hand_in, hand_ins):
            key = holders[hand_in.id]
        elif key not in batch.learners:
            key = learner_key(batch.directory.find(row.learner) or "") or by_file.get(row.file, "")
        if key or not summary_labels([row.learner]):  # a learner may be called Max
            found[key].append(row)
    strangers = [f"{row.learner or row.file} (line {row.line})" for row in found.pop("", [])]
    return {key: _one_row(batch.result(key), own) for key, own in found.items()}, strangers


def _check_assignment(here: AssignmentName, row: TypedRow) -> None:
    """Version 1 of the table, and one that was made by hand, has a title at most."""
    column = "assignment" if row.assignment else "title"
    stated, own = (row.assignment, here.id) if row.assignment else (row.title, here.title)
    if stated and learner_key(stated) != learner_key(own):
        other = assignment_label(row.title, row.assignment) if row.assignment else row.title
        raise BenchError(
            f"Line {row.line} holds marks for another assignment: “{other}”, not “{here.label}”. "
            f"If they were typed for this one, empty the column {column}."
        )


def _one_row(result: Result, rows: list[TypedRow]) -> TypedRow:
    """A table may have a row for each of a learner's files. The counted file's mark decides."""
    picked = next((row.picked for row in rows if row.picked), "")
    counted = referred_to(picked, result.learner.hand_ins) or result.hand_in
    marked = [row for row in rows if row.brief_mark] or rows
    first, *others = [row for row in marked if counted and row.file == counted.file.name] or marked
    if other := next((row for row in others if row.brief_mark != first.brief_mark), None):
        raise BenchError(
            f"Lines {first.line} and {other.line} give “{result.learner.name}” two different marks."
        )
    comments = dict.fromkeys(row.comment for row in (first, *rows) if row.comment)
    typed = {name: own for row in (*rows, first) for name, own in row.typed.items()}
    named = [each for each in result.learner.hand_ins if each.file.name == first.file]
    read = named[0] if named else counted
    brief = first.brief or (read.marking.fingerprint.brief if read and read.marking else "")
    return first._replace(comment="\n".join(comments), picked=picked, typed=typed, brief=brief)


def _edits(result: Result, row: TypedRow, source: str) -> list[Edit]:
    """A table does not say what its author saw, so these edits replace nothing."""
    marks, typed = result.marks, dict(row.typed)
    if row.brief_mark and not _is_known_sum(result, row):
        typed[WHOLE_BRIEF] = [row.brief_mark]
    if row.comment.split() != marks.comment.split() and row.comment:
        typed[COMMENT] = [row.comment]
    if row.brief and typed:
        typed[MARKED_BRIEF] = [row.brief]
    if row.picked:
        typed[PICKED] = [row.picked]
    return [
        migrated(state.field, value, f"{source} {value}")
        for name, values in typed.items()
        for state in [marks.state(name)]
        for value in values
        if value not in state.values
    ]


def _is_known_sum(result: Result, row: TypedRow) -> bool:
    """True if `brief_mark` only repeats the marks in the row, or else those that stand here."""
    brief = result.sheet.brief
    in_row = score_sheet(result.terms, {}, row.typed).brief
    return read_mark("The mark", row.brief_mark, brief.possible) == (
        in_row.mark if in_row.points is not None else brief.mark
    )


def _lacks_points(result: Result, row: TypedRow) -> bool:
    """Version 1 of the table left out any mark that overruled a computed one."""
    if row.assignment or not is_number(row.points):
        return False
    computed = sum(part.points or 0 for part in result.sheet.parts if not part.in_brief)
    brief = read_decimal("The mark", row.brief_mark or "0")
    return round(read_decimal("The points", row.points) - computed, 2) not in (0, round(brief, 2))
