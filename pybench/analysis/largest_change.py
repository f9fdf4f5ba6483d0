"""The greatest |candidate − baseline| over every input of an interval, proved and not sampled.

The difference d is a constant plus eight terms a·tanh(w·x + b). On a cell of width h, d strays
from the chord between its ends by at most max|d″|·h²/8. Cells that might hold a larger value than
the best one seen are halved until none might, by more than `WIDTH`.
"""

import numpy as np

from pybench.maths.network import Array, Parameters, layers, predict
from pybench.record import Record

WIDTH = 0.0005
"""Printed to four places and rounded outwards, the enclosure is still under 0.001 wide."""

# With parameters up to 100, rounding moves a computed d by less than 2e-11, wherever x lies. This
# margin covers that, the rounding of the bounds below, and a tanh that is wrong by up to 1e-12.
_ROUNDING = 1e-9
_FIRST_CELLS = 256


class LargestChange(Record, frozen=True):
    """The largest change lies from `low` to `high`, and the change at `x` is at least `low`."""

    low: float
    high: float
    x: float


def largest_change(
    baseline: Parameters, candidate: Parameters, inputs: tuple[float, float]
) -> LargestChange:
    """Enclose the greatest distance between two networks over the closed interval `inputs`."""
    if baseline == candidate:
        return LargestChange(0.0, 0.0, inputs[0])
    models = np.array([baseline, candidate], np.float64)
    edges = np.linspace(*inputs, _FIRST_CELLS + 1)
    changes = _change(models, edges)
    best, where = float(changes.max()), float(edges[changes.argmax()])
    high = best
    # Each column is an open cell: its two ends, and the change at each.
    ends, at_ends = np.stack((edges[:-1], edges[1:])), np.stack((changes[:-1], changes[1:]))
    while True:
        bound = at_ends.max(0) + _curvature(models, ends) * (ends[1] - ends[0]) ** 2 / 8
        still_open = bound > best + WIDTH
        high = max(high, float(bound.max(initial=0, where=~still_open)))
        if not still_open.any():
            return LargestChange(max(best - _ROUNDING, 0.0), high + _ROUNDING, where)
        ends, at_ends = ends[:, still_open], at_ends[:, still_open]
        middles = ends.mean(0)
        changes = _change(models, middles)
        if changes.max() > best:
            best, where = float(changes.max()), float(middles[changes.argmax()])
        ends, at_ends = _halve(ends, middles), _halve(at_ends, changes)


def _change(models: Array, x: Array) -> Array:
    before, after = predict(models, x)
    return np.asarray(np.abs(after - before))


def _curvature(models: Array, ends: Array) -> Array:
    """An upper bound on |d″| over each cell.

    A term adds |a|·w²·|tanh″(z)|, and |tanh″(z)| is below both 0.77 and 8·exp(−2|z|). So a steep
    unit counts only near the place where it turns.
    """
    w, b, v = (part.reshape(-1, 1) for part in layers(models)[:3])
    z = w * ends[:, None, :] + b
    nearest = np.maximum(np.maximum(z.min(0), -z.max(0)), 0)
    bends = np.minimum(0.77, 8 * np.exp(-2 * nearest))
    return np.asarray((np.abs(v) * w * w * bends).sum(0))


def _halve(ends: Array, middles: Array) -> Array:
    return np.concatenate((np.stack((ends[0], middles)), np.stack((middles, ends[1]))), axis=1)
