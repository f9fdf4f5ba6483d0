"""A shortcut through the ordinary part of a large CSV file, by NumPy's compiled parser.

It settles nothing and refuses nothing. At the first block with anything unusual it stops, and the
table reader carries on from there.
"""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

_CHARACTERS_AT_ONCE = 500_000


def plain_blocks(
    text: str, after_line: int, width: int, numeric: Collection[int]
) -> Iterator[tuple[range, list[Any], bool]]:
    """The lines of each block, its columns, and whether it ends the text.

    The columns at the positions `numeric` are arrays. Cells are separated by commas, and the
    decimal mark is a point.
    """
    start = 0
    for _ in range(after_line):
        start = text.find("\n", start) + 1 or len(text)
    if not numeric or "\r" in text[:start].replace("\r\n", ""):
        return
    row = np.dtype([(str(at), np.float64 if at in numeric else object) for at in range(width)])
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
        block = text[start:end].replace("\r\n", "\n").removesuffix("\n")
        lines = block.split("\n")
        if block.count('"') % 2 or "\r" in block or not all(lines):
            return
        try:
            rows = np.loadtxt(lines, row, comments=None, delimiter=",", quotechar='"', ndmin=1)
        except ValueError:
            return
        columns: list[Any] = [
            rows[str(at)].copy() if at in numeric else list(map(str.strip, rows[str(at)]))
            for at in range(width)
        ]
        usual = (
            np.isfinite(cells).all() if at in numeric else '"' not in "".join(cells)
            for at, cells in enumerate(columns)
        )
        if len(rows) != len(lines) or not all(usual):
            return
        yield range(after_line + 1, after_line + 1 + len(lines)), columns, end == len(text)
        start, after_line = end, after_line + len(lines)
