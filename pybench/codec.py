"""Records to and from JSON.

A scenario on a user's table is written with the table's identity, so that a file holds the rows
once. Every reader therefore decodes through a `Decoder`, which gives each scenario its rows back.

A workspace may hold the same rows under two sets of labels, so its entries also say which set.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec.structs import replace

from pybench.maths.tasks import Scenario, Table, TaskData
from pybench.record import Record

T = TypeVar("T")


class _WrittenData(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    identity: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
    labels: str = ""


def encode(value: object) -> bytes:
    return _ENCODER.encode(value)


def encode_with_labels(value: object) -> bytes:
    """For what a workspace stores, and for the page."""
    return _LABELS_ENCODER.encode(value)


def to_builtins(value: object) -> Any:
    """`value` as dictionaries and lists."""
    return msgspec.to_builtins(value, enc_hook=_written)


def schema_of(kind: type) -> dict[str, Any]:
    """msgspec's `schema_hook`: the JSON schema of a scenario's data."""
    if kind is not TaskData:
        raise NotImplementedError(f"{kind} has no schema.")
    schema: dict[str, Any] = msgspec.json.schema_components([_WrittenData])[1]["_WrittenData"]
    return {**schema, "title": "TaskData", "additionalProperties": False}


class Decoder:
    """Decodes records, and finds each scenario's table among those that it has been given.

    A scenario whose table is not among them is decoded as a claim: see `Scenario.has_data`.
    """

    def __init__(self, tables: Iterable[Table] = ()) -> None:
        self._tables: dict[tuple[str, str], Table] = {}
        self._decoders: dict[object, msgspec.json.Decoder[Any]] = {}
        for table in tables:
            self.add(table)

    def add(self, table: Table) -> None:
        """Of two copies of one table, the one that includes the sealed rows is used."""
        for key in ((table.identity, ""), (table.identity, table.labels_digest)):
            if table.row_count >= self._tables.get(key, table).row_count:
                self._tables[key] = table

    def table(self, identity: str, labels: str = "") -> Table | None:
        """The copy with these labels if it is here, and otherwise the latest."""
        fullest = self._tables.get((identity, ""))
        table = self._tables.get((identity, labels), fullest)
        if table and fullest and table.row_count < fullest.row_count:
            pairs = zip(table.devices, fullest.devices, strict=True)
            devices = tuple(replace(ours, sealed=theirs.sealed) for ours, theirs in pairs)
            table = self._tables[identity, labels] = replace(table.as_imported, devices=devices)
        return table

    def decode(self, text: str | bytes | bytearray, kind: type[T]) -> T:
        if kind not in self._decoders:
            self._decoders[kind] = msgspec.json.Decoder(kind, dec_hook=self._resolve)
        record: T = self._decoders[kind].decode(text)
        return record

    def convert(self, parsed: object, kind: type[T]) -> T:
        """`decode`, for JSON that is parsed already."""
        return msgspec.convert(parsed, kind, dec_hook=self._resolve)

    def _resolve(self, kind: type, value: object) -> TaskData:
        if isinstance(value, TaskData):
            return value
        try:
            written = msgspec.convert(value, _WrittenData)
        except msgspec.ValidationError:
            raise ValueError("Expected the identity of a table") from None
        return TaskData(written.identity, self.table(written.identity, written.labels))


def tables_of(value: object) -> list[Table]:
    """The users' tables that the records in `value` are on, each once."""
    found = (data.table for data in data_in(value))
    by_size = sorted((table for table in found if table), key=lambda table: table.row_count)
    return list({table.identity: table for table in by_size}.values())


def data_in(value: object) -> Iterator[TaskData]:
    """Each reference to a user's table in the records of `value`."""
    return (each.data for each in _scenarios_in(value) if each.data)


def _scenarios_in(value: object) -> Iterator[Scenario]:
    if isinstance(value, Scenario):
        yield value
    elif isinstance(value, Record):
        yield from _scenarios_in(value.parts())
    elif isinstance(value, dict):
        yield from _scenarios_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            if not isinstance(item, float | str):  # most values are, and this walk is on every save
                yield from _scenarios_in(item)


def _written(value: object) -> _WrittenData:
    if not isinstance(value, TaskData):
        raise TypeError(f"{type(value).__name__} cannot be written as JSON.")
    return _WrittenData(value.identity)


def _written_with_labels(value: object) -> _WrittenData:
    if isinstance(value, TaskData) and value.table:
        return _WrittenData(value.identity, value.table.labels_digest)
    return _written(value)


_ENCODER = msgspec.json.Encoder(enc_hook=_written)
_LABELS_ENCODER = msgspec.json.Encoder(enc_hook=_written_with_labels)
