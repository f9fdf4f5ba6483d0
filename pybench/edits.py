"""What people type or choose, kept as edits to fields.

An edit names the edits that its author saw in the field, and replaces only those. Merging is set
union, so edits that did not see each other both stand until someone who saw both edits the field.
No clock decides anything.

While one tab goes on typing in a field, it revises one edit, and only the last revision is kept.
Other edits name the revision that they saw, so a later revision stands beside them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated

import msgspec

from pybench.errors import check_length
from pybench.record import Entry, Id, Record

MAX_VALUE = 100_000

FieldKey = tuple[str, ...]
"""What a field is, and the identities that it belongs to: ("decision", project, "cost")."""
Revision = Annotated[int, msgspec.Meta(ge=1, le=2**53 - 1)]
Seen = dict[Id, Revision]
"""Edits by ID, each with the revision that was seen."""

_NO_TIME = datetime(1970, 1, 1, tzinfo=UTC)


class Edit(Entry, frozen=True, tag="edit"):
    field: FieldKey
    value: str | None
    """Empty text clears the field. None offers no value, and only replaces what the edit saw."""
    saw: Seen = msgspec.field(default_factory=dict)
    revision: Revision = 1

    def __post_init__(self) -> None:
        check_length("The text", self.value or "", MAX_VALUE)

    def continues(self, earlier: Entry) -> bool:
        return (
            isinstance(earlier, Edit)
            and (earlier.field, earlier.saw) == (self.field, self.saw)
            and earlier.revision < self.revision
        )


class Typing(Record, frozen=True):
    """An edit as the page sends it. Only the page knows what was on the screen."""

    id: Id
    revision: Revision
    field: FieldKey
    value: str
    saw: Seen

    def as_edit(self) -> Edit:
        return Edit(self.field, self.value, self.saw, self.revision, id=self.id)


class FieldVersion(Record, frozen=True):
    """A value that stands in a field, and the edits that gave it."""

    value: str
    edits: Seen


class FieldState(Record, frozen=True):
    field: FieldKey
    versions: tuple[FieldVersion, ...]
    """Empty if the field is untouched, and several in a conflict. Their order means nothing."""
    known: Seen
    """Every edit to the field, also the replaced ones. It tells a page that its typing arrived."""

    @property
    def in_conflict(self) -> bool:
        return len(self.versions) > 1

    @property
    def values(self) -> list[str]:
        return [version.value for version in self.versions]

    @property
    def value(self) -> str:
        """Empty if the field is untouched, cleared or in conflict."""
        return self.versions[0].value if len(self.versions) == 1 else ""

    def edit(self, value: str) -> Edit:
        """The edit of someone who has seen every version."""
        saw = {id: revision for each in self.versions for id, revision in each.edits.items()}
        return Edit(self.field, value, saw)


class EditedFields:
    """A snapshot of the fields that `edits` give. Take the edits from a `Store`."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits: defaultdict[FieldKey, list[Edit]] = defaultdict(list)
        for edit in edits:
            self._edits[edit.field].append(edit)

    def __getitem__(self, field: FieldKey) -> FieldState:
        edits = sorted(self._edits.get(field, ()), key=lambda edit: edit.id)
        replaced: dict[str, int] = {}
        for edit in edits:
            for id, revision in edit.saw.items():
                replaced[id] = max(revision, replaced.get(id, 0))
        standing: defaultdict[str, Seen] = defaultdict(dict)
        for edit in edits:
            if edit.value is not None and edit.revision > replaced.get(edit.id, 0):
                standing[edit.value][edit.id] = edit.revision
        versions = tuple(FieldVersion(value, given) for value, given in standing.items())
        return FieldState(field, versions, {edit.id: edit.revision for edit in edits})

    def under(self, *start: str) -> list[FieldState]:
        """Every edited field whose key begins with `start`."""
        return [self[field] for field in sorted(self._edits) if field[: len(start)] == start]


def migrated_id(field: FieldKey, source: str) -> str:
    """The ID of the edit that `migrated` makes of `source`."""
    return hashlib.sha256(msgspec.json.encode([field, source])).hexdigest()[:32]


def migrated(
    field: FieldKey,
    value: str | None,
    source: str,
    *,
    saw: Seen | None = None,
    revision: int = 1,
    time: datetime = _NO_TIME,
) -> Edit:
    """One field of a record from before there were edits. Every computer makes the same edit.

    `source` identifies the record: its ID, or its content if it has none.
    """
    return Edit(field, value, saw or {}, revision, id=migrated_id(field, source), time=time)
