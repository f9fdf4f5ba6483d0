"""Thirteen values in a table: one row or one column, with any title, header, names or index."""

import re
from collections import Counter
from itertools import zip_longest

from pybench.errors import BenchError
from pybench.formats.versions import MB, misplaced
from pybench.importers import layouts
from pybench.importers.comments import commented_out, uncommented
from pybench.importers.grids import Grid, GridKind, GridRow, TextGrid
from pybench.importers.layouts import is_array_name, is_bookkeeping, is_parameter, value_of, words
from pybench.maths.network import NAMES
from pybench.typed_numbers import is_number, plain
from pybench.wording import quote

WEIGHTS = GridKind("The checkpoint", MB, max_rows=1_000, max_columns=200, numbers=1)

_MOST = len(NAMES) // 2 + 1
_INTEGER = re.compile(r"\d{1,9}")
_PANDAS_FOOTER = re.compile(r"^(Name: .{0,200})?dtype: \w+|^\[\d+ rows x \d+ columns\]", re.M)


def weight_grid(text: str) -> Grid:
    """Text as a table, in which "w1 = 0.5, w2: 0.3" is two rows of two cells."""
    text = re.sub(r"[,;] ++(?=\w++ ?[=:])", "\n", _PANDAS_FOOTER.sub("", plain(text)))
    text = re.sub(r"(?m)(\.\d++),(?=\r?$)|'", r"\1", text)
    return TextGrid(re.sub(r" ?[=:][ \t]*+", " ", text), WEIGHTS)


def read_weight_table(grid: Grid, notes: list[str]) -> layouts.Values:
    """The table's values. `notes` gains whatever was assumed."""
    if any({"device", "x", "y"} <= {*map(str.lower, row.cells)} for row in grid.rows[:20]):
        raise misplaced("pybench-suite", "pybench-checkpoint")
    comments = commented_out(grid.rows)
    titles = [uncommented(r, grid.separator) if r.line in comments else r for r in grid.rows]
    rows = [r for r in grid.rows if r.line not in comments and re.search(r"\w", "".join(r.cells))]
    data = [row for row in rows if _value_columns(row)]
    if not data:
        raise BenchError("Found no numbers. A checkpoint is 13 values in one row or one column.")
    if len(data) == 1 or any(len(_value_columns(row)) >= _MOST for row in data):
        names, cells = _from_row(titles, data)
    else:
        names, cells = _from_column(rows, titles, data, notes)
    if all(any(mark in cell for cell in filter(is_number, cells)) for mark in ".,"):
        raise BenchError("The decimal mark is ambiguous: use points or commas, and not both.")
    if not names and titles[0].cell(0) == "0" and _is_zero_then_floats(cells, len(NAMES) - 1):
        raise BenchError(
            "It is ambiguous whether the first 0 is w1, or a header or index before 12 values. "
            "If it is w1, write it as 0.0, or put a title above it."
        )
    values = [value_of(cell) for cell in cells]
    return layouts.place_named(list(zip(names, values, strict=True))) if names else [*values]


def _is_zero_then_floats(cells: list[str], count: int) -> bool:
    """pandas calls an unnamed column 0, and writes every float with a point or an exponent."""
    floats = not any(_INTEGER.fullmatch(cell.lstrip("-")) for cell in cells[1:])
    return len(cells) == 1 + count and cells[0] == "0" and floats


def _from_row(rows: list[GridRow], data: list[GridRow]) -> tuple[list[str], list[str]]:
    wide = [row for row in data if len(_value_columns(row)) >= _MOST] or data
    if len(wide) == 2 and _counts_up([wide[0].cells[at] for at in _value_columns(wide[0])]):
        wide = wide[1:]  # the first is a header of column numbers
    row = wide[0]
    others = wide[1:] or [r for r in data if r is not row and _is_data(r, below=row)]
    if others:
        raise _not_one_line(row, others[0])
    cells = _trim(row.cells)
    for title in (r for r in rows if r.line < row.line and len(cells) == len(NAMES)):
        if names := _filled_on([title.cell(at) for at in range(len(cells))]):
            return names, cells
    above = [r for r in rows if r.line < row.line and sum(map(bool, r.cells)) >= _MOST]
    header = _trim(above[-1].cells) if above else []
    if len(header) == len(cells) - 1 and (cells[0] in ("0", "1") or not _is_value(cells[0])):
        header = ["", *header]  # R and print() leave out the index's own heading
    # Names are numbered or are the bench's own. A long title, split at its spaces, is neither.
    names_them = sum(map(_is_numbered, header)) >= _MOST or len(header) == len(NAMES)
    if names_them or (len(header) == len(cells) and "" in header):
        columns = enumerate(zip_longest(header, cells, fillvalue=""))
        pairs = [pair for at, pair in columns if _keep(at, *pair)]
        return [name for name, _ in pairs], [cell for _, cell in pairs]
    first = next(at for at, cell in enumerate(cells) if cell)
    labelled = not _is_value(cells[first]) and len(cells) - first != len(NAMES)
    return [], cells[_value_columns(row)[0] if labelled else first :]


def _keep(column: int, name: str, cell: str) -> bool:
    """Whether a column of a one-row table holds a parameter, and not an index or a remark."""
    if not name:
        return _is_value(cell) and not (column == 0 and _INTEGER.fullmatch(cell))
    named = _is_numbered(name) or is_parameter(name)
    return not is_bookkeeping(name) and (_is_value(cell) or named)


def _is_numbered(name: str) -> bool:
    return any(word.isdecimal() for word in words(name))


def _from_column(
    rows: list[GridRow], titles: list[GridRow], data: list[GridRow], notes: list[str]
) -> tuple[list[str], list[str]]:
    numeric = Counter(map(_value_columns, data)).most_common(1)[0][0]
    regular = [row for row in data if _value_columns(row) == numeric]
    first, last = regular[0], regular[-1]
    body = [
        row
        for row in rows
        if first.line <= row.line <= last.line or _is_data(row, last) or _is_named(row)
    ]
    above = [row for row in titles if row.line < body[0].line]
    header = above[-1] if above else GridRow(0, [])
    last_column = [row.cell(numeric[-1]) for row in body]
    if _is_zero_then_floats(last_column, len(NAMES)) and not _is_named(body[0]):
        header, body = body[0], body[1:]
        notes.append('The "0" above the values was taken for the header that pandas writes.')
    below = [row for row in rows if row.line > body[-1].line]
    if len(body) == len(NAMES) - 1 and below and len(below[0].cells) == len(last.cells):
        body.append(below[0])  # the last value is not a number: let it be named
    if stray := next((row for row in body if set(_value_columns(row)) - set(numeric)), None):
        raise _not_one_line(first, stray)
    width = max(len(_trim(row.cells)) for row in body)
    columns = {at: [row.cell(at) for row in body] for at in range(width)}
    value = _value_column(columns, numeric, header)
    cells = columns[value]
    if all("," in cell for cell in cells) and _counts_up([cell.split(",")[0] for cell in cells]):
        raise BenchError(
            f"It is ambiguous whether {quote(cells[-1])} is an index and a value, or one value "
            "with a decimal comma. Save the values without the index."
        )
    others = {at: other for at, other in columns.items() if at != value and len(set(other)) > 1}
    comments = {row.line + 1: " ".join(row.cells) for row in titles if row not in rows}
    blocks = _filled_on([comments.get(row.line, "") for row in body])
    return _names(others, header) or blocks, cells


def _filled_on(cells: list[str]) -> list[str]:
    """Each value's array, where the four arrays are named once each, as in merged cells."""
    named = [cell for cell in cells if cell]
    merged = len(named) == len(layouts.ARRAY_SIZES) and cells[0] and all(map(is_array_name, named))
    return [next(filter(None, cells[at::-1])) for at in range(len(cells))] if merged else []


def _value_column(columns: dict[int, list[str]], numeric: tuple[int, ...], header: GridRow) -> int:
    """The one column of numbers that is neither an index nor bookkeeping."""
    found = [at for at in numeric if not is_bookkeeping(header.cell(at))] or list(numeric)
    found = [at for at in found if not _counts_up(columns[at])] or found
    found = [at for at in found if not all(map(_INTEGER.fullmatch, columns[at]))] or found
    if len(found) > 1:
        raise BenchError(
            f"It is ambiguous which values to take: columns {found[0] + 1} and {found[1] + 1} "
            "both hold numbers. Keep one row or one column of 13 values."
        )
    return found[0]


def _names(columns: dict[int, list[str]], header: GridRow) -> list[str]:
    """The bench's names if a column has them; else the texts with their numbering, or the index."""
    for cells in columns.values():
        if sum(map(is_parameter, cells)) >= _MOST:
            return cells
    columns = {at: _filled_on(cells) or cells for at, cells in columns.items()}
    index = next((cells for cells in columns.values() if _counts_up(cells)), [])
    parts = [
        cells
        for at, cells in columns.items()
        if cells is not index and all(cells)
        if not is_bookkeeping(header.cell(at))
        or any(all(map(naming, cells)) for naming in (_INTEGER.fullmatch, is_array_name))
    ]
    return [" ".join(name) for name in zip(*parts, strict=True)] or index


def _not_one_line(one: GridRow, other: GridRow) -> BenchError:
    first, second = sorted((one.line, other.line))
    return BenchError(
        f"The order of the values is ambiguous: lines {first} and {second} do not form one row "
        "or one column. Keep 13 values in one, or put them in brackets."
    )


def _is_data(row: GridRow, below: GridRow) -> bool:
    """Numbers alone are never skipped as a title, except whole ones above the values: a header."""
    cells = [cell for cell in row.cells if cell]
    numbers = all(map(_is_value, cells))
    return numbers and (row.line > below.line or not all(map(_INTEGER.fullmatch, cells)))


def _is_named(row: GridRow) -> bool:
    names = [cell for cell in row.cells if is_parameter(cell)]
    return len(names) == 1 and len(row.cells) > 1 and sum(map(bool, row.cells)) <= 3


def _is_value(cell: str) -> bool:
    return not isinstance(value_of(cell), str) or cell.upper().lstrip("#") in ("NA", "N/A")


def _value_columns(row: GridRow) -> tuple[int, ...]:
    return tuple(at for at, c in enumerate(row.cells) if c and _is_value(c))


def _counts_up(cells: list[str]) -> bool:
    """Whether `cells` are 0, 1, 2… or 1, 2, 3…, in any order."""
    numbers = sorted(int(cell) for cell in cells if _INTEGER.fullmatch(cell))
    return numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def _trim(cells: list[str]) -> list[str]:
    return cells[: max((at for at, cell in enumerate(cells) if cell), default=-1) + 1]
