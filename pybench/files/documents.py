"""The bench's own JSON files. Each names its `format` and `version`, and is read within limits."""

import json
import re
import reprlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from pybench.errors import BenchError
from pybench.maths.tasks import Table
from pybench.maths.tasks.references import tables_in_scope
from pybench.record import fits_version_1

T = TypeVar("T")
OnObject = Callable[[dict[str, Any]], object]
"""Gives what stands for a JSON object, as soon as that is parsed."""

MB = 1_000_000
MAX_BYTES = 128 * MB
MAX_DEPTH = 32
MAX_VALUES = 8_000_000


class Kind(NamedTuple):
    title: str
    place: str
    """Where such a file belongs on the page, for whoever tried it somewhere else."""
    max_bytes: int
    command: str = ""
    """What takes it on the command line."""
    version: int = 2
    """The newest version. A file is written as version 1 unless it uses something new."""
    upgrades: Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
    """By version, what turns its fields into the next version's, where more is needed than
    defaults for the fields that were added."""


class Misplaced(BenchError):
    """A file of another kind than the one wanted. Only the command line advises a command."""

    def __init__(self, kind: Kind, wanted: str) -> None:
        found = f"This is {kind.title}, not {wanted}."
        super().__init__(f"{found} {kind.place}")
        self.with_command = f"{found} Give it to {kind.command}." if kind.command else str(self)


KINDS = {
    "pybench-checkpoint": Kind(
        "a checkpoint", "Import it as a candidate or a baseline.", MB, "pybench gate"
    ),
    "pybench-receipt": Kind("a receipt", "Open it to verify it.", 8 * MB, "pybench verify"),
    "pybench-suite": Kind(
        "a suite", "Import it as an evaluation suite.", 8 * MB, "pybench gate --suite"
    ),
    "pybench-workspace": Kind(
        "a workspace", "Open it as a workspace.", MAX_BYTES, "pybench verify"
    ),
    "pybench-submission": Kind(
        "a submission", "Open it as a workspace.", MAX_BYTES, "pybench verify or grade"
    ),
    "pybench-assignment": Kind("an assignment", "Open it as an assignment.", 8 * MB),
    "pybench-task": Kind("a task", "Open it as a task.", 8 * MB, "--task", version=1),
    "pybench-model": Kind(
        "a model in its data’s units", "It is for your own programs.", MB, version=1
    ),
    "pybench-marking": Kind(
        "a file of marks",
        "Add it on the Marking page.",
        32 * MB,
        "pybench grade --marks",
        version=1,
    ),
    "pybench-studio-manifest": Kind(
        "a studio manifest", "It belongs to the studio.", 8 * MB, "pybench studio verify"
    ),
}

_STATED = ("id", "time", "format", "version", "architecture", "experiment", "number", "previous")
_FORMAT = re.compile(r'"format"\s*+:\s*+"(pybench-[a-z-]{1,40})"')
_PEEK = 4096


def version_for(*records: object) -> int:
    """The version of a file that holds `records`: the oldest that has room for them."""
    return 1 if fits_version_1(*records) else 2


def write_document(record: object, tables: Sequence[Table] = ()) -> bytes:
    """Indented JSON in UTF-8. Every float is written with the digits that restore its bits.

    `tables` are the data that `record` refers to. `convert` hands them back to it.
    """
    if tables:
        record = {**msgspec.to_builtins(record), "tables": tables}
    return msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"


def read_document(data: bytes, format: str, type: type[T]) -> T:
    """Decode a file of the kind `format` as `type`."""
    return convert(load_document(data, format), type)


def load_document(
    data: bytes, format: str, *also: str, on_object: OnObject | None = None
) -> dict[str, Any]:
    """The fields of a file of one of the given kinds, once its version is known to be ours."""
    check_size(data, format)
    if as_text(data[:_PEEK]).lstrip()[:1] not in ("{", "[", ""):
        raise BenchError(f"This is not {_either(format, *also)}: it is not a JSON file.")
    parsed = parse_json(data, on_object)
    if isinstance(parsed, msgspec.Struct):  # `on_object` took the file itself for one of its parts
        parsed = parse_json(data)
    return check_kind(parsed, format, *also)


def format_of(data: bytes) -> str | None:
    """The bench format that `data` names, or None if it names none or cannot be read."""
    try:
        return _named_format(parse_json(data))
    except BenchError:
        return None


def as_text(data: bytes, errors: str = "replace") -> str:
    """Text in any Unicode encoding, without its byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def check_size(data: bytes, format: str) -> None:
    """Refuse a file that is too large for its kind, before any work is spent on it."""
    kind = KINDS[format]
    if len(data) > kind.max_bytes:
        named = _FORMAT.search(as_text(data[:_PEEK]))
        if named and named[1] != format and KINDS.get(named[1], kind).max_bytes > kind.max_bytes:
            raise misplaced(named[1], format)
        raise BenchError(
            f"The file has {len(data):,} bytes; the limit for {kind.title} "
            f"is {kind.max_bytes // MB} MB."
        )


def check_kind(fields: object, format: str, *also: str) -> dict[str, Any]:
    """Refuse parsed JSON of another kind or another version."""
    named = _named_format(fields)
    if named is None or not isinstance(fields, dict):
        raise BenchError(f"This is not {_either(format, *also)}: it names no pybench format.")
    if named != format and named not in also:
        raise misplaced(named, format, *also)
    kind = KINDS[named]
    for version in range(check_version(named, fields.get("version")), kind.version):
        fields = kind.upgrades[version](fields) if version in kind.upgrades else fields
    return fields


def check_version(format: str, version: object) -> int:
    newest = KINDS[format].version
    if version is None:
        raise BenchError(f"The {format} file does not state its version.")
    number = version if isinstance(version, int | float) and not isinstance(version, bool) else 0
    if number not in range(1, newest + 1):
        advice = " Open it with a newer release of pybench." if number > newest else ""
        known = "version 1" if newest == 1 else f"versions 1 to {newest}"
        raise BenchError(
            f"This is {format} version {reprlib.repr(version)}, "
            f"but this bench reads {known}.{advice}"
        )
    return int(number)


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


def convert(value: object, type: type[T], path: str = "") -> T:
    """Validate parsed JSON as `type`. `path` says where in the file `value` stands."""
    held = value.get("tables") if isinstance(value, dict) and not path else None
    tables = convert(held, list[Table], "tables") if held else []
    try:
        with tables_in_scope(tables):
            record = msgspec.convert(value, type)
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


def quote(text: object) -> str:
    """A user's text for a message: in quotes, short, and with control characters spelled out."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 100 else float(digits)  # int() is slow on long input


def _named_format(fields: object) -> str | None:
    named = fields.get("format") if isinstance(fields, dict) else None
    return named if isinstance(named, str) and named.startswith("pybench-") else None


def _either(*formats: str) -> str:
    return " or ".join(KINDS[format].title for format in formats)


def misplaced(named: str, *wanted: str) -> BenchError:
    """The refusal of a file of the kind `named`, which says where that kind belongs."""
    title = _either(*wanted)
    if named not in KINDS:
        return BenchError(f"This is not {title}: its format is {quote(named)}.")
    return Misplaced(KINDS[named], title)
