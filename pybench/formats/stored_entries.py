"""A workspace's entries as JSON, in a file or in the browser's store.

Large things are stored once. A scenario names its table, and a receipt names its imported suite.
Both stand in earlier entries, so entries are read in order.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict

from pybench import codec
from pybench.analysis.plans import DeclaredSweep
from pybench.classroom.project.project_entries import Enrolment, ProjectEntry
from pybench.decision.entries import (
    AnyEvent,
    KnownSuite,
    KnownTable,
    Look,
    Progress,
    Run,
    Setup,
    TaskTerms,
)
from pybench.decision.model_records import ModelEntry
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store
from pybench.decision.suites import Suite
from pybench.edits import Edit
from pybench.errors import BenchError
from pybench.formats import documents
from pybench.formats.released_drafts import ReleasedEntry, with_edits
from pybench.formats.stored_labels import ReceiptLabels, with_suite
from pybench.formats.versions import upgrade_entry
from pybench.record import Entry
from pybench.studio.records import StudioResult

AnyEntry = (
    Setup
    | TaskTerms
    | Run
    | Progress
    | KnownSuite
    | KnownTable
    | Look
    | AnyEvent
    | Receipt
    | ModelEntry
    | DeclaredSweep
    | Edit
    | ReleasedEntry
    | StudioResult
    | ProjectEntry
)

_ANY_ENTRY = cast("type[Entry]", AnyEntry)


def encode_entries(entries: Sequence[Entry], store: Store) -> Iterator[bytes]:
    """The JSON of each of `entries`, which `store` holds."""
    to_come = {entry.id for entry in entries}
    for entry in entries:
        to_come.discard(entry.id)
        written: object = entry
        if isinstance(entry, Receipt) and entry.suite.cases:
            known = store.find(KnownSuite, entry.suite.identity)
            if known and known.id not in to_come and known.suite == entry.suite:
                fields = {key: value for key, value in asdict(entry).items() if value is not UNSET}
                written = {"kind": "receipt", **fields, "suite": known.id}
        yield codec.encode_with_labels(written)


def decode_rows(rows: Sequence[str], store: Store) -> tuple[list[Entry], int]:
    """The entries that a browser stored after those of `store`, and how many are unreadable."""
    reader, entries = EntryReader(store), []
    for row in rows:
        with suppress(BenchError):
            entries.append(reader.decode(row))
    return with_edits(entries, store.of(Enrolment)), len(rows) - len(entries)


class EntryReader:
    """Decodes entries in order, and remembers the tables and suites that later ones name."""

    def __init__(self, store: Store | None = None) -> None:
        self._decoder = codec.Decoder(store.tables if store else ())
        self._labels = ReceiptLabels(self._decoder)
        self._suites: dict[str, Suite] = {}
        for known in store.of(KnownSuite) if store else ():
            self.note(known)

    def decode(self, text: str | bytes) -> Entry:
        """One row as the bench itself stored it, without the limits for a file from elsewhere."""
        try:
            fields = msgspec.json.decode(text)
            entry = self.convert(fields)
        except (ValueError, RecursionError) as error:
            raise BenchError(f"A stored entry cannot be read: {str(error)[:300]}") from None
        if missing := documents.unstated(entry, fields):
            raise BenchError(f"A stored entry cannot be read: its {missing} is missing.")
        return self.note(entry)

    def convert(self, fields: Any) -> Entry:
        """The entry in parsed JSON. Pass it to `note` once it is accepted."""
        if isinstance(fields, dict):
            fields = upgrade_entry(fields)
            if fields.get("kind") == "receipt" and isinstance(name := fields.get("suite"), str):
                fields = {**fields, "suite": self._suites.get(name, name)}
        return self._decoder.convert(fields, _ANY_ENTRY)

    def note(self, entry: Entry) -> Entry:
        """Remember a table or a suite. A receipt that repeats a suite gets the remembered copy."""
        self._labels.note(entry)
        if isinstance(entry, KnownTable):
            self._decoder.add(entry.table)
        elif isinstance(entry, KnownSuite):
            self._suites.setdefault(entry.id, entry.suite)
        elif isinstance(entry, Receipt) and entry.suite.cases:
            known = self._suites.get(entry.suite.identity)
            return with_suite(entry, known) if known and known == entry.suite else entry
        return entry
