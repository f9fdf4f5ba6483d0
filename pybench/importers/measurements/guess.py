"""A first proposal for what each column is. The user confirms it, or chooses otherwise."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from pybench.importers.measurements.reading import PART_NAMES, Columns
from pybench.importers.measurements.sheet import Sheet, split_unit
from pybench.maths.tasks.table import MAX_DEVICES, MAX_NAME, MIN_DISTINCT_X

_DEVICE = re.compile(r"device|sensor|instrument|probe|machine|channel|group|series", re.I)
_INDEX = re.compile(r"column 1|unnamed.*|index|idx|id|row|no\.?|nr\.?|n|#|date|timestamp", re.I)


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
