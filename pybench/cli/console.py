"""What a command prints, reads and writes. Each failure here is a `BenchError`."""

import codecs
import sys
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO, TypeVar

from pybench.errors import BenchError
from pybench.files.documents import MAX_BYTES, MB

T = TypeVar("T")

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141

_PLAIN = {"ω": "omega", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "x", "…": "...", "·": "-"}
_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def say(line: object = "", file: TextIO | None = None) -> None:
    """Print one line that any console can show, and that cannot command the terminal."""
    file = file or sys.stdout
    encoding = codecs.lookup(getattr(file, "encoding", None) or "utf-8").name
    print("".join(_shown(char, encoding) for char in str(line)), file=file, flush=True)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """Print rows in aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The bytes of a file or a pipe, of which no more than `limit` are ever held."""
    try:
        with path.open("rb") as file:
            data = b"" if (too_large := path.stat().st_size > limit) else file.read(limit + 1)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror
        raise BenchError(f"Cannot read {path}: {cause}.") from None
    if too_large or len(data) > limit:
        raise BenchError(f"{path}: The file is larger than the limit of {limit // MB} MB.")
    return data


def load(path: Path, reader: Callable[[bytes], T], limit: int = MAX_BYTES) -> T:
    """Read `path` with `reader`, and name the file in a refusal."""
    data = read_file(path, limit)
    try:
        return reader(data)
    except BenchError as error:
        raise BenchError(f"{path}: {error}") from None


def check_writable(path: Path) -> None:
    """Find out before any work that `path` cannot be written, leaving what it holds as it is."""
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        existed = path.exists() or path.is_symlink()
        path.open("ab").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_file(path: Path, data: bytes) -> None:
    """Write `data`, making the folder if need be."""
    check_writable(path)
    try:
        path.write_bytes(data)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> BenchError:
    return BenchError(f"Cannot write {path}: {error.strerror}.")


def _shown(char: str, encoding: str) -> str:
    control = unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
    if control or unicodedata.bidirectional(char) in _BIDI_CONTROLS:
        return ascii(char)[1:-1]
    return char if char.encode(encoding, "ignore") else _PLAIN.get(char, ascii(char)[1:-1])
