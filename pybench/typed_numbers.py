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


def read_decimals(name: str, typed: str) -> tuple[float, ...]:
    """Read a list of numbers. "0,5" could be one or two, unless semicolons part the list."""
    values: list[float] = []
    for part in re.split(r"\s*;\s*|,?\s+", typed.strip(",; \t")):
        pieces = part.split(",")
        if ";" in typed or len(pieces) == 1 or _COMMA_OR_THOUSANDS.fullmatch(part):
            pieces = [part]
        elif len(pieces) == 2 and _DECIMAL.fullmatch(part):
            either = f"{'.'.join(pieces)} for one number, or {', '.join(pieces)} for two"
            raise BenchError(f"{name} is {part[:_MAX_LENGTH]}, which is ambiguous: type {either}.")
        if any(re.fullmatch(r"0\d\d", piece) for piece in pieces):
            raise BenchError(f"{name} has a mark between its thousands. Type it without.")
        values += [read_decimal(name, piece) for piece in pieces]
    return tuple(values)


def _tidy(name: str, typed: str, pattern: re.Pattern[str], kind: str) -> str:
    text = " ".join(typed.split()).replace("−", "-").replace("–", "-")
    if not text:
        raise BenchError(f"{name} is empty, but must be {kind}.")
    if len(text) > _MAX_LENGTH or not pattern.fullmatch(text):
        raise BenchError(f"{name} is {text[:_MAX_LENGTH]!r}, but must be {kind}.")
    return text
