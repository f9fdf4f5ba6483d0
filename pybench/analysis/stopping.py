"""A run update by update, to see where it could have stopped."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pybench.decision.assessment import promised_errors
from pybench.decision.experiment import Experiment
from pybench.decision.gate import Rule, Scores, decide
from pybench.decision.lineage import Lineage
from pybench.decision.suites import Suite, score
from pybench.errors import BenchError, check_count
from pybench.maths.batches import Start
from pybench.maths.network import Array, Parameters, mse, same_parameters
from pybench.maths.recipes import Recipe
from pybench.maths.training import descend

_MOST_PREDICTIONS = 2_000_000
_PREDICTIONS_AT_ONCE = 50_000


class Stop(NamedTuple):
    """What the gate would say of a run that stopped here."""

    old_mse: list[float]
    """Of each device that the rule measures retention on."""
    new_mse: float
    regression: float
    improvement: float
    eligible: bool


class Judge:
    """An experiment's rule, applied to many models at once."""

    def __init__(
        self, suite: Suite, rule: Rule, lineage: Lineage | None, baseline: Parameters
    ) -> None:
        before = score(baseline, suite)
        kept = promised_errors(suite, rule, lineage) or {
            suite.scenario.number("old"): before.old_mse
        }
        self._rule, self._before = rule, [Scores(old, before.new_mse) for old in kept.values()]
        self._cases = [suite.examples_of(device) for device in (*kept, suite.scenario.link)]
        self.case_count = sum(len(cases.x) for cases in self._cases)
        self.devices = list(kept)
        self.old_limits = [error + rule.max_regression for error in kept.values()]
        self.new_limit = before.new_mse - rule.min_improvement
        self.baseline_regression = self.stops(np.array([baseline], np.float64))[0].regression

    def stops(self, models: Array) -> list[Stop]:
        errors = np.transpose([mse(models, *cases) for cases in self._cases]).tolist()
        return [self._stop(old, new) for *old, new in errors]

    def _stop(self, old: list[float], new: float) -> Stop:
        verdicts = [
            decide(before, Scores(error, new), self._rule)
            for before, error in zip(self._before, old, strict=True)
        ]
        worst = max(verdicts, key=lambda verdict: verdict.retention.value)
        return Stop(old, new, worst.retention.value, worst.improvement.value, worst.eligible)


class RunPath:
    """A run retrained from its recipe, as far as anyone has asked. Each update is judged once."""

    def __init__(self, judge: Judge, baseline: Parameters, recipe: Recipe) -> None:
        self._judge = judge
        self._parameters = np.array([baseline], np.float64)
        self._stops: dict[int, Stop] = {}
        self.strategy = recipe.method(recipe, Start(recipe.scenario, [recipe.seed], baseline))

    def parameters(self, update: int) -> Parameters:
        if (first := len(self._parameters)) <= update:
            more = descend(self.strategy, self._parameters[-1:], range(first, update + 1))
            self._parameters = np.concatenate((self._parameters, more[1:, 0]))
        return tuple(self._parameters[update].tolist())

    def stride(self, updates: int) -> int:
        """1, unless a long run on many cases is judged only at every 2nd, 4th, 8th… update."""
        predictions = max(updates * self._judge.case_count - 1, 0)
        return 1 << (predictions // _MOST_PREDICTIONS).bit_length()

    def stops(self, updates: int) -> dict[int, Stop]:
        """By update, from 0 to `updates`."""
        self.parameters(updates)
        wanted = [*range(0, updates, self.stride(updates)), updates]
        missing = [update for update in wanted if update not in self._stops]
        block = max(1, _PREDICTIONS_AT_ONCE // self._judge.case_count)
        for first in range(0, len(missing), block):
            numbers = missing[first : first + block]
            found = self._judge.stops(self._parameters[numbers])
            self._stops.update(zip(numbers, found, strict=True))
        return {update: self._stops[update] for update in wanted}


def eligible_stretches(stops: dict[int, Stop]) -> list[tuple[int, int]]:
    """The first and last update of each unbroken stretch of eligible ones."""
    groups = groupby(stops, lambda update: stops[update].eligible)
    stretches = (list(updates) for eligible, updates in groups if eligible)
    return [(stretch[0], stretch[-1]) for stretch in stretches]


_judge = lru_cache(maxsize=2)(Judge)
_path = lru_cache(maxsize=2)(RunPath)


def judge_of(experiment: Experiment) -> Judge:
    history = experiment.history
    return _judge(
        history.suite, experiment.rule, history.setup.lineage, experiment.baseline.parameters
    )


def candidate_path(experiment: Experiment) -> RunPath | None:
    """The way to the working candidate; None if it was imported, or its recipe leads elsewhere."""
    candidate = experiment.candidate
    if (recipe := candidate.own_recipe) is None:
        return None
    path = _path(judge_of(experiment), experiment.baseline.parameters, replace(recipe, updates=0))
    return path if same_parameters(candidate.parameters, path.parameters(recipe.updates)) else None


def parameters_at(experiment: Experiment, update: int) -> Parameters:
    """What the working candidate was after `update`."""
    recipe, path = experiment.candidate.own_recipe, candidate_path(experiment)
    if recipe is None or path is None:
        raise BenchError("Only a candidate that was trained here has earlier updates.")
    check_count("The update", update, 0, recipe.updates)
    return path.parameters(update)
