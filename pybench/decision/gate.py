"""The gate: a rule or a contract sets limits on groups of cases, and `judge` applies them.

Every pass or fail in the bench comes from `judge`, whether for one candidate or for a sweep.
`rules.py` has the two built-in rules, and `contracts.py` what a user can declare.
"""

import math
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pybench.decision.contracts import Amount, Contract, number_in
from pybench.record import Record

Group = int | str
"""A group of cases: a device's number, or a name."""
LimitKind = Literal["max_rise", "ceiling", "max_flips", "min_fall"]

PLACES = 12
_EXACT = Context(prec=400)  # room for any float, whatever context the caller has set


class Limit(Record, frozen=True):
    """One condition on a group: how far its error may rise, how high it may be, what share of its
    cases may go from right to wrong, or how far its error must fall."""

    group: Group
    kind: LimitKind
    amount: float
    share: bool = False
    """Whether `amount` is a share of the baseline's error."""
    any_units: bool = False
    """Whether the errors may be of any size, so that `places_for` decides how they are rounded."""


def limits_in(contract: Contract) -> list[Limit]:
    """Every condition of `contract`, on groups by their names."""
    stated: list[tuple[str, LimitKind, Amount | None]] = []
    for keep in contract.keep:
        stated += [
            (keep.group, "max_rise", keep.max_rise),
            (keep.group, "ceiling", keep.ceiling),
            (keep.group, "max_flips", keep.max_flips),
        ]
    stated += [(each.group, "min_fall", each.min_fall) for each in contract.improve]
    return [
        Limit(group, kind, number_in(amount), isinstance(amount, str), any_units=True)
        for group, kind, amount in stated
        if amount is not None
    ]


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
    """One limit applied to one run. `value` is the rise, the error, the flips or the fall."""

    limit: Limit
    before: float
    after: float
    value: float
    passed: bool
    bound: float
    """What `value` was held against: the limit's amount, or what its share comes to."""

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
        """The rise of each kept group."""
        return [each for each in self if each.limit.kind == "max_rise"]

    @property
    def broken(self) -> list[Group]:
        """The kept groups that fail on their rise, their ceiling or their flips."""
        failed = (each.limit for each in self if not each.passed)
        return list(dict.fromkeys(limit.group for limit in failed if limit.kind != "min_fall"))

    @property
    def retention(self) -> Measured:
        """The rise of the kept group that is furthest past its limits, or nearest to them."""
        broken = self.broken
        return max(
            self.kept, key=lambda each: (each.limit.group in broken, each.value - each.bound)
        )

    @property
    def improvement(self) -> Measured:
        """Likewise among the groups that must improve."""
        improved = (each for each in self if each.limit.kind == "min_fall")
        return max(improved, key=lambda each: (not each.passed, each.bound - each.value))

    @property
    def verdict(self) -> Verdict:
        retention = Condition(self.retention.value, not self.broken)
        return Verdict(retention, self.improvement.condition)


def judge(
    limits: Sequence[Limit],
    before: Mapping[Group, ArrayLike],
    after: Mapping[Group, ArrayLike],
    flips: Mapping[Group, ArrayLike] | None = None,
) -> list[Judgement]:
    """Apply inclusive limits to each run.

    `before` and `after` give each group's error: one number, or one for each run. Where a limit
    asks for it, `flips` gives the share of a group's cases that went from right to wrong. A run
    with any number that is not finite passes nothing.
    """
    columns: list[ArrayLike] = []
    for limit in limits:
        flipped = (flips or {})[limit.group] if limit.kind == "max_flips" else 0
        columns += [before[limit.group], after[limit.group], flipped]
    numbers = np.column_stack(np.broadcast_arrays(*columns)).astype(np.float64)
    runs = numbers.reshape(-1, len(limits), 3).tolist()
    finite = np.asarray(np.isfinite(numbers).all(axis=1))
    judgements = []
    for run, is_finite in zip(runs, finite.tolist(), strict=True):
        judgement = Judgement()
        for limit, (was, now, flipped) in zip(limits, run, strict=True):
            if is_finite:
                value, bound = value_and_bound(limit, was, now, flipped)
                passed = value >= bound if limit.kind == "min_fall" else value <= bound
                judgement.append(Measured(limit, was, now, float(value), passed, float(bound)))
            else:
                judgement.append(Measured(limit, was, now, math.nan, False, limit.amount))
        judgements.append(judgement)
    return judgements


def value_and_bound(
    limit: Limit, before: float, after: float, flips: float, places: int | None = None
) -> tuple[Decimal, Decimal]:
    """The two decimals that a limit compares. Only wording asks for other `places`."""
    if places is None:
        places = places_for(max(before, after)) if limit.any_units else PLACES
    bound = Decimal(str(limit.amount))
    if limit.kind in ("ceiling", "max_flips"):
        return rounded(after if limit.kind == "ceiling" else flips, places), bound
    # A share becomes the error that it allows, rounded once, so that an exact tie passes.
    if limit.kind == "max_rise":
        if limit.share:
            bound = difference(before * (1 + limit.amount), before, places)
        return difference(after, before, places), bound
    if limit.share:
        bound = difference(before, before * (1 - limit.amount), places)
    return difference(before, after, places), bound


def places_for(error: float) -> int:
    """12 places, moved where that would keep under 10 digits of `error`, or over 15.

    An error of 1e-12 farads would be rounded away, and one of 1e9 would keep its binary noise.
    """
    size = Decimal(error).adjusted()
    return min(max(PLACES, 9 - size), 14 - size)


def rounded(number: float, places: int) -> Decimal:
    if places < 0:
        return _EXACT.quantize(Decimal(number), Decimal(f"1e{-places}"))
    return Decimal(f"{number:.{places}f}")


def difference(a: float, b: float, places: int = PLACES) -> Decimal:
    """a − b in decimal, each rounded first, so that 0.14 − 0.12 is 0.02 and not a hair more."""
    return _EXACT.subtract(rounded(a, places), rounded(b, places))
