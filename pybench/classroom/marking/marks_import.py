"""Importing marks that were typed elsewhere, from a file of marks or an earlier table."""

import re
from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.marks import MARKS_FILE, Marks, MarksFile, merged
from pybench.classroom.marking.marks_table import DIGEST_PREFIX
from pybench.classroom.marking.points import WHOLE_BRIEF, brief_weight, read_mark
from pybench.classroom.marking.results import Result
from pybench.classroom.project.learner_ids import learner_key
from pybench.errors import BenchError
from pybench.formats import documents, versions
from pybench.importers.grids import GridKind, heading_key, read_grid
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


class ImportedMarks(NamedTuple):
    marks: list[Marks]
    notes: list[str]
    whole: bool
    """Whether every mark in the file found its learner."""


def read_marks(data: bytes, brief_weight: int) -> list[Marks] | list[TypedRow]:
    """The marks in either kind of file."""
    if documents.as_text(data[:4096]).lstrip().startswith("{"):
        return documents.read_document(data, MARKS_FILE, MarksFile).marks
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
        brief, picked = (
            cells.get(key, "").removeprefix(DIGEST_PREFIX) for key in ("markedbrief", "picked")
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


def import_marks(batch: MarkingBatch, data: bytes) -> ImportedMarks:
    """Add a file of marks or an earlier table. No mark is removed, and changed ones are named."""
    read = read_marks(data, brief_weight(batch.terms))
    here, before = {result.marks.id for result in batch.results()}, dict(batch.marks)
    rows, strangers = _by_learner(batch, [row for row in read if isinstance(row, TypedRow)])
    taken, overruled = [_take_row(batch, key, row) for key, row in rows.items()], []
    for marks in (each for each in read if isinstance(each, Marks)):
        batch.hold([joined := merged(batch.marks.get(marks.id, marks), marks)])
        taken.append(joined)
        overruled += [marks.learner] * _loses(batch, marks, joined)
        if marks.id not in here:
            strangers.append(f"{marks.learner} ({marks.title})")
    named = {
        "They replaced earlier marks or comments of": [
            marks.learner for marks in taken if _loses(batch, before.get(marks.id, marks), marks)
        ],
        "Later changes here overrule the file, for": overruled,
        "Read the changed brief, then empty marked_brief to confirm the mark, for": [
            result.learner.name for result in map(batch.result, rows) if result.brief_changed
        ],
        "Not in this class": strangers,
    }
    notes = [f"Took in the marks of {plural(sum(m.id in here for m in taken), 'learner')}."]
    notes += [f"{lead}: {', '.join(names)}." for lead, names in named.items() if names]
    return ImportedMarks(taken, notes, not strangers)


def _loses(batch: MarkingBatch, marks: Marks, result: Marks) -> bool:
    """Whether something in `marks` no longer counts. A whole brief's mark hides its sections'."""
    sections = {key for key, criterion, _ in batch.terms.marked_parts if criterion.in_brief}

    def counting(each: Marks) -> set[tuple[str, str]]:
        hidden = sections if WHOLE_BRIEF in each.typed else ()
        return {(key, text) for key, text in each.typed.items() if key not in hidden}

    return not counting(marks) <= counting(result)


def _by_learner(batch: MarkingBatch, rows: list[TypedRow]) -> tuple[dict[str, TypedRow], list[str]]:
    """A row is found by its learner, or by its file where a spreadsheet has rewritten the ID."""
    by_file = {h.file.name: key for key, each in batch.learners.items() for h in each.hand_ins}
    found: defaultdict[str, list[TypedRow]] = defaultdict(list)
    for row in rows:
        key = learner_key(row.learner)
        if key not in batch.learners:
            key = learner_key(batch.directory.find(row.learner) or "") or by_file.get(row.file, "")
        found[key].append(row)
    strangers = [f"{row.learner or row.file} (line {row.line})" for row in found.pop("", [])]
    return {key: _one_row(batch.result(key), own) for key, own in found.items()}, strangers


def _one_row(result: Result, rows: list[TypedRow]) -> TypedRow:
    """A table may have a row for each of a learner's files. The counted file's mark decides."""
    title = result.marks.title
    for row in rows:
        if row.title and learner_key(row.title) != learner_key(title):
            raise BenchError(
                f"Line {row.line} holds marks for “{row.title}”, but this is “{title}”. "
                "If they are one assignment, empty the column title."
            )
    picked = next((row.picked for row in rows if row.picked), result.marks.counts)
    counted = result.learner.counted(picked)
    marked = [row for row in rows if row.brief_mark] or rows
    first, *others = [row for row in marked if counted and row.file == counted.file.name] or marked
    if other := next((row for row in others if row.brief_mark != first.brief_mark), None):
        raise BenchError(
            f"Lines {first.line} and {other.line} give “{result.learner.name}” two different marks."
        )
    comments = dict.fromkeys(row.comment for row in (first, *rows) if row.comment)
    return first._replace(comment="\n".join(comments), picked=picked)


def _take_row(batch: MarkingBatch, key: str, row: TypedRow) -> Marks:
    batch.pick(key, row.picked)
    result = batch.result(key)
    points, brief = dict(result.marks.points), result.sheet.brief
    if row.brief_mark and read_mark("The mark", row.brief_mark, brief.possible) != brief.mark:
        points[WHOLE_BRIEF] = row.brief_mark
    marks = batch.type_marks(key, points, row.comment or result.marks.comment)
    if points != result.marks.points:
        briefs = {
            h.file.name: h.marking.fingerprint.brief for h in result.learner.hand_ins if h.marking
        }
        batch.hold([marks := replace(marks, brief=row.brief or briefs.get(row.file, marks.brief))])
    return marks
