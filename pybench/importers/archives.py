"""Zips and folders, read one file at a time, and zips written the same way. Nothing is unpacked."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from pybench.errors import BenchError
from pybench.formats.versions import MAX_BYTES, MB

MAX_FILES = 10_000
MAX_UNPACKED_BYTES = 4_000 * MB
MAX_DEPTH = 3
"""How many zips may lie one inside another."""

_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)

Opener = Callable[[], IO[bytes]]


class Member(NamedTuple):
    """A file that is not read until it is needed."""

    name: str
    """Its path, with `/` between folders, and through any zips."""
    size: int
    open: Opener

    @classmethod
    def of(cls, name: str, data: bytes) -> "Member":
        return cls(name, len(data), partial(io.BytesIO, data))

    @classmethod
    def at(cls, path: Path, name: str) -> "Member":
        return cls(name, path.stat().st_size, lambda: path.open("rb"))

    @classmethod
    def refused(cls, name: str, cause: str) -> "Member":
        def refuse() -> IO[bytes]:
            raise BenchError(cause)

        return cls(name, 0, refuse)

    def read(self) -> bytes:
        if self.size > MAX_BYTES:
            raise BenchError(f"The file is larger than the limit of {MAX_BYTES // MB} MB.")
        return self.start(self.size + 1)

    def start(self, length: int) -> bytes:
        try:
            with self.open() as opened:
                return opened.read(length)
        except BenchError:
            raise
        except OSError as error:
            raise BenchError(f"The file cannot be read: {error.strerror}.") from None
        except _DAMAGE:
            raise BenchError("The zip is damaged where it holds this file.") from None


def folder_members(folder: Path) -> list[Member]:
    """The files in `folder` and its subfolders, with each zip's files in its place."""
    found = ((path, path.relative_to(folder).as_posix()) for path in folder.rglob("*"))
    listing = _Listing()
    for path, name in found:
        if path.is_file():
            listing.add(Member.at(path, name), 0)
    return sorted(listing.members, key=lambda member: member.name)


def members_of(file: Member) -> list[Member]:
    """A zip's files, by their paths inside it. Any other file stands for itself."""
    listing = _Listing()
    if is_zip(file.name):
        listing.add_zip(file, "", 1)
    else:
        listing.add(file, 0)
    return listing.members


def is_zip(name: str) -> bool:
    return name.casefold().endswith(".zip")


def zip_chunks(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip in pieces, one for each file, so that no more than one file is held at a time."""
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)
            yield sink.take()
    yield sink.take()


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(self._parts[-1])

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


class _Listing:
    """Finds files within the limits. A zip inside that breaks one counts as an unreadable file."""

    def __init__(self) -> None:
        self.members: list[Member] = []
        self._seen = self._unpacked = 0
        self._archive = lru_cache(maxsize=MAX_DEPTH)(_open_zip)

    def add(self, file: Member, depth: int) -> None:
        parts = file.name.split("/")
        if any(
            part in _CLUTTER or (part.startswith((".", "~$")) and part != ".") for part in parts
        ):
            return
        self._seen += 1
        _check_count(self._seen)
        if not is_zip(file.name):
            self.members.append(file)
            return
        held, seen = len(self.members), self._seen
        try:
            self.add_zip(file, f"{file.name}/", depth + 1)
        except BenchError as error:
            self._seen = seen
            self.members[held:] = [Member.refused(file.name, str(error))]

    def add_zip(self, file: Member, prefix: str, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise BenchError(f"Zips lie inside each other more than {MAX_DEPTH} deep.")
        infos = [info for info in self._archive(file).infolist() if not info.is_dir()]
        _check_count(len(infos))
        if not infos:
            raise BenchError("The zip is empty.")
        size = sum(info.file_size for info in infos if info.file_size <= MAX_BYTES)
        if self._unpacked + size > MAX_UNPACKED_BYTES:
            raise BenchError(
                f"Unpacked, the files would pass the limit of {MAX_UNPACKED_BYTES // MB:,} MB."
            )
        self._unpacked += size
        for info in infos:
            name = prefix + info.filename.replace("\\", "/")
            self.add(Member(name, info.file_size, partial(self._open, file, info)), depth)

    def _open(self, file: Member, info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise BenchError("The zip has a password. Ask for the file without one.")
        # The library cannot bound what the other methods unpack to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BenchError("The zip is packed by an unusual method. Ask for the file itself.")
        return self._archive(file).open(info)


def _open_zip(file: Member) -> zipfile.ZipFile:
    """Seeking in a zip inside a zip is slow, so one that is within the limit is read whole."""
    try:
        with file.open() as opened:
            nested = isinstance(opened, zipfile.ZipExtFile)
        source = io.BytesIO(file.read()) if nested else _Reopened(file.open)
        try:
            return zipfile.ZipFile(source, metadata_encoding="utf-8")  # as macOS writes, unflagged
        except UnicodeDecodeError:
            return zipfile.ZipFile(source)
    except BenchError:
        raise
    except PermissionError as error:
        raise BenchError(f"The zip cannot be read: {error.strerror}.") from None
    except (*_DAMAGE, OSError):
        raise BenchError("The zip is damaged or incomplete. Download it again.") from None


class _Reopened(io.RawIOBase):
    """A file that is open only during each read, so that nobody has to close it."""

    def __init__(self, opener: Opener) -> None:
        self._opener, self._position = opener, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._opener() as opened:
            opened.seek(self._position)
            self._position = opened.seek(offset, whence)
        return self._position

    def read(self, size: int = -1) -> bytes:
        with self._opener() as opened:
            opened.seek(self._position)
            data = opened.read(size)
        self._position += len(data)
        return data


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise BenchError(f"There are more files than the limit of {MAX_FILES:,}.")
