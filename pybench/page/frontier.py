"""What the comparison and the sweep both show of a setting: its name, its cost and its place."""

from collections.abc import Sequence

from pybench.evidence.frontier import on_frontier
from pybench.maths.recipes import Settings
from pybench.maths.strategies.strategy import Work
from pybench.record import Record
from pybench.wording import plural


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


def what_it_keeps(settings: Settings, work: Work) -> str:
    if work.stored_examples:
        return plural(work.stored_examples, "old example")
    if work.stored_parameters:
        return f"{settings.method.keeps} ({plural(work.stored_parameters, 'number')})"
    return "nothing"
