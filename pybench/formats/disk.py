"""Reading a file within a limit, and writing so that a failure or another job loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pybench.errors import BenchError
from pybench.formats.versions import MAX_BYTES, MB

_LOCK_SECONDS = 120


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The bytes of a file or a pipe. Reading stops as soon as there are more than `limit`."""
    try:
        with path.open("rb") as file:
            data = b"" if (too_large := path.stat().st_size > limit) else file.read(limit + 1)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror
        raise BenchError(f"Cannot read {path}: {cause}.") from None
    if too_large or len(data) > limit:
        raise BenchError(f"{path}: The file is larger than the limit of {limit // MB:,} MB.")
    return data


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put the file's name before a refusal's message. The refusal keeps its class."""
    try:
        yield
    except BenchError as error:
        error.args = (f"{file}: {error}",)
        raise


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one process at a time change `path`. The system frees the lock of one that dies."""
    from filelock import FileLock, Timeout  # the page has no such package, and no need of it

    target = Path(os.path.realpath(path))
    try:
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise BenchError(f"Another job has held {path} for {_LOCK_SECONDS} seconds.") from None


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write `data` beside `path`, then put it in its place in one step. Folders are made."""
    chunks = [data] if isinstance(data, bytes) else data
    if path.exists() and not path.is_file():  # a pipe or a device takes the bytes as they come
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    target = Path(os.path.realpath(path))  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".pybench-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
