"""Tables of measurements: proposing which column is which, and reading each device's rows."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from pybench.errors import BenchError
from pybench.importers.cells import CellRow
from pybench.importers.number_columns import looks_numeric, read_columns
from pybench.importers.sheets import Sheet, split_unit, too_many_rows
from pybench.maths.tasks.table import (
    MAX_DEVICES,
    MAX_NAME,
    MAX_ROWS,
    MIN_DISTINCT_X,
    DeviceRows,
    Part,
)
from pybench.record import Record
from pybench.wording import plural, quote

PART_NAMES: dict[str, Part] = {
    **dict.fromkeys(("training", "train"), "training"),
    **dict.fromkeys(("monitoring", "monitor", "validation", "valid", "val", "dev"), "monitoring"),
    **dict.fromkeys(("sealed", "test", "testing", "holdout"), "sealed"),
}

_MOST_EXPLAINED = 5
_MOST_LISTED = 50
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|mean:?|average:?", re.I)
_STATISTIC = re.compile(r"(avg|median|min|max|count|sd|st\.? ?dev|std|variance)[.:]?", re.I)
_DEVICE = re.compile(r"device|sensor|instrument|probe|machine|channel|group|series", re.I)
_INDEX = re.compile(r"column 1|unnamed.*|index|idx|id|row|no\.?|nr\.?|n|#|date|timestamp", re.I)


class Columns(Record, frozen=True):
    """Headings, or numbers from 1. With no `device`, each file is a device."""

    device: str | None
    x: str
    y: str
    split: str | None = None


class DeviceColumns(NamedTuple):
    x: list[float]
    y: list[float]
    parts: list[Part]


class Reading(NamedTuple):
    devices: dict[str, DeviceColumns]
    """In the order in which they first appear."""
    unusable: list[tuple[str, str]]
    """For each row that cannot be used, where it stands and why."""
    notes: list[str]

    @property
    def unusable_summary(self) -> str:
        named = [f"on line {line}, {fault}" for line, fault in self.unusable[:_MOST_EXPLAINED]]
        if more := [line for line, _ in self.unusable[_MOST_EXPLAINED:]]:
            listed = ", ".join(more[:_MOST_LISTED]) + "…" * (len(more) > _MOST_LISTED)
            named.append(f"and line{'s' * (len(more) > 1)} {listed}")
        return f"{plural(len(self.unusable), 'row')} cannot be used: {'; '.join(named)}."

    def name_of(self, typed: str) -> str:
        for name in self.devices:
            if name_key(name) == name_key(typed):
                return name
        names = ", ".join(map(quote, list(self.devices)[:12]))
        raise BenchError(f"No device is called {quote(typed)}. The table has {names}.")

    def split(self, order: Sequence[str] = ()) -> list[DeviceRows]:
        """The devices of `order`, by default all of them, each in its three parts."""
        names = [self.name_of(name) for name in order] or list(self.devices)
        if len(names) < 2:
            raise BenchError(
                f"There is only one device, {quote(names[0])}, and a task needs at least two. "
                "Choose the column that names each row's device, or give a table for each device."
            )
        if len(names) > MAX_DEVICES:
            raise BenchError(
                f"There are {len(names):,} devices, and a task has at most {MAX_DEVICES}. "
                "Check the column of devices, or choose some of them."
            )
        if sum(len(self.devices[name].x) for name in names) > MAX_ROWS:
            raise too_many_rows()
        chosen = ((name, self.devices[name]) for name in names)
        return [DeviceRows.split(name, x, y, parts or None) for name, (x, y, parts) in chosen]


def read_devices(sheets: Sequence[Sheet], columns: Columns) -> Reading:
    """Each device's rows. Nothing is left out without being counted."""
    reading = Reading({}, [], [])
    for column in (columns.x, columns.y):
        _check_one_unit(sheets, column)
    stems = [PurePath(sheet.name).stem for sheet in sheets]
    if len(set(map(name_key, stems))) < len(stems):
        stems = [f"{stem} {number}" for number, stem in enumerate(stems, 1)]
    for sheet, stem in zip(sheets, stems, strict=True):
        _add_sheet(reading, sheet, columns, stem, f" of {sheet.name}" * (len(sheets) > 1))
    if not reading.devices:
        raise BenchError(reading.unusable_summary if reading.unusable else "The table has no rows.")
    return reading


def _check_one_unit(sheets: Sequence[Sheet], column: str) -> None:
    headings = ((sheet.name, sheet.headings[sheet.column(column)]) for sheet in sheets)
    stated = {split_unit(text)[1]: f"{name} has {quote(text)}" for name, text in headings}
    if len(units := [where for unit, where in stated.items() if unit]) > 1:
        raise BenchError(
            f"The units differ: {units[0]}, but {units[1]}. Give both in one unit, spelt alike."
        )


def _add_sheet(reading: Reading, sheet: Sheet, columns: Columns, stem: str, source: str) -> None:
    x, y = sheet.column(columns.x), sheet.column(columns.y)
    device, split = (sheet.column(c) if c else None for c in (columns.device, columns.split))
    used = [column for column in (x, y, device, split) if column is not None]
    if twice := [column for column in used if used.count(column) > 1]:
        raise BenchError(f"The column {quote(sheet.headings[twice[0]])} is chosen twice.")
    totals = _totals(sheet.rows, device)
    names = [stem] * len(sheet.rows) if device is None else _filled_down(sheet, device, totals)
    spelled = {name_key(name): name for name in reading.devices}  # the first spelling counts
    counts = Counter(names)
    known = {name: spelled.setdefault(name_key(name), name) for name in counts}
    skipped = len(sheet.comments)
    xs, ys = read_columns(sheet.rows, (x, y), sheet.separator)
    for row, name, at, answer in zip(sheet.rows, names, xs, ys, strict=True):
        nameless = device is None or not name or counts[name] <= 2
        if row.line in totals or (nameless and _is_remark(row)):
            skipped += 1
        elif row is sheet.rows[-1] and _is_sum(at, xs[:-1]) and _is_sum(answer, ys[:-1]):
            reading.unusable.append((f"{row.line}{source}", "the values are the columns’ sums"))
        elif name and math.isfinite(at) and math.isfinite(answer):
            rows = reading.devices.get(known[name])
            if rows is None:
                rows = reading.devices[known[name]] = DeviceColumns([], [], [])
            rows.x.append(at)
            rows.y.append(answer)
            if split is not None:
                rows.parts.append(_part(row, split, source))
        else:
            column = used[[math.isfinite(at), math.isfinite(answer), False].index(False)]
            fault = quote(row.cell(column)) if row.cell(column) else "empty"
            heading = quote(sheet.headings[column])
            reading.unusable.append((f"{row.line}{source}", f"{heading} is {fault}"))
    if skipped:
        reading.notes.append(f"Skipped {plural(skipped, 'line')}{source} of remarks or totals.")


def _totals(rows: list[CellRow], device: int | None) -> set[int]:
    """The lines of totals and statistics. Such a word on many rows may be a name or a label."""
    firsts = [next(filter(None, row.cells)) for row in rows]
    counts = Counter(firsts)
    return {
        row.line
        for row, first in zip(rows, firsts, strict=True)
        if (counts[first] < MIN_DISTINCT_X and _STATISTIC.fullmatch(first))
        or (
            _TOTAL.fullmatch(first)
            and (counts[first] < MIN_DISTINCT_X or device is None or not row.cell(device))
        )
    }


def _is_remark(row: CellRow) -> bool:
    first, *others = filter(None, row.cells)
    return not (others or looks_numeric(first))


def _is_sum(value: float, above: list[float]) -> bool:
    return len(above) >= MIN_DISTINCT_X and value != 0 and math.isclose(value, sum(above))


def _filled_down(sheet: Sheet, device: int, totals: set[int]) -> list[str]:
    """Merged cells are saved with the name in their first row alone. A total ends a device."""
    named = [row.cell(device) for row in sheet.rows if row.cell(device) and row.line not in totals]
    if len(named) != len(set(named)):
        return sheet.cells(device)
    name, names = "", []
    for row in sorted(sheet.rows + sheet.comments):
        if row.cell(device):
            name = "" if row.line in totals else row.cell(device)
        if not row.comment:
            names.append(name)
    return names


def _part(row: CellRow, column: int, source: str) -> Part:
    if part := PART_NAMES.get(row.cell(column).lower()):
        return part
    raise BenchError(f"The part on line {row.line}{source} is not training, monitoring or sealed.")


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def guess_columns(sheets: Sequence[Sheet]) -> Columns:
    """Several files are a device each, unless a column of theirs is plainly the device's."""
    sheet = sheets[0]
    cells = {heading: sheet.cells(at) for at, heading in enumerate(sheet.headings)}
    values = {heading: {*map(str.casefold, each)} - {""} for heading, each in cells.items()}
    numeric = [sheet.headings[at] for at in sheet.numeric]
    few = [
        heading
        for heading, found in values.items()
        if 0 < len(found) <= len(sheet.rows) / 2 and not found <= PART_NAMES.keys()
    ]
    devices = [h for h in few if _DEVICE.search(h) and (h not in numeric or len(values[h]) < 8)]
    if len(sheets) == 1:
        texts = [heading for heading in few if heading not in numeric]
        several = [h for h in texts + few if 2 <= len(values[h]) <= MAX_DEVICES]
        devices += [h for h in several if h in texts or len(numeric) > 2] + texts
    device = next(iter(devices), None)

    def unlikely(heading: str) -> tuple[bool, ...]:
        index = bool(_INDEX.fullmatch(heading)) and all(map(str.isdecimal, cells[heading][:20]))
        constant = len(values[heading]) < MIN_DISTINCT_X
        return heading not in numeric, heading == device, index, constant

    likely = sorted(sorted(sheet.headings, key=unlikely)[:2], key=sheet.headings.index)
    named = {split_unit(heading)[0].lower(): heading for heading in numeric}
    x = named.get("x") or next(heading for heading in likely if heading != named.get("y"))
    y = named.get("y") or next(heading for heading in likely if heading != x)
    return Columns(device, x, y)


def guess_labels(sheets: Sequence[Sheet], columns: Columns) -> dict[str, str]:
    """A title from the file's name, and names and units from the headings."""
    sheet = sheets[0]
    labels = {"title": PurePath(sheet.name).stem} if len(sheets) == 1 else {}
    for axis, column in (("x", columns.x), ("y", columns.y)):
        heading = sheet.headings[sheet.column(column)]
        labels[f"{axis}_name"], labels[f"{axis}_unit"] = split_unit(heading)
    return {key: text[:MAX_NAME] for key, text in labels.items()}
