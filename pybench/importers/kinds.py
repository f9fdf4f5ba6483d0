"""Which kind of file this is, so that one Open can hand it to the right reader."""

import re
from collections.abc import Callable
from typing import Literal

from pybench.errors import BenchError
from pybench.formats import documents
from pybench.importers.number_columns import read_columns
from pybench.importers.sheets import read_sheet
from pybench.maths.network import NAMES
from pybench.maths.tasks.table import MIN_DISTINCT_X
from pybench.wording import quote

FileKind = Literal[
    "workspace",
    "submission",
    "assignment",
    "receipt",
    "suite",
    "manifest",
    "checkpoint",
    "code",
    "marking",
    "task",
    "table",
]

_BY_FORMAT: dict[str, FileKind] = {
    "pybench-workspace": "workspace",
    "pybench-submission": "submission",
    "pybench-assignment": "assignment",
    "pybench-receipt": "receipt",
    "pybench-suite": "suite",
    "pybench-studio-manifest": "manifest",
    "pybench-checkpoint": "checkpoint",
    "pybench-task": "task",
    "pybench-marking": "marking",
}

_PEEK = 4096
_LEADING_FORMAT = re.compile(r'\s*+\{\s*+"format"\s*+:\s*+"(pybench-[a-z-]{1,40})"')


def _is_class_zip(name: str, head: str) -> bool:
    return name.endswith(".zip") and head.startswith("PK") and ".npy" not in head[:200]


def _has_columns(head: str, *columns: str) -> bool:
    """Whether one of the first lines names all of `columns`."""
    return any({*columns} <= {*re.findall(r"\w+", line)} for line in head.lower().splitlines())


def _is_suite(name: str, head: str) -> bool:
    """Whether a table has a suite's headings, and its x lie in the built-in tasks' range."""
    if not _has_columns(head, "device", "x", "y") or not re.search(r"(?i)\b(old|new)\b", head):
        return False
    try:
        sheet = read_sheet(head.rpartition("\n")[0].encode(), name)
        (x,) = read_columns(sheet.rows, [sheet.column("x")], sheet.separator)
    except BenchError:
        return True
    return sum(abs(each) > 2 for each in x) < MIN_DISTINCT_X


def _is_table(data: bytes) -> bool:
    """Whether there are too many rows for a checkpoint, or two columns of measurements."""
    text = documents.as_text(data[: 16 * _PEEK])
    if text.lstrip().startswith(("{", "[")) or "\0" in text or "tensor(" in text:
        return False
    if len(re.findall(r"\d.*", text.replace("\r", "\n"))) > 2 * len(NAMES):
        return True
    try:
        sheet = read_sheet(text.encode(), "")
    except BenchError:
        return False
    measured = [at for at in sheet.numeric if not all(map(str.isdecimal, sheet.cells(at)))]
    rows = len(sheet.rows)
    return rows > len(NAMES) + 1 or (rows >= MIN_DISTINCT_X and len(measured) >= 2)


# For a file that names no format: a test of its lower-case name and its first text. The first
# that holds decides.
_BY_CONTENT: list[tuple[FileKind, Callable[[str, str], bool]]] = [
    ("code", lambda name, head: name.endswith(".py")),
    ("marking", _is_class_zip),
    ("marking", lambda name, head: "pybench-marks" in head),
    ("suite", _is_suite),
]

_ONLY_WRITTEN = {
    "pybench-sweep": "This is a sweep’s table. Open it in a spreadsheet.",
    "<!doctype html": "This is a web page, such as a printable report. Open it in a browser tab.",
}


def kind_of(name: str, data: bytes, *, whole: bool = True) -> FileKind:
    """The kind of a file. If `whole` is false, `data` is only its start.

    A file of no other kind counts as a checkpoint, because that reader takes the most forms and
    gives the best advice on files that it cannot read.
    """
    head = documents.as_text(data[:_PEEK])
    leading = _LEADING_FORMAT.match(head)
    if format := leading[1] if leading else documents.format_of(data):
        if format not in _BY_FORMAT:
            raise BenchError(f"This bench does not know the format {quote(format)}.")
        return _BY_FORMAT[format]
    if head.lstrip().startswith("{") and not whole:
        return "workspace"  # with its fields in another order: no other JSON file is this large
    for kind, fits in _BY_CONTENT:
        if fits(name.lower(), head):
            return kind
    for mark, advice in _ONLY_WRITTEN.items():
        if mark in head.lower():
            raise BenchError(advice)
    return "table" if _is_table(data) else "checkpoint"
