"""What a cell of a table of measurements holds: a number, a date, a clock time, a unit…"""

import re
from typing import Literal

from pybench.typed_numbers import is_number

ValueKind = Literal["numbers", "dates", "clock times"]

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?\.?[- ]{_MONTH}[- ]\d\d|{_MONTH} \d\d?, \d\d)", re.I
)
_CLOCK_TIME = re.compile(r"\d{1,3}(?::\d\d){1,2}(?:[.,]\d+)?(?: ?[ap]m)?", re.I)
_MISSING = re.compile(r"<?n[./]?a\.?>?|nan|null|none|-+|\?|#[a-z]+[/!?].*", re.I)
_UNIT = (
    r"(?:[pnuµμmckMG]?(?:V|A|W|Hz|Pa|m|g|s|N|J|[lL]|[oO]hm|Ω|mol|bar)"
    r"|K|°?[CF]|[dD]eg ?[CF]?|rad|ppm|ppb|%|pct|dB|rpm|lux|psi|min|h|hPa)"
)
_LONE_UNIT = re.compile(rf"\(.+\)|\[.+\]|{_UNIT}(?:/{_UNIT})?|[sS]ec(?:onds)?|[vV]olts?")
_WITH_UNIT = re.compile(rf"(.+?) ?(?:\((.+)\)|\[(.+)\]| / (.+)|[_/]({_UNIT}))")


def value_kind(cell: str) -> ValueKind | None:
    if is_number(cell):
        return "numbers"
    return "dates" if _DATE.match(cell) else "clock times" if _CLOCK_TIME.fullmatch(cell) else None


def is_missing(cell: str) -> bool:
    """Whether `cell` is a word such as NA, or a spreadsheet's error such as #DIV/0!."""
    return _MISSING.fullmatch(cell) is not None


def is_unit(cell: str) -> bool:
    return _LONE_UNIT.fullmatch(cell) is not None


def split_unit(heading: str) -> tuple[str, str]:
    """The name and the unit in "mass (kg)", "mass [kg]", "mass / kg" or "mass_kg"."""
    found = _WITH_UNIT.fullmatch(heading[:200])
    return (found[1], found[found.lastindex or 0]) if found else (heading, "")


def masked(cell: str) -> str:
    """`cell` without its digits. Any row may end up sealed, so no measured value is shown."""
    return cell if cell == "#DIV/0!" else re.sub(r"\d", "#", cell)
