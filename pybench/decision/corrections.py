"""Corrections to the labels of a workspace's tables.

A correction is an edit. The stored table stays as it was imported, and each record on it is given
the corrected one. Labels are no part of any identity or comparison, so no record changes by that.
"""

from collections.abc import Iterable

from pybench.codec import data_in
from pybench.edits import Edit, EditedFields, FieldKey, FieldState
from pybench.maths.tasks import Table, TaskData
from pybench.maths.tasks.table import LABELS, MAX_CREDIT, MAX_NAME
from pybench.record import Entry

_TABLE = "table"
_REQUIRED = ("title", "x_name", "y_name")


def label_field(table: Table, label: str) -> FieldKey:
    return _TABLE, table.identity, table.labels_digest, label


def max_length(label: str) -> int:
    return MAX_CREDIT if label == "credit" else MAX_NAME


class Corrections:
    """Keeps the records of one store on their corrected tables."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = entries
        """A live view of the store."""
        self._edits: dict[str, Edit] = {}
        self._references: dict[int, TaskData] = {}
        self._tables: dict[str, Table] = {}
        for entry in entries:
            self.take_in(entry)

    def take_in(self, entry: Entry) -> None:
        """`entry` has been added to the store. Until there is a correction, this is no work."""
        if isinstance(entry, Edit) and entry.field[:1] == (_TABLE,):
            found = [*(self._references.values() if self._edits else data_in([*self._entries]))]
            self._edits[entry.id] = entry
            self._tables.clear()
        else:
            found = [*data_in(entry)] if self._edits else []
        for data in found:
            self._references[id(data)] = data
            self.apply_to(data)

    def apply_to(self, data: TaskData) -> None:
        if data.table:
            data.table = self.corrected(data.table)

    def corrected(self, table: Table) -> Table:
        if not self._edits:
            return table.as_imported
        key = table.as_imported.content_digest
        if key not in self._tables:
            fields = self.fields(table).items()
            labels = {name: state.value.strip() for name, state in fields if _applies(name, state)}
            self._tables[key] = table.corrected(labels)
        return self._tables[key]

    def fields(self, table: Table) -> dict[str, FieldState]:
        fields = EditedFields(self._edits.values())
        return {label: fields[label_field(table, label)] for label in LABELS}


def _applies(label: str, state: FieldState) -> bool:
    """While two corrections stand, the imported label stays. So does a name that was cleared."""
    text = state.value.strip()
    settled = len(state.versions) == 1 and len(text) <= max_length(label)
    return settled and (bool(text) or label not in _REQUIRED)
