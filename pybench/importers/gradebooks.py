"""A course platform's gradebook export: who is in it, and filling one of its columns."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from pybench.errors import BenchError
from pybench.formats.versions import MB
from pybench.importers.class_lists import POINTS_ROW, name_columns, not_a_learner
from pybench.importers.grids import GridKind, GridRow, heading_key, read_grid
from pybench.importers.platforms import Uploader
from pybench.typed_numbers import read_decimal
from pybench.wording import quote

MAX_GRADEBOOK_BYTES = 16 * MB

_NAME = "The gradebook"
_HEADING_WITHIN = 10
# How Canvas, Brightspace and Blackboard head a column that takes marks.
_TAKES_MARKS = re.compile(r".+ \(\d+\)|.+ Points Grade( <.*>)?|.+\] ?\|\d+")
_MAXIMUM_IN_HEADING = re.compile(r"(?:MaxPoints:|\[Total Pts: )(\d+(?:[.,]\d+)?)")
_PARTICIPANT = re.compile(r"\D{3,}(\d+)")
_DECIMAL_COMMA = re.compile(r"\d+,\d\d?")
# As in 1,000.00 or 1.000,00, where the decimals leave no doubt.
_THOUSANDS_MARK = re.compile(r"(?<=\d)[\s,.'’](?=\d{3}[.,]\d\d$)")


class Gradebook:
    def __init__(self, data: bytes) -> None:
        self._table = read_grid(data, GridKind(_NAME, MAX_GRADEBOOK_BYTES, 100_000, 10_000))
        rows = self._table.rows
        widths = [sum(map(bool, row.cells)) for row in rows[:_HEADING_WITHIN]]
        if len(rows) < 2 or max(widths) < 2:
            raise BenchError("The gradebook needs a row of headings, and a row for each learner.")
        at = widths.index(max(widths))
        self.heading = rows[at]
        below = rows[at + 1 :]
        self._points = [row for row in below if not_a_learner(self.heading, row) == POINTS_ROW]
        self.people = [row for row in below if not not_a_learner(self.heading, row)]
        self._keys = list(map(heading_key, self.heading.cells))
        self._accounts = self._find_accounts()

    @property
    def mark_columns(self) -> list[str]:
        """The headings that look as if they take marks; if none does, every heading."""
        cells = self.heading.cells
        return list(filter(_takes_marks, cells)) or list(filter(None, cells))

    @property
    def identity_columns(self) -> list[int]:
        """The columns that may say who a row is about."""
        return [at for at, cell in enumerate(self.heading.cells) if not _takes_marks(cell)]

    def name_of(self, row: GridRow) -> str:
        columns = name_columns(self.heading) or [1 if self._is_worksheet else 0]
        return " ".join(map(row.cell, columns)).strip() or f"line {row.line}"

    def column(self, heading: str) -> int:
        """The column with this heading, or else the only one whose heading starts so."""
        cells, key = self.heading.cells, heading_key(heading)
        found = (
            [at for at, cell in enumerate(cells) if cell == heading.strip()]
            or [at for at, each in enumerate(self._keys) if key and each == key]
            or [
                at
                for at, cell in enumerate(cells)
                if key and cell.casefold().startswith(f"{heading.strip().casefold()} ")
                if cell in self.mark_columns
            ]
        )
        if len(found) != 1:
            known = ", ".join(map(quote, [cells[at] for at in found] or self.mark_columns[:12]))
            problem = "several columns" if found else "no column"
            raise BenchError(f"The gradebook has {problem} {quote(heading)}. It has {known}.")
        return found[0]

    def maximum(self, column: int) -> float | None:
        """What the column is out of, where the export says so."""
        stated = _MAXIMUM_IN_HEADING.findall(self.heading.cells[column])
        stated += [row.cell(column) for row in self._points[:1]]
        if self._is_worksheet:
            stated += [row.cell(column + 1) for row in self.people[:1]]
        with suppress(BenchError):
            return read_decimal("The maximum", _ungrouped(stated[0]) if stated else "") or None
        return None

    def row_of(self, uploader: Uploader) -> GridRow | None:
        """The row of the account that uploaded a file."""
        ids = uploader.aliases if uploader.platform == "Blackboard" else [uploader.id]
        rows = (self._accounts.get((uploader.platform, each.casefold())) for each in ids)
        return next(filter(None, rows), None)

    def filled(self, column: int, marks: Mapping[int, str]) -> bytes:
        """The export with `marks`, by line, in one column. Every other byte stays."""
        numeric = {at for at, cell in enumerate(self.heading.cells) if _takes_marks(cell)}
        numeric |= {column, column + 1 if self._is_worksheet else column}
        cells = (_ungrouped(row.cell(at)) for row in self._table.rows for at in numeric)
        if any(map(_DECIMAL_COMMA.fullmatch, cells)):
            marks = {line: mark.replace(".", ",") for line, mark in marks.items()}
        return self._table.filled(column, marks)

    @cached_property
    def _is_worksheet(self) -> bool:
        """Moodle's words follow the site's language, so this goes by their shape: a heading like
        "Last modified (grade)", and a first column like "Participant 123"."""
        return any(re.fullmatch(r".+\(\D+\)", cell) for cell in self.heading.cells) and all(
            _PARTICIPANT.fullmatch(row.cell(0)) for row in self.people
        )

    def _find_accounts(self) -> dict[tuple[str, str], GridRow]:
        accounts = {}
        for row in self.people:
            if self._is_worksheet and (participant := _PARTICIPANT.fullmatch(row.cell(0))):
                accounts["Moodle", participant[1]] = row
            for platform, heading in (("Canvas", "id"), ("Blackboard", "username")):
                if heading in self._keys:
                    accounts[platform, row.cell(self._keys.index(heading)).casefold()] = row
        return accounts


def _ungrouped(number: str) -> str:
    return _THOUSANDS_MARK.sub("", number)


def _takes_marks(heading: str) -> bool:
    return bool(_TAKES_MARKS.fullmatch(heading)) or heading_key(heading) == "grade"
