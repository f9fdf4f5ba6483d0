"""Columns of numbers, with a decimal point or comma and any marks between their thousands."""

import math
import re
from collections.abc import Sequence

from pybench.errors import BenchError
from pybench.importers.cells import CellRow, plain

_MARKS = {".": "point", ",": "comma"}
_GROUPING = {".": ", '’", ",": ". '’"}
_PATTERNS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})++|\d++)(?:[{mark}]\d*+)?|[{mark}]\d++)"
        r"(?:[eE][-+]?\d++)?"
    )
    for mark, grouping in _GROUPING.items()
}
_FOR_FLOAT = {mark: str.maketrans(mark, ".", grouping) for mark, grouping in _GROUPING.items()}
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def looks_numeric(cell: str) -> bool:
    text = plain(cell)
    return any(pattern.fullmatch(text) for pattern in _PATTERNS.values())


def read_columns(
    rows: Sequence[CellRow], columns: Sequence[int], separator: str
) -> list[list[float]]:
    """Each column's values, with NaN where a cell is no number.

    A refusal names lines and quotes no number, which might belong to a sealed row.
    """
    texts = [[plain(row.cell(column)) for row in rows] for column in columns]
    mark = _decimal_mark(rows, texts, separator)
    matches, table = _PATTERNS[mark].fullmatch, _FOR_FLOAT[mark]
    return [
        [float(cell.translate(table)) if matches(cell) else math.nan for cell in cells]
        for cells in texts
    ]


def _decimal_mark(rows: Sequence[CellRow], texts: list[list[str]], separator: str) -> str:
    """The mark that the cells leave no doubt about. "1,250" alone could hold either."""
    certain = {mark: at for mark in _MARKS if (at := _first_only_with(mark, texts)) is not None}
    if len(certain) > 1:
        raise BenchError(
            f"The decimal mark is ambiguous: line {rows[certain['.']].line} has a point, and "
            f"line {rows[certain[',']].line} a comma. Use one mark throughout."
        )
    mark = next(iter(certain), "," if separator == ";" else ".")
    other = _GROUPING[mark][0]
    for cells in texts:
        grouped = _numbers_with(other, cells)
        doubtful = grouped and all(_EITHER.fullmatch(cells[at]) for at in grouped)
        if doubtful and (not certain or any(mark in cell for cell in cells)):
            raise BenchError(
                f"On line {rows[grouped[0]].line} it is ambiguous whether a {_MARKS[other]} marks "
                f"decimals or thousands. Save the table with decimal {_MARKS[mark]}s, and with "
                "no mark for thousands."
            )
        unsettled = not certain and separator != "," and any(map(str.isdecimal, cells))
        if unsettled and (marked := _numbers_with(mark, cells)):
            raise BenchError(
                f"On line {rows[marked[0]].line} it is ambiguous whether a {_MARKS[mark]} marks "
                "decimals or thousands. Save the table with no mark for thousands, or with the "
                "same number of decimals in every row."
            )
    return mark


def _numbers_with(mark: str, cells: list[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if mark in cell and looks_numeric(cell)]


def _first_only_with(mark: str, texts: list[list[str]]) -> int | None:
    """The first row with a cell that is a number only if `mark` is the decimal mark."""
    own, other = _PATTERNS[mark].fullmatch, _PATTERNS[_GROUPING[mark][0]].fullmatch
    found = (
        at
        for cells in texts
        for at, cell in enumerate(cells)
        if (mark in cell or len(cell) > 8) and own(cell) and not other(cell)
    )
    return next(found, None)
