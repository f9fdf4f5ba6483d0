"""Proposing which column of a table is which, and what to call them. The user confirms it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from pybench.errors import BenchError
from pybench.importers.cell_kinds import split_unit
from pybench.importers.measurements import PART_NAMES, Columns, Source
from pybench.importers.sheets import Sheet
from pybench.maths.tasks.table import MAX_DEVICES, MAX_NAME, MIN_DISTINCT_X

_DEVICES = "device|sensor|instrument|probe|machine"
_ONLY_DEVICE = re.compile(rf"({_DEVICES})([ _]?(id|name))?", re.I)
_DEVICE = re.compile(rf"{_DEVICES}|channel|group|series", re.I)
_INDEX = re.compile(
    r"column 1|unnamed.*|index|idx|id|row|record|no\.?|nr\.?|n|#|date|timestamp", re.I
)


def propose_columns(sheet: Sheet, *, alone: bool, like: Columns | None = None) -> Columns:
    """The columns of `like` if `sheet` has them, or else the likeliest.

    Unless the table is `alone`, it is one device, or has a column that is plainly the device's.
    """
    with suppress(BenchError):
        if like:
            chosen = (like.device, like.x, like.y, like.split)
            device, x, y, split = (c and sheet.headings[sheet.column(c)] for c in chosen)
            return Columns(device, x or "", y or "", split)
    cells = {heading: sheet.cells(at) for at, heading in enumerate(sheet.headings)}
    values = {heading: {*map(str.casefold, each)} - {""} for heading, each in cells.items()}
    kinds = {heading: sheet.kind_of(at) for at, heading in enumerate(sheet.headings)}
    numeric = [heading for heading, kind in kinds.items() if kind == "numbers"]
    few = [
        heading
        for heading, found in values.items()
        if 0 < len(found) <= len(sheet.rows) / 2 and not found <= PART_NAMES.keys()
    ]
    devices = [
        h
        for h in cells
        if _ONLY_DEVICE.fullmatch(h) and (h in few or (values[h] and h not in numeric))
    ]
    if alone:
        texts = [heading for heading in few if kinds[heading] is None and cells[heading][0]]
        several = [h for h in texts + few if 2 <= len(values[h]) <= MAX_DEVICES]
        devices += [h for h in few if _DEVICE.search(h) and (h in texts or h in several)]
        devices += [h for h in several if h in texts or (h in numeric and len(numeric) > 2)] + texts
    device = next(iter(devices), None)

    def unlikely(heading: str) -> tuple[bool, ...]:
        counts = all(map(str.isdecimal, cells[heading][:20]))
        index = counts and bool(_INDEX.fullmatch(split_unit(heading)[0]))
        constant = len(values[heading]) < MIN_DISTINCT_X
        excluded = heading not in numeric, kinds[heading] is None, heading == device
        return *excluded, index, constant, not split_unit(heading)[1]

    likely = sorted(sorted(sheet.headings, key=unlikely)[:2], key=sheet.headings.index)
    named = {split_unit(heading)[0].lower(): heading for heading in numeric}
    x = named.get("x") or next(heading for heading in likely if heading != named.get("y"))
    y = named.get("y") or next((heading for heading in likely if heading != x), x)
    return Columns(device, x, y)


def propose_labels(sources: Sequence[Source]) -> dict[str, str]:
    """A title from the file's name, and the names and units on which the headings agree."""
    files = {source.sheet.name for source in sources}
    labels = {"title": PurePath(files.pop()).stem} if len(files) == 1 else {}
    for axis in "xy":
        headings = [split_unit(source.heading(axis)) for source in sources]
        names, units = (set(each) for each in zip(*headings, strict=True))
        labels[f"{axis}_name"] = (len(names) == 1 and names.pop()) or axis
        labels[f"{axis}_unit"] = units.pop() if len(units) == 1 else ""
    return {key: text[:MAX_NAME] for key, text in labels.items()}
