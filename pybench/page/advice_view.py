"""What a verdict's average errors hide, ready to draw: regions, and the largest change."""

import numpy as np

from pybench.analysis.advice import Advice, AdviceText, Region, describe_advice, inspect, region_row
from pybench.analysis.largest_change import LargestChange
from pybench.decision.assessment import retained_devices
from pybench.decision.gate import Limit, judge
from pybench.decision.gauge import Gauge
from pybench.decision.receipts import Receipt
from pybench.maths.network import predict
from pybench.maths.tasks import Axis, Examples
from pybench.page.pictures import curve_inputs
from pybench.page.task_picture import Points, in_user_units, points
from pybench.record import Record
from pybench.units import write_distance

# A change gets a close-up if it can be seen, and the cases show less than this part of it.
_VISIBLE, _MISSED = 0.05, 0.5


class RegionBar(Record, frozen=True):
    low: float
    high: float
    regression: float | None
    within_limit: bool
    name: str
    written: str
    worse: str


class ChangeMark(Record, frozen=True):
    x: float
    baseline: float
    candidate: float


class Closeup(Record, frozen=True):
    x: list[float]
    baseline: list[float]
    candidate: list[float]
    cases: Points
    description: str


class AdviceView(Record, frozen=True):
    text: AdviceText
    limit: float
    regions: list[RegionBar]
    change: ChangeMark | None
    closeup: Closeup | None


def receipt_advice(receipt: Receipt) -> AdviceView:
    models, suite = (receipt.baseline, receipt.candidate), receipt.suite
    advice = inspect(*models, suite, receipt.rule, receipt.lineage or None)
    gauge = receipt.assessment.gauge
    task, change = suite.scenario.task, advice.largest_change
    answers = predict([model.parameters for model in models], [change.x])[:, 0]
    mark = ChangeMark(*in_user_units(task.x_axis, [change.x]), *in_user_units(task.y_axis, answers))
    return AdviceView(
        describe_advice(advice, suite.scenario, receipt.rule),
        advice.limit,
        [_bar(task.x_axis, region, advice, gauge) for region in advice.regions],
        mark if change.low else None,
        _closeup(receipt, change),
    )


def within_limit(region: Region, advice: Advice) -> bool:
    """Whether the rule would allow this region's rise in error as the rise of a whole device."""
    limit = Limit(advice.device, "max_rise", advice.limit, any_units=True)
    (judgement,) = judge([limit], {limit.group: 0}, {limit.group: region.regression or 0})
    return judgement.eligible


def _bar(axis: Axis, region: Region, advice: Advice, gauge: Gauge) -> RegionBar:
    low, high = in_user_units(axis, [region.low, region.high])
    return RegionBar(
        low, high, region.regression, within_limit(region, advice), *region_row(axis, region, gauge)
    )


def _closeup(receipt: Receipt, change: LargestChange) -> Closeup | None:
    """The largest change among its nearest cases, if it falls between two and they miss it."""
    baseline, candidate, suite = receipt.baseline, receipt.candidate, receipt.suite
    measured = map(suite.examples_of, retained_devices(suite.scenario, receipt.rule))
    task, cases = suite.scenario.task, Examples(*map(np.concatenate, zip(*measured, strict=True)))
    models = baseline.parameters, candidate.parameters
    distinct = np.array(sorted(set(cases.x.tolist())))
    right = int(np.searchsorted(distinct, change.x))
    if change.low < _VISIBLE or not 0 < right < len(distinct):
        return None
    before, after = predict(models, distinct[right - 1 : right + 1])
    if (seen := float(np.abs(after - before).max())) > _MISSED * change.low:
        return None
    low, high = distinct[max(right - 3, 0)], distinct[min(right + 2, len(distinct) - 1)]
    x, near = curve_inputs((low, high), *models), (low <= cases.x) & (cases.x <= high)
    return Closeup(
        in_user_units(task.x_axis, x),
        in_user_units(task.y_axis, predict(baseline.parameters, x)),
        in_user_units(task.y_axis, predict(candidate.parameters, x)),
        points(task, Examples(cases.x[near], cases.y[near])),
        f"The answer moves by {write_distance(task.y_axis, change.low)} at the peak, but by "
        f"at most {write_distance(task.y_axis, seen)} at the points on either side. "
        "The gate never looks between them.",
    )
