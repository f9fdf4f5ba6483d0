"""The task as the page draws it: each device's points, in the user's names and units."""

from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pybench.maths.tasks import Axis, Examples, Scenario, Task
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


def task_picture(scenario: Scenario, unsealed: bool) -> TaskPicture:
    """The devices that are still supported, and the new one."""
    return _task_picture(scenario.task, (*scenario.supported, scenario.link), unsealed)


def drawn_inputs(scenario: Scenario) -> tuple[float, float]:
    """The span of x that the pictures cover, in the network's units."""
    return _span(scenario.task, (*scenario.supported, scenario.link))


def in_user_units(axis: Axis, values: ArrayLike) -> list[float]:
    """Finer than any screen, and a third of the text to send."""
    rounded: list[float] = axis.to_user(values).round(decimals(axis, 5)).tolist()
    return rounded


def points(task: Task, examples: Examples | None) -> Points:
    if examples is None:
        return Points()
    return Points(in_user_units(task.x_axis, examples.x), in_user_units(task.y_axis, examples.y))


@lru_cache(maxsize=4)
def _task_picture(task: Task, devices: tuple[int, ...], unsealed: bool) -> TaskPicture:
    shown = [part(device) for device in devices for part in (task.training, task.monitoring)]
    y = np.concatenate([each.y for each in shown])
    room = _HEADROOM * (float(np.ptp(y)) or 1)
    stride = -(-len(y) // _MOST_POINTS)
    notes = []
    if task.measured and not unsealed:
        notes.append("Sealed rows stay out of sight until they are evaluated.")
    if stride > 1:
        notes.append(f"One row in {stride} is drawn; every row counts.")
    return TaskPicture(
        task.measured,
        task.x_axis.label if task.measured else "input x",
        task.y_axis.label if task.measured else "answer y",
        in_user_units(task.x_axis, _span(task, devices)),
        in_user_units(task.y_axis, [y.min() - room, y.max() + room]),
        [_device_picture(task, devices, device, stride, unsealed) for device in devices],
        " ".join(notes),
    )


def _device_picture(
    task: Task, devices: tuple[int, ...], device: int, stride: int, unsealed: bool
) -> DevicePicture:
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
        thinned(task.sealed(device)) if unsealed and device in devices[-2:] else Points(),
    )


def _span(task: Task, devices: tuple[int, ...]) -> tuple[float, float]:
    ends = [end for d in devices for end in (*task.inputs(d), *task.monitoring(d).x[[0, -1]])]
    return float(min(ends)), float(max(ends))
