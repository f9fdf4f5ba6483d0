"""Receipt files and task files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pybench.decision.contracts import Contract
from pybench.decision.receipts import Receipt
from pybench.decision.rules import RULE, Rule
from pybench.decision.task_rules import new_task, rule_of
from pybench.errors import BenchError
from pybench.formats import documents, versions
from pybench.maths.tasks import BASELINE_UPDATES, Scenario, Table
from pybench.maths.tasks.table import DeviceRows
from pybench.record import Record


def read_receipt(data: bytes, tables: Iterable[Table] = ()) -> Receipt:
    """Decode a receipt as it is stated. Only `verify` shows whether it recomputes."""
    return documents.read_document(data, "pybench-receipt", Receipt, tables)


def write_receipt(receipt: Receipt) -> bytes:
    """One file that holds everything needed to check the verdict, and no unspent sealed row."""
    scenario, tables = receipt.suite.scenario, []
    if scenario.data and scenario.data.table:
        spent = [*receipt.assessment.retained, scenario.link] * (
            receipt.suite.version == "sealed-v1"
        )
        tables.append(scenario.data.table.withholding_sealed(but=spent))
    return documents.write_document("pybench-receipt", receipt, tables)


TASK = "pybench-task"
MAX_TASK_BYTES = versions.FORMATS[TASK].max_bytes
_TABLE = versions.Format(
    1, "a table or other text", "Open it as a table.", MAX_TASK_BYTES, "pybench task"
)


class _TaskFile(Record, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    table: Table
    rule: Rule = RULE
    baseline_updates: int = BASELINE_UPDATES


def make_task(
    devices: Mapping[str, Sequence[Any]],
    *,
    contract: Contract | None = None,
    rule: Rule | None = None,
    baseline_updates: int | None = None,
    **labels: str,
) -> Scenario:
    """A task from each device's `(x, y)` or `(x, y, parts)`, in the order given.

    Without a `contract` or a built-in `rule`, it has the proposed contract.
    `labels` are any of title, x_name, x_unit, y_name, y_unit and credit.
    """
    if contract and rule:
        raise BenchError("Give a contract or a rule, and not both.")
    rows = (DeviceRows.split(str(name), *columns) for name, columns in devices.items())
    return new_task(Table(devices=tuple(rows), **labels), contract or rule, baseline_updates)


def write_task(task: Scenario) -> bytes:
    """The file holds the sealed rows too: they are not secret from whoever has it."""
    if task.table is None:
        raise BenchError(f"Only a task from data has a task file, and {task} is none.")
    terms = {"rule": rule_of(task), "baseline_updates": task.baseline_updates}
    return documents.write_document(TASK, terms | {"table": task.table})


def read_task(data: bytes) -> Scenario:
    """The task in a file that `write_task`, `pybench task` or the page wrote."""
    if documents.as_text(data[:4096]).lstrip()[:1] not in ("{", ""):
        raise versions.Misplaced(_TABLE, "a task file")
    file = documents.read_document(data, TASK, _TaskFile)
    return new_task(file.table, file.rule, file.baseline_updates)
