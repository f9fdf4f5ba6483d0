"""How far a mean over sampled cases may be from the mean over all that could have been drawn."""

import math

import numpy as np

from pybench.analysis.largest_change import largest_change
from pybench.decision.suites import Suite
from pybench.maths.network import Array, Parameters, predict
from pybench.maths.tasks import DEVICES, Interval, points_in_cells

CONFIDENCE = 0.95
_STEPS = 16_384
_ROUNDING = 0.005  # of an x that was saved with two decimals
_SEEN = 0.5  # the part of the largest change that some case must show


def is_independent_sample(suite: Suite) -> bool:
    """False for a grid or a fresh suite, also from a file: they have one case in each cell."""
    scenario = suite.scenario
    if scenario.task.measured:
        return True
    return suite.version == "imported-v1" and not any(
        _one_in_each_cell(suite.examples(device).x, scenario.inputs(device)) for device in DEVICES
    )


def shows_the_change(before: Parameters, after: Parameters, x: Array, inputs: Interval) -> bool:
    """Whether the models differ at some of `x` by at least half as much as anywhere in `inputs`.

    A sample that misses a narrow change has a small spread, and its interval misses the true mean.
    """
    answers = predict([before, after], x)
    seen = float(np.abs(answers[1] - answers[0]).max())
    return seen >= _SEEN * largest_change(before, after, inputs).low


def mean_interval(values: Array) -> tuple[float, float]:
    """Student's 95% interval for the mean of two or more `values`."""
    mean, count = float(values.mean()), len(values)
    margin = _student_quantile(count - 1) * float(values.std(ddof=1)) / math.sqrt(count)
    return mean - margin, mean + margin


def _one_in_each_cell(x: Array, inputs: Interval) -> bool:
    reach = (inputs[1] - inputs[0]) / (2 * len(x)) + _ROUNDING
    return len(x) > 1 and bool((np.abs(x - points_in_cells(inputs, len(x))) <= reach).all())


def _student_quantile(freedom: int) -> float:
    """The t that |T| exceeds 5% of the time, to six digits.

    With n degrees of freedom and T = √n·tan(θ), θ has a density proportional to cos(θ)^(n − 1).
    """
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), _STEPS + 1)
    mass = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, angles[1:]))
