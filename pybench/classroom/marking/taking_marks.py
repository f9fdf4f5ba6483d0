"""Taking in marks that were typed elsewhere."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from pybench.classroom.marking.batch import MarkingBatch
from pybench.classroom.marking.marks import Marks, TypedRow, merged, read_marks
from pybench.classroom.marking.points import WHOLE_BRIEF, brief_weight, read_mark
from pybench.classroom.marking.results import Result
from pybench.classroom.project.assignment import learner_key
from pybench.errors import BenchError
from pybench.wording import plural


class Taken(NamedTuple):
    marks: list[Marks]
    notes: list[str]
    whole: bool
    """Whether every mark in the file found its learner."""


def take_marks(batch: MarkingBatch, data: bytes) -> Taken:
    """Add a file of marks or an earlier table. No mark is removed, and changed ones are named."""
    read = read_marks(data, brief_weight(batch.terms))
    results = batch.results()
    rows, strangers = _by_learner(batch, [row for row in read if isinstance(row, TypedRow)])
    before = dict(batch.marks)
    taken = [_take_row(batch, key, row) for key, row in rows.items()]
    here = {result.marks.id for result in results}
    for marks in (each for each in read if isinstance(each, Marks)):
        batch.hold([merged(batch.marks.get(marks.id, marks), marks)])
        taken.append(batch.marks[marks.id])
        if marks.id not in here:
            strangers.append(f"{marks.learner} ({marks.title})")
    changed = [
        marks.learner
        for marks in taken
        if marks.id in before and not before[marks.id].typed.items() <= marks.typed.items()
    ]
    notes = [f"Took in the marks of {plural(sum(m.id in here for m in taken), 'learner')}."]
    if changed:
        notes.append(f"They replaced earlier marks or comments of: {', '.join(changed)}.")
    if strangers:
        notes.append(f"Not in this class: {', '.join(strangers)}.")
    return Taken(taken, notes, not strangers)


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
    """A table may have a row for each of a learner's files. The counted file's row decides."""
    counted = result.hand_in.file.name if result.hand_in else ""
    rows = [row for row in rows if row.brief_mark] or rows
    first, *others = [row for row in rows if row.file == counted] or rows
    if other := next((row for row in others if row.brief_mark != first.brief_mark), None):
        raise BenchError(
            f"Lines {first.line} and {other.line} give “{result.learner.name}” two different marks."
        )
    return first


def _take_row(batch: MarkingBatch, key: str, row: TypedRow) -> Marks:
    result = batch.result(key)
    points, brief = dict(result.marks.points), result.sheet.brief
    if row.brief_mark and read_mark("The mark", row.brief_mark, brief.possible) != brief.mark:
        points[WHOLE_BRIEF] = row.brief_mark
    marks = batch.type_marks(key, points, row.comment or result.marks.comment)
    read = [each.work for each in result.learner.hand_ins if each.file.name == row.file]
    if points != result.marks.points and read and read[-1]:
        batch.hold([marks := replace(marks, brief=read[-1].fingerprint.brief)])
    return marks
