"""What a verdict's two averages hide. This is advice: it changes no verdict and is not stored."""

from decimal import ROUND_CEILING, ROUND_FLOOR

import numpy as np

from pybench.analysis.largest_change import LargestChange, largest_change
from pybench.analysis.sampling import is_independent_sample, mean_interval, shows_the_change
from pybench.decision.assessment import assess
from pybench.decision.gate import PLACES, RULE, Rule
from pybench.decision.lineage import Lineage
from pybench.decision.models import Model
from pybench.decision.suites import Suite, monitoring_suite
from pybench.maths.network import Array, predict
from pybench.maths.tasks import Axis, Examples, Scenario
from pybench.record import Record
from pybench.units import write_distance, write_place
from pybench.wording import plural, write_number

REGIONS = 8


class Region(Record, frozen=True):
    """One part of the old inputs. With no case in it, it has no regression."""

    low: float
    high: float
    cases: int
    worse: int
    regression: float | None


class PairedInterval(Record, frozen=True):
    """A 95% interval for one condition's value, from each case's own difference."""

    low: float
    high: float
    limit: float
    straddles_limit: bool


class Sampling(Record, frozen=True):
    """A device has no interval if it has a single case, or its cases miss the largest change."""

    regression: PairedInterval | None
    improvement: PairedInterval | None


class Advice(Record, frozen=True):
    regions: list[Region]
    sampling: Sampling | None
    """None where the cases are not an independent sample: a grid, or a fresh suite."""
    largest_change: LargestChange
    device: int
    """The number of the device that the regions and the regression's interval are of."""


def inspect(
    baseline: Model,
    candidate: Model,
    suite: Suite | None = None,
    rule: Rule = RULE,
    lineage: Lineage | None = None,
) -> Advice:
    """Look under the averages that `gate` compares, by default on the default public grid."""
    suite = suite or monitoring_suite(Scenario.named())
    found = assess(baseline.parameters, candidate.parameters, suite, rule, lineage)
    scenario, device = suite.scenario, int(found.judgement.retention.limit.group)
    promised = lineage.served[device].model if lineage and found.promises else baseline
    old, sampling = suite.examples_of(device), None
    if is_independent_sample(suite):
        sampling = Sampling(
            _interval(promised, candidate, suite, device, rule.max_regression),
            _interval(candidate, baseline, suite, scenario.link, rule.min_improvement),
        )
    return Advice(
        _regions(scenario.task.inputs(device), old.x, _rise(promised, candidate, old)),
        sampling,
        largest_change(baseline.parameters, candidate.parameters, scenario.inputs("old")),
        device,
    )


def _rise(before: Model, after: Model, cases: Examples) -> Array:
    """How much larger each case's squared error is under `after`."""
    errors = (predict([before.parameters, after.parameters], cases.x) - cases.y) ** 2
    return np.asarray(errors[1] - errors[0])


def _regions(inputs: tuple[float, float], x: Array, losses: Array) -> list[Region]:
    """A case on a border counts in the upper region, and one beyond `inputs` in the nearest."""
    edges = np.linspace(*inputs, REGIONS + 1)
    places = np.searchsorted(edges[1:-1], x, side="right")
    return [
        Region(
            float(edges[place]),
            float(edges[place + 1]),
            len(part := losses[places == place]),
            int((part.round(PLACES) > 0).sum()),
            float(part.mean()) if len(part) else None,
        )
        for place in range(REGIONS)
    ]


def _interval(
    before: Model, after: Model, suite: Suite, device: int, limit: float
) -> PairedInterval | None:
    cases, inputs = suite.examples_of(device), suite.scenario.task.inputs(device)
    shown = shows_the_change(before.parameters, after.parameters, cases.x, inputs)
    if len(cases.x) < 2 or not shown:
        return None
    low, high = mean_interval(_rise(before, after, cases))
    return PairedInterval(low, high, limit, low < limit < high)


class AdviceText(Record, frozen=True):
    summary: str
    regions: str
    sampling: list[str]
    largest_change: str


def describe_advice(advice: Advice, scenario: Scenario) -> AdviceText:
    task, change = scenario.task, advice.largest_change
    worst = max((r for r in advice.regions if r.cases), key=lambda region: region.regression or 0)
    where, peak, _ = region_row(task.x_axis, worst)
    cases, worse = (sum(getattr(r, count) for r in advice.regions) for count in ("cases", "worse"))
    least = write_distance(task.y_axis, change.low, ROUND_FLOOR)
    most = write_distance(task.y_axis, change.high, ROUND_CEILING)
    intervals = _named(advice.sampling)
    straddled = " and ".join(n for n, each in intervals.items() if each and each.straddles_limit)
    summary = f"worst region {peak}, largest change up to {most}" if change.high else "no change"
    return AdviceText(
        f"the 95% interval straddles the limit on {straddled}" if straddled else summary,
        f"{worse:,} of {plural(cases, 'case')} got worse ({task.names[advice.device]}). "
        f"The regression is highest from {where}, at {peak}.",
        [_write_interval(name, each) for name, each in intervals.items()],
        f"Over every old input, no answer moves by more than {most}. At {task.x_axis.name} = "
        f"{write_place(task.x_axis, change.x)} it moves by at least {least}. This is proved from "
        "the parameters alone, so it does not show that either model is right.",
    )


def region_row(axis: Axis, region: Region) -> tuple[str, str, str]:
    """Where a region lies, its regression, and how many of its cases got worse."""
    return (
        f"{write_place(axis, region.low)} to {write_place(axis, region.high)}",
        "no case" if region.regression is None else write_number(region.regression),
        f"{region.worse:,} of {region.cases:,}",
    )


def _named(sampling: Sampling | None) -> dict[str, PairedInterval | None]:
    if sampling is None:
        return {}
    return {"regression": sampling.regression, "improvement": sampling.improvement}


def _write_interval(name: str, interval: PairedInterval | None) -> str:
    if interval is None:
        return f"The {name} has no interval: too few cases lie where the models differ most."
    low, high, limit = interval.low, interval.high, interval.limit
    places = next((p for p in range(4, 12) if limit not in (round(low, p), round(high, p))), 12)
    written = f"{write_number(low, places)} to {write_number(high, places)}"
    if interval.straddles_limit:
        side = f"straddles the limit of {limit}: another sample could give the other outcome"
    else:
        side = f"lies {'below' if high <= limit else 'above'} the limit of {limit}"
    return f"The 95% interval for the {name}, {written}, {side}."
