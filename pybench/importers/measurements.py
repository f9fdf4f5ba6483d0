"""Reading each device's rows from tables. No row is left out without being named."""

import math
import re
import unicodedata
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from pybench.errors import BenchError
from pybench.importers import doubtful_rows
from pybench.importers.cell_kinds import is_missing, masked, split_unit
from pybench.importers.grid_choices import Unsettled
from pybench.importers.grids import GridRow
from pybench.importers.sheets import MEASUREMENTS, Sheet
from pybench.maths.tasks.table import MAX_DEVICES, MAX_ROWS, MIN_DISTINCT_X, DeviceRows, Part
from pybench.record import Record
from pybench.typed_numbers import is_number
from pybench.wording import listing, quote

PART_NAMES: dict[str, Part] = {
    **dict.fromkeys(("training", "train"), "training"),
    **dict.fromkeys(("monitoring", "monitor", "validation", "valid", "val", "dev"), "monitoring"),
    **dict.fromkeys(("sealed", "test", "testing", "holdout"), "sealed"),
}
_LABELLED, _COMPUTED = "a cell says", "the values are the"
_RENAMED, _RETITLED = "the headings above are", "a new table starts above, with the title"
_UNEVEN = "the number of cells is not that of the other rows"
_NO_DEVICE = "the device is {}, which usually means that there is none"

_MOST_LISTED = 30
_MOST_APART = 5
_MOST_CAUSES = 6


class Columns(Record, frozen=True):
    """Headings, or numbers from 1. With no `device`, all rows are of one device."""

    device: str | None
    x: str
    y: str
    split: str | None = None


class Source(NamedTuple):
    """A table and its chosen columns. One with a column for each device is a source for each."""

    sheet: Sheet
    columns: Columns

    def heading(self, axis: str) -> str:
        return self.sheet.stated[self.sheet.column(getattr(self.columns, axis))]


class Measurement(NamedTuple):
    source: int
    line: int
    device: str
    x: float
    y: float
    part: Part | None


class NamedRows(NamedTuple):
    """Rows that are left out for one cause if the user agrees."""

    rows: list[Measurement]
    cause: str
    can_keep: bool
    """Whether they could also be used as they are."""
    file: str

    @property
    def is_misplaced(self) -> bool:
        """Whether they seem to be no rows of this table, whatever their values are."""
        return self.cause.startswith((_LABELLED, _COMPUTED, _RENAMED, _RETITLED, _UNEVEN))

    def __str__(self) -> str:
        lines = sorted({row.line for row in self.rows})
        count = f" ({len(lines):,} rows)" * (len(lines) > 2)
        return f"On {_lines(lines, self.file)}{count}, {self.cause}."


class Reading:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.devices: dict[str, list[Measurement]] = {}
        """In the order in which they first appear. The rows that can be kept are among them."""
        self.notes: list[str] = []
        self._causes: dict[Measurement, tuple[str, bool]] = {}
        with_devices = [source.sheet for source in sources if source.columns.device]
        if len(set(with_devices)) < len(with_devices):
            raise BenchError("Choose either a column of devices, or a column for each device.")
        for number, name in enumerate(_source_names(sources)):
            try:
                self._add_source(number, name)
            except Unsettled as error:
                raise Unsettled(error.choice, f"{self._file(number)}: {error.cause}") from None
        if not self.devices:
            raise BenchError(" ".join(map(str, self.named_rows())) or "The table has no rows.")

    def chosen(self, order: Sequence[str] = ()) -> list[str]:
        """The devices of `order`, by default all of them."""
        names = {name_key(name): name for name in self.devices}
        if unknown := [typed for typed in order if name_key(typed) not in names]:
            held = ", ".join(map(quote, list(self.devices)[:12]))
            raise BenchError(f"No device is called {quote(unknown[0])}. The table has {held}.")
        return [names[name_key(typed)] for typed in order] or list(self.devices)

    def named_rows(self, order: Sequence[str] = ()) -> list[NamedRows]:
        """What the user must settle before the devices of `order` make a task."""
        left_out = self.devices.keys() - self.chosen(order)
        groups: defaultdict[tuple[int, str, bool], list[Measurement]] = defaultdict(list)
        sheets = [source.sheet for source in self.sources]  # several devices may share one
        for row, (cause, can_keep) in sorted(self._causes.items()):
            wanted = order and cause == _NO_DEVICE.format(quote(row.device))
            if row.device not in left_out and not wanted:
                groups[sheets.index(sheets[row.source]), cause, can_keep].append(row)
        unusable = [key for key in groups if not key[2]]
        for key in unusable[_MOST_CAUSES:]:
            groups[key[0], "a chosen cell cannot be used", False] += groups.pop(key)
        return [
            NamedRows(part, cause, can_keep, self._file(source))
            for (source, cause, can_keep), rows in groups.items()
            for part in (
                _by_line(rows) if can_keep and len(rows) <= _MOST_APART else [sorted(rows)]
            )
        ]

    def split(
        self, order: Sequence[str] = (), dropped: Container[Measurement] = ()
    ) -> list[DeviceRows]:
        """The devices of `order` without the `dropped` rows, each in its three parts."""
        kept = {n: [r for r in self.devices[n] if r not in dropped] for n in self.chosen(order)}
        kept = {name: rows for name, rows in kept.items() if rows}
        if len(kept) < 2:
            raise BenchError(
                f"There is only one device, {quote(next(iter(kept or self.devices)))}, and a task "
                "needs at least two. Choose the column that names each row's device, or give a "
                "table or an answer column for each device."
            )
        if len(kept) > MAX_DEVICES:
            raise BenchError(
                f"There are {len(kept):,} devices, and a task has at most {MAX_DEVICES}. "
                "Check the column of devices, or choose some of them."
            )
        if sum(map(len, kept.values())) > MAX_ROWS:
            raise MEASUREMENTS.too_many_rows()
        return [
            DeviceRows.split(
                name,
                [r.x for r in rows],
                [r.y for r in rows],
                [r.part for r in rows if r.part] or None,
            )
            for name, rows in kept.items()
        ]

    def difference(self, axis: str) -> str | None:
        """How the tables' headings for "x" or "y" differ, if they do at all.

        Columns of one table are expected to differ in their names, but not in their units.
        """
        one_table = len({source.sheet for source in self.sources}) == 1
        distinct: dict[str, str] = {}
        for source in self.sources:
            text = source.heading(axis)
            shown = f"{source.sheet} has {quote(text) if text else 'no heading'}"
            distinct.setdefault(split_unit(text)[1] if one_table else text, shown)
        if len(distinct) == 1:
            return None
        held = listing(list(distinct.values()))
        return f"The headings of {axis} differ: {held}. No unit is converted."

    def _file(self, source: int) -> str:
        return str(self.sources[source].sheet)

    def _add_source(self, number: int, own_name: str) -> None:
        sheet, columns = self.sources[number]
        x, y, device, split = _places(sheet, columns)
        labels = _summary_labels(sheet)
        names = (
            [own_name] * len(sheet.rows) if device is None else _filled_down(sheet, device, labels)
        )
        counts = Counter(names)
        spelled = {name_key(name): name for name in self.devices}  # the first spelling counts
        known = {name: spelled.setdefault(name_key(name), name) for name in counts}
        skipped, found = [row.line for row in sheet.comments], []
        renamed: dict[int, str] = {}
        values = zip(sheet.rows, names, *sheet.grid.numbers(sheet.rows, (x, y)), strict=True)
        for row, name, at, answer in values:
            if name and math.isfinite(at) and math.isfinite(answer):
                part = None if split is None else _part(row, split, self._file(number))
                found.append(Measurement(number, row.line, known[name], at, answer, part))
                if row.line in labels:
                    self._causes[found[-1]] = f"{_LABELLED} {quote(masked(labels[row.line]))}", True
                elif row.line in sheet.uneven:
                    self._causes[found[-1]] = _UNEVEN, True
            elif sheet.is_heading(row, x, y):
                words = [quote(masked(cell)) for cell in (row.cell(x), row.cell(y)) if cell]
                own = [quote(sheet.headings[column]) for column in (x, y)]
                renamed[row.line] = f"{_RENAMED} {listing(words)}, not {listing(own)}"
                skipped.append(row.line)
            elif row.line in labels or (
                _is_remark(row) and (device is None or counts[name] <= 2 or not name)
            ):
                skipped.append(row.line)
            elif device is not None or row.cell(x) or row.cell(y):
                column = x if not math.isfinite(at) else y if not math.isfinite(answer) else device
                assert column is not None
                cell = quote(masked(row.cell(column))) if row.cell(column) else "empty"
                unusable = Measurement(number, row.line, known[name], 0, 0, None)
                self._causes[unusable] = f"{quote(sheet.headings[column])} is {cell}", False
        if device is None:
            renamed |= _retitled(sheet)
        starts = sorted([0, *sheet.repeats, *renamed])
        for measurement in found if renamed else ():
            if cause := renamed.get(starts[bisect(starts, measurement.line) - 1]):
                self._causes[measurement] = cause, True
        by_device: defaultdict[str, list[Measurement]] = defaultdict(list)
        for measurement in found:
            by_device[measurement.device].append(measurement)
        for name, rows in by_device.items():
            self.devices.setdefault(name, []).extend(rows)
        if len(by_device) <= len(found) / 2:  # or else the column of devices is a wrong one
            self._doubt(list(by_device.values()), found, (sheet.headings[x], sheet.headings[y]))
        note = f"Skipped remarks or totals on {_lines(sorted(skipped), self._file(number))}."
        if skipped and note not in self.notes:
            self.notes.append(note)

    def _doubt(
        self,
        devices: list[list[Measurement]],
        everything: list[Measurement],
        headings: Sequence[str],
    ) -> None:
        """A row keeps the first cause that is found for it, and later tests leave it aside."""

        def doubt(rows: list[Measurement], causes: Iterator[tuple[int, str]]) -> None:
            for at, cause in causes:
                self._causes.setdefault(rows[at], (cause, True))

        for rows in devices:
            if is_missing(name := rows[0].device):
                doubt(rows, ((at, _NO_DEVICE.format(quote(name))) for at in range(len(rows))))
        for rows in (*devices, everything):
            rows = [row for row in rows if row not in self._causes]
            x, y = np.array([row.x for row in rows]), np.array([row.y for row in rows])
            computed = doubtful_rows.computed_rows(x, y)
            doubt(rows, ((at, f"{_COMPUTED} {what} of the rows above") for at, what in computed))
        for rows in devices:
            if len(rows) <= 2 and len(everything) >= 2 * MIN_DISTINCT_X:
                cause = f"the device is {quote(rows[0].device)}, as on hardly any other row"
                doubt(rows, ((at, cause) for at in range(len(rows))))
                continue
            for find, what in (
                (doubtful_rows.missing_value_codes, "looks like a code for a missing value"),
                (doubtful_rows.far_outliers, "lies far from the device's other values"),
            ):
                rows = [row for row in rows if row not in self._causes]
                for heading, values in zip(
                    headings, ([r.x for r in rows], [r.y for r in rows]), strict=True
                ):
                    places = np.flatnonzero(np.isin(values, find(np.array(values)))).tolist()
                    doubt(rows, ((at, f"{quote(heading)} {what}") for at in places))


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _by_line(rows: list[Measurement]) -> list[list[Measurement]]:
    lines = sorted({row.line for row in rows})
    return [[row for row in rows if row.line == line] for line in lines]


def _places(sheet: Sheet, columns: Columns) -> tuple[int, int, int | None, int | None]:
    x, y = sheet.column(columns.x), sheet.column(columns.y)
    device, split = (sheet.column(c) if c else None for c in (columns.device, columns.split))
    used = [column for column in (x, y, device, split) if column is not None]
    if twice := [column for column in used if used.count(column) > 1]:
        raise BenchError(f"The column {quote(sheet.headings[twice[0]])} is chosen twice.")
    for column in (x, y):
        if (kind := sheet.kind_of(column)) not in ("numbers", None):
            raise BenchError(
                f"The column {quote(sheet.headings[column])} of {sheet.name} holds {kind}, not "
                "numbers. Choose another, or add a column of the seconds or hours since the start."
            )
    return x, y, device, split


def _source_names(sources: Sequence[Source]) -> list[str]:
    """For a source that is one device: its file's, its sheet's or its answer column's name."""
    parts = [
        (PurePath(s.sheet.name).stem, s.sheet.grid.sheet or "", split_unit(s.heading("y"))[0])
        for s in sources
    ]
    for names in zip(*parts, strict=True):
        if all(names) and len(set(map(name_key, names))) == len(names):
            return list(names)
    return [f"{stem} {number}" for number, (stem, _, _) in enumerate(parts, 1)]


def _summary_labels(sheet: Sheet) -> dict[int, str]:
    """The label of each total or statistic, in whichever column it stands, by line."""
    found: dict[int, str] = {}
    for column in range(len(sheet.headings)):
        if labels := doubtful_rows.summary_labels(sheet.cells(column)):
            found |= {
                row.line: row.cell(column) for row in sheet.rows if row.cell(column) in labels
            }
    return found


def _filled_down(sheet: Sheet, device: int, labels: dict[int, str]) -> list[str]:
    """Each row's device. Merged cells are saved with the name in their first row alone.

    A total ends a device, and so does a name that is commented out.
    """
    cells = zip(sheet.rows, sheet.cells(device), strict=True)
    names = ["" if labels.get(row.line) == cell else cell for row, cell in cells]
    named = list(filter(None, names))
    blank = (not n and row.line not in labels for row, n in zip(sheet.rows, names, strict=True))
    if len(named) != len(set(named)) or not any(blank):
        return names
    name, filled = "", {}
    for row in sorted(sheet.rows + sheet.comments):
        if cell := row.cell(device):
            name = "" if labels.get(row.line) == cell else cell
        filled[row.line] = name
    return [filled[row.line] for row in sheet.rows]


def _retitled(sheet: Sheet) -> dict[int, str]:
    """Where the headings come again under a new title, which may name another device."""
    repeats = set(sheet.repeats[1:])
    remarks = {row.line for row in sheet.rows + sheet.comments if repeats and _is_remark(row)}
    return {
        heading.line: f"{_RETITLED} {quote(masked(title))}"
        for above, heading in pairwise(sheet.grid.rows if repeats else ())
        if heading.line in repeats and above.line in remarks
        if not re.search(r"(?i)\bpage\b", title := "".join(above.cells))
    }


def _is_remark(row: GridRow) -> bool:
    first, *others = filter(None, row.cells)
    return not (others or is_number(first) or any(mark in first for mark in ";\t"))


def _part(row: GridRow, column: int, file: str) -> Part:
    if part := PART_NAMES.get(row.cell(column).lower()):
        return part
    raise BenchError(f"The part on {_lines([row.line], file)} is not training, validation or test.")


def _lines(lines: list[int], file: str) -> str:
    more = [f"{len(lines) - _MOST_LISTED:,} more"] * (len(lines) > _MOST_LISTED)
    listed = listing([*map(str, lines[:_MOST_LISTED]), *more])
    return f"line{'s' * (len(lines) > 1)} {listed} of {file}"
