"""Text tables as people save them: any usual separator, and a decimal point or comma."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from pybench.errors import BenchError
from pybench.wording import quote

MAX_ROWS = 20_000
MAX_LINE = 10_000
MAX_CELLS = 500_000

# The order settles a tie: "0,5" alone on a line is one number, and so is "0,5" in "w1 0,5".
_SEPARATORS = ("\t", ";", "|", " ", ",")
_SAMPLE_LINES = 200
_GAP = re.compile(r"\s*+[=:]\s*+|[,;]?\s++|[,;]$")
_FILLED_LINE = re.compile(r"\w|\.\.\.")
# "#1" is an ID where every line of values starts so, and otherwise a line that was commented out.
_NUMBERED = re.compile(r"^#(?=\d++[\t;|, ])")
_FRACTION = re.compile(r"\d[.,]\d")
_NUMBER = re.compile(r"[-+]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d++)?")
_NON_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_PLAIN = str.maketrans({"−": "-", "–": "-", "\ufeff": "", "\u200b": ""})


class CellRow(NamedTuple):
    line: int
    cells: list[str]
    comment: bool
    """It began with "#", as the header of `savetxt` does."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def lines_of(text: str) -> list[str]:
    if sum(map(text.count, (*_SEPARATORS, *":=\n\r"))) > MAX_CELLS:
        raise BenchError(f"The table has more cells than the limit of {MAX_CELLS:,}.")
    lines = text.splitlines()
    if max(map(len, lines), default=0) > MAX_LINE:
        raise BenchError(f"A line is longer than the limit of {MAX_LINE:,} characters.")
    return lines


def read_rows(text: str) -> list[CellRow]:
    """The rows that are not blank, split at the separator under which they read as numbers."""
    lines = list(map(plain, lines_of(text)))
    filled = list(islice(filter(_FILLED_LINE.search, lines), MAX_ROWS + 1))
    if len(filled) > MAX_ROWS:
        raise BenchError(f"The table has more rows than the limit of {MAX_ROWS:,}.")
    if all(map(_NUMBERED.match, filter(_FRACTION.search, filled))):
        lines, filled = ([_NUMBERED.sub("", line) for line in each] for each in (lines, filled))
    sample = filled[:_SAMPLE_LINES]
    digits = {separator: _digits(split_rows(sample, separator)) for separator in _SEPARATORS}
    # A title such as "Run 3" adds a few digits under another separator, and must not decide.
    separator = next(s for s in _SEPARATORS if digits[s] >= 0.8 * max(digits.values()))
    return list(split_rows(lines, separator))


def plain(text: str) -> str:
    """Undo what word processors and full-width keyboards do to signs, spaces and digits."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def value_of(cell: str) -> object:
    """A float, a boolean or None where `cell` spells one; otherwise the text itself."""
    if is_number(cell) or (cell.isascii() and _NON_FINITE.fullmatch(cell)):
        return float(cell.replace(",", "."))
    return _WORDS.get(cell.lower(), cell)


def check_decimal_marks(cells: Iterable[str]) -> None:
    """Refuse points beside commas: one of the two would have to mark thousands."""
    found = {mark: cell for cell in cells for mark in ".," if mark in cell and is_number(cell)}
    if len(found) > 1:
        raise BenchError(
            f"The decimal mark is ambiguous: the file has both {quote(found['.'])} and "
            f"{quote(found[','])}. Use one mark throughout."
        )


def split_rows(lines: list[str], separator: str) -> Iterator[CellRow]:
    import csv

    if separator == " ":
        records: Iterable[tuple[int, list[str]]] = (
            (number, _GAP.split(line.strip())) for number, line in enumerate(lines, 1)
        )
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        records = ((reader.line_num, record) for record in reader)
    try:
        for number, record in records:
            cells = [cell.strip().strip("\"'").strip() for cell in record]
            if not _FILLED_LINE.search("".join(cells)):
                continue
            comment = re.match(r"#(?![A-Z]+[/!?])", cells[0]) is not None  # "#N/A" is a value
            if comment:
                first = cells[0].lstrip("# ")
                cells = cells[1:] if separator == " " and not first else [first, *cells[1:]]
            yield CellRow(number, cells, comment)
    except csv.Error:
        raise BenchError("The table has a quotation mark that is never closed.") from None


def _digits(rows: Iterable[CellRow]) -> int:
    numbers = (cell for row in rows if not row.comment for cell in row.cells if is_number(cell))
    return sum(char.isdigit() for number in numbers for char in number)
