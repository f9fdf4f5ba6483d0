"""What a verdict's two averages hide. This is advice: it changes no verdict and is not stored."""

from decimal import ROUND_CEILING, ROUND_FLOOR

import numpy as np

from pybench.analysis.largest_change import LargestChange, largest_change
from pybench.analysis.sampling import is_independent_sample, mean_interval, shows_the_change
from pybench.decision.assessment import assess
from pybench.decision.gate import PLACES, Measured, rounded
from pybench.decision.gauge import Gauge
from pybench.decision.lineage import Lineage
from pybench.decision.models import Model
from pybench.decision.rules import Rule
from pybench.decision.suites import Suite, monitoring_suite
from pybench.decision.task_rules import rule_of
from pybench.maths.network import predict
from pybench.maths.tasks import Axis, Examples, Scenario
from pybench.record import Record
from pybench.units import write_distance, write_place
from pybench.wording import plural, write_decimal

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
    limit: float
    """How far that device's error may rise. Every regression is in the rule's units."""


def inspect(
    baseline: Model,
    candidate: Model,
    suite: Suite | None = None,
    rule: Rule | None = None,
    lineage: Lineage | None = None,
) -> Advice:
    """Look under the averages that `gate` compares, by default on the default public grid."""
    suite = suite or monitoring_suite(Scenario.named())
    rule = rule_of(suite.scenario, rule)
    found = assess(baseline.parameters, candidate.parameters, suite, rule, lineage)
    kept, gain, gauge = found.judgement.retention, found.judgement.improvement, found.gauge
    scenario, device = suite.scenario, int(kept.limit.group)
    promised = lineage.served[device].model if lineage and found.promises else baseline
    old, sampling = suite.examples_of(device), None
    if is_independent_sample(suite):
        sampling = Sampling(
            _interval(promised, candidate, suite, kept, gauge),
            _interval(baseline, candidate, suite, gain, gauge),
        )
    return Advice(
        _regions(promised, candidate, old, scenario.task.inputs(device), gauge),
        sampling,
        largest_change(baseline.parameters, candidate.parameters, scenario.inputs("old")),
        device,
        kept.bound,
    )


def _regions(
    before: Model, after: Model, cases: Examples, inputs: tuple[float, float], gauge: Gauge
) -> list[Region]:
    """A case on a border counts in the upper region, and one beyond `inputs` in the nearest."""
    edges, models = np.linspace(*inputs, REGIONS + 1), [before.parameters, after.parameters]
    places = np.searchsorted(edges[1:-1], cases.x, side="right")
    was, now = (predict(models, cases.x) - cases.y) ** 2
    worse, regions = (now - was).round(PLACES) > 0, []
    for place in range(REGIONS):
        inside = np.flatnonzero(places == place)
        rise = float(np.diff(gauge.error(models, cases.at(inside)))[0]) if inside.size else None
        low, high = edges[place : place + 2].tolist()
        regions.append(Region(low, high, inside.size, int(worse[inside].sum()), rise))
    return regions


def _interval(
    before: Model, after: Model, suite: Suite, measured: Measured, gauge: Gauge
) -> PairedInterval | None:
    limit, device = measured.limit, int(measured.limit.group)
    cases, inputs = suite.examples_of(device), suite.scenario.task.inputs(device)
    shown = shows_the_change(before.parameters, after.parameters, cases.x, inputs)
    if len(cases.x) < 2 or not shown:
        return None
    was, now = (gauge.parts(model.parameters, cases) for model in (before, after))
    changes = was - now if limit.kind == "min_fall" else now - was
    if limit.share:  # another sample would move the limit too
        changes = changes - limit.amount * (was - was.mean())
    low, high = mean_interval(changes)
    return PairedInterval(low, high, measured.bound, low < measured.bound < high)


class AdviceText(Record, frozen=True):
    summary: str
    regions: str
    sampling: list[str]
    largest_change: str


def describe_advice(advice: Advice, scenario: Scenario, rule: Rule | None = None) -> AdviceText:
    gauge = Gauge.of(scenario, rule_of(scenario, rule))
    task, change = scenario.task, advice.largest_change
    worst = max((r for r in advice.regions if r.cases), key=lambda region: region.regression or 0)
    where, peak, _ = region_row(task.x_axis, worst, gauge)
    peak = f"{peak} {gauge.unit}".rstrip()
    cases, worse = (sum(getattr(r, count) for r in advice.regions) for count in ("cases", "worse"))
    least = write_distance(task.y_axis, change.low, ROUND_FLOOR)
    most = write_distance(task.y_axis, change.high, ROUND_CEILING)
    intervals = _named(advice.sampling)
    straddled = " and ".join(n for n, each in intervals.items() if each and each.straddles_limit)
    summary = f"worst region {peak}, largest change up to {most}" if change.high else "no change"
    return AdviceText(
        f"the 95% interval includes the limit on {straddled}" if straddled else summary,
        f"{worse:,} of {plural(cases, 'case')} got worse ({task.names[advice.device]}). "
        f"The error rises most from {where}, by {peak}.",
        [_write_interval(name, each, gauge) for name, each in intervals.items()],
        f"Over every old input, no answer moves by more than {most}. At {task.x_axis.name} = "
        f"{write_place(task.x_axis, change.x)} it moves by at least {least}. This is proved from "
        "the parameters alone, so it does not show that either model is right.",
    )


def region_row(axis: Axis, region: Region, gauge: Gauge) -> tuple[str, str, str]:
    """Where a region lies, its regression, and how many of its cases got worse."""
    return (
        f"{write_place(axis, region.low)} to {write_place(axis, region.high)}",
        "no case" if region.regression is None else gauge.write(region.regression),
        f"{region.worse:,} of {region.cases:,}",
    )


def _named(sampling: Sampling | None) -> dict[str, PairedInterval | None]:
    if sampling is None:
        return {}
    return {"rise in old error": sampling.regression, "improvement": sampling.improvement}


def _write_interval(name: str, interval: PairedInterval | None, gauge: Gauge) -> str:
    if interval is None:
        return f"The {name} has no interval: too few cases lie where the models differ most."
    low, high, limit = interval.low, interval.high, interval.limit
    tried = range(gauge.places(), gauge.places(PLACES))
    apart = (p for p in tried if round(limit, p) not in (round(low, p), round(high, p)))
    places = next(apart, tried.stop)
    ends = (write_decimal(rounded(end, places)) for end in (low, high))
    written = f"{' to '.join(ends)} {gauge.unit}".rstrip()
    shown = f"{round(limit, places):.15g}"
    if interval.straddles_limit:
        side = f"includes the limit of {shown}: another sample could give the other outcome"
    else:
        side = f"lies {'below' if high <= limit else 'above'} the limit of {shown}"
    return f"The 95% interval for the {name}, {written}, {side}."
