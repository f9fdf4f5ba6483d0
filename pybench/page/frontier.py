"""The points that the comparison and the sweep both draw, and which of them nothing beats."""

from collections.abc import Sequence

from pybench.analysis.frontier import on_frontier
from pybench.record import Record


class FrontierPoint(Record, frozen=True):
    name: str
    strategy: str
    """Points of one strategy are joined, unless this is empty."""
    regression: float
    improvement: float
    on_frontier: bool


def frontier(results: Sequence[tuple[str, str, float, float]]) -> list[FrontierPoint]:
    """A point for each (name, strategy, regression, improvement)."""
    unbeaten = on_frontier([result[2:] for result in results])
    return [FrontierPoint(*result, best) for result, best in zip(results, unbeaten, strict=True)]
