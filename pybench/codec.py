"""Records to and from JSON.

A scenario on a user's table is written with the table's identity, so that a file holds the rows
once. Every reader therefore decodes through a `Decoder`, which gives each scenario its rows back.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

import msgspec

from pybench.maths.tasks import Scenario, Table, TaskData
from pybench.record import Record

T = TypeVar("T")


class _WrittenData(Record, frozen=True, forbid_unknown_fields=True):
    identity: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


def encode(value: object) -> bytes:
    return _ENCODER.encode(value)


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
        self._tables: dict[str, Table] = {}
        self._decoders: dict[object, msgspec.json.Decoder[Any]] = {}
        for table in tables:
            self.add(table)

    def add(self, table: Table) -> None:
        """Of two copies of one table, the one that includes the sealed rows is used."""
        if table.row_count >= self._tables.get(table.identity, table).row_count:
            self._tables[table.identity] = table

    def table(self, identity: str) -> Table | None:
        return self._tables.get(identity)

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
            identity = msgspec.convert(value, _WrittenData).identity
        except msgspec.ValidationError:
            raise ValueError("Expected the identity of a table") from None
        return TaskData(identity, self.table(identity))


def tables_of(value: object) -> list[Table]:
    """The users' tables that the records in `value` are on, each once."""
    found = (each.data.table for each in _scenarios_in(value) if each.data)
    by_size = sorted((table for table in found if table), key=lambda table: table.row_count)
    return list({table.identity: table for table in by_size}.values())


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


_ENCODER = msgspec.json.Encoder(enc_hook=_written)
