"""Suite files: JSON, or CSV with the columns device, x and y."""

from typing import Literal

from pybench.decision.suites import Case, Suite, imported_suite
from pybench.errors import BenchError
from pybench.files.documents import as_text, read_document, write_document
from pybench.maths.scenarios import Scenario
from pybench.record import Record


class SuiteFile(Record, frozen=True, kw_only=True):
    format: str = "pybench-suite"
    version: int = 1
    scenario: Scenario | None = None
    cases: list[Case]


def read_suite(data: bytes, scenario: Scenario) -> Suite:
    """The cases in a file, as a suite for `scenario`."""
    if not as_text(data).lstrip().startswith("{"):
        rows = [line.split(",") for line in as_text(data).split()[1:]]
        return imported_suite(
            scenario, [Case("old" if d == "old" else "new", float(x), float(y)) for d, x, y in rows]
        )
    file = read_document(data, "pybench-suite", SuiteFile)
    if file.scenario and file.scenario != scenario:
        raise BenchError(f"The suite is for {file.scenario}, but the task here is {scenario}.")
    return imported_suite(scenario, file.cases)


def write_suite(suite: Suite, form: Literal["json", "csv"] = "json") -> bytes:
    """Every case with its target. Only JSON has room for the scenario."""
    if form == "json":
        return write_document(SuiteFile(scenario=suite.scenario, cases=suite.all_cases()))
    lines = ["device,x,y", *(f"{case.device},{case.x!r},{case.y!r}" for case in suite.all_cases())]
    return "".join(line + "\r\n" for line in lines).encode()
