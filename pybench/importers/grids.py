"""The one table reader: a text file or a workbook becomes a grid of text.

What the user has not chosen is proposed from the file. Where that would be a guess, the reader
raises `Unsettled`, which names the choice that settles it.
"""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from pybench.errors import BenchError
from pybench.formats.documents import as_text
from pybench.formats.versions import MB
from pybench.importers import workbooks
from pybench.importers.foreign import refuse_foreign
from pybench.importers.grid_choices import PROPOSED, GridChoices, Unsettled
from pybench.typed_numbers import DecimalMark, is_number, parse_numbers
from pybench.wording import listing, quote

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

TOP_ROWS = 1_000
"""Titles, an instrument's preamble and the headings stand within this many rows."""

_LINE = re.compile(r"(?!\Z)[^\r\n]*+(?:\r*+\n|\r|\Z)")
_QUOTED = re.compile(r'"[^"]*+"')
# The order settles a tie. The last are the commas of Chinese, Japanese and Arabic.
_FOR_NUMBERS, _FOR_TEXT = "\t;| ,\uff0c", "\t;,|\uff0c\u3001\u060c"
_SAMPLE_LINES, _SAMPLE_LENGTH = 60, 1_000
_MARK_NAMES = {".": "point", ",": "comma"}
_READS_BOTH_WAYS = re.compile(r"\D?[1-9]\d{0,2}[.,]\d{3}")


class GridKind(NamedTuple):
    """What a caller reads, and within which limits."""

    name: str
    """It starts a sentence, as in "The class list"."""
    max_bytes: int
    max_rows: int
    """Without the `TOP_ROWS` that are allowed for headings and remarks."""
    max_columns: int
    numbers: int = 0
    """How many numbers a row holds at least. They show which separator is the right one."""

    def too_many_rows(self) -> BenchError:
        return BenchError(f"{self.name} has more rows than the limit of {self.max_rows:,}.")


class GridRow(NamedTuple):
    line: int
    """The line on which it starts, or its row in a workbook, from 1."""
    cells: list[str]
    """Without the spaces around each."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Grid:
    """The rows that are not blank. `rows` holds them all, and iterating holds one at a time."""

    separator: str | None = None
    """None in a workbook."""
    sheet: str | None = None
    sheets: Sequence[str] = ()
    """The sheets of a workbook that could be chosen."""

    def __init__(self, kind: GridKind, choices: GridChoices) -> None:
        self.kind, self.choices = kind, choices

    def __iter__(self) -> Iterator[GridRow]:
        most_rows, most_columns = self.kind.max_rows + TOP_ROWS, self.kind.max_columns
        for line, record in self._records():
            if not any(cells := list(map(str.strip, record))):
                continue
            if (most_rows := most_rows - 1) < 0:
                raise self.kind.too_many_rows()
            if any(cells[most_columns:]):
                raise BenchError(
                    f"Line {line} has more columns than the limit of {most_columns:,}."
                )
            yield GridRow(line, cells)

    @cached_property
    def rows(self) -> list[GridRow]:
        return list(self)

    def heading(self, fits: Callable[[GridRow], object]) -> GridRow | None:
        """The row that the user chose for the headings, or else the first that `fits`."""
        if (line := self.choices.heading_row) is None:
            return next(filter(fits, islice(self, TOP_ROWS)), None)
        found = next((row for row in self if row.line >= line), None)
        if line and (found is None or found.line != line):
            raise Unsettled("heading_row", f"Line {line} holds no headings: it is empty.")
        return found if line else None

    def numbers(self, rows: Sequence[GridRow], columns: Sequence[int]) -> list[list[float]]:
        """The values of each of `columns` in `rows`, with NaN where a cell is no number."""
        texts = [[row.cell(column) for row in rows] for column in columns]
        mark = self.decimal_mark(rows, texts)
        return [parse_numbers(cells, mark) for cells in texts]

    def decimal_mark(
        self, rows: Sequence[GridRow], columns: Sequence[Sequence[str]]
    ) -> DecimalMark:
        """The mark that was chosen, or that the cells of `columns` leave no doubt about.

        A refusal names lines and quotes no number, which might belong to a sealed row.
        """
        if self.choices.decimal:
            return self.choices.decimal
        if self.separator in (",", None) and not any("," in "".join(cells) for cells in columns):
            return "."
        point, comma = (_first_needing(mark, columns) for mark in (".", ","))
        if point is not None and comma is not None:
            raise Unsettled(
                "decimal",
                f"The decimal mark is ambiguous: line {rows[point].line} has a point, and "
                f"line {rows[comma].line} a comma.",
            )
        certain = point is not None or comma is not None
        mark: DecimalMark = (
            "," if (comma is not None if certain else self.separator == ";") else "."
        )
        # Pasted cells look as the spreadsheet showed them, where 1.250 is often a whole number.
        unproven = (
            not certain
            and self.separator == "\t"
            and self.kind.numbers > 1
            and _first_needing(".", [[cell for row in rows for cell in row.cells]]) is None
        )
        for cells in columns:
            if doubt := _doubtful(cells, mark, certain, unproven):
                raise Unsettled(
                    "decimal",
                    f"On line {rows[doubt[0]].line} it is ambiguous whether a "
                    f"{_MARK_NAMES[doubt[1]]} marks decimals or thousands.",
                )
        return mark

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with new cells in one column, by the row's line. No other cell changes."""
        raise BenchError(
            f"{self.kind.name} is a workbook, which cannot be filled in. Give it as CSV."
        )

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        raise NotImplementedError


class TextGrid(Grid):
    separator: str

    def __init__(
        self, text: str, kind: GridKind, choices: GridChoices = PROPOSED, encoding: str = "utf-8"
    ) -> None:
        super().__init__(kind, choices)
        self.text, self._encoding = text, encoding
        if max(text.count("\n"), text.count("\r")) > 3 * (kind.max_rows + TOP_ROWS):
            raise kind.too_many_rows()
        self.separator = choices.separator or _separator(_sample(text), kind.numbers)

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        text, separator = self.text, self.separator
        cell = re.compile(f'(?: *"(?:[^"]|"")*+")?[^{re.escape(separator)}\r\n]*')
        starts = [line.start() for line in _LINE.finditer(text)]
        parts, done = [], 0
        for row in (row for row in self.rows if row.line in values):
            start = end = starts[row.line - 1]
            for at in range(min(column + 1, len(row.cells))):
                start = end + bool(at)
                end = next(cell.finditer(text, start)).end()
            value = values[row.line]
            if missing := max(0, column + 1 - len(row.cells)):
                start = end
            if text[start:end].endswith('"') or not {separator, *'"\r\n'}.isdisjoint(value):
                value = '"' + value.replace('"', '""') + '"'
            parts += [text[done:start], separator * missing, value]
            done = end
        return "".join([*parts, text[done:]]).encode(self._encoding)

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for found in _LINE.finditer(self.text):
                line = found[0]
                if self.separator == " ":
                    line = line.replace("\t", " ").strip() + "\n"
                taken.append(line)
                yield line

        number = 1
        try:
            for record in csv.reader(lines(), delimiter=self.separator, skipinitialspace=True):
                if len(taken) > 1:
                    self._check_quotes(taken)
                yield number, record
                number += len(taken)
                taken.clear()
        except csv.Error:
            cause = "a quotation mark that is not closed" if taken[1:] else "a cell past the limit"
            raise BenchError(f"{self.kind.name} has {cause}, on line {number}.") from None

    def _check_quotes(self, lines: list[str]) -> None:
        """A quotation mark that is left open would swallow the rows below it without a word."""
        next(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True))
        counts = (sum(is_number(cell.strip()) for cell in s.split(self.separator)) for s in lines)
        if self.kind.numbers and sum(count >= self.kind.numbers for count in counts) > 1:
            raise csv.Error


class _WorkbookGrid(Grid):
    def __init__(self, data: bytes, kind: GridKind, choices: GridChoices) -> None:
        super().__init__(kind, choices)
        sheets = workbooks.read_sheets(data, kind.max_bytes)
        self.sheets = names = [name for name in sheets if self._may_fit(sheets[name])] or [*sheets]
        found = [
            n for n in names if choices.sheet is None or n.casefold() == choices.sheet.casefold()
        ]
        if len(found) != 1:
            lacks = f"no sheet {quote(choices.sheet)}" if choices.sheet else "several sheets"
            held = listing([quote(name) for name in names[:12]])
            raise Unsettled("sheet", f"The workbook has {lacks}. It has {held}.", names)
        self.sheet, self._cells = found[0], sheets[found[0]]

    def _may_fit(self, sheet: "CalamineSheet") -> bool:
        """A sheet of notes is no choice where numbers are wanted."""
        rows = islice(workbooks.rows_as_text(sheet, "."), TOP_ROWS)
        return any(sum(map(is_number, cells)) >= self.kind.numbers for _, cells in rows)

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        return workbooks.rows_as_text(self._cells, self.choices.decimal or ".")


def read_grid(data: bytes, kind: GridKind, choices: GridChoices = PROPOSED) -> Grid:
    """The table in a file: text with any usual separator, or a sheet of .xlsx, .xls or .ods."""
    if len(data) > kind.max_bytes:
        raise BenchError(f"{kind.name} is larger than the limit of {kind.max_bytes // MB} MB.")
    if workbooks.is_workbook(data):
        return _WorkbookGrid(data, kind, choices)
    refuse_foreign(data, "", "a table")
    if not may_be_table(data):
        raise BenchError(f"{kind.name} is JSON, a web page or a binary file, and not a table.")
    text, encoding = decode(data, kind, choices)
    return TextGrid(text, kind, choices, encoding)


def may_be_table(data: bytes) -> bool:
    """False for what starts as JSON, HTML or a binary file does, unless it is a workbook."""
    head = as_text(data[:4096])
    other = re.match(r'\s*+(\{\s*+"|\[\s*+[\[{]|<(!doctype|html|\?xml))', head, re.I)
    return workbooks.is_workbook(data) or not (other or re.search(r"\0", head))


def decode(data: bytes, kind: GridKind, choices: GridChoices = PROPOSED) -> tuple[str, str]:
    """The text and its encoding. That is the chosen one, or else UTF-8 or UTF-16."""
    encoding = choices.encoding or json.detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError:
        wanted = choices.encoding or "UTF-8"
        raise Unsettled("encoding", f"{kind.name} is not {wanted} text.") from None
    except LookupError:
        raise Unsettled("encoding", f"There is no encoding called {quote(encoding)}.") from None


def heading_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, heading.casefold()))


def _sample(text: str) -> list[str]:
    """Lines from all over `text`. Between quotation marks, only digits are kept."""
    step = len(text) // _SAMPLE_LINES if len(text) > 10 * _SAMPLE_LENGTH else 0
    lines, at = [], 0
    while found := _LINE.match(text, at):
        line = _QUOTED.sub(
            lambda quoted: re.sub(r'[^\d"]', "", quoted[0]), found[0][:_SAMPLE_LENGTH]
        )
        lines.append(line.strip("\r\n"))
        skipped = _LINE.match(text, found.end() + step) if step else found
        at = skipped.end() if skipped else len(text)
    return lines


def _separator(lines: list[str], numbers: int) -> str:
    """The separator under which the most digits stand in numbers, or else that most lines hold."""
    digits = {
        mark: sum(_digits(s, mark, numbers) for s in lines) for mark in _FOR_NUMBERS if numbers
    }
    if best := max(digits.values(), default=0):
        # A title such as "Run 3" adds a few digits under another separator, and must not decide.
        return next(mark for mark, count in digits.items() if count >= 0.8 * best)
    return max(_FOR_TEXT, key=lambda mark: sum(mark in line for line in lines))


def _digits(line: str, separator: str, numbers: int) -> int:
    """None count if the split leaves too few numbers, or leaves a surer separator in a cell."""
    cells = [cell.strip().strip('"') for cell in line.split(separator)]
    found = [cell for cell in cells if is_number(cell) and not cell.endswith(",")]
    surer = set("\t;|, ".partition(separator)[0]) if separator.isascii() else set()
    if len(found) < numbers or any(surer.intersection(cell) for cell in {*cells} - {*found}):
        return 0
    return sum(map(str.isdigit, "".join(found)))


def _first_needing(mark: DecimalMark, columns: Sequence[Sequence[str]]) -> int | None:
    """The first row with a cell that is a number only if `mark` is the decimal mark."""
    other: DecimalMark = "." if mark == "," else ","
    found = (
        at
        for cells in columns
        for at, cell in enumerate(cells)
        if mark in cell or cell.count(other) > 1 or not cell.isascii()
        if is_number(cell, mark) and not is_number(cell, other)
    )
    return next(found, None)


def _doubtful(
    cells: Sequence[str], mark: DecimalMark, certain: bool, unproven: bool
) -> tuple[int, str] | None:
    """The row and the mark of a cell like "1,250", if its column does not show what it means."""
    other = "." if mark == "," else ","
    grouped = [at for at, cell in enumerate(cells) if other in cell and is_number(cell)]
    if grouped and all(_READS_BOTH_WAYS.fullmatch(cells[at]) for at in grouped):
        return grouped[0], other
    if unproven or (not certain and any(map(str.isdecimal, cells))):  # as in 900, 1.000, 1.100
        return next(((at, mark) for at, s in enumerate(cells) if mark in s and is_number(s)), None)
    return None
