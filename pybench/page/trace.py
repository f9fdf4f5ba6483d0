"""The candidate's errors after each update, and the updates at which it would pass the gate."""

from functools import lru_cache

import numpy as np

from pybench.analysis.stopping import Judge, RunPath, candidate_path, eligible_stretches, judge_of
from pybench.decision.experiment import Experiment
from pybench.maths.network import Parameters
from pybench.record import Record
from pybench.wording import listing

_TRACE_POINTS = 200
_STRETCHES_NAMED = 2


class Stops(Record, frozen=True):
    """The updates, from 0 to `last`, that can be looked at and taken."""

    last: int
    eligible: list[list[int]]
    """The first and last update of each eligible stretch."""
    summary: str


class Trace(Record, frozen=True):
    """The candidate's errors over its updates, and the errors at which the gate's limits lie."""

    update: list[int]
    old_mse: list[float]
    new_mse: list[float]
    regression: list[float]
    improvement: list[float]
    baseline_regression: float
    """Not 0 where the baseline has already drifted from an earlier promise."""
    old_limit: float
    new_limit: float
    stops: Stops | None
    old_device: str
    """Where the rule measures several, the one that is drawn: that which has drifted furthest."""


def trace(experiment: Experiment) -> Trace:
    """The whole path if the candidate's recipe leads to it; else only where the candidate is."""
    candidate = experiment.candidate
    updates = candidate.own_recipe.updates if candidate.own_recipe else 0
    path, names = candidate_path(experiment), experiment.scenario.task.names
    return _trace(judge_of(experiment), path, candidate.parameters, updates, names)


@lru_cache(maxsize=2)
def _trace(
    judge: Judge, path: RunPath | None, candidate: Parameters, last: int, names: tuple[str, ...]
) -> Trace:
    stops, found = path.stops(last) if path else {}, None
    stops[last] = judge.stops(np.array([candidate], np.float64))[0]
    if path and last:
        stretches = eligible_stretches(stops)
        found = Stops(
            last, [list(each) for each in stretches], _summary(stretches, path.stride(last))
        )
    drawn = [*list(stops)[: -1 : max(1, -(-(len(stops) - 1) // _TRACE_POINTS))], last]
    worst = int(np.argmax(np.subtract(stops[last].old_mse, judge.old_limits)))
    rows = [(stops[u].old_mse[worst], *stops[u][1:4]) for u in drawn]
    old, new, regression, improvement = np.array(rows, np.float64).T
    return Trace(
        drawn,
        old.round(9).tolist(),  # a table prints these, and must not round them twice
        new.round(9).tolist(),
        regression.round(5).tolist(),
        improvement.round(5).tolist(),
        judge.baseline_regression,
        judge.old_limits[worst],
        judge.new_limit,
        found,
        names[judge.devices[worst]] if len(judge.devices) > 1 else "",
    )


def _summary(stretches: list[tuple[int, int]], stride: int) -> str:
    checked = f" One update in {stride} was checked." * (stride > 1)
    if not stretches:
        return f"No update of this run is eligible.{checked}"
    if len(stretches) > _STRETCHES_NAMED:
        span = f"{stretches[0][0]:,} to {stretches[-1][1]:,}"
        return f"Eligible in {len(stretches):,} stretches, from update {span}.{checked}"
    named = [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in stretches]
    several = stretches[0][0] != stretches[-1][1]
    return f"Eligible at update{'s' * several} {listing(named)}.{checked}"
