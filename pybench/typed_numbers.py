"""Numbers as people type them: "0,015", " −0.02 " and "1e-3" all mean what they look like."""

import re

from pybench.errors import BenchError

_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
_WHOLE = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([ ,.'’]\d{3})+)")
_COMMA_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_LISTED = re.compile(r"[^,;\s]+(?:[,\s]0\d\d(?![^,;\s]))*")
_MAX_LENGTH = 40


def read_decimal(name: str, typed: str) -> float:
    """Read a number with a decimal point or comma. "1,250" could be either, and is refused."""
    text = _tidy(name, typed, _DECIMAL, "a number")
    if _COMMA_OR_THOUSANDS.fullmatch(text):
        either = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise BenchError(f"{name} is {text}, which is ambiguous: type {either}.")
    return float(text.replace(",", "."))


def read_whole(name: str, typed: str) -> int:
    """Read a whole number, with or without marks between its thousands."""
    return int(re.sub(r"[ ,.'’]", "", _tidy(name, typed, _WHOLE, "a whole number")))


def read_wholes(name: str, typed: str) -> tuple[int, ...]:
    """Read a list of whole numbers. "1,8" is two, but "1,000" is one: nobody lists a "000"."""
    return tuple(read_whole(name, part) for part in _LISTED.findall(typed) or [""])


def _tidy(name: str, typed: str, pattern: re.Pattern[str], kind: str) -> str:
    text = " ".join(typed.split()).replace("−", "-").replace("–", "-")
    if not text:
        raise BenchError(f"{name} is empty, but must be {kind}.")
    if len(text) > _MAX_LENGTH or not pattern.fullmatch(text):
        raise BenchError(f"{name} is {text[:_MAX_LENGTH]!r}, but must be {kind}.")
    return text
