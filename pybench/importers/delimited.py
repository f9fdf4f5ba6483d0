"""Tables of text, such as class lists and gradebooks. No cell is ever read as a number."""

import csv
import io
import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from pybench.errors import BenchError
from pybench.formats import documents, versions

_SEPARATORS = "\t;,\uff0c\u3001\u060c"  # the last three: Chinese, Japanese and Arabic commas


class TextRow(NamedTuple):
    line: int
    """The line on which the row ends, from 1."""
    cells: list[str]
    start: int
    """Where the row begins in the text."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def table_text(data: bytes, name: str, limit: int) -> str:
    """`name` starts a sentence, as in "The class list"."""
    if len(data) > limit:
        raise BenchError(f"{name} is larger than {limit // versions.MB} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise BenchError(f"{name} is not text. Save it as CSV.")
    try:
        return documents.as_text(data, "strict")
    except UnicodeError:
        raise BenchError(f"{name} is not UTF-8. Save it as CSV UTF-8.") from None


class TextTable:
    """The rows that are not blank, without the spaces around each cell."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.separator = _separator(text)
        self.rows: list[TextRow] = []
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        start = 0
        try:
            for cells in reader:
                if any(cells := [cell.strip() for cell in cells]):
                    self.rows.append(TextRow(reader.line_num, cells, start))
                start = lines.tell()
        except csv.Error as error:
            raise BenchError(f"{name} cannot be read at line {reader.line_num}: {error}.") from None

    def filled(self, column: int, values: Mapping[int, str]) -> str:
        """The text with new cells in one column, by the row's line. Nothing else changes."""
        cell = re.compile(f' *"(?:[^"]|"")*+"|[^{self.separator}\r\n]*')
        parts, done = [], 0
        for row in (row for row in self.rows if row.line in values):
            start = end = row.start
            for at in range(min(column + 1, len(row.cells))):
                start = end + bool(at)
                end = next(cell.finditer(self.text, start)).end()
            value = values[row.line]
            if missing := max(0, column + 1 - len(row.cells)):
                start = end
            if self.text[start:end].endswith('"') or self.separator in value:
                value = f'"{value}"'
            parts += [self.text[done:start], self.separator * missing, value]
            done = end
        return "".join([*parts, self.text[done:]])


def encoded_like(text: str, original: bytes) -> bytes:
    return text.encode(json.detect_encoding(original))


def heading_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, heading.casefold()))


def _separator(text: str) -> str:
    """The separator that most lines hold outside quotes."""
    lines = re.sub(r'"[^"]*"', "", text).splitlines()
    return max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
