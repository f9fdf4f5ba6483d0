"""The gate's plane: where runs lie by their old regression and their new improvement."""

from collections.abc import Sequence
from typing import NamedTuple

from pybench.decision.gate import Judgement, Measured
from pybench.decision.gauge import Gauge
from pybench.record import Record


class Standing(NamedTuple):
    """One run's two changes, each with the limit that it was held to."""

    rise: float
    allowed: float
    fall: float
    required: float

    @classmethod
    def of(cls, judgement: Judgement) -> "Standing":
        kept, gain = nearest_its_limit(judgement), judgement.improvement
        return cls(kept.value, allowed_rise(judgement, kept), gain.value, gain.bound)


class PlaneAxis(Record, frozen=True):
    label: str
    limit: float
    linear: float
    """The axis is linear up to this size, and logarithmic beyond."""


class Plane(Record, frozen=True):
    """A run is eligible exactly where x is at most its limit, and y at least its own."""

    x: PlaneAxis
    y: PlaneAxis


class Placed(NamedTuple):
    plane: Plane
    x: list[float]
    y: list[float]


def allowed_rise(judgement: Judgement, kept: Measured) -> float:
    """A kept group's limit on its rise, or the room under its ceiling if that is less."""
    own = (each for each in judgement if each.limit.group == kept.limit.group)
    return min([kept.bound, *(e.bound - e.before for e in own if e.limit.kind == "ceiling")])


def nearest_its_limit(judgement: Judgement) -> Measured:
    return max(judgement.kept, key=lambda each: each.value - allowed_rise(judgement, each))


def place(standings: Sequence[Standing], gauge: Gauge) -> Placed:
    """Put one or more runs on one plane.

    Under a share or a ceiling each baseline has a limit of its own, and in a chain each device. No
    one line would then be true for all runs, so that axis shows how far past its limit each is.
    """
    rises, allowed, falls, required = zip(*standings, strict=True)
    x, across = _axis("rise in old error", rises, allowed, gauge)
    y, up = _axis("fall in new error", falls, required, gauge)
    return Placed(Plane(x, y), across, up)


def _axis(
    name: str, values: Sequence[float], limits: Sequence[float], gauge: Gauge
) -> tuple[PlaneAxis, list[float]]:
    linear = max(map(abs, limits)) or 0.01 * gauge.scale
    if len(set(limits)) == 1:
        return PlaneAxis(gauge.label(name), limits[0], linear), gauge.rounded(values, 7)
    past = [value - limit for value, limit in zip(values, limits, strict=True)]
    return PlaneAxis(gauge.label(f"{name} minus its limit"), 0, linear), gauge.rounded(past, 7)
