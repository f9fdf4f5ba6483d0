"""Filling a gradebook's column with the class's points, and saying who was left out and why."""

from collections import defaultdict

from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.directory import Directory
from pybench.classroom.marking.points import write_points
from pybench.classroom.marking.results import Result
from pybench.errors import BenchError
from pybench.wording import naming, plural


def fill_column(
    batch: MarkingBatch, results: list[Result], heading: str, maximum: float | None
) -> tuple[bytes, list[str]]:
    """The filled file, and the notes on it."""
    gradebook = batch.gradebook
    if gradebook is None or not results:
        raise BenchError("Filling a gradebook needs its export, and the class’s files.")
    if gradebook.find(heading) in batch.directory.id_columns:
        raise BenchError(f"The column “{heading}” holds the learners’ IDs. Choose another.")
    export, column = gradebook.export, gradebook.column(heading)
    class_notes = export.check_class(batch.directory.uploaders)
    possible = results[0].sheet.possible
    maximum, scale = _scale(possible, gradebook.maximum(column), maximum)

    rows = {row.line: row for row in gradebook.people}
    lines, marks = _lines(batch.directory, results), dict[int, str]()
    left_out: defaultdict[str, list[str]] = defaultdict(list)
    doubtful = []
    for result in (result for result in results if result.learner.name):
        line, name = lines[result.learner.key], result.learner.name
        if line and (why := export.why_kept(rows[line], column)):
            left_out[f"Left as it is, {why}"].append(name)
        elif line and result.sheet.complete:
            marks[line] = write_points((result.sheet.points or 0) * maximum / possible)
            doubtful += [name] * bool(result.findings)
        else:
            left_out[f"Not filled, {_why_not(result, line)}"].append(name)

    filled = [rows[line] for line in sorted(marks)]
    held = [row for row in filled if row.cell(column) not in ("", "-")]
    placed = set(lines.values())
    notes = [
        f"“{gradebook.heading.cells[column]}” gets the points of "
        f"{plural(len(marks), 'learner')}, {scale}",
        *class_notes,
        *naming(
            f"That replaces {plural(len(held), 'mark')} in the export",
            [f"{export.name_of(row)} had {row.cell(column)}" for row in held],
        ),
        *naming("Filled, but needs a look", doubtful),
        *(note for why, names in left_out.items() for note in naming(why, names)),
        *naming(
            "In the gradebook, but matched to no learner",
            [export.name_of(row) for line, row in rows.items() if line not in placed],
        ),
        *gradebook.upload_notes(column, filled),
    ]
    return gradebook.filled(column, marks), notes


def _scale(possible: int, stated: float | None, given: float | None) -> tuple[float, str]:
    """The column's maximum, and the end of a sentence that says where it came from."""
    if given is not None and not 0 < given < float("inf"):
        raise BenchError("The column’s maximum must be above 0.")
    if stated and given and stated != given:
        raise BenchError(
            f"The export states a maximum of {write_points(stated)}, not {write_points(given)}."
        )
    if not (maximum := stated or given):
        return possible, f"out of {possible}. That maximum is assumed: the export states none."
    source = "read from the export" if stated else "as you gave it"
    how = "out of" if maximum == possible else f"scaled from {possible} to"
    return maximum, f"{how} {write_points(maximum)}, the maximum {source}."


def _lines(directory: Directory, results: list[Result]) -> dict[str, int]:
    """Each learner's line in the gradebook, or 0: by their ID, or else by their account."""
    lines = {r.learner.key: directory.line_of(r.learner.name) or 0 for r in results}
    taken = set(lines.values())
    for result in results:
        learner = result.learner
        # A loose file goes by the account of the learner's other hand-ins.
        own = [result.hand_in, *([] if learner.account_in_doubt else learner.hand_ins)]
        upload = next((each.upload for each in own if each and each.upload), None)
        if upload and result.account_is_known and not lines[learner.key]:
            line = directory.line_of_account(upload.uploader) or 0
            lines[learner.key] = 0 if line in taken else line
            taken.add(line)
    return lines


def _why_not(result: Result, line: int) -> str:
    if not line:
        return "not found in the gradebook"
    if result.in_conflict:
        return "two versions to choose from"
    if result.marking is None:
        return result.status
    return "a mark is not valid" if result.sheet.brief.complete else "brief not marked"
