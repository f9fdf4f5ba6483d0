"""What a marker types. Each mark, comment and choice is a field, changed by edits.

A field names the assignment, and both the seat and the hand-in that the marker had before them. It
stays with that hand-in, whoever it turns out to belong to, and with the seat if the file is gone.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from pybench.classroom.marking.hand_ins import referred_to
from pybench.classroom.marking.learners import Learner
from pybench.classroom.project.learner_ids import learner_key
from pybench.edits import Edit, EditedFields, FieldState
from pybench.errors import BenchError

# The other fields are named after the parts of the rubric.
COMMENT = "comment"
PICKED = "picked"
"""The hand-in that counts in place of the latest."""
MARKED_BRIEF = "marked_brief"
"""The digest of the brief that was marked, to tell when a late file has changed it."""
OWNER = "owner"
"""The learner whose file this is, where only the marker could tell."""

NOT_POINTS = (COMMENT, PICKED, MARKED_BRIEF, OWNER)


class MarkField(NamedTuple):
    assignment: str
    name: str
    seat: str
    """The key of a learner's ID. Empty for a file that names nobody."""
    hand_in: str
    """A `HandIn.reference`. Empty if there was none."""

    @classmethod
    def of(cls, edit: Edit) -> "MarkField":
        if len(edit.field) != len(cls._fields):
            raise BenchError("An edit among the marks is not to a mark.")
        return cls(*edit.field)


class Marks(NamedTuple):
    """All that was typed for one row of the class, on its seat and on any of its hand-ins."""

    assignment: str
    seat: str
    hand_in: str
    """The one that counts, to which new edits go."""
    edits: list[Edit]

    def state(self, name: str) -> FieldState:
        # A pick is between hand-ins, so it belongs to none of them.
        hand_in = "" if name == PICKED else self.hand_in
        field = tuple(MarkField(self.assignment, name, self.seat, hand_in))
        own = (edit for edit in self.edits if MarkField.of(edit).name == name)
        return EditedFields(replace(edit, field=field) for edit in own)[field]

    @property
    def versions(self) -> dict[str, list[str]]:
        """By each edited field's name, its value, or all of them if it is in conflict."""
        names = sorted({MarkField.of(edit).name for edit in self.edits})
        return {name: sorted(self.state(name).values) for name in names}

    @property
    def comment(self) -> str:
        """Until the marker keeps one of two comments, both count."""
        return "\n".join(filter(None, sorted(self.state(COMMENT).values)))

    @property
    def typed(self) -> bool:
        """True if there is a mark or a comment."""
        versions = self.versions
        points = (versions[name] for name in versions if name not in NOT_POINTS)
        return any(text.strip() for texts in ([self.comment], *points) for text in texts)


def by_learner(
    edits: Iterable[Edit], learners: list[Learner]
) -> tuple[dict[str, list[Edit]], list[Edit]]:
    """The edits by the key of their row, and those for which the class has no row."""
    hand_ins = [each for learner in learners for each in learner.hand_ins]
    by_reference = {each.reference: each for each in hand_ins}  # the usual case, found at once
    holder = {each.id: learner.key for learner in learners for each in learner.hand_ins}
    # An account that a gradebook has since matched to a learner had a row under its own name.
    seats = {
        learner_key(str(each.upload.uploader)): holder[each.id] for each in hand_ins if each.upload
    }
    seats |= {learner.key: learner.key for learner in learners}
    places: defaultdict[tuple[str, str], list[Edit]] = defaultdict(list)
    for edit in edits:
        field = MarkField.of(edit)
        places[field.seat, field.hand_in].append(edit)
    rows: defaultdict[str, list[Edit]] = defaultdict(list)
    for (seat, reference), own in places.items():
        hand_in = by_reference.get(reference) or referred_to(reference, hand_ins)
        rows[holder[hand_in.id] if hand_in else seats.get(seat, "")] += own
    without_row = rows.pop("", [])
    return dict(rows), without_row
