"""Reading a suite: JSON, CSV with the columns device, x and y, or further measurements."""

import re
from typing import Any, Literal

from msgspec.structs import replace

from pybench.decision.suites import MAX_CASES, MAX_TARGET, Case, Suite, imported_suite
from pybench.errors import BenchError, check_range
from pybench.formats import documents, versions
from pybench.formats.documents import convert
from pybench.formats.suite_files import COLUMNS, FORMAT
from pybench.importers import arrays
from pybench.importers.cells import CellRow, check_decimal_marks, is_number, read_rows, value_of
from pybench.importers.foreign import refuse_foreign
from pybench.importers.layouts import words
from pybench.importers.measurements import Columns, name_key, read_devices
from pybench.importers.sheets import Sheet, read_sheet, split_unit
from pybench.maths.tasks import DEVICES, Axis, Device, Scenario
from pybench.wording import quote

_NOT_A_SUITE = "A suite is JSON, or CSV with the columns device, x and y."


def read_suite(data: bytes, scenario: Scenario) -> Suite:
    """The cases in a file, as a suite for `scenario`. Measurements are in the user's units."""
    if data.startswith(arrays.NPY_MAGIC) or arrays.is_safetensors(data) or b".npy" in data[:99]:
        raise BenchError(f"This holds arrays, as a checkpoint does. {_NOT_A_SUITE}")
    refuse_foreign(data, "", "a suite")
    documents.check_size(data, FORMAT)
    text = documents.as_text(data)
    if not text.strip():
        raise BenchError("The file is empty.")
    is_json = re.match(r"\s*+(\{|\[\s*+([-\d{\[\]]|\Z))", text) or '"pybench-' in text
    measured = scenario.task.measured
    if is_json:
        cases = _from_json(documents.parse_json(data), scenario)
    else:
        cases = _from_measurements(data, scenario) if measured else _from_csv(text, scenario)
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


def _from_csv(text: str, scenario: Scenario) -> list[Case]:
    if not re.search(r"\d", text):
        raise BenchError(f"The file has no cases. {_NOT_A_SUITE}")
    rows = read_rows(text)
    header, columns = _find_columns(rows)
    body = [row for row in rows if row.line > header and _holds_a_case(row, columns)]
    _check_count(len(body))
    check_decimal_marks(row.cell(at) for row in body for at in columns[1:])
    width = max((len(row.cells) for row in rows if row.line == header), default=max(columns) + 1)
    return [_case(row, columns, width, scenario) for row in body]


def _find_columns(rows: list[CellRow]) -> tuple[int, list[int]]:
    """The header's line, and where device, x and y stand. With no header they are in that order."""
    for row in rows:
        names = _headings(row)
        if set(COLUMNS) <= set(names):
            if repeated := next((name for name in COLUMNS if names.count(name) > 1), None):
                raise BenchError(f"Line {row.line} has the duplicate column {repeated}.")
            following = next((r for r in rows if r.line > row.line and not r.comment), row)
            at = names.index("device")  # R and print() leave out the index's own heading
            shift = len(following.cells) == len(names) + 1 and bool(_device(following.cell(at + 1)))
            if shift:
                row.cells.insert(0, "")
            return row.line, [names.index(name) + shift for name in COLUMNS]
        if not row.comment and any(map(_device, row.cells)) and any(map(is_number, row.cells)):
            filled = [at for at, cell in enumerate(row.cells) if cell]
            above = [
                r for r in rows if r.line < row.line and sum(map(bool, r.cells)) == len(filled)
            ]
            if len(filled) == len(COLUMNS) and _device(row.cells[filled[0]]) and not above:
                return row.line - 1, filled
            if sum(map(is_number, row.cells)) >= 2 or _device(row.cells[0]):
                break
    nearest = max(rows[:20], key=lambda row: len(set(COLUMNS) & set(_headings(row))), default=None)
    missing = [name for name in COLUMNS if not nearest or name not in _headings(nearest)]
    cause = ""
    if nearest and 0 < len(missing) < len(COLUMNS):
        cause = f": line {nearest.line} has no column {' or '.join(missing)}"
    raise BenchError(f"Found no header that names the columns{cause}. {_NOT_A_SUITE}")


def _headings(row: CellRow) -> list[str]:
    """The cells as names of columns: "X (metres)" is x."""
    return [" ".join(words(cell.partition("(")[0])) for cell in row.cells]


def _holds_a_case(row: CellRow, columns: list[int]) -> bool:
    """False for a comment, a repeated header, a total or a remark. Any other numbers count."""
    device, x, y = (row.cell(at) for at in columns)
    if (
        row.comment
        or (not _device(device) and "total" in (device.lower(), row.cell(0).lower()))
        or (device.lower(), x.lower(), y.lower()) == COLUMNS
    ):
        return False
    return any(map(_device, row.cells)) or is_number(x) or is_number(y) or _is_unsplit(row)


def _is_unsplit(row: CellRow) -> bool:
    """A case that was typed with another separator than the rest."""
    return re.match(r"(?i)(old|new)\W+\d", row.cells[0]) is not None


def _case(row: CellRow, columns: list[int], width: int, scenario: Scenario) -> Case:
    if any(row.cells[width:]):
        raise BenchError(
            f"Line {row.line} has more cells than the table has columns. "
            "With decimal commas, separate the cells by semicolons."
        )
    device = _device(row.cell(columns[0]))
    if device is None:
        raise BenchError(
            f"The device on line {row.line} is {quote(row.cell(columns[0]))}, not old or new."
        )
    x = _number(row, columns[1], f"x ({device} device)", *scenario.inputs(device))
    return Case(device, x, _number(row, columns[2], "y", -MAX_TARGET, MAX_TARGET))


def _number(row: CellRow, column: int, name: str, low: float, high: float) -> float:
    value = value_of(row.cell(column))
    if not isinstance(value, float):
        raise BenchError(f"On line {row.line}, {name} is {quote(row.cell(column))}, not a number.")
    check_range(f"On line {row.line}, {name}", value, low, high)
    return value


def _device(cell: str) -> Literal["old", "new"] | None:
    name = cell.lower().removesuffix("device").strip(" _-")
    return next((device for device in DEVICES if device == name), None)


def _check_count(cases: int) -> None:
    if cases > MAX_CASES:
        raise BenchError(f"The suite has {cases:,} cases; the limit is {MAX_CASES:,}.")


def _from_measurements(data: bytes, scenario: Scenario) -> list[Case]:
    """The rows of the old and the new device, in the user's units. Other devices' are skipped."""
    sheet, task = read_sheet(data, "The suite"), scenario.task
    x, y = _heading_for(sheet, task.x_axis, "x"), _heading_for(sheet, task.y_axis, "y")
    if x is None or y is None:
        raise BenchError(
            f"The columns must be called {quote(task.x_axis.name)} and {quote(task.y_axis.name)}, "
            "as in the task, or x and y."
        )
    roles: dict[str, Device | None] = {role: role for role in DEVICES}
    roles |= dict.fromkeys(map(name_key, task.names))
    roles |= {name_key(scenario.device_name(role)): role for role in DEVICES}
    either = " or ".join(quote(scenario.device_name(role)) for role in DEVICES)
    named = {
        heading: sum(name_key(cell) in roles for cell in sheet.cells(at))
        for at, heading in enumerate(sheet.headings)
        if heading not in (x, y)
    }
    if not any(named.values()):
        raise BenchError(f"No column says which rows are of {either}.")
    reading = read_devices([sheet], Columns(max(named, key=named.__getitem__), x, y))
    if reading.unusable:
        raise BenchError(reading.unusable_summary)
    if unknown := [name for name in reading.devices if name_key(name) not in roles]:
        raise BenchError(f"A row's device is {quote(unknown[0])}, not {either}.")
    return [
        Case(role, *pair)
        for name, rows in reading.devices.items()
        if (role := roles[name_key(name)])
        for pair in zip(rows.x, rows.y, strict=True)
    ]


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


def _heading_for(sheet: Sheet, axis: Axis, letter: str) -> str | None:
    for wanted in (axis.name.casefold(), letter):
        for heading in sheet.headings:
            name, unit = split_unit(heading)
            if wanted == name.casefold() and unit and axis.unit and unit != axis.unit:
                raise BenchError(
                    f"The column {quote(heading)} is not in the task's unit, {quote(axis.unit)}."
                )
            if wanted in (name.casefold(), heading.casefold()):
                return heading
    return None
