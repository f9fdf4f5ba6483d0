"""One file that was handed in, and the little that marking keeps of it."""

import hashlib
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from pybench.classroom.marking.checks import Marking, mark_submission
from pybench.classroom.marking.overlap import Fingerprint, fingerprint
from pybench.classroom.marking.points import Earned, earned_by
from pybench.classroom.marking.retraining import Retraining
from pybench.classroom.marking.table import MarkRow, findings_of, row_of
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.errors import BenchError
from pybench.formats import documents
from pybench.formats.course_files import SUBMISSION
from pybench.importers.archives import Member
from pybench.importers.platforms import Upload, upload_of
from pybench.maths.tasks import Scenario


class Work(NamedTuple):
    """A marked submission in a few kilobytes. The file is opened again for anything more."""

    learner: str
    title: str
    terms: Terms
    """For the rubric, where the instructor's file is not at hand. It holds no table."""
    row: MarkRow
    findings: list[str]
    notes: list[str]
    earned: dict[str, Earned]
    first_attempts: dict[str, bool]
    """By the title of each transfer case that was answered, whether it was right."""
    fingerprint: Fingerprint
    retraining: Retraining
    last_worked: datetime | None
    """By the learner's clock, in this computer's time zone."""


class HandIn(NamedTuple):
    file: Member
    upload: Upload | None
    id: str
    """The same for the same upload in a later download of the class."""
    work: Work | None = None
    cause: str = ""
    """Why it could not be read."""
    damaged: bool = False
    """Whether it may be a submission that was damaged, and not just another kind of file."""

    @property
    def time(self) -> datetime | None:
        return self.upload.time if self.upload else None

    @property
    def when(self) -> str:
        if self.time:
            return f"{self.time:%Y-%m-%d %H:%M}"
        if self.work and self.work.last_worked:
            return f"last worked {self.work.last_worked:%Y-%m-%d %H:%M}"
        return ""

    def lateness(self, due: datetime | None) -> str:
        """A yes or a no, or nothing where it is not known."""
        if self.upload and self.upload.uploader.platform == "Canvas":
            return "yes" if self.upload.late else "no"
        if due and self.time:
            return "yes" if self.time > due else "no"
        worked = self.work.last_worked if self.work else None
        return "yes, by the learner’s clock" if due and worked and worked > due else ""

    def describe(self, due: datetime | None) -> str:
        late = "late" * self.lateness(due).startswith("yes")
        facts = ", ".join(filter(None, (self.when, late, "" if self.work else "unreadable")))
        return f"{self.file.name} ({facts})" if facts else self.file.name

    def marked(self, assignment: Assignment | None) -> "HandIn":
        """This hand-in with its work, or with the cause for which it has none."""
        data = b""
        try:
            data = self.file.read()
            return self._replace(work=_summarise(self.file.name, self.open(assignment, data)))
        except BenchError as error:
            cause = str(error)
        except Exception as fault:  # one learner's file must not cost the class its marks
            cause = f"Marking met a fault of its own: {fault!r:.200}"
        likely = self.file.name.casefold().endswith((".json", ".zip"))
        damaged = likely and documents.format_of(data) in (None, SUBMISSION)
        return self._replace(work=None, cause=cause, damaged=damaged)

    def open(self, assignment: Assignment | None, data: bytes | None = None) -> Marking:
        """Mark the file in full. What was retrained once is not retrained again."""
        data = self.file.read() if data is None else data
        if _identify(self.file.name, data) != self.id:
            raise BenchError(f"{self.file.name} has changed since marking began. Mark it again.")
        return mark_submission(data, assignment, self.work.retraining if self.work else None)


def hand_in(file: Member) -> HandIn:
    """A file that has not been marked yet."""
    data = b""
    with suppress(BenchError):  # marking it will give the cause
        data = file.read()
    return HandIn(file, upload_of(file.name), _identify(file.name, data))


def in_order(hand_ins: list[HandIn]) -> list[HandIn]:
    """Oldest first: by the platform where it says so of every one, else by the learner's clock.

    Where nothing places an unreadable file, it comes last, since it may be the latest.
    """
    timed = all(each.time for each in hand_ins)
    numbered = all(each.upload and each.upload.number for each in hand_ins)

    def order(each: HandIn) -> tuple[datetime, int, datetime, str]:
        return (
            each.time if timed and each.time else datetime.min,
            each.upload.number if numbered and each.upload else 0,
            (each.work.last_worked or datetime.min) if each.work else datetime.max,
            each.file.name,
        )

    return sorted(hand_ins, key=order)


def _identify(name: str, data: bytes) -> str:
    upload = upload_of(name)
    place = f"{upload.feedback}\n{upload.original}\n{upload.time}" if upload else name
    return hashlib.sha256(place.encode(errors="replace") + b"\n" + data).hexdigest()[:16]


def _summarise(file: str, marking: Marking) -> Work:
    project, last_worked = marking.project, None
    with suppress(ValueError, OverflowError, OSError):  # no entry, or a year that no clock shows
        latest = max(entry.time for entry in marking.entries)
        last_worked = latest.astimezone().replace(tzinfo=None)
    return Work(
        marking.header.learner,
        marking.title,
        replace(project.terms, scenario=Scenario.named(), instructions=""),
        row_of(file, marking),
        findings_of(marking),
        marking.notes + marking.on_classmates,
        earned_by(marking),
        {each.title: each.first.right for each in project.standings if each.first},
        fingerprint(project, marking.entries),
        marking.retraining,
        last_worked,
    )
