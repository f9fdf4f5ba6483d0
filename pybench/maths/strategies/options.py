"""The options that strategies take. Flags, links, forms and plans are made from these rows."""

from typing import Protocol

from msgspec import UnsetType

from pybench.errors import BenchError, check_count, check_range
from pybench.record import Record
from pybench.typed_numbers import read_decimal, read_whole


class Option(Record, frozen=True):
    field: str
    """Its field in `Settings`."""
    plural: str
    """Its field in a `Plan`, which lists values to try."""
    title: str
    meaning: str
    low: int
    high: int
    whole: bool = True

    @property
    def flag(self) -> str:
        """Its name on the command line and in a link."""
        return self.field.replace("_", "-")

    def read(self, typed: str) -> float:
        value = read_whole(self.title, typed) if self.whole else read_decimal(self.title, typed)
        self.check(value)
        return value

    def check(self, value: float) -> None:
        if self.whole:
            check_count(self.title, value, self.low, self.high)
        elif isinstance(value, bool) or not isinstance(value, int | float):
            raise BenchError(f"{self.title} is {value!r}, but must be a number.")
        else:
            check_range(self.title, value, self.low, self.high)


class OptionValues(Protocol):
    """The part of a run's `Settings` that a strategy reads."""

    @property
    def capacity(self) -> int: ...
    @property
    def replay_frequency(self) -> int: ...
    @property
    def strength(self) -> float | UnsetType: ...


CAPACITY = Option("capacity", "capacities", "Capacity", "old examples that a buffer keeps", 0, 32)
REPLAY_FREQUENCY = Option(
    "replay_frequency",
    "replay_frequencies",
    "Replay frequency",
    "replay every N-th update",
    1,
    1000,
)
STRENGTH = Option(
    "strength", "strengths", "Strength", "how hard to hold to the baseline", 0, 10**6, whole=False
)
OPTIONS = (CAPACITY, REPLAY_FREQUENCY, STRENGTH)
