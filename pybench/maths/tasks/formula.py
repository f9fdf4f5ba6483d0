"""A task whose devices answer by a formula, so that there is no end of fresh cases."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pybench.maths.network import Array
from pybench.maths.tasks.task import Examples, Interval, Task

TRAINING_CELLS = 32
MONITORING_CELLS = 64


class Curve(NamedTuple):
    """One device: its name, its inputs, and its formula as text and as a function."""

    name: str
    inputs: Interval
    text: str
    answer: Callable[[Array], Array]


class FormulaTask(Task):
    """Trains on the midpoints of 32 equal cells and monitors on those of 64: no point is shared."""

    def __init__(self, *curves: Curve) -> None:
        self._curves = curves
        self.names = tuple(curve.name for curve in curves)
        self._training = [self._grid(curve, TRAINING_CELLS) for curve in curves]
        self._monitoring = [self._grid(curve, MONITORING_CELLS) for curve in curves]

    def inputs(self, device: int) -> Interval:
        return self._curves[device].inputs

    def training(self, device: int) -> Examples:
        return self._training[device]

    def monitoring(self, device: int) -> Examples:
        return self._monitoring[device]

    def describe(self, device: int) -> str:
        return self._curves[device].text

    def answers(self, device: int, x: Array) -> Array:
        return self._curves[device].answer(x)

    @staticmethod
    def _grid(curve: Curve, cells: int) -> Examples:
        x = points_in_cells(curve.inputs, cells)
        return Examples(x, curve.answer(x)).frozen()


def points_in_cells(interval: Interval, cells: int, offset: Array | float = 0.5) -> Array:
    """One point in each of `cells` equal cells, `offset` of the way across it."""
    low, high = interval
    return low + (np.arange(cells, dtype=np.float64) + offset) * ((high - low) / cells)
