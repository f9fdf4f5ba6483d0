"""`pybench grade`: marking a class."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tqdm import tqdm

from pybench.classroom.marking.checks import REPORT_MARK
from pybench.classroom.marking.class_batch import MarkingBatch, read_due
from pybench.classroom.marking.grades import Grades, files_at
from pybench.classroom.marking.marks_import import import_marks, read_marks
from pybench.classroom.marking.marks_table import MARKS_TABLE, MarkRow
from pybench.classroom.marking.points import brief_weight
from pybench.classroom.marking.results import summary
from pybench.cli import flags
from pybench.cli.console import check_writable, load, say, write_file
from pybench.cli.overwriting import ZIP
from pybench.cli.table_flags import add_table_flags, load_table, table_choices
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment
from pybench.importers.archives import Member, zip_chunks
from pybench.importers.gradebooks import GRADEBOOK, Gradebook
from pybench.typed_numbers import read_decimal

_SHOWN = 240


def register(commands: flags.Commands) -> None:
    about = "mark a class: one table of points, and a report for each learner"
    parser = commands.add_parser("grade", help=about, description=about)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a folder, or a course platform's zip")
    add("--out", type=Path, required=True, metavar="FILE.csv")
    add(
        "--assignment",
        type=Path,
        metavar="FILE.json",
        help="your own assignment file (default: the one directly in DIR, if there is one)",
    )
    add("--reports", type=Path, metavar="DIR", help="(default: FILE-reports, beside the CSV)")
    add(
        "--marks",
        type=Path,
        metavar="TABLE.csv",
        help="an earlier table with brief_mark typed in, or the marks saved from the page",
    )
    add("--due", default="", metavar="TIME", help='to show lateness: "2027-03-01 17:00"')
    add(
        "--count",
        action="append",
        default=[],
        metavar="FILE",
        help="a hand-in that counts in place of its learner's latest; may be repeated",
    )
    add("--feedback", type=Path, metavar="FILE.zip", help="the reports, for the platform")
    add("--gradebook", type=Path, metavar="EXPORT.csv", help="the platform's gradebook export")
    add("--gradebook-column", metavar="HEADING", help="the column to fill with the points")
    add("--gradebook-maximum", metavar="POINTS", help="that column's, if the export states none")
    add("--gradebook-out", type=Path, metavar="FILE.csv")
    add_table_flags(parser)
    parser.set_defaults(handler=_grade)


def _grade(arguments: argparse.Namespace) -> int:
    out = arguments.out
    reports = arguments.reports or out.with_name(f"{out.stem}-reports")
    _check_outputs(arguments)
    typed = arguments.gradebook_maximum
    maximum = None if typed is None else read_decimal("--gradebook-maximum", typed)
    batch = _gather(arguments, reports)
    with tqdm(total=batch.waiting, unit="file", disable=None, leave=False, file=sys.stderr) as bar:
        while batch.waiting:
            batch.mark_next()
            bar.update()
    taken = load(arguments.marks, partial(import_marks, batch)) if arguments.marks else None
    notes, in_place = taken.notes if taken else [], _marks_in_place(arguments)
    if taken and in_place and not taken.whole:
        raise BenchError(f"{notes[-1]} Their marks would be lost. Give --out another name.")
    for name in arguments.count:
        batch.pick_file(name)

    grades = Grades(batch)
    if arguments.gradebook_out:
        filled = grades.fill(arguments.gradebook_column, maximum)
        write_file(arguments.gradebook_out, filled.data)
        notes += [f"Wrote {arguments.gradebook_out}.", *filled.notes]
    write_file(out, grades.csv(every_file=True), carried_over=in_place)
    for report in grades.reports():
        write_file(reports / report.name, report.data)
    if arguments.feedback:
        write_file(arguments.feedback, zip_chunks(grades.feedback()))
        notes += [f"Wrote {arguments.feedback}.", *grades.feedback_notes()]
    _say_results(batch, grades.rows)
    say(f"Wrote {out}" + (f", and the reports in {reports}." if reports.exists() else "."))
    for note in notes:
        say(note)
    return 0


def _gather(arguments: argparse.Namespace, reports: Path) -> MarkingBatch:
    """Read every input, so that a fault in one is found before the class is marked."""
    folder, batch = arguments.folder, MarkingBatch()
    batch.due = read_due(arguments.due)
    if arguments.assignment:
        batch.use_assignment(load(arguments.assignment, read_assignment), str(arguments.assignment))
    if arguments.gradebook:
        batch.use_gradebook(_read_gradebook(arguments))
    names = ("out", "assignment", "marks", "feedback", "gradebook", "gradebook_out")
    own = {path.resolve() for name in names if (path := getattr(arguments, name))}

    def is_ours(file: Member) -> bool:
        path = (folder / file.name).resolve()
        is_report = path.parent == reports.resolve() and REPORT_MARK.encode() in file.start(1024)
        return is_report or not own.isdisjoint((path, *path.parents))

    batch.add([file for file in files_at(folder) if not is_ours(file)])
    if not batch.files:
        raise BenchError(f"{folder} holds no file to mark.")
    if arguments.marks:
        load(arguments.marks, lambda data: read_marks(data, brief_weight(batch.terms)))
    return batch


def _read_gradebook(arguments: argparse.Namespace) -> Gradebook:
    reader = partial(Gradebook, choices=table_choices(arguments))
    gradebook = load_table(arguments.gradebook, reader, GRADEBOOK.max_bytes)
    if out := arguments.gradebook_out:
        gradebook.column(arguments.gradebook_column)
        refused = (".xlsx", ".ods", ".xls") if gradebook.is_rewritten else (".xlsx", ".ods")
        if out.suffix.casefold() in refused:
            raise BenchError(f"The gradebook is written as CSV. Name it {out.stem}.csv.")
    return gradebook


def _say_results(batch: MarkingBatch, rows: list[MarkRow]) -> None:
    for row in rows:
        if row.file and row.status != "marked":
            whose = f" ({row.learner})" if row.learner else ""
            notes = row.notes[:_SHOWN] + "…" * (len(row.notes) > _SHOWN)
            say(f"{row.file}{whose}: {row.status}. {notes}")
    if batch.assignment_file:
        say(f"Checked against the assignment in {batch.assignment_file}.")
    for line in summary(batch.results(), batch.assignment) + batch.notes:
        say(line)
    if absent := [row.learner for row in rows if row.learner and row.runs is None]:
        say(f"No readable file from: {', '.join(absent)}.")


def _check_outputs(arguments: argparse.Namespace) -> None:
    filling = (arguments.gradebook, arguments.gradebook_column, arguments.gradebook_out)
    if (any(filling[1:]) or arguments.gradebook_maximum) and not all(filling):
        raise BenchError("Give --gradebook, --gradebook-column and --gradebook-out together.")
    in_place = _marks_in_place(arguments)
    inputs = (arguments.folder, arguments.assignment, arguments.gradebook)
    taken = [path.resolve() for path in (*inputs, None if in_place else arguments.marks) if path]
    for flag, kind in (("--out", MARKS_TABLE), ("--feedback", ZIP), ("--gradebook-out", None)):
        if path := getattr(arguments, flag[2:].replace("-", "_")):
            if path.resolve() in taken:
                raise BenchError(f"{path} is given twice. Give {flag} another name.")
            taken.append(path.resolve())
            check_writable(path, kind, carried_over=in_place and flag == "--out")


def _marks_in_place(arguments: argparse.Namespace) -> bool:
    """Whether the new table takes the place of the one whose marks it carries over."""
    return bool(arguments.marks and arguments.marks.resolve() == arguments.out.resolve())
