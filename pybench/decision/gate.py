"""The gate: a rule sets limits on groups of cases, and `judge` applies them.

Every pass or fail in the bench comes from `judge`, whether for one candidate or for a sweep.
The built-in thresholds are for teaching. They are not calibrated safety standards.
"""

import math
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pybench.errors import BenchError
from pybench.record import Record

Group = int | str
"""A group of cases: a device's number, or a name."""

MAX_REGRESSION = Decimal("0.02")
MIN_IMPROVEMENT = Decimal("0.01")
PLACES = 12
_EXACT = Context(prec=400)  # room for any float, whatever context the caller has set


class Limit(Record, frozen=True):
    """One condition: the most that a group's error may rise, or the least that it must fall."""

    group: Group
    kind: Literal["max_rise", "min_fall"]
    amount: float

    @property
    def bound(self) -> Decimal:
        return Decimal(str(self.amount))


class Rule(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    max_regression: float
    min_improvement: float
    keeps_every_device: bool = False
    """In a chain: whether every supported device is kept, and not only the previous one."""

    def limits(self, kept: Sequence[Group] = ("old",), new: Group = "new") -> list[Limit]:
        retention = [Limit(group, "max_rise", self.max_regression) for group in kept]
        return [*retention, Limit(new, "min_fall", self.min_improvement)]


RULE = Rule("adaptation-release-v1", float(MAX_REGRESSION), float(MIN_IMPROVEMENT))
EVERY_DEVICE_RULE = Rule("adaptation-release-v2", RULE.max_regression, RULE.min_improvement, True)
RULES = {rule.name: rule for rule in (RULE, EVERY_DEVICE_RULE)}


def rule_named(name: str) -> Rule:
    if name not in RULES:
        raise BenchError(f"Unknown rule {name[:60]!r}. Known: {', '.join(RULES)}.")
    return RULES[name]


class Scores(Record, frozen=True):
    """One model's mean squared error on each device."""

    old_mse: float
    new_mse: float

    @property
    def by_group(self) -> dict[Group, float]:
        return {"old": self.old_mse, "new": self.new_mse}


class Condition(Record, frozen=True):
    value: float
    passed: bool


class Verdict(Record, frozen=True):
    """`retention.value` is the old regression, and `improvement.value` the new improvement."""

    retention: Condition
    improvement: Condition

    @property
    def eligible(self) -> bool:
        return self.retention.passed and self.improvement.passed


class Measured(NamedTuple):
    """One limit applied to one run. `value` is the rise or the fall, as the limit asks."""

    limit: Limit
    before: float
    after: float
    value: float
    passed: bool

    @property
    def condition(self) -> Condition:
        return Condition(self.value, self.passed)


class Judgement(list[Measured]):
    """Every limit applied to one run, in the order of the limits."""

    @property
    def eligible(self) -> bool:
        return all(each.passed for each in self)

    @property
    def kept(self) -> list[Measured]:
        return [each for each in self if each.limit.kind == "max_rise"]

    @property
    def retention(self) -> Measured:
        """The kept group that is furthest past its limit, or nearest to it."""
        return max(self.kept, key=lambda each: (not each.passed, each.value - each.limit.amount))

    @property
    def improvement(self) -> Measured:
        """Likewise among the groups that must improve."""
        improved = (each for each in self if each.limit.kind == "min_fall")
        return max(improved, key=lambda each: (not each.passed, each.limit.amount - each.value))

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.retention.condition, self.improvement.condition)


def judge(
    limits: Sequence[Limit], before: Mapping[Group, ArrayLike], after: Mapping[Group, ArrayLike]
) -> list[Judgement]:
    """Apply inclusive limits to each run.

    `before` and `after` give each group's error: one number, or one for each run. A run with any
    error that is not finite passes nothing.
    """
    columns = [errors[limit.group] for limit in limits for errors in (before, after)]
    runs = np.column_stack(np.broadcast_arrays(*columns)).astype(np.float64).tolist()
    bounds, judgements = [limit.bound for limit in limits], []
    for errors in runs:
        finite, judgement = all(map(math.isfinite, errors)), Judgement()
        for limit, bound, was, now in zip(limits, bounds, errors[::2], errors[1::2], strict=True):
            if not finite:
                value, passed = math.nan, False
            elif limit.kind == "max_rise":
                rise = difference(now, was)
                value, passed = float(rise), rise <= bound
            else:
                fall = difference(was, now)
                value, passed = float(fall), fall >= bound
            judgement.append(Measured(limit, was, now, value, passed))
        judgements.append(judgement)
    return judgements


def difference(a: float, b: float, places: int = PLACES) -> Decimal:
    """a − b in decimal, each rounded first, so that 0.14 − 0.12 is 0.02 and not a hair more."""
    return _EXACT.subtract(Decimal(f"{a:.{places}f}"), Decimal(f"{b:.{places}f}"))


def decide(baseline: Scores, candidate: Scores, rule: Rule = RULE) -> Verdict:
    """The verdict on one candidate, from the four errors."""
    return judge(rule.limits(), baseline.by_group, candidate.by_group)[0].verdict
