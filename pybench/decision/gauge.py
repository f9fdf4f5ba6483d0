"""The error that a rule compares: its metric, and its units."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pybench.decision.contracts import Metric
from pybench.decision.rules import Rule
from pybench.maths.network import Array, mse, predict
from pybench.maths.summing import total
from pybench.maths.tasks import Examples, Scenario
from pybench.wording import PLACES_SHOWN, write_error, write_number


class Gauge(NamedTuple):
    """By default a built-in rule's: the MSE in the network's units."""

    metric: Metric = "mse"
    scale: float = 1.0
    """What an error of 1 in the network's units comes to."""
    unit: str = ""
    declared: bool = False

    @classmethod
    def of(cls, scenario: Scenario, rule: Rule) -> "Gauge":
        if rule.contract is None:
            return cls()
        axis, metric = scenario.task.y_axis, rule.contract.metric
        if metric != "mse":
            return cls(metric, axis.scale, axis.unit, True)
        unit = axis.unit and (f"{axis.unit}²" if axis.unit.isalpha() else f"({axis.unit})²")
        return cls(metric, axis.scale**2, unit, True)

    def error(self, parameters: ArrayLike, cases: Examples) -> Array:
        """One value for each run."""
        if self.metric == "mae":
            misses = np.abs(predict(parameters, cases.x) - cases.y)
            return np.asarray(self.scale * total(misses) / len(cases.x))
        squared = mse(parameters, *cases)
        return np.asarray(self.scale * (np.sqrt(squared) if self.metric == "rmse" else squared))

    def parts(self, parameters: ArrayLike, cases: Examples) -> Array:
        """A value for each case of one model, whose mean is the error and varies as the error does.

        For the RMSE that is the tangent of the square root, as in the delta method.
        """
        misses = np.abs(predict(parameters, cases.x) - cases.y)
        if self.metric != "rmse":
            return np.asarray(self.scale * (misses if self.metric == "mae" else misses**2))
        root = math.sqrt(np.mean(misses**2))
        return np.asarray(self.scale * (misses**2 / root + root) / 2 if root else misses)

    @property
    def name(self) -> str:
        return self.metric.upper()

    def label(self, quantity: str) -> str:
        """A heading or an axis for values of `quantity`, with their unit."""
        return f"{quantity} ({self.unit})" if self.unit else quantity

    def places(self, in_network: int = PLACES_SHOWN) -> int:
        """How many decimals here are as fine as `in_network` in the network's units."""
        return in_network - math.floor(math.log10(self.scale))

    def rounded(self, values: ArrayLike, in_network: int) -> list[float]:
        rounded: list[float] = np.round(np.asarray(values), self.places(in_network)).tolist()
        return rounded

    def write(self, value: float) -> str:
        """An error or a change in one, without its unit."""
        return write_error(value) if self.declared else write_number(value)
