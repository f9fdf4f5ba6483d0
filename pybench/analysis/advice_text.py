"""The advice under an average in words, for the page and the command line alike."""

from decimal import ROUND_CEILING, ROUND_FLOOR

from pybench.analysis.advice import Advice, PairedInterval, Region, Sampling
from pybench.maths.tasks import Axis, Scenario
from pybench.record import Record
from pybench.units import write_distance, write_place
from pybench.wording import plural, write_number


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
        return f"One case gives no interval for the {name}."
    low, high, limit = interval.low, interval.high, interval.limit
    places = next((p for p in range(4, 12) if limit not in (round(low, p), round(high, p))), 12)
    written = f"{write_number(low, places)} to {write_number(high, places)}"
    if interval.straddles_limit:
        side = f"straddles the limit of {limit}: another sample could give the other outcome"
    else:
        side = f"lies {'below' if high <= limit else 'above'} the limit of {limit}"
    return f"The 95% interval for the {name}, {written}, {side}."
