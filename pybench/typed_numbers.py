"""The one grammar of numbers, for the cells of tables and for what people type.

"0,015", " −0.02 ", "1e-3" and "1 250,5" all mean what they look like. A text is a number whole or
not at all: "01:03", "5 mV" and "10²" are none.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pybench.errors import BenchError

DecimalMark = Literal[".", ","]

_THOUSANDS = {".": ", '’", ",": ". '’"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}([{thousands}])\d{{3}}(?:\1\d{{3}})*+|\d++)(?:[{mark}]\d*+)?"
        rf"|[{mark}]\d++)(?:[eE][-+]?\d++)?"
    )
    for mark, thousands in _THOUSANDS.items()
}
_FOR_FLOAT = {mark: str.maketrans(mark, ".", thousands) for mark, thousands in _THOUSANDS.items()}
_FULL_WIDTH = {0xFF01 + at: 0x21 + at for at in range(94)}
_PLAIN = _FULL_WIDTH | str.maketrans("−–\u3000\xa0\u202f\u2009", "--    ", "\ufeff\u200b\u200e")
_COMMA_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_LISTED = re.compile(r"[^,;\s]+(?:[,\s]0\d\d(?![^,;\s]))*")
_MAX_LENGTH = 40
_MAX_TYPED = 1e100


def plain(text: str) -> str:
    """Undo what word processors and full-width keyboards do to signs, spaces and digits."""
    return text if text.isascii() else text.translate(_PLAIN)


def is_number(text: str, mark: DecimalMark | None = None) -> bool:
    """Whether `text` is a number with this decimal mark, or by default with either."""
    if mark is None:
        return is_number(text, ".") or is_number(text, ",")
    return _NUMBER[mark].fullmatch(plain(text)) is not None


def parse_number(text: str, mark: DecimalMark) -> float:
    """The value of `text`, or NaN if it is no number with this decimal mark."""
    return float(plain(text).translate(_FOR_FLOAT[mark])) if is_number(text, mark) else math.nan


def parse_numbers(texts: Sequence[str], mark: DecimalMark) -> list[float]:
    """`parse_number` of each text. On digits, signs and points alone, `float` has our grammar."""
    if mark == "." and re.fullmatch(r"[-+.0-9eE]*+", "".join(texts)):
        with suppress(ValueError):
            return list(map(float, texts))
    return [parse_number(text, mark) for text in texts]


def read_decimal(name: str, typed: str) -> float:
    """Read a number with a decimal point or comma. "1,250" could be either, and is refused."""
    text = plain(" ".join(typed.split()))
    if _COMMA_OR_THOUSANDS.fullmatch(text):
        either = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise BenchError(f"{name} is {text}, which is ambiguous: type {either}.")
    value = parse_number(text, "." if is_number(text, ".") else ",")
    if len(text) > _MAX_LENGTH or not abs(value) < _MAX_TYPED:
        raise _refusal(name, text, "a number")
    return value


def read_whole(name: str, typed: str) -> int:
    """Read a whole number, with or without marks between its thousands."""
    text = plain(" ".join(typed.split()))
    absent: DecimalMark = "," if "." in text else "."
    if len(text) > _MAX_LENGTH or re.search(f"[{absent}eE]", text) or not is_number(text, absent):
        raise _refusal(name, text, "a whole number")
    return int(text.translate(_FOR_FLOAT[absent]))


def read_wholes(name: str, typed: str) -> tuple[int, ...]:
    """Read a list of whole numbers. "1,8" is two, but "1,000" is one: nobody lists a "000"."""
    return tuple(read_whole(name, part) for part in _LISTED.findall(typed) or [""])


def read_decimals(name: str, typed: str) -> tuple[float, ...]:
    """Read a list of numbers. "0,5" could be one or two, unless semicolons part the list."""
    values: list[float] = []
    for part in re.split(r"\s*;\s*|,?\s+", typed.strip(",; \t")):
        pieces = part.split(",")
        if ";" in typed or len(pieces) == 1 or _COMMA_OR_THOUSANDS.fullmatch(part):
            pieces = [part]
        elif len(pieces) == 2 and is_number(part, ","):
            either = f"{'.'.join(pieces)} for one number, or {', '.join(pieces)} for two"
            raise BenchError(f"{name} is {part[:_MAX_LENGTH]}, which is ambiguous: type {either}.")
        if any(re.fullmatch(r"0\d\d", piece) for piece in pieces):
            raise BenchError(f"{name} has a mark between its thousands. Type it without.")
        values += [read_decimal(name, piece) for piece in pieces]
    return tuple(values)


def _refusal(name: str, text: str, kind: str) -> BenchError:
    return BenchError(
        f"{name} is {repr(text[:_MAX_LENGTH]) if text else 'empty'}, but must be {kind}."
    )
