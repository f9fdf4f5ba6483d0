"""Further measurements as a suite's cases. A file has them in the user's names and units."""

from msgspec.structs import replace

from pybench.decision.suites import MAX_TARGET, Case, Suite
from pybench.errors import BenchError
from pybench.importers.measurements.reading import Columns, name_key, read_devices
from pybench.importers.measurements.sheet import Sheet, read_sheet, split_unit
from pybench.maths.tasks import DEVICES, Axis, Device, Scenario
from pybench.units import decimals
from pybench.wording import quote


def read_cases(data: bytes, scenario: Scenario) -> list[Case]:
    """The rows of the old and the new device. In a chain, those of the others are passed over."""
    sheet, task = read_sheet(data, "The suite"), scenario.task
    x, y = _heading(sheet, task.x_axis, "x"), _heading(sheet, task.y_axis, "y")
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


def in_network_units(cases: list[Case], scenario: Scenario) -> list[Case]:
    def scaled(axis: Axis, value: float) -> float:
        if not abs(value - axis.centre) <= MAX_TARGET * axis.scale:
            raise BenchError(
                f"A value of {quote(axis.name)}, {value:g}, lies far outside the task's range. "
                "Are the units the task's?"
            )
        return float(axis.to_network(value))

    x, y = scenario.task.x_axis, scenario.task.y_axis
    return [replace(case, x=scaled(x, case.x), y=scaled(y, case.y)) for case in cases]


def in_user_units(suite: Suite) -> list[Case]:
    def as_measured(axis: Axis, value: float) -> float:
        """Rounding takes off what scaling there and back added in the last bits."""
        return round(float(axis.to_user(value)), decimals(axis, 13))

    x, y = suite.scenario.task.x_axis, suite.scenario.task.y_axis
    return [Case(c.device, as_measured(x, c.x), as_measured(y, c.y)) for c in suite.all_cases()]


def _heading(sheet: Sheet, axis: Axis, letter: str) -> str | None:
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
