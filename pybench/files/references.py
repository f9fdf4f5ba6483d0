"""A stored receipt names its imported suite by identity, so that the cases are stored once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import UNSET, Raw
from msgspec.structs import asdict, replace

from pybench.decision.entries import KnownSuite
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store
from pybench.decision.suites import Suite
from pybench.record import Entry

MOST_REPEATED_CASES = 5_000
"""Up to here a file repeats the cases in each receipt, and so can stay version 1."""


def repeats_many_cases(store: Store) -> bool:
    return sum(len(receipt.suite.cases) for receipt in store.of(Receipt)) > MOST_REPEATED_CASES


def with_references(entries: Sequence[Entry], store: Store) -> Iterator[object]:
    """What to encode for each of `entries`. A receipt refers only to a suite stored before it."""
    to_come = {entry.id for entry in entries}
    for entry in entries:
        to_come.discard(entry.id)
        if isinstance(entry, Receipt) and entry.suite.cases:
            known = store.find(KnownSuite, entry.suite.identity)
            if known and known.id not in to_come and known.suite == entry.suite:
                fields = {
                    name: value for name, value in asdict(entry).items() if value is not UNSET
                }
                yield {"kind": "receipt", **fields, "suite": known.id}
                continue
        yield entry


def refers_to_a_suite(row: dict[str, Raw]) -> bool:
    """Whether a stored row, parsed only as far as its keys, is a receipt with a reference."""
    return bytes(row.get("kind", b"")) == b'"receipt"' and bytes(row.get("suite", b""))[:1] == b'"'


class SuitesRead:
    """The suites that a reader has met, for the receipts that follow."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._suites: dict[str, Suite] = {}
        for entry in entries:
            self.note(entry)

    def note(self, entry: Entry) -> Entry:
        """`entry`. If it is a receipt that repeats a suite, the two share their cases in memory."""
        if isinstance(entry, KnownSuite):
            self._suites.setdefault(entry.id, entry.suite)
        elif isinstance(entry, Receipt) and entry.suite.cases:
            known = self._suites.get(entry.suite.identity)
            return replace(entry, suite=known) if known == entry.suite else entry
        return entry

    def resolve(self, fields: Any) -> Any:
        """An entry's parsed fields, with the suite in place of a receipt's reference to it."""
        is_receipt = isinstance(fields, dict) and fields.get("kind") == "receipt"
        if is_receipt and isinstance(identity := fields.get("suite"), str):
            return {**fields, "suite": self._suites.get(identity, identity)}
        return fields
