"""The rows that Canvas adds to a class in its gradebook export."""

import re
from collections.abc import Sequence

from pybench.importers.grids import GridRow, heading_key
from pybench.typed_numbers import is_number

POINTS_ROW = "the points row"

_ONLY_CANVAS = ("sisloginid", "sisuserid", "section")
_NAMES = ("student", "lastname", "firstname")
_DIGEST = re.compile("[0-9a-f]{32,}")


def added_rows(heading: GridRow, rows: Sequence[GridRow]) -> dict[int, str]:
    """What each row that is no learner is, by its line. Empty unless the table is Canvas's."""
    keys = list(map(heading_key, heading.cells))
    if "id" not in keys or set(_ONLY_CANVAS).isdisjoint(keys):
        return {}

    def cells(row: GridRow, *wanted: str) -> list[str]:
        return [row.cell(keys.index(key)) for key in wanted if key in keys]

    added = {}
    for row in rows:
        words = re.findall(r"\w+", " ".join(cells(row, *_NAMES)).casefold())
        if sorted(words) == ["student", "test"]:
            added[row.line] = "the test student"
        elif any(cells(row, "id", *_ONLY_CANVAS)):
            continue
        elif any(map(is_number, row.cells)) or "pointspossible" in map(heading_key, row.cells):
            added[row.line] = POINTS_ROW
        elif not any(cells(row, *_NAMES)):
            added[row.line] = "the row on posting"
    # In another language, the test student is the only one whose login is a digest.
    digests = [row for row in rows if any(map(_DIGEST.fullmatch, cells(row, "sisloginid")))]
    others = len(rows) - len(added) - 1
    if len(digests) == 1 and others > 0 and not any(cells(digests[0], "sisuserid")):
        added[digests[0].line] = "the test student"
    return added
