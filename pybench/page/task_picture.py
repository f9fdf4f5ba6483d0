"""The task as the page draws it: each device's points, in the user's names and units."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pybench.decision.assessment import retained_devices
from pybench.decision.experiment import Experiment
from pybench.maths.tasks import Axis, Examples, Interval, Scenario, Task
from pybench.record import Record
from pybench.units import decimals

_CURVE_POINTS = 121
_MOST_POINTS = 900
"""More would be a blot, and they are sent with every frame of training."""
_HEADROOM = 0.15


class Points(Record, frozen=True):
    x: list[float] = []  # noqa: RUF012 (msgspec copies an empty default)
    y: list[float] = []  # noqa: RUF012


class DevicePicture(Record, frozen=True):
    role: Literal["earlier", "old", "new"]
    name: str
    formula: str
    inputs: list[float]
    target: Points
    training: Points
    monitoring: Points
    sealed: Points
    """Empty until the sealed rows have been evaluated."""


class TaskPicture(Record, frozen=True):
    measured: bool
    x_label: str
    y_label: str
    x_range: list[float]
    y_range: list[float]
    devices: list[DevicePicture]
    note: str


class Drawn(NamedTuple):
    """The devices that are still supported and the new one, and whose sealed rows are shown."""

    task: Task
    devices: tuple[int, ...]
    unsealed: tuple[int, ...] = ()

    @classmethod
    def of(cls, scenario: Scenario, experiment: Experiment | None) -> "Drawn":
        """Sealed rows are drawn only from a receipt that has evaluated them."""
        devices = (*scenario.supported, scenario.link)
        for receipts in experiment.history.evaluations.values() if experiment else ():
            if receipts and (suite := receipts[0].suite).version == "sealed-v1":
                measured = (*retained_devices(scenario, receipts[0].rule), scenario.link)
                return cls(suite.scenario.task, devices, measured)
        return cls(scenario.task, devices)

    @property
    def rows(self) -> list[Examples]:
        task = self.task
        public = [part(d) for d in self.devices for part in (task.training, task.monitoring)]
        return public + [task.sealed(device) for device in self.unsealed]

    @property
    def inputs(self) -> Interval:
        """The span of x that the pictures cover, in the network's units."""
        ends = [self.task.inputs(device) for device in self.devices]
        x = np.concatenate([*ends, *(each.x for each in self.rows)])
        return float(x.min()), float(x.max())


def in_user_units(axis: Axis, values: ArrayLike) -> list[float]:
    """Finer than any screen, and a third of the text to send."""
    rounded: list[float] = axis.to_user(values).round(decimals(axis, 5)).tolist()
    return rounded


def points(task: Task, examples: Examples | None) -> Points:
    if examples is None:
        return Points()
    return Points(in_user_units(task.x_axis, examples.x), in_user_units(task.y_axis, examples.y))


@lru_cache(maxsize=4)
def task_picture(drawn: Drawn) -> TaskPicture:
    task, y = drawn.task, np.concatenate([each.y for each in drawn.rows])
    room = _HEADROOM * (float(np.ptp(y)) or 1)
    stride = -(-len(y) // _MOST_POINTS)
    notes = []
    if task.measured and drawn.unsealed != drawn.devices:
        notes.append("The test set is hidden until you evaluate it.")
    if stride > 1:
        notes.append(f"One row in {stride} is drawn; all rows are used.")
    return TaskPicture(
        task.measured,
        task.x_axis.label if task.measured else "input x",
        task.y_axis.label if task.measured else "answer y",
        in_user_units(task.x_axis, drawn.inputs),
        in_user_units(task.y_axis, [y.min() - room, y.max() + room]),
        [_device_picture(drawn, device, stride) for device in drawn.devices],
        " ".join(notes),
    )


def _device_picture(drawn: Drawn, device: int, stride: int) -> DevicePicture:
    task, devices, unsealed = drawn

    def thinned(examples: Examples) -> Points:
        return points(task, Examples(examples.x[::stride], examples.y[::stride]))

    x = np.linspace(*task.inputs(device), _CURVE_POINTS)
    return DevicePicture(
        "new" if device == devices[-1] else "old" if device == devices[-2] else "earlier",
        task.names[device],
        "" if task.measured else task.describe(device),
        in_user_units(task.x_axis, task.inputs(device)),
        Points() if task.measured else points(task, Examples(x, task.answers(device, x))),
        thinned(task.training(device)),
        thinned(task.monitoring(device)),
        thinned(task.sealed(device)) if device in unsealed else Points(),
    )
