"""Training many seeds at once, to see which of them give the result that an assignment needs."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from pybench.decision.assessment import Gate
from pybench.decision.gate import Limit, judge
from pybench.decision.suites import monitoring_suite
from pybench.decision.task_rules import rule_of
from pybench.maths.batches import Start
from pybench.maths.network import Array
from pybench.maths.recipes import Settings
from pybench.maths.tasks import Scenario
from pybench.maths.training import adapt, start_from_seeds

Mask = NDArray[np.bool_]

MARGIN = 0.25
"""How far, as a share of a limit, a result must lie on the expected side of it."""


class Expected(Enum):
    """A result that holds with the margin. The value is how a message says it."""

    FORGETS = "fails on retention"
    GAINS_TOO_LITTLE = "fails on improvement"
    ELIGIBLE = "is eligible"
    CLEAR = "is clear of the limits"
    """Any one of the other three."""


class SeedErrors(NamedTuple):
    """A row of old errors and a row of new errors, with a column for each seed."""

    before: Array
    after: Array
    """NaN for a seed that diverged or was not trained. It shows no result."""
    limits: list[Limit]
    """On the old device, which is number 0, and on the new one."""

    def shows(self, expected: Expected) -> Mask:
        if expected is Expected.ELIGIBLE:
            return self.eligible(MARGIN)
        forgets, gains_too_little = self._measured & ~self._passes(-MARGIN)
        if expected is Expected.CLEAR:
            return np.asarray(forgets | gains_too_little | self.eligible(MARGIN))
        return np.asarray(forgets if expected is Expected.FORGETS else gains_too_little)

    def eligible(self, margin: float) -> Mask:
        return np.asarray(self._passes(margin).all(axis=0))

    @property
    def _measured(self) -> Mask:
        return np.asarray(np.isfinite(self.after).all(axis=0))

    def _passes(self, margin: float) -> Mask:
        """Retention and improvement, under a rule that is stricter by `margin` (looser if < 0)."""
        limits = [
            replace(
                each, amount=each.amount * (1 + (margin if each.kind == "min_fall" else -margin))
            )
            for each in self.limits
        ]
        passes, measured = np.zeros(self.after.shape, np.bool_), np.flatnonzero(self._measured)
        (old, new), (old_after, new_after) = self.before[:, measured], self.after[:, measured]
        judged = judge(limits, {0: old, 1: new}, {0: old_after, 1: new_after})
        for seed, judgement in zip(measured, judged, strict=True):
            passes[:, seed] = not judgement.broken, judgement.improvement.passed
        return passes


class SeedTrial:
    """The baselines of some seeds, to be adapted in any number of ways."""

    def __init__(self, scenario: Scenario, seeds: Sequence[int]) -> None:
        self._scenario, self._seeds = scenario, np.array(seeds, np.int64)
        self._baselines = start_from_seeds(scenario, seeds).baseline
        self._gate = Gate(monitoring_suite(scenario), rule_of(scenario), self._baselines)
        self._before = np.array(list(self._gate.before.values()))

    def every_seed(self) -> Mask:
        return np.ones(len(self._seeds), np.bool_)

    def adapt(self, settings: Settings, updates: int, among: Mask) -> SeedErrors:
        """Train only the seeds that `among` selects."""
        after = np.full_like(self._before, np.nan)
        if among.any():
            start = Start(self._scenario, self._seeds[among], self._baselines[among])
            (trained,) = adapt(start, [settings], range(1, updates + 1))
            errors = [
                self._gate.gauge.error(trained.parameters, c) for c in self._gate.cases.values()
            ]
            after[:, among] = np.where(trained.diverged, np.nan, errors)
        return SeedErrors(self._before, after, self._gate.limits)
