"""`pybench grade`: marking a class."""

import argparse
import csv
import sys
from pathlib import Path

from tqdm import tqdm

from pybench.classroom.marking.batch import COLUMNS, MARKS_FORMAT, MarkingBatch, assignment_in
from pybench.classroom.marking.gradebook import summary
from pybench.classroom.marking.report import REPORT_MARK
from pybench.classroom.project.assignment import Assignment
from pybench.cli import options
from pybench.cli.console import check_writable, load, read_file, say, write_file
from pybench.errors import BenchError
from pybench.files.assignments import read_assignment
from pybench.files.documents import as_text

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_PEEK = 4096


def register(commands: options.Commands) -> None:
    about = "mark every submission in a folder: one CSV, and a report for each"
    parser = commands.add_parser("grade", help=about, description=about)
    parser.add_argument("folder", type=Path, metavar="DIR", help="subfolders are read too")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv")
    parser.add_argument(
        "--assignment",
        type=Path,
        metavar="FILE.json",
        help="your own assignment file (default: the one directly in DIR, if there is one)",
    )
    parser.add_argument(
        "--reports", type=Path, metavar="DIR", help="(default: FILE-reports, beside the CSV)"
    )
    parser.set_defaults(handler=_grade)


def _grade(arguments: argparse.Namespace) -> int:
    folder, out = arguments.folder, arguments.out
    if not folder.is_dir():
        raise BenchError(f"Cannot read {folder}: it is not a folder.")
    check_writable(out)
    _check_replaceable(out)
    reports = arguments.reports or out.with_name(f"{out.stem}-reports")
    files = _handed_in(folder, out, reports)
    source = arguments.assignment or _find_assignment(folder, files)
    assignment = load(source, read_assignment) if source else None
    files = [file for file in files if not (source and file.resolve() == source.resolve())]
    if not files:
        raise BenchError(f"{folder} holds no file to mark.")

    batch = MarkingBatch(assignment)
    for file in tqdm(files, unit="file", disable=None, leave=False, file=sys.stderr):
        name = file.relative_to(folder).as_posix()
        try:
            data = read_file(file)
        except BenchError as error:
            batch.add_unreadable(name, str(error))
            continue
        if report := batch.add(name, data):
            write_file(reports / report.name, report.data)
    write_file(out, batch.csv())
    _say_results(batch, assignment, source)
    say(f"Wrote {out}" + (f", and the reports in {reports}." if reports.exists() else "."))
    return 0


def _say_results(batch: MarkingBatch, assignment: Assignment | None, source: Path | None) -> None:
    rows = batch.rows()
    for row in rows:
        if row.status != "marked":
            say(f"{row.file}: {row.status}. {row.notes[:160]}{'…' * (len(row.notes) > 160)}")
    if source:
        say(f"Checked against the assignment in {source}.")
    for line in summary(rows, assignment):
        say(line)


def _handed_in(folder: Path, out: Path, reports: Path) -> list[Path]:
    """Every file, less what operating systems leave behind and what marking itself wrote."""

    def is_ours(file: Path) -> bool:
        if file.parent.name.endswith("-reports") or file.parent.resolve() == reports.resolve():
            return REPORT_MARK in _start_of(file)
        is_table = file.suffix == ".csv" and MARKS_FORMAT in _start_of(file)
        return is_table or file.resolve() == out.resolve()

    def is_clutter(file: Path) -> bool:
        parts = file.relative_to(folder).parts
        return any(part.startswith((".", "~$")) or part in _CLUTTER for part in parts)

    found = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return [file for file in found if not is_clutter(file) and not is_ours(file)]


def _find_assignment(folder: Path, files: list[Path]) -> Path | None:
    """The assignment directly in `folder`. One in a subfolder may be a learner's own."""
    likely = (f for f in files if f.parent == folder and "pybench-assignment" in _start_of(f))
    found = {held: file for file in likely if (held := assignment_in(read_file(file)))}
    if len(found) > 1:
        names = ", ".join(file.name for file in list(found.values())[:5])
        raise BenchError(f"{folder} holds several assignments ({names}). Give --assignment.")
    return next(iter(found.values()), None)


def _check_replaceable(out: Path) -> None:
    """Marking again must not wipe out the marks that someone has typed into the last table."""
    lines = as_text(read_file(out)).splitlines(keepends=True) if out.is_file() else []
    if not lines:
        return
    if any("pybench-" in line for line in lines[:3]) and lines[0].lstrip().startswith("{"):
        raise BenchError(f"{out} is one of the bench’s records. Give --out another name.")
    try:
        header, *rows = csv.reader(lines, delimiter=max(",;\t", key=lines[0].count))
    except csv.Error:
        header, rows = [], []
    if "brief_mark" in header and any(any(r[header.index("brief_mark") :][:1]) for r in rows):
        raise BenchError(f"{out} holds marks in brief_mark. Give --out another name.")
    if header != ["row", *COLUMNS] or any(any(row[len(header) :]) for row in rows):
        raise BenchError(f"{out} holds more than marking wrote. Give --out another name.")


def _start_of(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return as_text(opened.read(_PEEK))
    except OSError:  # reading it to mark it will give the cause
        return ""
