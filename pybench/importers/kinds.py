"""Which kind of file this is, so that one Open can hand it to the right reader."""

import re
from collections.abc import Callable
from typing import Literal

from pybench.errors import BenchError
from pybench.formats import documents
from pybench.importers.cell_kinds import split_unit
from pybench.importers.grid_choices import Unsettled
from pybench.importers.grids import may_be_table, read_grid
from pybench.importers.nested import looks_printed
from pybench.importers.sheets import MEASUREMENTS, Sheet
from pybench.importers.workbooks import is_workbook
from pybench.maths.network import NAMES
from pybench.maths.tasks.table import MIN_DISTINCT_X
from pybench.typed_numbers import is_number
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
    "contract",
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
_LARGEST_CHECKPOINT = 50_000
"""In bytes, of those that people save as a table."""
_LEADING_FORMAT = re.compile(r'\s*+\{\s*+"format"\s*+:\s*+"(pybench-[a-z-]{1,40})"')


def _is_class_zip(name: str, head: str) -> bool:
    return name.endswith(".zip") and head.startswith("PK") and ".npy" not in head[:200]


def _is_table(data: bytes) -> bool:
    """Whether there are too many rows for a checkpoint, or two columns of measurements.

    A table that needs a choice of sheet or encoding is one too: only its import can ask.
    """
    if not may_be_table(data) or looks_printed(documents.as_text(data[:_PEEK])):
        return False
    if len(data) > _LARGEST_CHECKPOINT:
        return True
    try:
        grid = read_grid(data, MEASUREMENTS._replace(numbers=1 if is_workbook(data) else 2))
    except BenchError as error:
        return isinstance(error, Unsettled)
    try:
        if sum(any(map(str.isdigit, "".join(r.cells))) for r in grid) > 2 * len(NAMES):
            return True
        sheet = Sheet(grid, "")
    except Unsettled:  # weights have at most an index beside each value
        return sum(sum(map(is_number, row.cells)) > 2 for row in grid.rows) >= MIN_DISTINCT_X
    except BenchError:
        return False
    measured = [at for at in sheet.numeric if not all(map(str.isdecimal, sheet.cells(at)))]
    rows, headings = len(sheet.rows), {split_unit(each)[0].lower() for each in sheet.headings}
    many = rows > len(NAMES) + 1 or (rows >= MIN_DISTINCT_X and len(measured) >= 2)
    return many or MIN_DISTINCT_X <= rows < len(NAMES) - 1 or {"x", "y"} <= headings


# For a file that names no format: a test of its lower-case name and its first text. The first
# that holds decides.
_BY_CONTENT: list[tuple[FileKind, Callable[[str, str], bool]]] = [
    ("code", lambda name, head: name.endswith(".py")),
    ("contract", lambda name, head: name.endswith(".toml") or "[[keep]]" in head),
    ("marking", _is_class_zip),
    ("marking", lambda name, head: "pybench-marks" in head),
]

_ONLY_WRITTEN = {
    "pybench-model-receipt": "This is the receipt of two saved models. Run pybench verify on it.",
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
        if format in _ONLY_WRITTEN:
            raise BenchError(_ONLY_WRITTEN[format])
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
