"""How far a mean over sampled cases may be from the mean over all that could have been drawn."""

import math

import numpy as np

from pybench.maths.network import Array

CONFIDENCE = 0.95
_STEPS = 16_384


def mean_interval(values: Array) -> tuple[float, float]:
    """Student's 95% interval for the mean of two or more `values`."""
    mean, count = float(values.mean()), len(values)
    margin = _student_quantile(count - 1) * float(values.std(ddof=1)) / math.sqrt(count)
    return mean - margin, mean + margin


def _student_quantile(freedom: int) -> float:
    """The t that |T| exceeds 5% of the time, to six digits.

    With n degrees of freedom and T = √n·tan(θ), θ has a density proportional to cos(θ)^(n − 1).
    """
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), _STEPS + 1)
    mass = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE * mass[-1], mass, angles[1:]))
