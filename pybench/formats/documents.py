"""Reading and writing JSON files. A file is parsed within limits, and a fault names its field."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np

from pybench import codec
from pybench.errors import BenchError
from pybench.formats.versions import (
    FORMATS,
    MAX_BYTES,
    MB,
    header,
    misplaced,
    named_format,
    titles,
    upgrade,
)
from pybench.maths.tasks import Table
from pybench.wording import quote

T = TypeVar("T")
OnObject = Callable[[dict[str, Any]], object]
"""Gives what stands for a JSON object, as soon as that is parsed."""

MAX_DEPTH = 32
MAX_VALUES = 8_000_000


_STATED = ("id", "time", "architecture", "experiment", "number", "previous")
_FORMAT = re.compile(r'"format"\s*+:\s*+"(pybench-[a-z-]{1,40})"')
_PEEK = 4096


def write_document(format: str, record: object, tables: Sequence[Table] = ()) -> bytes:
    """Indented JSON in UTF-8. Every float is written with the digits that restore its bits.

    `tables` are those that `record` is on.
    """
    fields = header(format) | codec.to_builtins(record) | ({"tables": tables} if tables else {})
    return msgspec.json.format(codec.encode(fields), indent=2) + b"\n"


def read_document(data: bytes, format: str, type: type[T], tables: Iterable[Table] = ()) -> T:
    """Decode a file as `type`. `tables` are those that the caller holds already."""
    return convert(load_document(data, format), type, tables=tables)


def load_document(
    data: bytes, format: str, *also: str, on_object: OnObject | None = None
) -> dict[str, Any]:
    """The fields of a file of one of the given kinds, once its version is known to be ours."""
    check_size(data, format)
    if as_text(data[:_PEEK]).lstrip()[:1] not in ("{", "[", ""):
        raise BenchError(f"This is not {titles(format, *also)}: it is not a JSON file.")
    parsed = parse_json(data, on_object)
    if isinstance(parsed, msgspec.Struct):  # `on_object` took the file itself for one of its parts
        parsed = parse_json(data)
    return upgrade(parsed, format, *also)


def format_of(data: bytes) -> str | None:
    """The bench format that `data` names, or None if it names none or cannot be read."""
    try:
        return named_format(parse_json(data))
    except BenchError:
        return None


def as_text(data: bytes, errors: str = "replace") -> str:
    """Text in any Unicode encoding, without its byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def check_size(data: bytes, format: str) -> None:
    """Refuse a file that is too large for its kind, before any work is spent on it."""
    kind = FORMATS[format]
    if len(data) > kind.max_bytes:
        named = _FORMAT.search(as_text(data[:_PEEK]))
        if named and named[1] != format and FORMATS.get(named[1], kind).max_bytes > kind.max_bytes:
            raise misplaced(named[1], format)
        raise BenchError(
            f"The file has {len(data):,} bytes; the limit for {kind.title} "
            f"is {kind.max_bytes // MB} MB."
        )


def parse_json(data: bytes, on_object: OnObject | None = None) -> Any:
    """Parse JSON with no duplicate key. NaN and 1e999 pass, so that their field can be named."""
    if len(data) > MAX_BYTES:
        raise BenchError(f"The file has {len(data):,} bytes; the limit is {MAX_BYTES // MB} MB.")
    hook = (lambda pairs: on_object(unique_keys(pairs))) if on_object else unique_keys
    try:
        text = as_text(data, "strict")
        if not text or text.isspace():
            raise BenchError("The file is empty.")
        if check_structure(text.encode()) > 0:
            raise BenchError("The file is truncated: it ends before its brackets close.")
        value = json.loads(text, object_pairs_hook=hook, parse_int=_integer)
        if "\\ud" in text or "\\uD" in text:
            msgspec.json.encode(value)  # half a surrogate pair could never be written again
    except UnicodeError:
        raise BenchError("The file is not valid UTF-8 text. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise BenchError(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    return value


def check_structure(data: bytes) -> int:
    """Bound the nesting and the number of values unparsed. Return how many brackets stay open."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, bytes(set(range(256)) - set(b'"[]{},'))).replace(b'""', b"")
    codes = np.frombuffer(marks, np.uint8)
    codes = codes[~np.logical_xor.accumulate(codes == ord('"'))]  # drop what is inside strings
    opens = (codes == ord("[")) | (codes == ord("{"))
    if np.count_nonzero(opens | (codes == ord(","))) > MAX_VALUES:
        raise BenchError(f"The file holds more values than the limit of {MAX_VALUES:,}.")
    closes = (codes == ord("]")) | (codes == ord("}"))
    # The depth moves in steps of one, so it passes the limit long before a byte overflows.
    depth = np.cumsum(opens.view(np.int8) - closes.view(np.int8), dtype=np.int8)
    if depth.max(initial=0) > MAX_DEPTH:
        raise BenchError(f"The file is nested more deeply than the limit of {MAX_DEPTH} levels.")
    return int(np.count_nonzero(opens)) - int(np.count_nonzero(closes))


def unique_keys(pairs: list[tuple[str, T]]) -> dict[str, T]:
    """Refuse a key that occurs twice: two readers could each believe another of its values."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise BenchError(f"The file has the duplicate key {quote(key)}.")
    return fields


def convert(value: object, type: type[T], path: str = "", tables: Iterable[Table] = ()) -> T:
    """Validate parsed JSON as `type`. `path` says where in the file `value` stands.

    A scenario gets its table from `tables`, or from the file's own field of that name.
    """
    held = value.get("tables") if isinstance(value, dict) and not path else None
    own = convert(held, list[Table], "tables") if held else []
    try:
        record = codec.Decoder([*tables, *own]).convert(value, type)
    except msgspec.ValidationError as error:
        field, problem = describe(error, path)
        raise BenchError(f"Field {field} {problem}" if field else f"The file {problem}") from None
    if missing := unstated(record, value):
        raise BenchError(f"Field {missing} is missing.")
    return record


def unstated(record: object, fields: object) -> str | None:
    """A field that identifies `record`, for which a default stood in because `fields` lacks it.

    An invented ID would make one record a new one each time that its file is opened.
    """
    if isinstance(record, msgspec.Struct) and isinstance(fields, dict):
        for name in _STATED:
            if name not in fields and name in record.__struct_fields__:
                return name
    return None


def describe(error: msgspec.ValidationError, path: str = "") -> tuple[str, str]:
    """The field that failed validation, and the rest of a sentence that starts with its name."""
    message, _, place = str(error).rpartition(" - at `$")
    message, place = (message, place.rstrip("`")) if message else (place, "")
    problem = "is not valid: " + " ".join(message.replace("`", "").split())[:300].rstrip(".") + "."
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", message):
        place, problem = f"{place}.{missing[1]}", "is missing."
    return (path + place).lstrip("."), problem


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 100 else float(digits)  # int() is slow on long input
