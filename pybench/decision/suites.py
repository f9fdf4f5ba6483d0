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

MONITORING_CELLS = 64
DEFAULT_CELLS = 256
MAX_CASES = 10_000
MAX_TARGET = 1_000


class Case(Record, frozen=True):
    device: Device
    x: float
    y: float


class Suite(Record, frozen=True, omit_defaults=True):
    """The public grid, a fresh draw (`seed`, `cells`) or imported `cases`.

    Make one with `monitoring_suite`, `fresh_suite` or `imported_suite`. In a decoded suite,
    `identity` is a claim until `identify` has recomputed it.
    """

    version: Literal["monitoring-v1", "fresh-v1", "imported-v1"]
    scenario: Scenario
    identity: str
    seed: int = 0
    cells: int = 0
    cases: tuple[Case, ...] = ()

    def __post_init__(self) -> None:
        if self.version == "fresh-v1":
            check_count("Suite seed", self.seed, 0, MAX_SEED)
            check_count("Cells per device", self.cells, 1, MAX_CASES // len(DEVICES))
        elif self.version == "imported-v1":
            _check_cases(self.scenario, self.cases)

    def examples(self, device: Device) -> Examples:
        """One device's cases, in ascending order of x."""
        if self.version == "imported-v1":
            pairs = sorted((case.x, case.y) for case in self.cases if case.device == device)
            return Examples(*np.array(pairs, np.float64).T.copy())
        return _generate(self, device)

    def all_cases(self) -> list[Case]:
        return [
            Case(device, float(x), float(y))
            for device in DEVICES
            for x, y in zip(*self.examples(device), strict=True)
        ]


def monitoring_suite(scenario: Scenario) -> Suite:
    """The public grid: the midpoints of 64 equal cells on each device."""
    return identify(Suite("monitoring-v1", scenario, ""))


def fresh_suite(scenario: Scenario, seed: int, cells: int = DEFAULT_CELLS) -> Suite:
    """One random point in each of `cells` equal cells per device, so no gap is wide."""
    return identify(Suite("fresh-v1", scenario, "", seed, cells))


def imported_suite(scenario: Scenario, cases: Iterable[Case]) -> Suite:
    """Cases from elsewhere, measured against their own stored targets."""
    suite = Suite("imported-v1", scenario, "", cases=tuple(cases))
    return identify(replace(suite, cases=tuple(suite.all_cases())))


@lru_cache(maxsize=32)
def identify(suite: Suite) -> Suite:
    """`suite` with its true identity: a hash of the scenario, ω and the sorted (device, x).

    A computed target is left out, because its last bits vary by platform. A stored one is hashed.
    """
    sha = hashlib.sha256(suite.scenario.name.encode() + _bytes(suite.scenario.task_frequency))
    for device in DEVICES:
        x, y = suite.examples(device)
        sha.update(f"{device}:{len(x)}:".encode() + _bytes(x))
        if suite.version == "imported-v1":
            sha.update(_bytes(y))
    return replace(suite, identity=sha.hexdigest())


def measure(parameters: ArrayLike, suite: Suite) -> tuple[Array, Array]:
    """The old and the new MSE of each run in `parameters`."""
    return mse(parameters, *suite.examples("old")), mse(parameters, *suite.examples("new"))


def score(parameters: ArrayLike, suite: Suite) -> Scores:
    """The two errors of one model."""
    old, new = measure(parameters, suite)
    return Scores(float(old), float(new))


@lru_cache(maxsize=32)
def _generate(suite: Suite, device: Device) -> Examples:
    inputs = suite.scenario.inputs(device)
    if suite.version == "monitoring-v1":
        x = points_in_cells(inputs, MONITORING_CELLS)
    else:
        offsets = uniform(suite.seed, Purpose.SUITE, DEVICES.index(device), range(suite.cells))
        x = points_in_cells(inputs, suite.cells, offsets)
    examples = suite.scenario.examples(device, x)
    for array in examples:
        array.setflags(write=False)  # every caller shares these
    return examples


def _bytes(values: ArrayLike) -> bytes:
    return (np.asarray(values, np.float64) + 0.0).astype("<f8").tobytes()  # + 0.0 folds −0 into 0


def _check_cases(scenario: Scenario, cases: tuple[Case, ...]) -> None:
    if len(cases) > MAX_CASES:
        raise BenchError(f"The suite has {len(cases):,} cases; the limit is {MAX_CASES:,}.")
    for number, case in enumerate(cases, 1):
        if case.device not in DEVICES:
            raise BenchError(f"Case {number} is for device {case.device!r}, not old or new.")
        check_range(f"x of case {number} ({case.device})", case.x, *scenario.inputs(case.device))
        check_range(f"y of case {number}", case.y, -MAX_TARGET, MAX_TARGET)
    for device in DEVICES:
        if all(case.device != device for case in cases):
            raise BenchError(f"The suite has no case for the {device} device; the gate needs both.")
