"""The candidate's errors after each update, and the updates at which it would pass the gate."""

from functools import lru_cache

import numpy as np

from pybench.analysis.plane import Plane, place
from pybench.analysis.stopping import (
    Judge,
    RunPath,
    candidate_path,
    eligible_stretches,
    judge_of,
    model_at,
)
from pybench.decision.experiment import Experiment
from pybench.decision.gauge import Gauge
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
    old_error: list[float]
    new_error: list[float]
    metric: str
    unit: str
    places: int
    """How many decimals of an error are worth showing."""
    plane: Plane
    regression: list[float]
    improvement: list[float]
    start: list[float]
    """The baseline's place on the plane. In a chain it may have drifted from a promise already."""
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
    gauge = Gauge.of(experiment.scenario, experiment.rule)
    return _trace(judge_of(experiment), path, candidate.parameters, updates, names, gauge)


def place_on_trace(experiment: Experiment, update: int) -> list[float]:
    """Where an earlier update lies on the plane that `trace` gives."""
    judge, shown = judge_of(experiment), trace(experiment).plane
    (stop,) = judge.stops(np.array([model_at(experiment, update).parameters]))
    rise, allowed, fall, required = stop.standing
    return [shown.x.limit + rise - allowed, shown.y.limit + fall - required]


@lru_cache(maxsize=2)
def _trace(
    judge: Judge,
    path: RunPath | None,
    candidate: Parameters,
    last: int,
    names: tuple[str, ...],
    gauge: Gauge,
) -> Trace:
    stops, found = path.stops(last) if path else {}, None
    stops[last] = judge.stops(np.array([candidate], np.float64))[0]
    if path and last:
        stretches = eligible_stretches(stops)
        found = Stops(
            last, [list(each) for each in stretches], _summary(stretches, path.stride(last))
        )
    drawn = [*list(stops)[: -1 : max(1, -(-(len(stops) - 1) // _TRACE_POINTS))], last]
    worst = int(np.argmax(np.subtract(stops[last].old_errors, judge.old_limits)))
    old, new = [stops[u].old_errors[worst] for u in drawn], [stops[u].new_error for u in drawn]
    plane, x, y = place([judge.start, *(stops[u].standing for u in drawn)], gauge)
    return Trace(
        drawn,
        gauge.rounded(old, 9),  # a table prints these, and must not round them twice
        gauge.rounded(new, 9),
        gauge.name,
        gauge.unit,
        gauge.places(),
        plane,
        x[1:],
        y[1:],
        [x[0], y[0]],
        judge.old_limits[worst],
        judge.new_limit,
        found,
        names[judge.devices[worst]] if len(judge.devices) > 1 else "",
    )


def _summary(stretches: list[tuple[int, int]], stride: int) -> str:
    checked = f" One step in {stride} was checked." * (stride > 1)
    if not stretches:
        which = "that was checked" if checked else "of this run"
        return f"No training step {which} is eligible.{checked}"
    if len(stretches) > _STRETCHES_NAMED:
        span = f"{stretches[0][0]:,} to {stretches[-1][1]:,}"
        return f"Eligible in {len(stretches):,} ranges, from step {span}.{checked}"
    named = [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in stretches]
    several = stretches[0][0] != stretches[-1][1]
    return f"Eligible at step{'s' * several} {listing(named)}.{checked}"
