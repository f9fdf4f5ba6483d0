"""Numbers as learners type them: with a decimal comma, a true minus sign or stray spaces."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal

from pybench.errors import BenchError, check_length

Unit = Literal["error", "count", "percent"]

MAX_TYPED = 60
_SIGNS = str.maketrans("−–—‐٫٬’", "----.''")
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?(?!0)\d{1,3}([,.' ])\d{3}(\1\d{3})*")
_EXAMPLES: dict[Unit, str] = {"error": "0.015 or 0,015", "count": "1600", "percent": "12.5"}


def read_number(typed: str, unit: Unit = "error") -> Decimal:
    """The number in `typed`, with as many places as were typed.

    "1,600" is sixteen hundred as a count, which has no fraction. As anything else it could also be
    1.6, and is refused.
    """
    check_length("The answer", typed, MAX_TYPED)
    # NFKC would turn the exponent of "10²" into one more digit.
    plain = unicodedata.normalize("NFKC", re.sub("[²³¹⁰-⁹]", "^", typed)).translate(_SIGNS)
    text = re.sub(r"^([+-]) ", r"\1", " ".join(plain.split()))
    if unit == "percent":
        text = text.removesuffix("%").rstrip()
    if not text:
        raise BenchError(f"Type a number, such as {_EXAMPLES[unit]}.")
    if grouped := _THOUSANDS.fullmatch(text):
        whole = text.replace(grouped[1], "")
        if unit == "count":
            return Decimal(whole)
        if grouped[1] == "," and not grouped[2]:
            fraction = text.replace(",", ".")
            raise BenchError(f"“{text}” could mean {fraction} or {whole}. Type one of those.")
    if not _DECIMAL.fullmatch(text):
        raise BenchError(f"“{typed.strip()}” is not one number, such as {_EXAMPLES[unit]}.")
    number = Decimal(text.replace(",", "."))
    if unit == "count" and number != number.to_integral_value():
        raise BenchError(f"“{text}” is not a whole number, and this is a count.")
    return number


def write_number(value: Decimal | float, places: int = 4) -> str:
    """`value` to `places` decimals, with a true minus sign and never as −0."""
    return f"{value:z,.{places}f}".replace("-", "−")
