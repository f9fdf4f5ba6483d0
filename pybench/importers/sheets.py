"""Finding the headings and rows of a table of measurements, below titles or a preamble."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, takewhile

from pybench.errors import BenchError
from pybench.formats.versions import MB
from pybench.importers.cell_kinds import (
    ValueKind,
    is_missing,
    is_unit,
    split_unit,
    value_kind,
)
from pybench.importers.comments import commented_out, is_comment, uncommented
from pybench.importers.grid_choices import PROPOSED, GridChoices, Unsettled
from pybench.importers.grids import TOP_ROWS, Grid, GridKind, GridRow, read_grid
from pybench.maths.tasks.table import MAX_ROWS, MIN_DISTINCT_X
from pybench.typed_numbers import is_number, plain
from pybench.wording import plural, quote

MEASUREMENTS = GridKind("The table", 8 * MB, MAX_ROWS, max_columns=200, numbers=2)

_SAMPLE = 100
_UNEVEN_ONE_IN = 8
_SPOILED_VALUE = re.compile(r"[-−(<>~ ]*\d+(?:[.,]\d|[-)]?$| [^\W\d])")


class Sheet:
    """A grid's rows of values, under one heading for each column."""

    def __init__(self, grid: Grid, name: str) -> None:
        self.grid, self.name = grid, name.encode(errors="replace").decode()
        if not grid.rows:
            raise BenchError("The file is empty.")
        self._commented = commented_out(grid.rows)
        rows = [row for row in grid.rows if row.line not in self._commented]
        below = [row for row in rows if row.line > (grid.choices.heading_row or 0)]
        self._shape = shape = _Shape(below, grid.separator)
        self.numeric = shape.columns
        """The columns that mostly hold numbers, dates or times."""
        head = self._heading_rows(rows)
        self.heading_row = head[0].line if head else 0
        self.stated = self._stated_headings(head)
        """Each column's heading with its unit, or "" if it has none."""
        self.headings = tuple(
            f"{text} column {at}".lstrip() if not text or self.stated.count(text) > 1 else text
            for at, text in enumerate(self.stated, 1)
        )
        """As `stated`, but no two alike. A column that has none is "column 3"."""
        start = head[-1].line + 1 if head else next(filter(shape.may_hold_values, rows)).line
        above = {tuple(row.cells) for row in grid.rows[:TOP_ROWS] if row.line < start}
        # A print-out repeats its headings on each page.
        self.rows = [row for row in rows if row.line >= start and tuple(row.cells) not in above]
        self.comments = [r for r in grid.rows if r.line >= start and r.line in self._commented]
        self.repeats = [row.line for row in rows if head and row.cells == head[0].cells]
        """The lines that hold the headings."""
        self._columns: dict[int, list[str]] = {}
        self.uneven = self._uneven_lines()
        """The few lines with more or fewer cells than the others, as when a log was cut off."""

    def __str__(self) -> str:
        """Its file's name, and its sheet's if there was a choice."""
        return f"{self.name} ({self.grid.sheet})" if len(self.grid.sheets) > 1 else self.name

    def cells(self, column: int) -> list[str]:
        if column not in self._columns:
            self._columns[column] = [row.cell(column) for row in self.rows]
        return self._columns[column]

    def kind_of(self, column: int) -> ValueKind | None:
        """What most filled cells of a column hold. None stands for text."""
        cells = filter(None, (row.cell(column) for row in _sample(self.rows)))
        return next((kind for kind, _ in Counter(map(value_kind, cells)).most_common(1)), None)

    def column(self, wanted: str) -> int:
        """The column with this heading, in any case and with or without its unit, or number."""
        for key in (str, str.casefold, _without_unit):
            found = [at for at, heading in enumerate(self.headings) if key(heading) == key(wanted)]
            if len(found) == 1:
                return found[0]
        if wanted in map(str, range(1, len(self.headings) + 1)):
            return int(wanted) - 1
        headings = ", ".join(map(quote, self.headings[:12]))
        cause = f"{self.name} has no column {quote(wanted)}. Its columns are {headings}."
        for row in self.grid.rows[:TOP_ROWS]:
            if row.line != self.heading_row and wanted in row.cells and not is_number(wanted):
                raise Unsettled("heading_row", f"{cause} Line {row.line} has that name.")
        raise BenchError(cause)

    def is_heading(self, row: GridRow, x: int, y: int) -> bool:
        """Whether `row` names these columns anew or gives them units, as a second table does."""
        words = [row.cell(x), row.cell(y)]
        named = len({*words} - {""}) == 2 and not any(map(is_missing, words))
        remark = words[0].endswith(":") or words[1].endswith(":")
        return (named or any(map(is_unit, words))) and not remark and self._shape.is_text(row)

    def _heading_rows(self, rows: list[GridRow]) -> list[GridRow]:
        """The row of names, and then any rows of units or the like. Empty if there is none."""
        grid, shape = self.grid, self._shape
        if grid.choices.heading_row is None:
            names = _propose_headings(grid, rows, shape)
        else:
            names = grid.heading(bool)
        if names is None:
            return []
        below = (row for row in rows if row.line > names.line and row.cells != names.cells)
        return [names, *takewhile(shape.is_text, below)]

    def _stated_headings(self, head: list[GridRow]) -> list[str]:
        shape, separator = self._shape, self.grid.separator
        if not head:
            return [""] * shape.width
        names = [" ".join(plain(cell).split()) for cell in _as_names(head[0], separator).cells]
        if len(names) == shape.width - 1 and (
            separator == " " or (shape.has_index and separator != ",")
        ):
            names = ["", *names]  # R and print() leave out the index's own heading
        # A number is no heading. Showing it would show a value of a row that was chosen by mistake.
        if not shape.has_numbered_names(head[0]):
            names = ["" if value_kind(s) or re.fullmatch(r"[-\d.,; ]+", s) else s for s in names]
        below = [row for row in head[1:] if any(map(row.cell, shape.columns))]
        units = next((row for row in [*filter(shape.is_units, below), *below]), GridRow(0, []))
        return [
            f"{name} ({unit})" if name and at in shape.columns and unit.strip("-") else name
            for at, name in enumerate(names)
            for unit in [units.cell(at).strip("()[]")]
        ]

    def _uneven_lines(self) -> set[int]:
        """If many rows are too wide, or lack a cell between spaces, the table is refused."""
        width, spaces = len(self.headings), self.grid.separator == " "
        others = [row for row in self.rows if len(row.cells) != width]
        shifted = [
            row
            for row in others
            if any(map(is_number, row.cells[width:])) or (spaces and _values_in(row) >= 2)
        ]
        few = len(self.rows) // _UNEVEN_ONE_IN
        if len(shifted) > few:
            raise Unsettled(
                "separator" if self.grid.separator else "heading_row",
                f"Line {shifted[0].line} has {plural(len(shifted[0].cells), 'cell')}, but the "
                f"table has {plural(width, 'column')}. That happens with decimal commas between "
                "commas, and with empty cells or names of two words between spaces.",
            )
        last = max(self.numeric, default=0)
        short = [row for row in others if len(row.cells) <= last and _values_in(row) >= 2]
        # Some programs leave out the empty cells at the end of every row.
        return {row.line for row in shifted + short * (len(short) <= few)}


def read_sheet(data: bytes, name: str, choices: GridChoices = PROPOSED) -> Sheet:
    return Sheet(read_grid(data, MEASUREMENTS, choices), name)


class _Shape:
    """What a row of values looks like. The lower half shows it, however long a preamble is."""

    def __init__(self, rows: list[GridRow], separator: str | None) -> None:
        full = [row for row in _sample(rows) if _values_in(row) >= 2]
        if not full:
            found = f"With {separator!r} between the cells, there" if separator else "There"
            cause = f"{found} are no two columns of numbers, for an x and a y."
            cause += " A cell with a unit or other text in it is no number: remove any such text."
            raise Unsettled("separator", cause) if separator else BenchError(cause)
        lower = full[len(full) // 2 :] if len(full) > MIN_DISTINCT_X else full
        counts = Counter(at for row in lower for at, s in enumerate(row.cells) if value_kind(s))
        self.columns = sorted(at for at, count in counts.items() if 2 * count >= len(lower))
        self.width = Counter(len(row.cells) for row in lower).most_common(1)[0][0]
        self._filled = {at for row in lower for at, cell in enumerate(row.cells) if cell}
        labels = Counter(label for row in full for label in self._labels(row))
        self._known = {label for label, count in labels.items() if count > 1}
        firsts = [row.cells[0] for row in lower]
        self.has_index = all(map(str.isdecimal, firsts)) and len(set(firsts)) == len(firsts)

    def values_in(self, row: GridRow) -> int:
        return sum(bool(value_kind(row.cell(at))) for at in self.columns)

    def may_hold_values(self, row: GridRow) -> bool:
        return self.values_in(row) > 1 or (len(row.cells) == self.width and not self.is_title(row))

    def is_title(self, row: GridRow) -> bool:
        return not self.values_in(row) and self._known.isdisjoint(self._labels(row))

    def is_typical(self, row: GridRow) -> bool:
        whole = len(row.cells) == self.width and self.values_in(row) == len(self.columns)
        return whole and self._known.issuperset(self._labels(row))

    def is_text(self, row: GridRow) -> bool:
        """Whether `row` could hold names or units. "n/a, <0.1" is a row of values."""
        words = [cell for at in self.columns if (cell := row.cell(at)).strip("-")]
        named = sum(map(bool, row.cells)) > 1 or any(map(is_unit, words))
        spoiled = bool(words) and all(is_missing(s) or _SPOILED_VALUE.match(s) for s in words)
        return named and self.is_title(row) and not spoiled

    def has_numbered_names(self, row: GridRow) -> bool:
        """Whether `row` is like "reference, 4711, 4712", with serial numbers as headings."""
        first, *others = [row.cell(at) for at in self.columns] or [""]
        named = first[:1].isalpha() and not is_missing(first) and not value_kind(first)
        return named and len(set(others)) == len(others) > 1 and all(map(str.isdecimal, others))

    def is_units(self, row: GridRow) -> bool:
        return 2 * sum(is_unit(row.cell(at)) for at in self.columns) >= len(self.columns)

    def named_by(self, row: GridRow) -> int:
        """How many of the filled columns have a cell in `row`. An index needs no name."""
        return sum(bool(row.cell(at).strip("-")) for at in self._filled if at or not self.has_index)

    def _labels(self, row: GridRow) -> list[tuple[int, str]]:
        return [(at, s) for at, s in enumerate(row.cells) if s and at not in self.columns]


def _propose_headings(grid: Grid, rows: list[GridRow], shape: _Shape) -> GridRow | None:
    """The last row of names above the first long run of values."""
    first = _first_long_run(rows, shape)
    if [cell for cell in first.cells if cell] == [str(at) for at in range(shape.width)]:
        return first  # pandas numbers the columns that have no name

    def fits(row: GridRow) -> bool:
        row = _as_names(row, grid.separator)
        spare = shape.width - len(row.cells)
        return shape.is_text(row) and (grid.separator != " " or spare in (0, 1))

    above = list(takewhile(lambda row: row is not first, grid.rows))
    texts = list(filter(fits, above))
    texts = [row for row in texts if not is_comment(row.cells[0])] or texts
    if not texts:
        if unclear := next(filter(shape.has_numbered_names, [*above, first]), None):
            raise Unsettled("heading_row", f"Line {unclear.line} may hold headings or values.")
        return None
    block = [texts.pop()]
    while texts and texts[-1].line == block[0].line - 1:
        block.insert(0, texts.pop())
    most = max(map(shape.named_by, block))
    *titles, names = (row for row in block if shape.named_by(row) == most)
    for upper, lower in zip(titles[::-1], [names, *titles[:0:-1]], strict=False):
        if shape.is_units(lower) and not upper.cells[0].endswith(":"):
            names = upper
            break
    names = next(row for row in above if row.cells == names.cells)
    if stray := next((r for r in rows if r.line < names.line and shape.is_typical(r)), None):
        raise Unsettled(
            "heading_row",
            f"Line {names.line} looks like the headings, but line {stray.line} above it looks "
            "like a row of values.",
        )
    return names


def _first_long_run(rows: list[GridRow], shape: _Shape) -> GridRow:
    """The start of the first run of rows of values that is long enough for a device."""
    longest: list[GridRow] = []
    for holds_values, found in groupby(rows, lambda row: shape.values_in(row) >= 2):
        run = list(islice(found, MIN_DISTINCT_X))
        if holds_values and len(run) > len(longest):
            longest = run
        if len(longest) == MIN_DISTINCT_X:
            break
    return (longest or rows)[0]


def _as_names(row: GridRow, separator: str | None) -> GridRow:
    """Between spaces, the unit in "time (s)" stays with its name."""
    row = uncommented(row, separator)
    if separator != " " or all(cell[0] in "([" for cell in row.cells if cell):
        return row
    return GridRow(row.line, re.sub(r"\t(?=[(\[])", " ", "\t".join(row.cells)).split("\t"))


def _values_in(row: GridRow) -> int:
    return sum(bool(value_kind(cell)) for cell in row.cells)


def _sample(rows: Sequence[GridRow]) -> Sequence[GridRow]:
    return rows[:: max(1, len(rows) // _SAMPLE)]


def _without_unit(heading: str) -> str:
    return re.split(r"[(\[]", split_unit(heading)[0])[0].strip().casefold()
