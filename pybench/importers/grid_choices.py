"""What a user can settle about reading a table, and the refusal that asks for it."""

from collections.abc import Sequence
from typing import Literal

from pybench.errors import BenchError
from pybench.record import Record
from pybench.typed_numbers import DecimalMark

GridChoice = Literal["sheet", "heading_row", "separator", "decimal", "encoding"]

# What to change in the file, for a caller that offers no choices.
_REMEDIES: dict[GridChoice, str] = {
    "sheet": "Save the one that you mean as a file of its own.",
    "heading_row": "Put the headings directly above the values.",
    "separator": "Separate the cells by semicolons or tabs.",
    "decimal": "Use one decimal mark throughout, and no mark for thousands.",
    "encoding": "Save it as CSV UTF-8.",
}


class GridChoices(Record, frozen=True):
    """Whatever is None is proposed from the file."""

    sheet: str | None = None
    heading_row: int | None = None
    """The line of the headings, from 1. With 0 there are none."""
    separator: str | None = None
    """One character. A space stands for any run of spaces."""
    decimal: DecimalMark | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        mark = self.separator
        if mark is not None and (len(mark) != 1 or mark in '"\r\n' or mark.isalnum()):
            raise BenchError("A separator is one character: no letter, digit or quotation mark.")
        if self.heading_row is not None and self.heading_row < 0:
            raise BenchError("The heading row is a line number, or 0 if there are no headings.")


PROPOSED = GridChoices()


class Unsettled(BenchError):
    """The table cannot be read until the user makes or changes `choice`."""

    def __init__(self, choice: GridChoice, cause: str, sheets: Sequence[str] = ()) -> None:
        super().__init__(f"{cause} {_REMEDIES[choice]}")
        self.choice, self.cause, self.sheets = choice, cause, sheets
