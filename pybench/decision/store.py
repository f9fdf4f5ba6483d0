"""A set of entries that only grows."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from pybench.codec import tables_of
from pybench.decision.entries import KnownSuite, KnownTable, Look
from pybench.decision.suites import Suite
from pybench.errors import BenchError
from pybench.maths.tasks import Table
from pybench.record import Entry

if TYPE_CHECKING:
    from pybench.decision.corrections import Corrections

E = TypeVar("E", bound=Entry)


class Store:
    """Entries by ID. Nothing is removed, and only work in progress is ever replaced."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._by_type: defaultdict[type, dict[str, Entry]] = defaultdict(dict)
        self._unsaved: dict[str, Entry] = {}
        self.looks: Counter[str] = Counter()
        """How many results have been shown, by suite identity."""

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, entry_id: str) -> bool:
        return entry_id in self._entries

    def add(self, entry: Entry, *, saved: bool = False) -> bool:
        """Add `entry` unless its ID is taken, and say whether the store changed."""
        held = self._entries.get(entry.id)
        if held is not None and not entry.continues(held):
            return False
        if not saved:  # a table comes before whatever refers to it
            for table in tables_of(entry):
                self.keep(table)
        self._entries[entry.id] = self._by_type[type(entry)][entry.id] = entry
        if self._by_type[KnownTable]:
            self.corrections.take_in(entry)
        if isinstance(entry, Look):
            self.looks[entry.suite] += entry.results
        if not saved:
            self._unsaved[entry.id] = entry
        return True

    def find(self, kind: type[E], entry_id: str) -> E | None:
        entry = self._entries.get(entry_id)
        return entry if isinstance(entry, kind) else None

    def get(self, kind: type[E], entry_id: str) -> E:
        entry = self.find(kind, entry_id)
        if entry is None:
            raise BenchError(f"This workspace holds no {kind.__name__.lower()} {entry_id[:80]!r}.")
        return entry

    def of(self, kind: type[E]) -> list[E]:
        """The entries of exactly this type, in the order in which they came."""
        return cast("list[E]", list(self._by_type[kind].values()))

    @cached_property
    def corrections(self) -> "Corrections":
        from pybench.decision.corrections import Corrections  # only a user's table needs it

        return Corrections(self._entries.values())

    @property
    def tables(self) -> list[Table]:
        return [self.corrections.corrected(entry.table) for entry in self.of(KnownTable)]

    def keep(self, table: Table) -> None:
        self.add(KnownTable.of(table.as_imported))

    def remember(self, suite: Suite) -> None:
        if suite.identity not in self:
            self.add(KnownSuite(suite, id=suite.identity))

    def look_at(self, suite: Suite, results: int = 1) -> Look:
        """Record that results on `suite` are about to be shown."""
        self.remember(suite)
        look = Look(suite.identity, results)
        self.add(look)
        return look

    def take_unsaved(self) -> list[Entry]:
        """The entries added since the last call, for whoever keeps the store on disk."""
        entries = list(self._unsaved.values())
        self._unsaved.clear()
        return entries

    def put_back(self, entries: list[Entry]) -> None:
        """Have `take_unsaved` give these again."""
        self._unsaved |= {entry.id: entry for entry in entries}
