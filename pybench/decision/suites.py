"""Suites: the cases on which a model is measured, identified by their content."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from pybench.decision.gate import Scores
from pybench.errors import BenchError, check_count, check_range
from pybench.maths.draws import MAX_SEED, Purpose, uniform
from pybench.maths.network import Array, mse
from pybench.maths.tasks import DEVICES, Device, Examples, Scenario, points_in_cells
from pybench.record import Record

DEFAULT_CELLS = 256
MAX_CASES = 10_000
MAX_TARGET = 1_000


class Case(Record, frozen=True):
    device: Device
    x: float
    y: float


class Suite(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    """The public grid, a fresh draw (`seed`, `cells`), a table's sealed rows or imported `cases`.

    Make one with `monitoring_suite`, `fresh_suite`, `sealed_suite` or `imported_suite`. In a
    decoded suite, `identity` is a claim until `identify` has recomputed it.
    """

    version: Literal["monitoring-v1", "fresh-v1", "sealed-v1", "imported-v1"]
    scenario: Scenario
    identity: str
    seed: int = 0
    cells: int = 0
    cases: tuple[Case, ...] = ()

    def __post_init__(self) -> None:
        measured = self.scenario.task.measured
        if self.version == "fresh-v1":
            if measured:
                raise BenchError("Measurements give no fresh cases. Evaluate on the sealed rows.")
            check_count("Suite seed", self.seed, 0, MAX_SEED)
            check_count("Cells per device", self.cells, 1, MAX_CASES // len(DEVICES))
        elif self.version == "sealed-v1" and not measured:
            raise BenchError("Only a task from data has sealed rows. Draw a fresh test set.")
        elif self.version == "imported-v1":
            _check_cases(self.scenario, self.cases)

    def __repr__(self) -> str:
        cases = f", {len(self.cases):,} cases" if self.cases else ""
        return f"<Suite {self.version} {self.identity[:8]} on {self.scenario}{cases}>"

    def parts(self) -> tuple[object, ...]:
        return (self.scenario,)

    def examples(self, device: Device) -> Examples:
        """The old or the new device's cases, in ascending order of x."""
        return self.examples_of(self.scenario.number(device))

    def examples_of(self, device: int) -> Examples:
        """The cases of any device of the task, by its number."""
        if self.version == "monitoring-v1":
            return self.scenario.task.monitoring(device)
        if self.version == "sealed-v1":
            return self.scenario.task.sealed(device)
        return _drawn(self, device) if self.version == "fresh-v1" else _imported(self, device)

    def all_cases(self) -> list[Case]:
        return [
            Case(device, float(x), float(y))
            for device in DEVICES
            for x, y in zip(*self.examples(device), strict=True)
        ]


def monitoring_suite(scenario: Scenario) -> Suite:
    """The task's public cases: a formula's grid, or a table's monitoring rows."""
    return identify(Suite("monitoring-v1", scenario, ""))


def fresh_suite(scenario: Scenario, seed: int, cells: int = DEFAULT_CELLS) -> Suite:
    """One random point in each of `cells` equal cells per device, so no gap is wide."""
    return identify(Suite("fresh-v1", scenario, "", seed, cells))


def sealed_suite(scenario: Scenario) -> Suite:
    """A table's sealed rows: the one fresh suite that measurements have."""
    return identify(Suite("sealed-v1", scenario, ""))


def imported_suite(scenario: Scenario, cases: Iterable[Case]) -> Suite:
    """Cases from elsewhere, measured against their own stored targets."""
    suite = Suite("imported-v1", scenario, "", cases=tuple(cases))
    return identify(replace(suite, cases=tuple(suite.all_cases())))


def identify(suite: Suite) -> Suite:
    """`suite` with its true identity."""
    identity = _identity(suite)
    return suite if identity == suite.identity else replace(suite, identity=identity)


def measure(parameters: ArrayLike, suite: Suite) -> tuple[Array, Array]:
    """The old and the new MSE of each run in `parameters`."""
    return mse(parameters, *suite.examples("old")), mse(parameters, *suite.examples("new"))


def score(parameters: ArrayLike, suite: Suite) -> Scores:
    """The two errors of one model."""
    old, new = measure(parameters, suite)
    return Scores(float(old), float(new))


@lru_cache(maxsize=32)
def _identity(suite: Suite) -> str:
    """A hash of the scenario and the sorted (device, x).

    A computed target is left out, because its last bits vary by platform. A stored one is hashed:
    an imported suite's here, and a table's in the scenario's key.
    """
    sha = hashlib.sha256(suite.scenario.key)
    if suite.scenario.task.measured and suite.version != "imported-v1":
        sha.update(suite.version.encode())
    else:
        for device in DEVICES:
            x, y = suite.examples(device)
            sha.update(f"{device}:{len(x)}:".encode() + _bytes(x))
            if suite.version == "imported-v1":
                sha.update(_bytes(y))
    return sha.hexdigest()


@lru_cache(maxsize=32)
def _drawn(suite: Suite, device: int) -> Examples:
    task = suite.scenario.task
    offsets = uniform(suite.seed, Purpose.SUITE, device, range(suite.cells))
    x = points_in_cells(task.inputs(device), suite.cells, offsets)
    return Examples(x, task.answers(device, x)).frozen()


@lru_cache(maxsize=32)
def _imported(suite: Suite, device: int) -> Examples:
    role = {suite.scenario.number(role): role for role in DEVICES}.get(device)
    if role is None:
        raise BenchError(
            "An imported suite has cases for two devices, but this rule also measures "
            f"{suite.scenario.task.names[device]}."
        )
    pairs = sorted((case.x, case.y) for case in suite.cases if case.device == role)
    return Examples(*np.array(pairs, np.float64).T.copy()).frozen()


def _bytes(values: ArrayLike) -> bytes:
    return (np.asarray(values, np.float64) + 0.0).astype("<f8").tobytes()  # + 0.0 folds −0 into 0


def _check_cases(scenario: Scenario, cases: tuple[Case, ...]) -> None:
    if len(cases) > MAX_CASES:
        raise BenchError(f"The suite has {len(cases):,} cases; the limit is {MAX_CASES:,}.")
    # A table's inputs span only its training rows, and other measurements may lie beyond them.
    anywhere = (-MAX_TARGET, MAX_TARGET) if scenario.task.measured else None
    inputs = {device: anywhere or scenario.inputs(device) for device in DEVICES}
    for number, case in enumerate(cases, 1):
        if case.device not in DEVICES:
            raise BenchError(f"Case {number} is for device {case.device!r}, not old or new.")
        check_range(f"x of case {number} ({case.device})", case.x, *inputs[case.device])
        check_range(f"y of case {number}", case.y, -MAX_TARGET, MAX_TARGET)
    for device in DEVICES:
        if all(case.device != device for case in cases):
            raise BenchError(f"The suite has no case for the {device} device; the gate needs both.")
