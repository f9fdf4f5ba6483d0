"""The tasks: where each device's inputs lie, and what it answers there.

The old device always answers sin(x) on [−2, 0]. The new one answers sin(ωx), where ω is the
task frequency. A scenario's name carries its version and never changes its meaning.
"""

from typing import Literal, NamedTuple

import numpy as np

from pybench.errors import BenchError, check_range
from pybench.maths.network import Array
from pybench.record import Record

Device = Literal["old", "new"]
Interval = tuple[float, float]

DEVICES: tuple[Device, Device] = ("old", "new")
OLD_INPUTS: Interval = (-2.0, 0.0)
TRAINING_CELLS = 32
MIN_TASK_FREQUENCY, MAX_TASK_FREQUENCY = 0.1, 10


class Definition(Record, frozen=True):
    title: str
    lesson: str
    new_inputs: Interval
    task_frequency: float


DEFAULT_SCENARIO = "two-devices-v1"
SCENARIOS = {
    DEFAULT_SCENARIO: Definition(
        "Two devices",
        "The new device sees other inputs. Learning them alone wrecks the old task; "
        "replaying a few old examples keeps it.",
        (0.0, 2.0),
        2.0,
    ),
    "similar-device-v1": Definition(
        "A similar device",
        "The new device is almost the old one. There is too little to gain, "
        "so keeping the baseline is right.",
        (-1.75, -0.25),
        1.02,
    ),
    "conflicting-device-v1": Definition(
        "A conflicting device",
        "The new device answers the same inputs differently. No single model serves both well, "
        "whatever it replays.",
        OLD_INPUTS,
        3.0,
    ),
}


class Examples(NamedTuple):
    """Inputs and the answers that a device gives to them."""

    x: Array
    y: Array


class Scenario(Record, frozen=True):
    """One task. Another task frequency is another task."""

    name: str
    task_frequency: float

    def __post_init__(self) -> None:
        _definition(self.name)
        check_range("Task frequency", self.task_frequency, MIN_TASK_FREQUENCY, MAX_TASK_FREQUENCY)

    @classmethod
    def named(cls, name: str = DEFAULT_SCENARIO, task_frequency: float | None = None) -> "Scenario":
        """The scenario `name`, at its own task frequency unless another is given."""
        default = _definition(name).task_frequency
        return cls(name, float(default if task_frequency is None else task_frequency))

    def __str__(self) -> str:
        return f"{self.name}, ω = {self.task_frequency:.12g}"

    @property
    def title(self) -> str:
        return f"{SCENARIOS[self.name].title}, ω = {self.task_frequency:.12g}"

    def inputs(self, device: Device) -> Interval:
        return OLD_INPUTS if device == "old" else SCENARIOS[self.name].new_inputs

    def examples(self, device: Device, x: Array) -> Examples:
        return Examples(x, np.sin(x if device == "old" else self.task_frequency * x))

    def training_examples(self, device: Device) -> Examples:
        return self.examples(device, points_in_cells(self.inputs(device), TRAINING_CELLS))


def points_in_cells(interval: Interval, cells: int, offset: Array | float = 0.5) -> Array:
    """One point in each of `cells` equal cells, `offset` of the way across it."""
    low, high = interval
    return low + (np.arange(cells, dtype=np.float64) + offset) * ((high - low) / cells)


def _definition(name: str) -> Definition:
    if name not in SCENARIOS:
        raise BenchError(f"Unknown scenario {name[:60]!r}. Known: {', '.join(SCENARIOS)}.")
    return SCENARIOS[name]
