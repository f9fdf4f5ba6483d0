"""Task files: a user's measurements in their three parts, with their names and units."""

from collections.abc import Mapping, Sequence
from typing import Any

from pybench.errors import BenchError
from pybench.files import documents
from pybench.maths.tasks import Scenario, Table
from pybench.maths.tasks.table import DeviceRows
from pybench.record import Record

FORMAT = "pybench-task"
MAX_BYTES = documents.KINDS[FORMAT].max_bytes
_TABLE = documents.Kind("a table or other text", "Open it as a table.", MAX_BYTES, "pybench task")


class _TaskFile(Record, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    table: Table


def make_task(devices: Mapping[str, Sequence[Any]], **labels: str) -> Scenario:
    """A task from each device's `(x, y)` or `(x, y, parts)`, in the order given.

    `labels` are any of title, x_name, x_unit, y_name, y_unit and credit.
    """
    rows = (DeviceRows.split(str(name), *columns) for name, columns in devices.items())
    return Scenario.of(Table(devices=tuple(rows), **labels))


def write_task(task: Scenario) -> bytes:
    """The file holds the sealed rows too: they are not secret from whoever has it."""
    if task.table is None:
        raise BenchError(f"Only a task from data has a task file, and {task} is none.")
    return documents.write_document(_TaskFile(FORMAT, 1, task.table))


def read_task(data: bytes) -> Scenario:
    """The task in a file that `write_task`, `pybench task` or the page wrote."""
    if documents.as_text(data[:4096]).lstrip()[:1] not in ("{", ""):
        raise documents.Misplaced(_TABLE, "a task file")
    return Scenario.of(documents.read_document(data, FORMAT, _TaskFile).table)
