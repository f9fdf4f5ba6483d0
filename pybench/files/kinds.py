"""Which kind of file this is, so that one Open can hand it to the right reader."""

import re
from collections.abc import Callable
from typing import Literal

from pybench.errors import BenchError
from pybench.files import documents

FileKind = Literal[
    "workspace",
    "submission",
    "assignment",
    "receipt",
    "suite",
    "manifest",
    "checkpoint",
    "code",
    "marking",
]

_BY_FORMAT: dict[str, FileKind] = {
    "pybench-workspace": "workspace",
    "pybench-submission": "submission",
    "pybench-assignment": "assignment",
    "pybench-receipt": "receipt",
    "pybench-suite": "suite",
    "pybench-studio-manifest": "manifest",
    "pybench-checkpoint": "checkpoint",
    "pybench-marking": "marking",
}

_PEEK = 4096
_LEADING_FORMAT = re.compile(r'\s*+\{\s*+"format"\s*+:\s*+"(pybench-[a-z-]{1,40})"')


def _is_class_zip(name: str, head: str) -> bool:
    return name.endswith(".zip") and head.startswith("PK") and ".npy" not in head[:200]


def _has_columns(head: str, *columns: str) -> bool:
    """Whether one of the first lines names all of `columns`."""
    return any({*columns} <= {*re.findall(r"\w+", line)} for line in head.lower().splitlines())


# For a file that names no format: a test of its lower-case name and its first text. The first
# that holds decides.
_BY_CONTENT: list[tuple[FileKind, Callable[[str, str], bool]]] = [
    ("code", lambda name, head: name.endswith(".py")),
    ("marking", _is_class_zip),
    ("marking", lambda name, head: "pybench-marks" in head),
    ("suite", lambda name, head: _has_columns(head, "device", "x", "y")),
]

_ONLY_WRITTEN = {
    "pybench-sweep": "This is a sweep’s table. Open it in a spreadsheet.",
    "<!doctype html": "This is a web page, such as a printable report. Open it in a browser tab.",
}


def kind_of(name: str, data: bytes, *, whole: bool = True) -> FileKind:
    """The kind of the file that `data` is, or with `whole` false begins.

    What is nothing else goes to the checkpoint reader, which takes the most forms, and knows what
    to say of the rest.
    """
    head = documents.as_text(data[:_PEEK])
    leading = _LEADING_FORMAT.match(head)
    if format := leading[1] if leading else documents.format_of(data):
        if format not in _BY_FORMAT:
            raise BenchError(f"This bench does not know the format {documents.quote(format)}.")
        return _BY_FORMAT[format]
    if head.lstrip().startswith("{") and not whole:
        return "workspace"  # with its fields in another order: no other JSON file is this large
    for kind, fits in _BY_CONTENT:
        if fits(name.lower(), head):
            return kind
    for mark, advice in _ONLY_WRITTEN.items():
        if mark in head.lower():
            raise BenchError(advice)
    return "checkpoint"
