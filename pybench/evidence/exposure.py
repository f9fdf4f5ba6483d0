"""The exposure ledger: which of a suite's cases this record has shown before.

Cases are recognised by device and x, never by a suite's name or file. A local ledger cannot know
what was seen elsewhere, so the most that it says is "no exposure recorded here".
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from pybench.decision.entries import KnownSuite
from pybench.decision.store import Store
from pybench.decision.suites import Suite, monitoring_suite
from pybench.maths.network import Array
from pybench.maths.tasks import DEVICES, Scenario
from pybench.record import Record
from pybench.wording import plural

Mask = NDArray[np.bool_]

EXACT = 1e-6
ROUNDINGS = (5e-6, 5e-5, 5e-4, 5e-3)
"""How far rounding to 5, 4, 3 or 2 decimals can move a case."""
FIRST_LOOK_OVERLAP = 0.05
_SURPRISE = 16  # a rounded match counts when chance would give it less than once in e¹⁶ suites
_FLOAT32_ERROR = 1.2e-7  # a rounded value may have been stored in single precision since
_SLACK = 1e-9  # keeps a distance of exactly a tolerance inside it
_NEW_DEVICE_SHIFT = 100.0  # lays both devices on one axis, far enough apart never to match


class Overlap(Record, frozen=True):
    """`cases` of the suite lie within `tolerance` of those of `source`."""

    source: str
    cases: int
    tolerance: float
    looks: int

    def __str__(self) -> str:
        how = "" if self.tolerance == EXACT else f" after rounding (within {self.tolerance:g})"
        shown = f", looked at {plural(self.looks, 'time')}" if self.looks else ""
        return f"{self.cases:,} match {self.source}{how}{shown}"


class Exposure(Record, frozen=True):
    cases: int
    """Distinct cases: repeating one cannot dilute the overlap."""
    seen: int
    overlaps: list[Overlap]

    @property
    def first_look(self) -> bool:
        return self.seen < FIRST_LOOK_OVERLAP * self.cases

    def __str__(self) -> str:
        share = f"{self.seen:,} of {self.cases:,} cases ({self.seen / self.cases:.1%})"
        sources = "; ".join(str(overlap) for overlap in self.overlaps[:3])
        if not self.first_look:
            return f"Seen before: {share}. {sources}."
        overlap = f" Overlap: {share}, under {FIRST_LOOK_OVERLAP:.0%}." if self.seen else ""
        return f"No exposure recorded here.{overlap}"


def exposure(suite: Suite, store: Store, looks: Mapping[str, int] | None = None) -> Exposure:
    """Set `suite` against training, the public grid and every suite with recorded `looks`.

    `looks` counts results by suite identity, and is by default the store's whole ledger.
    """
    looks = store.looks if looks is None else looks
    known = [entry.suite for entry in store.of(KnownSuite) if looks.get(entry.id)]
    sources: dict[bytes, tuple[str, Array, int]] = {}

    def note(name: str, x: Array, count: int = 0) -> None:
        name, _, before = sources.get(x.tobytes(), (name, x, 0))
        sources[x.tobytes()] = (name, x, before + count)

    for scenario in dict.fromkeys([suite.scenario, *(other.scenario for other in known)]):
        note("the training coordinates", _axis(scenario))
        note("the public grid", _axis(monitoring_suite(scenario)))
    for other in known:
        name = (
            "this very suite" if other.identity == suite.identity else f"suite {other.identity[:8]}"
        )
        note(name, _axis(other), looks[other.identity])

    x = _axis(suite)
    seen, overlaps = np.zeros(len(x), np.bool_), []
    for name, other_x, count in sources.values():
        tolerance = _rounding(x, other_x)
        matched = _near(x, other_x, tolerance)
        if matched.any():
            seen |= matched
            overlaps.append(Overlap(name, int(matched.sum()), tolerance, count))
    overlaps.sort(key=lambda overlap: -overlap.cases)
    return Exposure(len(x), int(seen.sum()), overlaps)


def _axis(source: Suite | Scenario) -> Array:
    """The distinct cases of a suite, or a scenario's training coordinates, in ascending order."""
    examples = source.examples if isinstance(source, Suite) else source.training_examples
    old, new = (examples(device).x for device in DEVICES)
    x = np.concatenate((old, new + _NEW_DEVICE_SHIFT))
    return x[np.diff(x, prepend=-math.inf) > EXACT]


def _near(x: Array, other: Array, tolerance: float) -> Mask:
    """Which of `x` have a neighbour in the sorted `other`."""
    reach = tolerance + _SLACK
    return np.searchsorted(other, x + reach, "right") > np.searchsorted(other, x - reach, "left")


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
    near, step = x[_near(x, other, tolerance)], 2 * tolerance
    on_a_step = np.abs(near - np.round(near / step) * step) <= _FLOAT32_ERROR
    return 2 * int(on_a_step.sum()) > len(near)


def _beyond_chance(x: Array, other: Array, tolerance: float) -> float:
    """By how much the matching share of `x` exceeds chance; 0 unless most match, improbably.

    Chance is the share of `other`'s span that lies within `tolerance` of its cases. By Chernoff's
    bound, n unrelated cases reach a share q with probability at most exp(−n · KL(q ‖ chance)).
    """
    share = float(_near(x, other, tolerance).mean())
    gaps = np.diff(other)
    gaps = gaps[gaps < _NEW_DEVICE_SHIFT / 2]
    if share <= 0.5 or not gaps.size:
        return 0.0
    chance = float(np.minimum(gaps, 2 * tolerance).sum() / gaps.sum())
    if share <= chance:
        return 0.0
    surprise = share * math.log(share / chance)
    if share < 1:
        surprise += (1 - share) * math.log((1 - share) / (1 - chance))
    return share - chance if len(x) * surprise >= _SURPRISE else 0.0
