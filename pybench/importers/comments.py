"""Rows behind a #, in tables of numbers."""

import re

from pybench.importers.cell_kinds import is_missing
from pybench.importers.grids import GridRow


def is_comment(cell: str) -> bool:
    """Whether a row that starts with `cell` is commented out."""
    return cell.startswith("#") and not is_missing(cell)


def commented_out(rows: list[GridRow]) -> set[int]:
    """The lines behind a #. Where most rows start like "#1", that is their ID."""
    marked = [row for row in rows if is_comment(row.cells[0])]
    numbered = {row.line for row in marked if re.fullmatch(r"#\d+", row.cells[0])}
    are_ids = 2 * len(numbered) > len(rows) - (len(marked) - len(numbered))
    return {row.line for row in marked} - (numbered if are_ids else set())


def uncommented(row: GridRow, separator: str | None) -> GridRow:
    """`savetxt` puts a # before its headings."""
    first = row.cells[0].lstrip("# ")
    return GridRow(row.line, [first] * (separator != " " or bool(first)) + row.cells[1:])
