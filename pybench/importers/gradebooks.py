"""A gradebook export: reading it, finding a column that takes marks, and filling that column."""

import codecs
import csv
import io
import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from pybench.errors import BenchError
from pybench.formats.versions import MB
from pybench.importers.gradebook_exports import (
    BlackboardExport,
    BrightspaceExport,
    CanvasExport,
    PlainExport,
)
from pybench.importers.grid_choices import PROPOSED, GridChoices
from pybench.importers.grids import GridKind, GridRow, TextGrid, heading_key, read_grid
from pybench.importers.moodle_worksheets import MoodleWorksheet
from pybench.typed_numbers import is_number, parse_number
from pybench.wording import quote

GRADEBOOK = GridKind("The gradebook", 16 * MB, max_rows=50_000, max_columns=5_000)

_EXPORTS = (CanvasExport, BlackboardExport, BrightspaceExport, MoodleWorksheet, PlainExport)
_HEADING_WITHIN = 10
_MOST_NAMED = 12


class Gradebook:
    def __init__(self, data: bytes, choices: GridChoices = PROPOSED) -> None:
        self._data = data
        self._grid = grid = read_grid(data, GRADEBOOK, choices)
        widest = max(map(_width, grid.rows[:_HEADING_WITHIN]), default=0)
        heading = grid.heading(lambda row: _width(row) == widest)
        below = [row for row in grid.rows if heading and row.line > heading.line]
        if not heading or not below or _width(heading) < 2:
            raise BenchError("The gradebook needs a row of headings, and a row for each learner.")
        self.heading = heading
        exports = (kind(heading, below) for kind in _EXPORTS)
        self.export: PlainExport = next(export for export in exports if export.fits())
        self.people = self.export.people

    @property
    def mark_columns(self) -> list[str]:
        """The headings to choose from: those that take marks, or if none is known to, all."""
        cells = self.heading.cells
        return [cells[at] for at in self.export.offered_columns] or list(filter(None, cells))

    def find(self, heading: str) -> int:
        """The column with this heading, or else the only one whose heading starts so."""
        cells, key = self.heading.cells, heading_key(heading)
        start = f"{heading.strip().casefold()} "
        starting = [at for at, cell in enumerate(cells) if cell.casefold().startswith(start)]
        found = (
            [at for at, cell in enumerate(cells) if cell and cell == heading.strip()]
            or [at for at, each in enumerate(self.export.keys) if key and each == key]
            or [at for at in self.export.mark_columns if at in starting]
            or starting
        )
        if len(found) != 1:
            known = _named([cells[at] for at in found] or self.mark_columns)
            problem = "several columns" if found else "no column"
            raise BenchError(f"The gradebook has {problem} {quote(heading)}. It has {known}.")
        return found[0]

    def column(self, heading: str) -> int:
        """Like `find`, but a column is refused if the platform would drop the marks in it."""
        column, cells = self.find(heading), self.heading.cells
        if refusal := self.export.refusal(column):
            others = _named([cells[at] for at in self.export.mark_columns])
            advice = f" Marks can go in {others}." if others else ""
            raise BenchError(f"The column {quote(cells[column])} {refusal}.{advice}")
        self.maximum(column)
        return column

    def maximum(self, column: int) -> float | None:
        """What the column is out of. None if the export does not say."""
        if not (stated := self.export.stated_maximum(column)):
            return None
        chosen, name = self._grid.choices.decimal, quote(self.heading.cells[column])
        values = {parse_number(stated, mark) for mark in ([chosen] if chosen else (".", ","))}
        readings = [value for value in values if math.isfinite(value)]
        if len(readings) != 1:
            raise BenchError(
                f"The maximum of {name} is {quote(stated)}, which cannot be read as one number. "
                "Write it in the export in plain digits."
            )
        if readings[0] <= 0:
            raise BenchError(f"The maximum of {name} is {stated}. Set it, and export again.")
        return readings[0]

    @cached_property
    def is_rewritten(self) -> bool:
        """Whether the filled file is a new CSV file, since this one would not be taken back."""
        grid, export = self._grid, self.export
        if not isinstance(grid, TextGrid) or not export.platform:
            return not isinstance(grid, TextGrid)
        is_utf8 = self._data.removeprefix(codecs.BOM_UTF8) == grid.text.encode(errors="replace")
        is_utf16 = self._data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return not (
            (is_utf8 or (is_utf16 and export.reads_utf16))
            and grid.separator in export.separators
            and self.heading.line == 1
            and all(len(row.cells) == len(self.heading.cells) for row in grid.rows)
        )

    def filled(self, column: int, marks: Mapping[int, str]) -> bytes:
        """The export with `marks`, by line, in one column. No other cell changes."""
        if self._has_decimal_commas(column):
            marks = {line: mark.replace(".", ",") for line, mark in marks.items()}
        if not self.is_rewritten:
            return self._grid.filled(column, marks)
        rows = [self.heading, *self.export.rows] if self.export.platform else self._grid.rows
        width, text = max(len(row.cells) for row in rows), io.StringIO()
        for row in rows:
            cells = list(map(row.cell, range(width)))
            cells[column] = marks.get(row.line, cells[column])
            csv.writer(text).writerow(cells)
        # Excel needs the byte order mark. Canvas would take it as a part of the first heading.
        return text.getvalue().encode("utf-8" if self.export.platform else "utf-8-sig")

    def upload_notes(self, column: int, filled: Sequence[GridRow]) -> list[str]:
        notes = self.export.upload_notes(column, filled)
        if self.is_rewritten and self.export.platform:
            notes.append(
                f"It is saved as CSV in UTF-8, with commas and the headings first, as "
                f"{self.export.platform} needs it."
            )
        elif self.is_rewritten:
            notes.append("It is saved as CSV, with the values of this one sheet.")
        return notes

    def _has_decimal_commas(self, column: int) -> bool:
        if not self.export.takes_decimal_comma():
            return False
        if chosen := self._grid.choices.decimal:
            return chosen == ","
        columns = {column, *self.export.number_columns}
        cells = {row.cell(at) for row in self.export.rows for at in columns}
        return any(is_number(cell, ",") and not is_number(cell, ".") for cell in cells)


def _width(row: GridRow) -> int:
    return sum(map(bool, row.cells))


def _named(headings: list[str]) -> str:
    return ", ".join(map(quote, headings[:_MOST_NAMED]))
