"""The bases of every typed record."""

import os
from datetime import UTC, datetime
from typing import Annotated

import msgspec

Id = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-z-]{1,80}$")]
Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Record(msgspec.Struct, frozen=True):
    """Immutable, compared by value, and validated when it is decoded."""

    def parts(self) -> tuple[object, ...]:
        """The fields that can hold a scenario. A large record names fewer, for speed."""
        return msgspec.structs.astuple(self)


class Displayed:
    """Displays in a notebook as a table and a picture."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from pybench.notebook import html_of

        return html_of(self)


def new_id() -> str:
    return os.urandom(8).hex()


def now() -> datetime:
    return datetime.now(UTC)


class Entry(Record, frozen=True, kw_only=True, tag_field="kind"):
    """A record that a workspace stores on its own, under a unique ID.

    `time` is what the computer's clock said, and proves nothing.
    """

    id: Id = msgspec.field(default_factory=new_id)
    time: Time = msgspec.field(default_factory=now)

    def continues(self, earlier: "Entry") -> bool:
        """Whether this is a later state of work in progress, and may take `earlier`'s place."""
        return False
