"""Reading a suite: JSON, or a table with a column each for the device, x and y."""

import re
from typing import Any, Literal

from msgspec.structs import replace

from pybench.decision.suites import MAX_CASES, MAX_TARGET, Case, Suite, imported_suite
from pybench.errors import BenchError, check_range
from pybench.formats import documents, versions
from pybench.formats.documents import convert
from pybench.formats.suite_files import FORMAT
from pybench.importers import arrays
from pybench.importers.cell_kinds import split_unit
from pybench.importers.grid_choices import PROPOSED, GridChoices, Unsettled
from pybench.importers.grids import Grid, read_grid
from pybench.importers.measurements import (
    Columns,
    Measurement,
    NamedRows,
    Reading,
    Source,
    name_key,
)
from pybench.importers.sheets import MEASUREMENTS, Sheet
from pybench.maths.tasks import DEVICES, Axis, Device, Scenario, Task
from pybench.maths.tasks.table import TableTask
from pybench.wording import quote

_NOT_A_SUITE = "A suite is JSON, or a table with the columns device, x and y."
_SUITE = MEASUREMENTS._replace(name="The suite")
_ENDINGS = ("", " device", "_device", "-device")
_FAR_OUTSIDE = 7
"""In the network's units: three times the range of y beyond its edge."""


def read_suite(data: bytes, scenario: Scenario, choices: GridChoices = PROPOSED) -> Suite:
    """The cases in a file, as a suite for `scenario`. Measurements are in the user's units."""
    if data.startswith(arrays.NPY_MAGIC) or arrays.is_safetensors(data) or b".npy" in data[:99]:
        raise BenchError(f"This holds arrays, as a checkpoint does. {_NOT_A_SUITE}")
    documents.check_size(data, FORMAT)
    head = documents.as_text(data[:4096])
    if re.match(r"\s*+(\{|\[\s*+([-\d{\[\]]|\Z))", head) or '"pybench-' in head:
        cases = _from_json(documents.parse_json(data), scenario)
    else:
        cases = _from_table(_sheet(read_grid(data, _SUITE, choices)), scenario)
    measured = scenario.task.measured
    return imported_suite(scenario, _in_network_units(cases, scenario) if measured else cases)


def _from_json(parsed: Any, scenario: Scenario) -> list[Case]:
    """The bench's own file, or only its list of cases, as pandas writes records."""
    fields = {"cases": parsed} if isinstance(parsed, list) else parsed
    if "format" in fields:
        versions.upgrade(fields, FORMAT)
    if fields.get("scenario") is not None:
        stated = convert(fields["scenario"], Scenario, "scenario")
        if stated.key != scenario.key:
            same_curves = stated.name == scenario.name and stated.task_frequency
            cause = "task frequency" if same_curves else "scenario"
            raise BenchError(f"The suite is for another {cause}: {stated}, not {scenario}.")
    cases = fields.get("cases")
    if not isinstance(cases, list) or not all(isinstance(case, dict) for case in cases[:1]):
        raise BenchError(f"The file has no list of cases. {_NOT_A_SUITE}")
    _check_count(len(cases))
    for case in cases:
        if isinstance(case, dict) and (device := _device(str(case.get("device")))):
            case["device"] = device
    return convert(cases, list[Case], "cases")


def _device(cell: str) -> Literal["old", "new"] | None:
    name = cell.lower().removesuffix("device").strip(" _-")
    return next((device for device in DEVICES if device == name), None)


def _check_count(cases: int) -> None:
    if cases > MAX_CASES:
        raise BenchError(f"The suite has {cases:,} cases; the limit is {MAX_CASES:,}.")


def _sheet(grid: Grid) -> Sheet:
    try:
        return Sheet(grid, "the suite")
    except Unsettled:
        heading = grid.heading(lambda row: "device" in map(name_key, row.cells))
        if heading == grid.rows[-1]:
            raise BenchError(f"The file has no cases. {_NOT_A_SUITE}") from None
        if heading and len(heading.cells) == 2:
            lacking = "y" if "x" in map(name_key, heading.cells) else "x"
            raise BenchError(
                f"Line {heading.line} has no column {lacking}. {_NOT_A_SUITE}"
            ) from None
        raise


def _from_table(sheet: Sheet, scenario: Scenario) -> list[Case]:
    """The rows of the old and the new device. Those of the task's other devices are skipped."""
    task = scenario.task
    roles: dict[str, Device | None] = {f"{role}{end}": role for role in DEVICES for end in _ENDINGS}
    if task.measured:
        roles |= dict.fromkeys(map(name_key, task.names))
    roles |= {name_key(scenario.device_name(role)): role for role in DEVICES}
    either = " or ".join(quote(scenario.device_name(d) if task.measured else d) for d in DEVICES)
    named = [
        sum(name_key(s) in roles for s in sheet.cells(at)) for at in range(len(sheet.headings))
    ]
    if not any(named):
        raise BenchError(f"No column says which rows are of the device {either}. {_NOT_A_SUITE}")
    device = sheet.headings[named.index(max(named))]
    reading = Reading([Source(sheet, Columns(device, *_axis_columns(sheet, device, task)))])
    if faults := [str(rows) for rows in reading.named_rows() if _is_fault(rows, task)]:
        raise BenchError(f"{' '.join(faults[:5])} Correct or remove such rows.")
    cases = []
    for name, rows in reading.devices.items():
        if name_key(name) not in roles:
            raise BenchError(f"The device on line {rows[0].line} is {quote(name)}, not {either}.")
        if role := roles[name_key(name)]:
            cases += [_case(role, row, scenario) for row in rows]
    _check_count(len(cases))
    return cases


def _axis_columns(sheet: Sheet, device: str, task: Task) -> list[str]:
    """The columns that are named as in the task, or x and y. With no headings, in that order."""
    if not sheet.heading_row and len(sheet.numeric) == 2:
        return [sheet.headings[at] for at in sheet.numeric]
    columns = []
    for axis, letter in ((task.x_axis, "x"), (task.y_axis, "y")):
        matches = (
            [
                at
                for at, s in enumerate(sheet.stated)
                if wanted in map(name_key, (s, split_unit(s)[0]))
            ]
            for wanted in (name_key(axis.name), letter)
        )
        found = next(filter(None, matches), [])
        if len(found) != 1:
            name = f"{quote(axis.name)} or " * (axis.name != letter) + letter
            where = (
                f"Line {sheet.heading_row}" if sheet.heading_row else "With no headings, the table"
            )
            raise BenchError(f"{where} has {'a duplicate' if found else 'no'} column {name}.")
        unit = split_unit(sheet.stated[found[0]])[1]
        columns.append(sheet.headings[found[0]])
        if unit and axis.unit and unit != axis.unit:
            raise BenchError(
                f"The column {quote(columns[-1])} is not in the task's unit, {quote(axis.unit)}."
            )
    return columns


def _is_fault(named: NamedRows, task: Task) -> bool:
    """An odd value is no fault if it lies near the task's range, or is one of the task's own."""
    if not named.can_keep or named.is_misplaced:
        return True
    held = {
        pair
        for device in (task.table.devices if isinstance(task, TableTask) else ())
        for _, rows in device.held()
        for pair in zip(rows.x, rows.y, strict=True)
    }
    return any(
        abs(value - axis.centre) > _FAR_OUTSIDE * axis.scale
        for row in named.rows
        if (row.x, row.y) not in held
        for axis, value in ((task.x_axis, row.x), (task.y_axis, row.y))
    )


def _case(device: Device, row: Measurement, scenario: Scenario) -> Case:
    if not scenario.task.measured:
        check_range(f"On line {row.line}, x ({device} device)", row.x, *scenario.inputs(device))
        check_range(f"On line {row.line}, y", row.y, -MAX_TARGET, MAX_TARGET)
    return Case(device, row.x, row.y)


def _in_network_units(cases: list[Case], scenario: Scenario) -> list[Case]:
    def scaled(axis: Axis, value: float) -> float:
        if not abs(value - axis.centre) <= MAX_TARGET * axis.scale:
            raise BenchError(
                f"A value of {quote(axis.name)}, {value:g}, lies far outside the task's range. "
                "Are the units the task's?"
            )
        return float(axis.to_network(value))

    x, y = scenario.task.x_axis, scenario.task.y_axis
    return [replace(case, x=scaled(x, case.x), y=scaled(y, case.y)) for case in cases]
