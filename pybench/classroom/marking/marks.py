"""What a marker types, and the file of marks that holds it."""

from typing import Annotated

import msgspec
from msgspec.structs import replace

from pybench.classroom.marking.points import WHOLE_BRIEF
from pybench.classroom.project.assignment import MAX_TITLE
from pybench.classroom.project.learner_ids import MAX_LEARNER, learner_key
from pybench.classroom.project.project_entries import MAX_TYPED
from pybench.errors import check_length
from pybench.formats import documents
from pybench.record import Record, Time, now

MARKS_FILE = "pybench-marking"
MAX_COMMENT = 20_000
_MAX_NAME = 4 * MAX_LEARNER  # room for an account's name, where a file gives no ID


class Marks(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One learner's marks in one assignment, as typed."""

    title: str
    learner: str
    points: Annotated[dict[str, str], msgspec.Meta(max_length=100)] = msgspec.field(
        default_factory=dict
    )
    comment: str = ""
    counts: str = ""
    """The ID of the hand-in that the marker picked, in place of the latest."""
    brief: str = ""
    """The digest of the brief that was marked, to tell when a late file has changed it."""
    time: Time = msgspec.field(default_factory=now)

    def __post_init__(self) -> None:
        check_length("The title", self.title, MAX_TITLE)
        check_length("The learner ID", self.learner, _MAX_NAME)
        check_length("The comment", self.comment, MAX_COMMENT)
        for typed in self.points.values():
            check_length("A mark", typed, MAX_TYPED)

    @property
    def id(self) -> str:
        return f"{learner_key(self.title)}\n{learner_key(self.learner)}"

    @property
    def typed(self) -> dict[str, str]:
        """Every field that holds something."""
        fields = {**self.points, " comment": self.comment, " counts": self.counts}
        return {key: text for key, text in fields.items() if text.strip()}


class MarksFile(Record, frozen=True, kw_only=True):
    marks: list[Marks]


def write_marks(marks: list[Marks]) -> bytes:
    return documents.write_document(MARKS_FILE, MarksFile(marks=marks))


def merged(held: Marks, other: Marks) -> Marks:
    """Whatever either holds. Where both hold something, the one that was typed later."""
    earlier, later = sorted((held, other), key=lambda marks: marks.time)
    points = {key: text for key, text in later.points.items() if text.strip()}
    kept = dict(earlier.points)
    if points:  # or a mark for the whole brief would hide those of its sections
        kept.pop(WHOLE_BRIEF, None)
    return replace(
        later,
        points=kept | points,
        comment=later.comment or earlier.comment,
        counts=later.counts or earlier.counts,
        brief=later.brief or earlier.brief,
    )
