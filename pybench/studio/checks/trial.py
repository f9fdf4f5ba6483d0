"""The parts that all checks share."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pybench.maths.network import Array
from pybench.studio.solution import Solution

RESTART_CAUSE = (
    "The answer changes each time Python starts, so nobody could repeat the run. hash() of a text "
    "does that, and so does a value that is drawn or read from the clock when the file loads."
)


class Trial:
    """One check under way. It notes each case before it calls the learner's code with it.

    Cases are generated from the check's name, so a failure is still there on the next run.
    """

    def __init__(self, solution: Solution, name: str) -> None:
        self.solution = solution
        self.random = random.Random(name)
        self.case = ""

    def numbers(self, count: int, low: float, high: float) -> Array:
        """Values with two decimals, which a learner can follow with a calculator."""
        return np.array([round(self.random.uniform(low, high), 2) for _ in range(count)])


class Check(NamedTuple):
    name: str
    title: str
    run: Callable[[Trial], None]
    basic: bool = False
    """If it fails, the function's later checks are not run, since their advice would mislead."""

    @property
    def function(self) -> str:
        return self.name.partition(".")[0]


def listed(values: Array | Sequence[float]) -> str:
    return f"[{', '.join(f'{value:.10g}' for value in values)}]"
