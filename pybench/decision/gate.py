"""The release rules: keep the old task, and improve on the new one.

They differ only in a chain: v1 keeps the previous device, and v2 every device still supported.
The thresholds are for teaching. They are not calibrated safety standards.
"""

import math
from decimal import Context, Decimal

from pybench.errors import BenchError
from pybench.record import Record

MAX_REGRESSION = Decimal("0.02")
MIN_IMPROVEMENT = Decimal("0.01")
PLACES = 12
_EXACT = Context(prec=400)  # room for any float, whatever context the caller has set


class Rule(Record, frozen=True, forbid_unknown_fields=True):
    name: str
    max_regression: float
    min_improvement: float

    @property
    def keeps_every_device(self) -> bool:
        return self.name == EVERY_DEVICE_RULE.name


RULE = Rule("adaptation-release-v1", float(MAX_REGRESSION), float(MIN_IMPROVEMENT))
EVERY_DEVICE_RULE = Rule("adaptation-release-v2", RULE.max_regression, RULE.min_improvement)
RULES = {rule.name: rule for rule in (RULE, EVERY_DEVICE_RULE)}


def rule_named(name: str) -> Rule:
    if name not in RULES:
        raise BenchError(f"Unknown rule {name[:60]!r}. Known: {', '.join(RULES)}.")
    return RULES[name]


class Scores(Record, frozen=True):
    """One model's mean squared error on each device."""

    old_mse: float
    new_mse: float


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


def difference(a: float, b: float, places: int = PLACES) -> Decimal:
    """a − b in decimal, each rounded first, so that 0.14 − 0.12 is 0.02 and not a hair more."""
    return _EXACT.subtract(Decimal(f"{a:.{places}f}"), Decimal(f"{b:.{places}f}"))


def decide(baseline: Scores, candidate: Scores, rule: Rule = RULE) -> Verdict:
    """Apply both inclusive limits. A value that is not finite passes neither."""
    errors = (baseline.old_mse, baseline.new_mse, candidate.old_mse, candidate.new_mse)
    if not all(map(math.isfinite, errors)):
        return Verdict(Condition(math.nan, False), Condition(math.nan, False))
    regression = difference(candidate.old_mse, baseline.old_mse)
    improvement = difference(baseline.new_mse, candidate.new_mse)
    return Verdict(
        Condition(float(regression), regression <= Decimal(repr(rule.max_regression))),
        Condition(float(improvement), improvement >= Decimal(repr(rule.min_improvement))),
    )
