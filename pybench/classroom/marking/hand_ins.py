"""One file that was handed in: who uploaded it and when, and its marking."""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from pybench.classroom.marking.checks import Marking, mark_submission, open_submission
from pybench.classroom.project.assignment import Assignment
from pybench.classroom.project.project import Project
from pybench.errors import BenchError
from pybench.formats import documents
from pybench.formats.course_files import SUBMISSION
from pybench.importers.archives import Member
from pybench.importers.platforms import Upload, upload_of


class HandIn(NamedTuple):
    file: Member
    upload: Upload | None
    id: str
    """The same for the same upload in a later download of the class."""
    content: str
    """A digest of the bytes alone, which a renamed copy shares. Empty if there are none."""
    marking: Marking | None = None
    """None if the file cannot be read, or has not been marked yet."""
    cause: str = ""
    """Why it could not be read."""
    damaged: bool = False
    """Whether it may be a submission that was damaged, and not just another kind of file."""

    @property
    def reference(self) -> str:
        """How marks name this hand-in. `referred_to` finds it again."""
        return f"{self.id} {self.content}".strip()

    @property
    def time(self) -> datetime | None:
        return self.upload.time if self.upload else None

    @property
    def last_worked(self) -> datetime | None:
        return self.marking.last_worked if self.marking else None

    @property
    def when(self) -> str:
        if self.time:
            return f"{self.time:%Y-%m-%d %H:%M}"
        return f"last worked {self.last_worked:%Y-%m-%d %H:%M}" if self.last_worked else ""

    def late_by_platform(self, due: datetime | None) -> bool | None:
        """None if the platform does not tell."""
        if self.upload and self.upload.uploader.platform == "Canvas":
            return self.upload.late
        return self.time > due if due and self.time else None

    def is_late(self, due: datetime | None) -> bool:
        """By the platform if it tells, and otherwise by the learner's clock."""
        if (late := self.late_by_platform(due)) is not None:
            return late
        return bool(due and self.last_worked and self.last_worked > due)

    def describe(self, due: datetime | None) -> str:
        facts = (self.when, "late" * self.is_late(due), "" if self.marking else "unreadable")
        listed = ", ".join(filter(None, facts))
        return f"{self.file.name} ({listed})" if listed else self.file.name

    def marked(self, assignment: Assignment | None) -> "HandIn":
        """This hand-in with its marking, or with the reason why it cannot be marked."""
        data = b""
        try:
            data = self._read()
            return self._replace(marking=mark_submission(data, assignment))
        except BenchError as error:
            cause = str(error)
        except Exception as fault:  # one learner's file must not cost the class its marks
            cause = f"Marking met a fault of its own: {fault!r:.200}"
        likely = self.file.name.casefold().endswith((".json", ".zip"))
        damaged = likely and documents.format_of(data) in (None, SUBMISSION)
        return self._replace(marking=None, cause=cause, damaged=damaged)

    def open(self) -> Project:
        """Read the file again, to show its brief and its runs."""
        return open_submission(self._read()).project

    def _read(self) -> bytes:
        data = self.file.read()
        if _identify(self.file.name, data) != self.id:
            raise BenchError(f"{self.file.name} has changed since marking began. Mark it again.")
        return data


def hand_in(file: Member) -> HandIn:
    """A file that has not been marked yet."""
    data = b""
    with suppress(BenchError):  # marking it will give the cause
        data = file.read()
    content = hashlib.sha256(data).hexdigest()[:16] if data else ""
    return HandIn(file, upload_of(file.name), _identify(file.name, data), content)


def referred_to(reference: str, hand_ins: list[HandIn]) -> HandIn | None:
    """The same upload, or else the only one with the same content."""
    upload, _, content = reference.partition(" ")
    found = [each for each in hand_ins if each.id == upload]
    found = found or [each for each in hand_ins if content and each.content == content]
    return found[0] if len(found) == 1 else None


def in_order(hand_ins: list[HandIn]) -> list[HandIn]:
    """Oldest first: by the platform's time or number if all have one, else by the learner's clock.

    An unreadable file with no time or number comes last, since it may be the latest.
    """
    timed = all(each.time for each in hand_ins)
    numbered = all(each.upload and each.upload.number for each in hand_ins)

    def order(each: HandIn) -> tuple[datetime, int, datetime, str]:
        return (
            each.time if timed and each.time else datetime.min,
            each.upload.number if numbered and each.upload else 0,
            (each.last_worked or datetime.min) if each.marking else datetime.max,
            each.file.name,
        )

    return sorted(hand_ins, key=order)


def _identify(name: str, data: bytes) -> str:
    upload = upload_of(name)
    if upload and upload.uploader.platform == "Canvas" and re.search(r"\W", upload.uploader.name):
        upload = None  # stored marks refer to a name with combining marks by the whole name
    place = f"{upload.feedback}\n{upload.original}\n{upload.time}" if upload else name
    return hashlib.sha256(place.encode(errors="replace") + b"\n" + data).hexdigest()[:16]
