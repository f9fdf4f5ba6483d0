"""What a user's measurements can and cannot show. This is advice, and reads no sealed row."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from pybench.decision.gate import RULE, Rule
from pybench.maths.network import NAMES, Parameters, mse
from pybench.maths.tasks import Examples, Scenario, Task
from pybench.units import write_place, write_typical_error
from pybench.wording import listing

FEW_MONITORING_ROWS = 20
_FEW_REPEATS = 8
_CURVE_POINTS = 24


class _Overlap(NamedTuple):
    """Where the inputs of two devices overlap, and the mean squared gap between their answers."""

    gap: float
    earlier: int
    later: int
    low: float
    high: float
    share: float
    """Of the later device's rows."""


def diagnose(scenario: Scenario) -> list[str]:
    """What to know of a task from data before training on it. Often there is nothing."""
    task = scenario.task
    if not task.measured:
        return []
    return [*_overlaps(task), *_few_rows(task), *_noise(task)]


def limits_in_units(scenario: Scenario, rule: Rule = RULE) -> str:
    """What the rule's two limits come to in the user's units, on a task from data."""
    if not scenario.task.measured:
        return ""
    axis, limits = scenario.task.y_axis, (rule.max_regression, rule.min_improvement)
    large, small = (write_typical_error(axis, limit) for limit in limits)
    return (
        f"In {axis.name}, an MSE of {limits[0]} is a typical error of {large}, "
        f"and one of {limits[1]} is {small}."
    )


def weak_baseline(scenario: Scenario, baseline: Parameters) -> str | None:
    """A warning if the baseline misses much that a model could fit of the old measurements."""
    task, device = scenario.task, scenario.number("old")
    if not task.measured:
        return None
    rows = task.monitoring(device)
    error, noise = float(mse(baseline, *rows)), noise_floor(_public(task, device))
    half_the_signal = max((float(rows.y.var()) - noise) / 2, RULE.min_improvement / 2)
    if error - noise <= min(RULE.max_regression, half_the_signal):
        return None
    return (
        f"The baseline fits “{task.names[device]}” poorly: its MSE is {error:.3f}, a typical error "
        f"of {write_typical_error(task.y_axis, error)}, of which scatter explains about "
        f"{write_typical_error(task.y_axis, noise)}. A weak baseline flatters every candidate, "
        "since there is little to forget."
    )


def noise_floor(rows: Examples) -> float:
    """About the MSE that scatter alone would leave to a perfect curve.

    With enough repeats at equal x, it is their pooled variance. Otherwise each row is held against
    the line through its two neighbours (Gasser, Sroka and Jennen-Steinmetz, 1986).
    """
    x, group, counts = np.unique(rows.x, return_inverse=True, return_counts=True)
    y = np.bincount(group, rows.y) / counts
    if (repeats := len(rows.x) - len(x)) >= _FEW_REPEATS:
        return float(np.sum((rows.y - y[group]) ** 2) / repeats)
    if len(x) < 3:
        return 0.0
    left = (x[2:] - x[1:-1]) / (x[2:] - x[:-2])
    misses = left * y[:-2] + (1 - left) * y[2:] - y[1:-1]
    return float(np.mean(misses**2 / (left**2 + (1 - left) ** 2 + 1)))


def _overlaps(task: Task) -> list[str]:
    curves = [_mean_curve(_public(task, device)) for device in range(len(task.names))]
    found = []
    for (earlier, (one, scatter)), (later, (other, more)) in combinations(enumerate(curves), 2):
        x = _public(task, later).x
        inside = x[(max(one.x[0], other.x[0]) <= x) & (x <= min(one.x[-1], other.x[-1]))]
        if len(inside) >= 3:
            gap = np.mean((np.interp(inside, *one) - np.interp(inside, *other)) ** 2)
            ends, share = (inside[0], inside[-1]), len(inside) / len(x)
            found.append(_Overlap(float(gap) - scatter - more, earlier, later, *ends, share))
    if not found:
        return []
    worst = max(found)
    pair = f"“{task.names[worst.earlier]}” and “{task.names[worst.later]}”"
    where = " to ".join(write_place(task.x_axis, end, 2) for end in (worst.low, worst.high))
    if worst.gap > RULE.max_regression:
        return [
            f"{pair} overlap from {where}, and disagree there by about "
            f"{write_typical_error(task.y_axis, worst.gap)}. The model sees only "
            f"{task.x_axis.name}, so it cannot match both there, whatever the strategy."
        ]
    if len(curves) == 2 and worst.gap < RULE.min_improvement and worst.share > 0.8:
        return [f"{pair} overlap from {where}, and nearly agree. There may be little to gain."]
    return []


def _few_rows(task: Task) -> list[str]:
    few = []
    for device, name in enumerate(task.names):
        training, monitoring = len(task.training(device).x), len(task.monitoring(device).x)
        if training < len(NAMES) or monitoring < FEW_MONITORING_ROWS:
            few.append(f"“{name}” has {training} for training and {monitoring} for monitoring")
    if not few:
        return []
    return [f"There are few rows: {'; '.join(few)}. A single row can turn a verdict."]


def _noise(task: Task) -> list[str]:
    floors = {name: noise_floor(_public(task, device)) for device, name in enumerate(task.names)}
    noisy = [f"“{name}”" for name, floor in floors.items() if floor >= RULE.min_improvement]
    if not noisy:
        return []
    worst = max(floors.values())
    return [
        f"The rows of {listing(noisy)} scatter by {'about' if len(noisy) == 1 else 'up to'} "
        f"{write_typical_error(task.y_axis, worst)}, so that even a perfect curve has an MSE near "
        f"{worst:.3f}. Beside that, a gain of {RULE.min_improvement} means little."
    ]


def _public(task: Task, device: int) -> Examples:
    x, y = np.concatenate([task.training(device), task.monitoring(device)], axis=1)
    order = np.argsort(x, kind="stable")
    return Examples(x[order], y[order])


def _mean_curve(rows: Examples) -> tuple[Examples, float]:
    """The means of runs of neighbouring x, and about how much scatter is left in such a mean."""
    distinct, rank = np.unique(rows.x, return_inverse=True)
    group = rank * min(len(distinct), _CURVE_POINTS) // len(distinct)
    counts = np.bincount(group)
    curve = Examples(*(np.bincount(group, values) / counts for values in rows))
    return curve, noise_floor(rows) * float(np.mean(1 / counts))
