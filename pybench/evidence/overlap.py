"""Which cases of one suite are also cases of others, even after reordering or rounding.

A suite is given as its distinct coordinates on one axis, in ascending order.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybench.maths.draws import uniform
from pybench.maths.network import Array

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

EXACT = 1e-6
ROUNDINGS = (5e-6, 5e-5, 5e-4, 5e-3)
"""How far rounding to 5, 4, 3 or 2 decimals can move a case."""
IDENTICAL = 1e-12
_SURPRISE = 16  # a rounded match counts when chance would give it less than once in e¹⁶ suites
_NEAR_SURPRISE = 4  # and one within EXACT, less than once in e⁴
_FLOAT32_ERROR = 1.2e-7  # a rounded value may have been stored in single precision since
_SLACK = 1e-9  # keeps a distance of exactly a tolerance inside it
_DEVICE_SHIFT = 100.0  # lays the devices on one axis, far enough apart never to match
_ROWS_FROM = 1000.0  # beyond every device


class Coordinates:
    """The distinct cases of a suite, laid out on one axis."""

    def __init__(self, places: Iterable[Array]) -> None:
        x = np.sort(np.concatenate([np.empty(0), *places]))
        self.x: Array = x[np.diff(x, prepend=-math.inf) > EXACT]

    @classmethod
    def of_inputs(cls, inputs: Mapping[int, Array]) -> "Coordinates":
        """A formula's cases are told apart by their device's number and their x."""
        return cls(x + device * _DEVICE_SHIFT for device, x in inputs.items())

    def with_rounded(
        self, found: dict[int, "CaseMatch"], others: Sequence["Coordinates"]
    ) -> dict[int, "CaseMatch"]:
        """What was `found` in `others`, and any rounded copies that the axis does not show."""
        return found

    @cached_property
    def roundings(self) -> list[float]:
        """The roundings that more of these values show than chance would give."""
        count = max(1, len(self.x))
        return [
            r
            for r in ROUNDINGS
            if surprise(count, _on_a_step(self.x, r) / count, _FLOAT32_ERROR / r) >= _SURPRISE
        ]


class CaseMatch(NamedTuple):
    cases: Positions
    tolerance: float | None
    """None for rounded measurements, of which each has its own."""


class CaseIndex:
    """Many suites sorted together, so that a search does not visit each of them."""

    def __init__(self, suites: Sequence[Coordinates]) -> None:
        self._suites = list(suites)
        self._sizes = np.array([len(suite.x) for suite in suites])
        x = np.concatenate([suite.x for suite in suites])
        order = np.argsort(x, kind="stable")
        self._x = x[order]
        self._owner = np.repeat(np.arange(len(suites), dtype=np.intp), self._sizes)[order]
        self._chance = np.array([_coverage(suite.x, EXACT) for suite in suites])
        self._rounded = {r: np.array([r in s.roundings for s in suites]) for r in ROUNDINGS}

    def matches(self, suite: Coordinates) -> dict[int, CaseMatch]:
        """The cases of `suite` that each indexed suite holds too, by that suite's position."""
        found = self._exact(suite.x)
        for owner in self._maybe_rounded(suite):
            other = self._suites[owner].x
            if (tolerance := _rounding(suite.x, other)) != EXACT:
                found[owner] = CaseMatch(
                    np.flatnonzero(_near(suite.x, other, tolerance)), tolerance
                )
        return suite.with_rounded(found, self._suites)

    def _exact(self, x: Array) -> dict[int, CaseMatch]:
        """Identical cases always count. Those that come within EXACT by chance do not."""
        cases, places = _pairs(*_ranges(x, self._x, EXACT))
        owners = self._owner[places]
        near = np.bincount(owners, minlength=len(self._suites))
        expected = np.maximum(len(x) * self._chance, IDENTICAL)
        surprises = near * np.log(np.maximum(near / expected, 1)) - np.maximum(near - expected, 0)
        identical = np.abs(x[cases] - self._x[places]) <= IDENTICAL
        counted = identical | (surprises >= _NEAR_SURPRISE)[owners]
        cases, owners = cases[counted], owners[counted]
        return {
            owner: CaseMatch(np.flatnonzero(np.bincount(cases[owners == owner])), EXACT)
            for owner in set(owners.tolist())
        }

    def _maybe_rounded(self, suite: Coordinates) -> list[int]:
        """The suites of which `suite` may be a rounded copy, or the other way round."""
        x, possible = suite.x, np.zeros(len(self._suites), np.bool_)
        for tolerance in ROUNDINGS:
            rounded = self._rounded[tolerance] | (tolerance in suite.roundings)
            if not rounded.any():
                continue
            starts, ends = _ranges(x, self._x, tolerance)
            starts[1:] = np.maximum(starts[1:], ends[:-1])  # so that each case is counted once
            theirs = np.bincount(self._owner[_pairs(starts, ends)[1]], minlength=len(possible))
            starts, ends = _ranges(x, x, 2 * tolerance)
            ours_at_most = theirs * (ends - starts).max(initial=0)
            possible |= rounded & ((2 * theirs > self._sizes) | (2 * ours_at_most > len(x)))
        owners: list[int] = np.flatnonzero(possible).tolist()
        return owners


def hash_rows(x: Array, y: Array) -> Array:
    """Measurements are told apart by x and y together: each pair is hashed to a place."""
    return _ROWS_FROM * (1 + 1000 * uniform(x.view(np.uint64), 0, y.view(np.uint64), 0))


def _ranges(x: Array, other: Array, tolerance: float) -> tuple[Positions, Positions]:
    """Where the neighbours of each of `x` start and end in the sorted `other`."""
    reach = tolerance + _SLACK
    return np.searchsorted(other, x - reach, "left"), np.searchsorted(other, x + reach, "right")


def _pairs(starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """Every position within the ranges, after the number of its range."""
    lengths = ends - starts
    ranges = np.repeat(np.arange(len(starts), dtype=np.intp), lengths)
    return ranges, np.arange(len(ranges), dtype=np.intp) + (ends - np.cumsum(lengths))[ranges]


def _near(x: Array, other: Array, tolerance: float) -> Mask:
    """Which of `x` have a neighbour in the sorted `other`."""
    starts, ends = _ranges(x, other, tolerance)
    return ends > starts


def _rounding(x: Array, other: Array) -> float:
    """The tolerance that best explains one suite as a rounded copy of the other, or EXACT."""
    possible = [r for r in ROUNDINGS if _is_rounded(x, other, r) or _is_rounded(other, x, r)]
    return max(
        (EXACT, *possible),
        key=lambda limit: max(_beyond_chance(x, other, limit), _beyond_chance(other, x, limit)),
    )


def _is_rounded(x: Array, other: Array, tolerance: float) -> bool:
    """Whether most of `x` that lie near `other` have no more decimals than that rounding leaves.

    Two regular grids can lie close to each other everywhere without being copies.
    """
    near = x[_near(x, other, tolerance)]
    return 2 * _on_a_step(near, tolerance) > len(near)


def _on_a_step(x: Array, tolerance: float) -> int:
    step = 2 * tolerance
    return int(np.count_nonzero(np.abs(x - np.round(x / step) * step) <= _FLOAT32_ERROR))


def _beyond_chance(x: Array, other: Array, tolerance: float) -> float:
    """By how much the matching share of `x` exceeds chance; 0 unless most match, improbably."""
    share, chance = float(_near(x, other, tolerance).mean()), _coverage(other, tolerance)
    improbable = share > 0.5 and chance > 0 and surprise(len(x), share, chance) >= _SURPRISE
    return share - chance if improbable else 0.0


def _coverage(x: Array, tolerance: float) -> float:
    """The share of the span of `x` that lies within `tolerance` of its cases."""
    gaps = np.diff(x)
    gaps = gaps[gaps < _DEVICE_SHIFT / 2]
    return float(np.minimum(gaps, 2 * tolerance).sum() / gaps.sum()) if gaps.size else 0.0


def surprise(cases: int, share: float, chance: float) -> float:
    """Chernoff's bound: unrelated cases reach `share` with probability at most exp(−surprise)."""
    if share <= chance:
        return 0.0
    divergence = share * math.log(share / chance)
    if share < 1:
        divergence += (1 - share) * math.log((1 - share) / (1 - chance))
    return cases * divergence
