"""What a verdict's two averages hide. This is advice: it changes no verdict and is not stored."""

import numpy as np

from pybench.analysis.largest_change import LargestChange, largest_change
from pybench.analysis.sampling import mean_interval
from pybench.decision.assessment import assess
from pybench.decision.gate import PLACES, RULE, Rule
from pybench.decision.lineage import Lineage
from pybench.decision.models import Model
from pybench.decision.suites import Suite, monitoring_suite
from pybench.maths.network import Array, predict
from pybench.maths.tasks import Examples, Scenario
from pybench.record import Record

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
    """A device with a single case has no interval."""

    regression: PairedInterval | None
    improvement: PairedInterval | None


class Advice(Record, frozen=True):
    regions: list[Region]
    sampling: Sampling | None
    """None where the cases are a fixed grid and not a sample."""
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
    old, new = suite.examples_of(device), suite.examples("new")
    losses, gains = _rise(promised, candidate, old), _rise(candidate, baseline, new)
    sampling = Sampling(
        _interval(losses, rule.max_regression), _interval(gains, rule.min_improvement)
    )
    return Advice(
        _regions(scenario.task.inputs(device), old.x, losses),
        sampling if suite.sampled else None,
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


def _interval(differences: Array, limit: float) -> PairedInterval | None:
    if len(differences) < 2:
        return None
    low, high = mean_interval(differences)
    return PairedInterval(low, high, limit, low < limit < high)
