"""Reading cases from a table's file or from a data frame, a few thousand rows at a time."""

import math
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np

from pybench.codec import to_builtins
from pybench.decision.contracts import Contract
from pybench.decision.model_records import CaseSource
from pybench.errors import BenchError
from pybench.formats.versions import MB
from pybench.importers.grid_choices import PROPOSED, GridChoices
from pybench.importers.grids import GridKind, GridRow, TextGrid, heading_key, read_grid
from pybench.models.cases import (
    TRUTHS,
    Cases,
    ColumnKind,
    Values,
    as_label,
    map_distinct,
    truth_or_number,
)
from pybench.models.plain_blocks import plain_blocks
from pybench.models.scoring import columns_of
from pybench.typed_numbers import DecimalMark, parse_number, parse_numbers
from pybench.wording import listing, quote

_CELLS_AT_ONCE = 65_536
_MAX_COLUMNS = 20_000
_NAMED_GROUPS = 20
_TOP_ROWS = 100


class CaseLimits(NamedTuple):
    bytes: int = 1_000 * MB
    rows: int = 2_000_000
    cells: int = 150_000_000


LIMITS = CaseLimits()


class Chunk(NamedTuple):
    """Some rows: each one's number, and the cells of each column by its position."""

    numbers: Sequence[int]
    columns: Sequence[Sequence[Any]]


class CaseTable:
    """A source of cases. Its subclasses give the cells, and this checks and converts them."""

    label: str
    path: str | None = None
    unit: Literal["line", "row"]
    headings: list[str]
    length: int
    """About how many rows there are, for showing progress."""
    choices = PROPOSED

    def chunks(self, numeric: Collection[int] = ()) -> Iterator[Chunk]:
        """The columns at the positions `numeric` may come as numbers already."""
        raise NotImplementedError

    def position(self, heading: str) -> int:
        if self.headings.count(heading) > 1:
            raise BenchError(f"The table has the column {quote(heading)} twice.")
        if heading not in self.headings:
            near = [name for name in self.headings if heading_key(name) == heading_key(heading)]
            named = list(filter(None, self.headings))
            shown = near or named[:6]
            more = ["others"] * (not near and len(named) > 6)
            raise BenchError(
                f"The table has no column {quote(heading)}. "
                f"It has {listing([*map(quote, shown), *more])}."
            )
        return self.headings.index(heading)

    def read(
        self, contract: Contract, kinds: Mapping[str, ColumnKind]
    ) -> Generator[int, None, tuple[Cases, CaseSource]]:
        """The cases of the contract's groups. It yields how many rows it has read."""
        columns = columns_of(contract)
        target: ColumnKind = "label" if contract.metric == "error-rate" else "number"
        wanted = {columns.target: target, **kinds}
        group_at, places = self.position(columns.group), {n: self.position(n) for n in wanted}
        measured = {as_label(group): group for group in contract.groups}
        parts: dict[str, list[Values]] = {name: [] for name in wanted}
        groups, numbers, counts = [], [], Counter[str]()
        numeric = [name for name, kind in wanted.items() if kind == "number"]
        for chunk in self.chunks({places[name] for name in numeric} - {group_at}):
            names = self._column(chunk.columns[group_at], chunk, columns.group, "label")
            counts.update(names.tolist())
            names = map_distinct(names, measured.get, object)
            kept = np.flatnonzero(names.astype(np.bool_)).tolist()
            cells = {name: chunk.columns[at] for name, at in places.items()}
            if len(kept) < len(names):  # a row that is not measured may hold anything
                chunk = Chunk([chunk.numbers[at] for at in kept], ())
                cells = {name: _taken(column, kept) for name, column in cells.items()}
            self._note_numbers(chunk, [cells[name] for name in numeric])
            for name, kind in wanted.items():
                parts[name].append(self._column(cells[name], chunk, name, kind))
            groups.append(names[kept])
            numbers.append(np.array(chunk.numbers, np.int64))
            yield counts.total()
        contract.check_groups([measured.get(name, name) for name in counts])
        values = {name: self._joined(parts.pop(name), kind) for name, kind in wanted.items()}
        targets = values.pop(columns.target)
        cases = Cases(np.concatenate(groups), targets, values, np.concatenate(numbers), self.unit)
        left_out = [(name, count) for name, count in counts.most_common() if name not in measured]
        if len(left_out) > _NAMED_GROUPS:
            rest = sum(count for _, count in left_out[_NAMED_GROUPS:])
            left_out[_NAMED_GROUPS:] = [("(other groups)", rest)]
        reading = {key: each for key, each in to_builtins(self.choices).items() if each is not None}
        identity = cases.identity()
        return cases, CaseSource(
            identity, self.label, self.unit, self.path, reading, dict(left_out)
        )

    def _column(self, cells: Sequence[Any], chunk: Chunk, name: str, kind: ColumnKind) -> Values:
        if kind == "number":
            values = self._numbers(cells)
            if unread := np.flatnonzero(np.isnan(values)).tolist():
                values[unread] = _truths(self._texts(_taken(cells, unread)))
            faults, fault = ~np.isfinite(values), "is not a finite number"
        elif kind == "truth":
            values = map_distinct(self._texts(cells), truth_or_number, np.float64)
            faults, fault = (values != 0) & (values != 1), "is neither true nor false"
        else:
            values = map_distinct(self._texts(cells), as_label if kind == "label" else str, object)
            faults, fault = values == "", "is empty"
        if faults.any():
            at = int(np.argmax(faults))
            (text,) = self._texts([cells[at]])
            problem = f"{fault}: {quote(text)}" if text else "is empty"
            raise BenchError(f"In {self.unit} {chunk.numbers[at]}, column {quote(name)} {problem}.")
        return values

    def _joined(self, parts: list[Values], kind: ColumnKind) -> Values:
        return np.concatenate(parts)

    def _note_numbers(self, chunk: Chunk, columns: list[Sequence[Any]]) -> None:
        """See all of a chunk's columns of numbers before any is converted."""

    def _numbers(self, cells: Sequence[Any]) -> Values:
        raise NotImplementedError

    def _texts(self, cells: Sequence[Any]) -> Sequence[str]:
        raise NotImplementedError


class CaseFile(CaseTable):
    """A CSV file or a workbook. The headings are the first row that has the most of `expected`."""

    unit = "line"

    def __init__(
        self,
        data: bytes,
        name: str,
        expected: Sequence[str] = (),
        choices: GridChoices = PROPOSED,
        limits: CaseLimits = LIMITS,
    ) -> None:
        self.label, self.path, self.choices, self._limits = name, name, choices, limits
        kind = GridKind("The table", limits.bytes, limits.rows, _MAX_COLUMNS)
        self._grid = grid = read_grid(data, kind, choices)
        self._mark: DecimalMark | None = choices.decimal
        text = grid.text if isinstance(grid, TextGrid) else ""
        self.length = max(text.count("\n"), text.count("\r")) + (text[-1:] not in "\r\n")
        top = islice(grid, _TOP_ROWS)
        likeliest = max(top, key=lambda row: _likeness(row, expected), default=None)
        heading = grid.heading(lambda row: row == likeliest)
        if heading is None:
            raise BenchError("The table has no headings.")
        self._heading_line, self.headings = heading.line, heading.cells
        _check_size(self.length - heading.line, len(self.headings), limits)

    def chunks(self, numeric: Collection[int] = ()) -> Iterator[Chunk]:
        grid, width, count, done = self._grid, len(self.headings), 0, self._heading_line
        if isinstance(grid, TextGrid) and grid.separator == "," and self._mark != ",":
            for lines, columns, is_last in plain_blocks(grid.text, done, width, numeric):
                if self._mark is None and any((columns[at] % 1).any() for at in numeric):
                    self._mark = "."
                yield Chunk(lines, columns)
                if is_last:
                    return
                done = lines[-1]
        rows = (row for row in grid if row.line > done)
        while some := list(islice(rows, max(256, _CELLS_AT_ONCE // width))):
            _check_size(count := count + len(some), width, self._limits)
            cells = (row.cells if len(row.cells) == width else _fitted(row, width) for row in some)
            yield Chunk([row.line for row in some], list(zip(*cells, strict=True)))

    def _note_numbers(self, chunk: Chunk, columns: list[Sequence[Any]]) -> None:
        """The first rows that have a point or a comma settle the decimal mark for all."""
        columns = [cells for cells in columns if not isinstance(cells, np.ndarray)]
        texts = map("".join, columns)
        if self._mark is None and any("." in text or "," in text for text in texts):
            lines = [GridRow(line, []) for line in chunk.numbers]
            self._mark = self._grid.decimal_mark(lines, columns)

    def _numbers(self, cells: Sequence[Any]) -> Values:
        if isinstance(cells, np.ndarray):
            return cells
        return np.array(parse_numbers(cells, self._mark or "."), np.float64)

    def _texts(self, cells: Sequence[Any]) -> Sequence[str]:
        return cells

    def _joined(self, parts: list[Values], kind: ColumnKind) -> Values:
        values = np.concatenate(parts)
        if kind != "either":
            return values
        if np.isfinite(truths := _truths(values)).all():
            return truths
        mark = self._mark or ("," if self._grid.separator == ";" else ".")
        for each in (mark, "."):
            numbers = map_distinct(values, partial(parse_number, mark=each), np.float64)
            if np.isfinite(numbers).all():
                return numbers
        return values


class CaseFrame(CaseTable):
    """A pandas data frame, or anything else that gives columns by heading, such as a dictionary."""

    label, unit = "a data frame", "row"

    def __init__(self, frame: Any) -> None:
        keys = list(getattr(frame, "columns", frame))
        self.headings = [str(key) for key in keys]
        self._columns = [np.asarray(frame[key]) for key in keys]
        if len({column.shape[:1] for column in self._columns}) != 1:
            raise BenchError("The cases need columns, all of the same length.")
        self.length = len(self._columns[0])
        _check_size(self.length, len(keys), LIMITS)

    def chunks(self, numeric: Collection[int] = ()) -> Iterator[Chunk]:
        for start in range(0, self.length, _CELLS_AT_ONCE):
            stop = min(start + _CELLS_AT_ONCE, self.length)
            yield Chunk(range(start, stop), [each[start:stop] for each in self._columns])  # type: ignore[misc]

    def _column(self, cells: Sequence[Any], chunk: Chunk, name: str, kind: ColumnKind) -> Values:
        if kind == "either":
            kind = "number" if self._columns[self.position(name)].dtype.kind in "biuf" else "text"
        return super()._column(cells, chunk, name, kind)

    def _numbers(self, cells: Sequence[Any]) -> Values:
        values = np.asarray(cells)
        if values.dtype.kind in "biuf":
            return values.astype(np.float64)
        return np.array(parse_numbers(self._texts(cells), "."), np.float64)

    def _texts(self, cells: Sequence[Any]) -> Sequence[str]:
        return ["" if _is_missing(cell) else str(cell) for cell in cells]


def _truths(texts: Iterable[str]) -> Values:
    """1 for true and 0 for false, as pandas writes a column of indicators. Otherwise NaN."""
    return map_distinct(texts, lambda text: TRUTHS.get(text.lower(), math.nan), np.float64)


def _taken(cells: Any, positions: list[int]) -> Any:
    return cells[positions] if isinstance(cells, np.ndarray) else [cells[at] for at in positions]


def _is_missing(cell: object) -> bool:
    is_nan = isinstance(cell, float | np.floating) and math.isnan(cell)
    return is_nan or cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _likeness(row: GridRow, expected: Sequence[str]) -> tuple[int, int]:
    """How much `row` looks like the headings: by the names that it has, and then by its width.

    A title fills one cell, and pandas leaves the heading of its index empty.
    """
    cells = {cell.casefold() for cell in row.cells}
    filled = 1 + sum(map(bool, row.cells[1:]))
    return sum(name.casefold() in cells for name in expected), filled


def _fitted(row: GridRow, width: int) -> list[str]:
    if any(row.cells[width:]):
        raise BenchError(
            f"Line {row.line} has {len(row.cells)} cells, but there are {width} headings."
        )
    return (row.cells + [""] * width)[:width]


def _check_size(rows: int, columns: int, limits: CaseLimits) -> None:
    if rows > limits.rows:
        raise BenchError(f"The table has more rows than the limit of {limits.rows:,}.")
    if rows * columns > limits.cells:
        raise BenchError(f"The table has more cells than the limit of {limits.cells:,}.")
