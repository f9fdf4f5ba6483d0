"""Marks in a file or in the browser's store: edits, or the records that version 1 had."""

from typing import Annotated

import msgspec

from pybench import codec
from pybench.classroom.marking.marks import COMMENT, MARKED_BRIEF, PICKED, MarkField
from pybench.classroom.marking.points import WHOLE_BRIEF
from pybench.classroom.project.assignment import released_id
from pybench.classroom.project.learner_ids import learner_key
from pybench.classroom.project.rubric import usual_criterion
from pybench.edits import Edit, migrated
from pybench.formats import documents
from pybench.record import Record, Time

MARKS_FILE = "pybench-marking"

_TITLED = "titled "


class ReleasedMarks(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One learner's marks in version 1, which named an assignment only by its title."""

    title: str
    learner: str
    points: Annotated[dict[str, str], msgspec.Meta(max_length=100)] = msgspec.field(
        default_factory=dict
    )
    comment: str = ""
    counts: str = ""
    brief: str = ""
    time: Time | None = None

    def as_edits(self) -> list[Edit]:
        typed = self.points | {COMMENT: self.comment, PICKED: self.counts, MARKED_BRIEF: self.brief}
        values = {name: text for name, text in typed.items() if text.strip()}
        if any(name in values and usual_criterion(name).in_brief for name in self.points):
            values.setdefault(WHOLE_BRIEF, "")
        is_file = self.learner.startswith("file ")  # the row of a file that named nobody
        seat, hand_in = ("", self.learner[5:]) if is_file else (learner_key(self.learner), "")
        source = codec.encode(self).decode()
        return [
            migrated(tuple(MarkField(_TITLED + self.title, name, seat, hand_in)), text, source)
            for name, text in values.items()
        ]


class MarksFile(Record, frozen=True, kw_only=True, omit_defaults=True):
    edits: list[Edit] = msgspec.field(default_factory=list)
    marks: list[ReleasedMarks] = msgspec.field(default_factory=list)


def is_for(edit: Edit, assignment: str, task: str) -> bool:
    """Marks of version 1 are for the released assignment with their title, whatever its task."""
    stated = MarkField.of(edit).assignment
    title = stated.removeprefix(_TITLED)
    return assignment == (stated if title == stated else released_id(title, task))


def write_marks(edits: list[Edit]) -> bytes:
    return documents.write_document(MARKS_FILE, MarksFile(edits=edits))


def read_marks_file(data: bytes) -> list[Edit]:
    file = documents.read_document(data, MARKS_FILE, MarksFile)
    for edit in file.edits:
        MarkField.of(edit)
    return file.edits + [edit for marks in file.marks for edit in marks.as_edits()]


def read_stored_marks(row: str) -> list[Edit]:
    """A row of the browser's store states no version. Only an edit has a kind."""
    fields = documents.parse_json(row.encode())
    if isinstance(fields, dict) and "kind" in fields:
        MarkField.of(edit := documents.convert(fields, Edit))
        return [edit]
    return documents.convert(fields, ReleasedMarks).as_edits()
