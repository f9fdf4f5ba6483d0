"""What a user's measurements can and cannot show. This is advice, and reads no sealed row."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pybench.decision.rules import MAX_REGRESSION, MIN_IMPROVEMENT, Rule
from pybench.decision.task_rules import rule_of
from pybench.maths.network import NAMES, Parameters, mse
from pybench.maths.tasks import Examples, Scenario, Task
from pybench.units import write_place, write_typical_error
from pybench.wording import listing

FEW_MONITORING_ROWS = 20
_FEW_REPEATS = 8
_CURVE_POINTS = 24
_LARGE, _SMALL = float(MAX_REGRESSION), float(MIN_IMPROVEMENT)
"""MSEs that count as large and as small, where y spans −1 to 1."""


class _Overlap(NamedTuple):
    """Where the inputs of two devices overlap, and the mean squared gap between their answers."""

    gap: float
    earlier: int
    later: int
    low: float
    high: float
    share: float
    """Of the later device's rows."""
    scatter: float
    """What scatter alone adds to the gap, which is already taken off."""

    def describe(self, task: Task) -> str:
        pair = f"“{task.names[self.earlier]}” and “{task.names[self.later]}”"
        where = " to ".join(write_place(task.x_axis, end, 2) for end in (self.low, self.high))
        return f"{pair} overlap from {where}"


def diagnose(scenario: Scenario) -> list[str]:
    """What to know of a task from data before training on it. Often there is nothing."""
    task = scenario.task
    if not task.measured:
        return []
    declared, devices = _is_declared(scenario), tuple(range(len(task.names)))
    overlap = _disagreement(task, devices, declared) or _agreement(task, declared)
    return [*filter(None, [overlap]), *_few_rows(task), *_noise(task, declared)]


def disagreement(scenario: Scenario) -> str | None:
    """A warning if two of this link's devices answer the same inputs differently."""
    if not scenario.task.measured:
        return None
    devices = (*scenario.supported, scenario.link)
    return _disagreement(scenario.task, devices, _is_declared(scenario))


def limits_in_units(scenario: Scenario, rule: Rule | None = None) -> str:
    """What a built-in rule's two limits come to in the user's units, on a task from data."""
    rule = rule_of(scenario, rule)
    if rule.contract or not scenario.task.measured:
        return ""
    axis, limits = scenario.task.y_axis, [limit.amount for limit in rule.limits()]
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
    declared = _is_declared(scenario)
    size = _size(task, device, declared)
    half_the_signal = max((float(rows.y.var()) - noise) / 2, _SMALL * size / 2)
    if error - noise <= max(min(_LARGE * size, half_the_signal), noise * declared):
        return None
    its = "it has" if declared else f"its MSE is {error:.3f},"
    remedy = " More baseline training steps may help." * bool(scenario.data and scenario.link == 1)
    return (
        f"The baseline fits “{task.names[device]}” poorly: {its} a typical error "
        f"of {write_typical_error(task.y_axis, error)}, of which scatter explains about "
        f"{write_typical_error(task.y_axis, noise)}. A weak baseline flatters every candidate, "
        f"since there is little to forget.{remedy}"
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


def _is_declared(scenario: Scenario) -> bool:
    return rule_of(scenario).contract is not None


def _size(task: Task, device: int, declared: bool) -> float:
    """What scales a notable MSE. A contract goes by a device's own range, and not the table's."""
    return float(np.ptp(task.training(device).y) / 2) ** 2 or 1 if declared else 1


def _overlaps(task: Task, devices: tuple[int, ...]) -> list[_Overlap]:
    curves = {device: _mean_curve(_public(task, device)) for device in devices}
    found = []
    for (earlier, (one, scatter)), (later, (other, more)) in combinations(curves.items(), 2):
        x = _public(task, later).x
        inside = x[(max(one.x[0], other.x[0]) <= x) & (x <= min(one.x[-1], other.x[-1]))]
        if len(inside) >= 3:
            gap = np.mean((np.interp(inside, *one) - np.interp(inside, *other)) ** 2)
            ends, share = (inside[0], inside[-1]), len(inside) / len(x)
            found.append(
                _Overlap(float(gap) - scatter - more, earlier, later, *ends, share, scatter + more)
            )
    return found


@lru_cache(maxsize=4)  # every view asks
def _disagreement(task: Task, devices: tuple[int, ...], declared: bool) -> str | None:
    def notable(each: _Overlap) -> bool:
        least = max(_LARGE * _size(task, each.earlier, declared), 2 * each.scatter)
        return each.gap > min(least, _LARGE)

    if (worst := max(filter(notable, _overlaps(task, devices)), default=None)) is None:
        return None
    return (
        f"{worst.describe(task)}, and disagree there by about "
        f"{write_typical_error(task.y_axis, worst.gap)}. The model sees only "
        f"{task.x_axis.name}, so it cannot match both there, whatever the strategy."
    )


def _agreement(task: Task, declared: bool) -> str | None:
    for each in _overlaps(task, (0, 1)) if len(task.names) == 2 else ():
        if each.gap < _SMALL * _size(task, 0, declared) and each.share > 0.8:
            return f"{each.describe(task)}, and nearly agree. There may be little to gain."
    return None


def _few_rows(task: Task) -> list[str]:
    few = []
    for device, name in enumerate(task.names):
        training, monitoring = len(task.training(device).x), len(task.monitoring(device).x)
        if training < len(NAMES) or monitoring < FEW_MONITORING_ROWS:
            few.append(f"“{name}” has {training} for training and {monitoring} for validation")
    if not few:
        return []
    return [f"There are few rows: {'; '.join(few)}. A single row can turn a verdict."]


def _noise(task: Task, declared: bool) -> list[str]:
    floors = {name: noise_floor(_public(task, device)) for device, name in enumerate(task.names)}
    noisy = {
        f"“{name}”": floor
        for device, (name, floor) in enumerate(floors.items())
        if floor >= _SMALL * _size(task, device, declared)
    }
    if not noisy:
        return []
    worst = max(noisy.values())
    result = f"an MSE near {worst:.3f}. Beside that, a gain of {_SMALL} means little"
    return [
        f"The rows of {listing(list(noisy))} scatter by {'about' if len(noisy) == 1 else 'up to'} "
        f"{write_typical_error(task.y_axis, worst)}, so that even a perfect curve has "
        f"{'about that typical error' if declared else result}."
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
