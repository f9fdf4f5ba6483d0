"""Task files: a user's measurements in their three parts, with their names and units."""

from pybench.errors import BenchError
from pybench.files import documents
from pybench.maths.tasks import Scenario, Table
from pybench.record import Record

FORMAT = "pybench-task"
MAX_BYTES = documents.KINDS[FORMAT].max_bytes


class _TaskFile(Record, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    table: Table


def write_task(task: Scenario) -> bytes:
    """The file holds the sealed rows too: they are not secret from whoever has it."""
    if task.table is None:
        raise BenchError(f"Only a task from data has a task file, and {task} is none.")
    return documents.write_document(_TaskFile(FORMAT, 1, task.table))


def read_task(data: bytes) -> Scenario:
    """The task in a file that `write_task`, `pybench task` or the page wrote."""
    if documents.as_text(data[:4096]).lstrip()[:1] not in ("{", ""):
        raise BenchError("This is not a task file. To make one from a table, run pybench task.")
    return Scenario.of(documents.read_document(data, FORMAT, _TaskFile).table)
