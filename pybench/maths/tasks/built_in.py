"""The tasks that ship with the bench. A name carries its version and never changes its meaning."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pybench.maths.tasks.formula import Curve, FormulaTask
from pybench.maths.tasks.table import DeviceRows, Table
from pybench.maths.tasks.task import Interval, Task

DEFAULT_SCENARIO = "two-devices-v1"
DRIFTING_DEVICES = "drifting-devices-v1"
_OLD_INPUTS = (-2.0, 0.0)


class Definition(NamedTuple):
    title: str
    lesson: str
    make: Callable[..., Task]
    """Takes the task frequency, if the task has one."""
    task_frequency: float | None = None


def _two_sines(new_inputs: Interval, frequency: float) -> Task:
    return FormulaTask(
        Curve("old device", _OLD_INPUTS, "sin(x)", np.sin),
        Curve("new device", new_inputs, f"sin({frequency:g}x)", lambda x: np.sin(frequency * x)),
    )


def _drifting_devices() -> Task:
    def curve(k: int) -> Curve:
        text = f"sin(x) + {0.12 * k:.2f}" if k else "sin(x)"
        return Curve(f"device {k + 1}", _OLD_INPUTS, text, lambda x: np.sin(x) + 0.12 * k)

    return FormulaTask(*map(curve, range(5)))


def _copper() -> Task:
    from importlib.resources import files  # slow to import, and the first view does not need it

    lines = files(__package__).joinpath("copper.csv").read_text("ascii").split()
    rows = np.array([line.split(",") for line in lines[1:]])
    devices = (
        DeviceRows.split(name, *rows[rows[:, 0] == name, 1:].astype(np.float64).T)
        for name in ("warm", "cryogenic")
    )
    return Table(
        title="Copper",
        x_name="temperature",
        x_unit="K",
        y_name="expansion coefficient",
        credit="NIST StRD data set Hahn1 (T. Hahn, NIST). The division at 250 K into a warm and "
        "a cryogenic range is ours.",
        devices=tuple(devices),
    ).task


SCENARIOS = {
    DEFAULT_SCENARIO: Definition(
        "Two devices",
        "The new device has other inputs. A model that learns only these forgets the old task; "
        "replaying a few old examples prevents that.",
        partial(_two_sines, (0.0, 2.0)),
        2.0,
    ),
    "similar-device-v1": Definition(
        "A similar device",
        "The new device is almost the old one. There is too little to gain, "
        "so keeping the baseline is right.",
        partial(_two_sines, (-1.75, -0.25)),
        1.02,
    ),
    "conflicting-device-v1": Definition(
        "A conflicting device",
        "The new device answers the same inputs differently. No single model serves both well, "
        "whatever it replays.",
        partial(_two_sines, _OLD_INPUTS),
        3.0,
    ),
    DRIFTING_DEVICES: Definition(
        "Five drifting devices",
        "Each device reads a little higher than the one before. Every change is small, "
        "but their sum is large.",
        _drifting_devices,
    ),
    "copper-v1": Definition(
        "Copper, measured",
        "Real measurements of copper's thermal expansion. A model fitted on the warm range "
        "is adapted to the cryogenic one.",
        _copper,
    ),
}
