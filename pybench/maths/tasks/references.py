"""How a record refers to a table, so that a file holds the rows once and not in every recipe."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated

from msgspec import Meta

from pybench.maths.tasks.table import Table
from pybench.record import Record, records_in

_IN_SCOPE: ContextVar[dict[str, Table]] = ContextVar("tables")


class TableReference(Record, frozen=True, dict=True, forbid_unknown_fields=True):
    """Written and compared as an identity. In memory it also holds the table, if one is at hand."""

    identity: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]

    def __post_init__(self) -> None:
        self.__dict__["held"] = _IN_SCOPE.get({}).get(self.identity)

    def __copy__(self) -> "TableReference":
        return self

    def __reduce__(self) -> tuple[object, tuple[object]]:
        return (TableReference.to, (self.table,)) if self.table else (type(self), (self.identity,))

    @classmethod
    def to(cls, table: Table) -> "TableReference":
        reference = cls(table.identity)
        reference.__dict__["held"] = table
        return reference

    @property
    def table(self) -> Table | None:
        table: Table | None = self.__dict__["held"]
        return table


@contextmanager
def tables_in_scope(tables: Iterable[Table] = ()) -> Iterator[None]:
    """Give the references that are decoded within this block their tables."""
    token = _IN_SCOPE.set(dict(_IN_SCOPE.get({})))
    try:
        for table in tables:
            add_to_scope(table)
        yield
    finally:
        _IN_SCOPE.reset(token)


def add_to_scope(table: Table) -> None:
    """Add to the innermost `tables_in_scope`. Of two copies, the one with more rows counts."""
    known = _IN_SCOPE.get()
    if table.row_count >= known.get(table.identity, table).row_count:
        known[table.identity] = table


def tables_of(value: object) -> list[Table]:
    """The tables at hand that the records in `value` refer to, each once."""
    found = (each.table for each in records_in(value) if isinstance(each, TableReference))
    by_size = sorted((table for table in found if table), key=lambda table: table.row_count)
    return list({table.identity: table for table in by_size}.values())
