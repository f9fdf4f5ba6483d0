"""Finding the headings and rows of a table of measurements, among titles and remarks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from pybench.errors import BenchError
from pybench.formats import versions
from pybench.importers.cells import CellRow, lines_of, split_rows
from pybench.importers.delimited import table_text
from pybench.importers.foreign import refuse_foreign
from pybench.importers.number_columns import looks_numeric
from pybench.maths.tasks.table import MAX_ROWS
from pybench.wording import quote

T = TypeVar("T")

MAX_BYTES = 8 * versions.MB
MAX_COLUMNS = 200
_SPARE_LINES = 1_000  # for titles, headings and rows that are left out
_SAMPLE = 100
_SEPARATORS = ("\t", ";", "|", ",", " ")  # the order settles a tie
# Unlike `cells.plain`, this leaves the µ and the ² of a unit as they are.
_NARROW = {0xFF01 + at: 0x21 + at for at in range(94)} | str.maketrans(
    "\u3000\xa0\u202f", "   ", "\ufeff\u200b"
)
_UNITS = (
    r"(?:[pnuµμmckMG]?(?:V|A|W|Hz|Pa|m|g|s|N|J|[lL]|[oO]hm|Ω|mol|bar)"
    r"|K|°?[CF]|deg[CF]?|rad|ppm|ppb|%|pct|dB|rpm|lux|psi|min|h|hPa)"
)
_WITH_UNIT = re.compile(rf"(.+?) ?(?:\((.+)\)|\[(.+)\]| / (.+)|[_/]({_UNITS}))")


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    separator: str
    headings: tuple[str, ...]
    """One for each column, and no two alike. A column that has none is "column 3"."""
    rows: list[CellRow]
    numeric: tuple[int, ...]
    """The columns that mostly hold numbers."""
    comments: list[CellRow]
    """The rows of values that were commented out with #."""

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def column(self, wanted: str) -> int:
        """The column with this heading, in any case and with or without its unit, or number."""
        for key in (str, str.casefold, _without_unit):
            found = [at for at, heading in enumerate(self.headings) if key(heading) == key(wanted)]
            if len(found) == 1:
                return found[0]
        if wanted in map(str, range(1, len(self.headings) + 1)):
            return int(wanted) - 1
        headings = ", ".join(map(quote, self.headings[:12]))
        raise BenchError(f"{self.name} has no column {quote(wanted)}. Its columns are {headings}.")


def read_sheet(data: bytes, name: str) -> Sheet:
    refuse_foreign(data, "", "a table")
    text = table_text(data, "The table", MAX_BYTES)
    if not text.strip():
        raise BenchError("The file is empty.")
    if re.match(r'\s*+(\{\s*+"|\[\s*+[\[{]|<(!doctype|html|\?xml))', text, re.I) or "\0" in text:
        raise BenchError("This is not a table of text. Save the measurements as CSV.")
    if max(text.count("\n"), text.count("\r")) > 2 * (MAX_ROWS + _SPARE_LINES):
        raise too_many_rows()
    lines = lines_of(text if text.isascii() else text.translate(_NARROW))
    filled = [line for line in lines if line.strip("\t;|, ")]
    if len(filled) > MAX_ROWS + _SPARE_LINES:
        raise too_many_rows()
    if all(re.match(r"#\d", line) for line in _sample(filled)[-3:]):  # devices "#1" and "#2"
        lines, filled = ([re.sub(r"^#(?=\d)", "", s) for s in each] for each in (lines, filled))
    separator = _separator(_sample(filled))
    rows = list(split_rows(lines, separator))
    _check_quotes(rows, lines, separator)
    return _sheet(name.encode(errors="replace").decode(), separator, rows)


def split_unit(heading: str) -> tuple[str, str]:
    """The name and the unit in "mass (kg)", "mass [kg]", "mass / kg" or "mass_kg"."""
    found = _WITH_UNIT.fullmatch(heading[:200])
    return (found[1], found[found.lastindex or 0]) if found else (heading, "")


def too_many_rows() -> BenchError:
    return BenchError(f"The table has more rows than the limit of {MAX_ROWS:,}.")


def _sheet(name: str, separator: str, rows: list[CellRow]) -> Sheet:
    full = [row for row in _sample(rows) if _holds_values(row.cells) and not row.comment]
    if not full:
        raise BenchError("Found no two columns of numbers. Each row needs an x and a y.")
    counts = Counter(at for row in full for at, cell in enumerate(row.cells) if looks_numeric(cell))
    numeric = tuple(sorted(at for at, count in counts.items() if 2 * count > len(full)))
    width = Counter(len(row.cells) for row in full).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise BenchError(f"The table has more columns than the limit of {MAX_COLUMNS}.")
    header, start = _find_header(rows, full, numeric, width)
    if len(header) == width - 1 and (separator == " " or _is_index(full)):
        header = ["", *header]  # R and print() leave out the index's own heading
    above = {tuple(row.cells) for row in rows[:start]}  # repeated on each page of a print-out
    body = [row for row in rows[start:] if not row.comment and tuple(row.cells) not in above]
    width = len(header) or width
    for row in body:
        misfit = separator == " " and len(row.cells) != width and _holds_values(row.cells)
        if misfit or any(map(looks_numeric, row.cells[width:])):
            raise BenchError(
                f"Line {row.line} has {len(row.cells)} cells, but the table has {width} columns. "
                "With decimal commas, empty cells or spaces in names, separate by semicolons."
            )
    comments = [row for row in rows[start:] if row.comment and _holds_values(row.cells)]
    return Sheet(name, separator, _headings(header, width), body, numeric, comments)


def _find_header(
    rows: list[CellRow], full: list[CellRow], numeric: tuple[int, ...], width: int
) -> tuple[list[str], int]:
    """The headings, with any units from the row below them, and where the rows of values begin."""

    def numbers_in(row: CellRow) -> int:
        return 0 if row.comment else sum(looks_numeric(row.cell(at)) for at in numeric)

    first = next(at for at, row in enumerate(rows) if numbers_in(row) >= min(2, len(numeric)))
    if [cell for cell in rows[first].cells if cell] == [str(at) for at in range(width)]:
        return [], first + 1  # pandas numbers the columns that have no name
    labels = {(at, cell) for row in full for at, cell in enumerate(row.cells) if at not in numeric}
    found = [
        at
        for at, row in enumerate(rows[:first])
        if (len(row.cells) >= width - 1 or at == first - 1 == 0)
        and sum(map(bool, row.cells)) >= 2
        and not numbers_in(row)
        and not any(cell and (column, cell) in labels for column, cell in enumerate(row.cells))
    ]
    if not found:
        while first and len(rows[first - 1].cells) == width and numbers_in(rows[first - 1]):
            first -= 1
        return [], first
    header = rows[found[-1]].cells
    if found[-1] - 1 in found and _are_units(header, names := rows[found[-1] - 1].cells, numeric):
        header = [
            f"{name} ({unit.strip('()[]')})" if at in numeric and unit.strip("-") else name
            for at, (name, unit) in enumerate(zip(names, header, strict=True))
        ]
    return header, found[-1] + 1


def _are_units(cells: list[str], names: list[str], numeric: tuple[int, ...]) -> bool:
    """Units stand in brackets, or else under the columns of numbers alone."""
    if len(cells) != len(names) or not all(names[at] for at in numeric if at < len(names)):
        return False
    others = [cell.lower() for at, cell in enumerate(cells) if at not in numeric]
    bracketed = all(cell[0] in "([" for cell in cells if cell)
    return bracketed or (bool(others) and set(others) <= {"", "-", "unit", "units"})


def _headings(header: list[str], width: int) -> tuple[str, ...]:
    names = [" ".join(cell.split()) for cell in header] or [""] * width
    return tuple(
        f"{name} column {at}".lstrip() if not name or names.count(name) > 1 else name
        for at, name in enumerate(names, 1)
    )


def _separator(lines: Sequence[str]) -> str:
    """The separator under which the most digits stand in rows with two or more numbers."""

    def digits(separator: str) -> int:
        rows = (row for line in lines for row in split_rows([line], separator))
        cells = (cell for row in rows if _holds_values(row.cells) for cell in row.cells)
        return sum(sum(map(str.isdigit, cell)) for cell in cells if looks_numeric(cell))

    found = {mark: digits(mark) for mark in _SEPARATORS if any(mark in line for line in lines)}
    # Only spaces could also split a date or a name into numbers, so they must win by far.
    best = max((count / (3 if mark == " " else 1) for mark, count in found.items()), default=0)
    for mark, count in found.items():
        everywhere = mark in "\t;" and sum(mark in line for line in lines) > 0.8 * len(lines)
        if count and (everywhere or count >= 0.8 * best):
            return mark
    return ","


def _check_quotes(rows: list[CellRow], lines: list[str], separator: str) -> None:
    """A quotation mark that is left open would swallow the rows below it without a word."""
    for above, last in pairwise([0, *(row.line for row in rows)]):
        if last - above > 1:
            joined = [at for at in range(above, last) if _holds_values(lines[at].split(separator))]
            if len(joined) > 1:
                raise BenchError(f"Line {joined[0] + 1} has a quotation mark that is not closed.")


def _holds_values(cells: list[str]) -> bool:
    return sum(map(looks_numeric, cells)) >= 2


def _is_index(rows: list[CellRow]) -> bool:
    cells = [row.cells[0] for row in rows]
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)


def _sample(items: Sequence[T]) -> Sequence[T]:
    return items[:: max(1, len(items) // _SAMPLE)]


def _without_unit(heading: str) -> str:
    return re.split(r"[(\[]", heading)[0].strip().casefold()
