"""Thirteen values in a table: one row or one column, with any title, header, names or index."""

import re
from collections import Counter
from itertools import pairwise

from pybench.errors import BenchError
from pybench.files.cells import Row, check_decimal_marks, read_rows, value_of
from pybench.files.documents import misplaced, quote
from pybench.files.layouts import (
    is_array_name,
    is_bookkeeping,
    names_in,
    own_name,
    place_named,
    words,
)
from pybench.maths.network import NAMES

_MOST = len(NAMES) // 2 + 1
_MAX_CELLS = 2_000
_INTEGER = re.compile(r"\d{1,9}")
_COMMON_FACTOR = re.compile(r"\b(1\.0e[-+]\d{2,3}) \*")  # as MATLAB prints
_PANDAS_FOOTER = re.compile(r"^(Name: .{0,200})?dtype: \w+|^\[\d+ rows x \d+ columns\]", re.M)


def read_sheet(text: str) -> tuple[list[object], list[str]]:
    """The values in the bench's order, and a note for anything that was assumed."""
    if scale := _COMMON_FACTOR.search(text):
        raise BenchError(f"The print-out scales every value by {scale[1]}. Save them in full.")
    rows = read_rows(_PANDAS_FOOTER.sub("", text))
    if any({"device", "x", "y"} <= {cell.lower() for cell in row.cells} for row in rows[:20]):
        raise misplaced("pybench-suite", "pybench-checkpoint")
    if sum(bool(cell) for row in rows for cell in row.cells) > _MAX_CELLS:
        raise BenchError(f"The table has more filled cells than the limit of {_MAX_CELLS:,}.")
    data = [row for row in rows if _value_columns(row)]
    if not data:
        raise BenchError("Found no numbers. A checkpoint is 13 values in one row or one column.")
    if any("..." in row.cells for row in data):
        raise BenchError('The print-out is cut short by "...". Print or save every value.')
    notes: list[str] = []
    if len(data) == 1 or any(len(_value_columns(row)) >= _MOST for row in data):
        names, cells = _from_row(rows, data)
    else:
        names, cells = _from_column(rows, data, notes)
    check_decimal_marks(cells)
    names = names or _names_in_a_title(rows, len(cells))
    if not names and rows[0].cells[0] == "0" and _may_lack_a_value(cells):
        raise BenchError(
            "It is ambiguous whether the first 0 is w1, or a header or index before 12 values. "
            "If it is w1, write it as 0.0."
        )
    values = [value_of(cell) for cell in cells]
    return place_named(list(zip(names, values, strict=True))) if names else values, notes


def _may_lack_a_value(cells: list[str]) -> bool:
    """Whether these are a bare 0 and twelve floats, as when pandas saves one value too few."""
    whole = [bool(_INTEGER.fullmatch(cell.lstrip("-"))) for cell in cells]
    return len(cells) == len(NAMES) and cells[0] == "0" and sum(whole) == 1


def _from_row(rows: list[Row], data: list[Row]) -> tuple[list[str], list[str]]:
    wide = [row for row in data if len(_value_columns(row)) >= _MOST] or data
    if len(wide) == 2 and _counts_up([wide[0].cells[at] for at in _value_columns(wide[0])]):
        wide = wide[1:]  # the first is a header of column numbers
    row = wide[0]
    others = wide[1:] or [r for r in data if r is not row and _is_data(r, below=row)]
    if others:
        raise _not_one_line(row, others[0])
    cells = _trim(row.cells)
    if sum(map(_is_parameter, cells[::2])) >= _MOST:  # w1 = 0.5, w2 = …
        return cells[::2], [*cells[1::2], ""][: len(cells[::2])]
    for title in (r for r in rows if r.line < row.line and len(cells) == len(NAMES)):
        if names := _filled_on([title.cell(at) for at in range(len(cells))]):
            return names, cells
    above = [r for r in rows if r.line < row.line and sum(map(bool, r.cells)) >= _MOST]
    header = _trim(above[-1].cells) if above else []
    if len(header) == len(cells) - 1 and (cells[0] in ("0", "1") or not _is_value(cells[0])):
        header = ["", *header]  # R and print() leave out the index's own heading
    if _is_header(header) or (header and len(header) == len(cells) and "" in header):
        cells += [""] * (len(header) - len(cells))
        header += [""] * (len(cells) - len(header))
        pairs = [
            pair for at, pair in enumerate(zip(header, cells, strict=True)) if _keep(at, *pair)
        ]
        return [name for name, _ in pairs], [cell for _, cell in pairs]
    first = next(at for at, cell in enumerate(cells) if cell)
    labelled = not _is_value(cells[first]) and len(cells) - first != len(NAMES)
    return [], cells[_value_columns(row)[0] if labelled else first :]


def _is_header(cells: list[str]) -> bool:
    """Names are numbered or are the bench's own. A long title, split at its spaces, is neither."""
    numbered = sum(any(word.isdecimal() for word in words(cell)) for cell in cells)
    return numbered >= _MOST or len(cells) == len(NAMES)


def _keep(column: int, name: str, cell: str) -> bool:
    """Whether a column of a one-row table holds a parameter, and not an index or a remark."""
    if not name:
        return _is_value(cell) and not (column == 0 and _INTEGER.fullmatch(cell))
    numbered = any(word.isdecimal() for word in words(name))
    return not is_bookkeeping(name) and (_is_value(cell) or numbered or _is_parameter(name))


def _from_column(rows: list[Row], data: list[Row], notes: list[str]) -> tuple[list[str], list[str]]:
    numeric = Counter(map(_value_columns, data)).most_common(1)[0][0]
    regular = [row for row in data if _value_columns(row) == numeric]
    first, last = regular[0], regular[-1]
    body = [
        row
        for row in rows
        if not row.comment
        and (first.line <= row.line <= last.line or _is_data(row, last) or _is_named(row))
    ]
    above = [row for row in rows if row.line < body[0].line]
    header = above[-1] if above else Row(0, [], False)
    if _has_pandas_header(body, numeric):
        header, body = body[0], body[1:]
        notes.append('The "0" above the values was taken for the header that pandas writes.')
    below = [row for row in rows if row.line > body[-1].line and not row.comment]
    if len(body) == len(NAMES) - 1 and below and len(below[0].cells) == len(last.cells):
        body.append(below[0])  # the last value is not a number: let it be named
    if stray := next((row for row in body if set(_value_columns(row)) - set(numeric)), None):
        raise _not_one_line(first, stray)
    width = max(len(_trim(row.cells)) for row in body)
    columns = {at: [row.cell(at) for row in body] for at in range(width)}
    value = _value_column(columns, numeric, header)
    _check_index_or_decimal_comma(columns[value])
    others = {at: cells for at, cells in columns.items() if at != value and len(set(cells)) > 1}
    comments = {below.line: " ".join(row.cells) for row, below in pairwise(rows) if row.comment}
    blocks = _filled_on([comments.get(row.line, "") for row in body])
    return _names(others, header) or blocks, columns[value]


def _filled_on(cells: list[str]) -> list[str]:
    """Each value's array, where the four arrays are named once each, as in merged cells."""
    named = [cell for cell in cells if cell]
    if len(named) != 4 or not cells[0] or not all(map(is_array_name, named)):
        return []
    return [next(filter(None, cells[at::-1])) for at in range(len(cells))]


def _has_pandas_header(body: list[Row], numeric: tuple[int, ...]) -> bool:
    """pandas calls an unnamed column 0, and writes every float with a point or an exponent."""
    top, *cells = (row.cell(numeric[-1]) for row in body)
    floats = not any(_INTEGER.fullmatch(cell.lstrip("-")) for cell in cells)
    return top == "0" and len(cells) == len(NAMES) and floats and not _is_named(body[0])


def _value_column(columns: dict[int, list[str]], numeric: tuple[int, ...], header: Row) -> int:
    """The one column of numbers that is neither an index nor bookkeeping."""
    found = [at for at in numeric if not is_bookkeeping(header.cell(at))] or list(numeric)
    if len(found) > 1:
        found = [at for at in found if not _counts_up(columns[at])] or found
    if len(found) > 1:
        found = [at for at in found if not all(map(_INTEGER.fullmatch, columns[at]))] or found
    if len(found) > 1:
        raise BenchError(
            f"It is ambiguous which values to take: columns {found[0] + 1} and {found[1] + 1} "
            "both hold numbers. Keep one row or one column of 13 values."
        )
    return found[0]


def _names(columns: dict[int, list[str]], header: Row) -> list[str]:
    """The bench's names if a column has them; else the texts with their numbering, or the index."""
    for cells in columns.values():
        if sum(map(_is_parameter, cells)) >= _MOST:
            return cells
    columns = {at: _filled_on(cells) or cells for at, cells in columns.items()}
    index = next((cells for cells in columns.values() if _counts_up(cells)), [])
    parts = [
        cells
        for at, cells in columns.items()
        if cells is not index and all(cells) and not _is_remark(header.cell(at), cells)
    ]
    return [" ".join(name) for name in zip(*parts, strict=True)] or index


def _is_remark(heading: str, cells: list[str]) -> bool:
    naming = all(map(_INTEGER.fullmatch, cells)) or all(map(is_array_name, cells))
    return is_bookkeeping(heading) and not naming


def _names_in_a_title(rows: list[Row], count: int) -> list[str]:
    """Names that are listed apart from the values, as in the comment "# c, w1, w2, …"."""
    for row in rows:
        if count == len(NAMES) and (names := names_in(" ".join(row.cells))):
            return names
        arrays = re.findall(r"\b[wbvc]\b", " ".join(row.cells).lower())
        if count == len(NAMES) and sorted(arrays) == sorted("wbvc"):  # "# w, v, b, c"
            return [name for array in arrays for name in NAMES if name[0] == array]
    return []


def _check_index_or_decimal_comma(cells: list[str]) -> None:
    if all("," in cell for cell in cells) and _counts_up([c.split(",")[0] for c in cells]):
        raise BenchError(
            f"It is ambiguous whether {quote(cells[-1])} is an index and a value, or one value "
            "with a decimal comma. Save the values without the index."
        )


def _not_one_line(one: Row, other: Row) -> BenchError:
    first, second = sorted((one.line, other.line))
    return BenchError(
        f"The order of the values is ambiguous: lines {first} and {second} do not form one row "
        "or one column. Keep 13 values in one, or put them in brackets."
    )


def _is_data(row: Row, below: Row) -> bool:
    """Numbers alone are never skipped as a title, except whole ones above the values: a header."""
    cells = [cell for cell in row.cells if cell]
    if row.comment or not all(map(_is_value, cells)):
        return False
    return row.line > below.line or not all(map(_INTEGER.fullmatch, cells))


def _is_named(row: Row) -> bool:
    names = [cell for cell in row.cells if _is_parameter(cell)]
    return len(names) == 1 and len(row.cells) > 1 and sum(map(bool, row.cells)) <= 3


def _is_parameter(cell: str) -> bool:
    return own_name(cell) is not None and len(words(cell)) <= 2


def _is_value(cell: str) -> bool:
    return not isinstance(value_of(cell), str) or cell.upper().lstrip("#") in ("NA", "N/A")


def _value_columns(row: Row) -> tuple[int, ...]:
    return () if row.comment else tuple(at for at, c in enumerate(row.cells) if c and _is_value(c))


def _counts_up(cells: list[str]) -> bool:
    """Whether `cells` are 0, 1, 2… or 1, 2, 3…, in any order."""
    if not all(map(_INTEGER.fullmatch, cells)):
        return False
    numbers = sorted(map(int, cells))
    return numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def _trim(cells: list[str]) -> list[str]:
    return cells[: max((at for at, cell in enumerate(cells) if cell), default=-1) + 1]
