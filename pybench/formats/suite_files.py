"""Writing a suite. `pybench.importers.suite_reader` reads it, as it does users' own tables."""

from typing import Literal

from msgspec.structs import replace

from pybench.decision.suites import Case, Suite
from pybench.errors import BenchError
from pybench.formats import documents
from pybench.formats.csv_writer import write_csv
from pybench.maths.tasks import BASELINE_UPDATES, DEVICES, Axis
from pybench.units import decimals
from pybench.wording import quote

FORMAT = "pybench-suite"
COLUMNS = ("device", "x", "y")


def write_suite(suite: Suite, form: Literal["json", "csv"] = "json") -> bytes:
    """Every case with its target. Only JSON has room for the scenario."""
    cases = _in_user_units(suite) if suite.scenario.task.measured else suite.all_cases()
    if form == "csv" and any(n.strip().casefold() in DEVICES for n in suite.scenario.task.names):
        # A reader would take "old" and "new" for the devices that are called so.
        return write_csv(COLUMNS, ([suite.scenario.device_name(c.device), c.x, c.y] for c in cases))
    if form == "csv":
        lines = [",".join(COLUMNS), *(f"{case.device},{case.x!r},{case.y!r}" for case in cases)]
        return "".join(line + "\r\n" for line in lines).encode()
    if form != "json":
        raise BenchError(f"Unknown form {quote(form)}. Known: json, csv.")
    scenario = replace(suite.scenario, baseline_updates=BASELINE_UPDATES)  # it changes no case
    return documents.write_document(FORMAT, {"scenario": scenario, "cases": cases})


def _in_user_units(suite: Suite) -> list[Case]:
    def as_measured(axis: Axis, value: float) -> float:
        """Rounding takes off what scaling there and back added in the last bits."""
        return round(float(axis.to_user(value)), decimals(axis, 13))

    x, y = suite.scenario.task.x_axis, suite.scenario.task.y_axis
    return [Case(c.device, as_measured(x, c.x), as_measured(y, c.y)) for c in suite.all_cases()]
