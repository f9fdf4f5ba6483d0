"""What a command prints, reads and writes. Each failure here is a `BenchError`."""

import codecs
import sys
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TextIO, TypeVar

from pybench.cli.overwriting import kind_of, why_not_replace
from pybench.errors import BenchError
from pybench.formats.disk import read_file, replace_file
from pybench.formats.versions import MAX_BYTES, Misplaced

T = TypeVar("T")

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

_PLAIN = {"ω": "omega", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "x", "…": "...", "·": "-"}
_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def say(line: object = "", file: TextIO | None = None) -> None:
    """Print one line. Control characters, and those that the console lacks, are escaped."""
    file = file or sys.stdout
    encoding = codecs.lookup(getattr(file, "encoding", None) or "utf-8").name
    print("".join(_shown(char, encoding) for char in str(line)), file=file, flush=True)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Print rows in aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def load(path: Path, reader: Callable[[bytes], T], limit: int = MAX_BYTES) -> T:
    """Read `path` with `reader`, and name the file in a refusal."""
    data = read_file(path, limit)
    try:
        return reader(data)
    except Misplaced as error:
        raise BenchError(f"{path}: {error.with_command}") from None
    except BenchError as error:
        raise BenchError(f"{path}: {error}") from None


def check_writable(path: Path, kind: str | None = None, *, carried_over: bool = False) -> None:
    """Raise if `path` cannot or must not be written. The file is not changed.

    `kind` is what `kind_of` gives for the new file, if that is known already.
    """
    try:
        if path.is_file() or path.is_dir():
            with path.open("r+b") as file:
                held = file.read(MAX_BYTES)
            if why := why_not_replace(held, kind, carried_over=carried_over):
                raise BenchError(f"{path} {why}. It was not replaced: choose another name.")
        elif not path.exists():
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
            tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_file(path: Path, data: bytes | Iterable[bytes], *, carried_over: bool = False) -> None:
    """Write a file completely or not at all, if `check_writable` allows it."""
    chunks = iter([data] if isinstance(data, bytes) else data)
    first = next(chunks, b"")
    if not (path.is_file() and path.stat().st_size == len(first) and read_file(path) == data):
        check_writable(path, kind_of(first), carried_over=carried_over)
    try:
        replace_file(path, chain([first], chunks))
    except OSError as error:
        raise _unwritable(path, error) from None


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files` by name. If one of them must not be written, none is."""
    for name, data in files.items():
        check_writable(folder / name, kind_of(data))
    for name, data in files.items():
        write_file(folder / name, data)


def _unwritable(path: Path, error: OSError) -> BenchError:
    if path.is_dir():
        return BenchError(f"Cannot write {path}: it is a folder.")
    locked = sys.platform == "win32" and isinstance(error, PermissionError) and path.is_file()
    advice = " If it is open in another program, close it there." if locked else ""
    return BenchError(f"Cannot write {path}: {error.strerror}.{advice}")


def _shown(char: str, encoding: str) -> str:
    control = unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
    if control or unicodedata.bidirectional(char) in _BIDI_CONTROLS:
        return ascii(char)[1:-1]
    return char if char.encode(encoding, "ignore") else _PLAIN.get(char, ascii(char)[1:-1])
