"""A run update by update, to see where it could have stopped."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pybench.analysis.plane import Standing, allowed_rise
from pybench.decision.assessment import Gate, retained_devices
from pybench.decision.experiment import Experiment
from pybench.decision.lineage import Lineage
from pybench.decision.models import Model
from pybench.decision.rules import Rule
from pybench.decision.suites import Suite
from pybench.errors import BenchError, check_count
from pybench.maths.batches import Start
from pybench.maths.network import Array, Parameters, same_parameters
from pybench.maths.recipes import Recipe
from pybench.maths.training import descend

_MOST_PREDICTIONS = 2_000_000
_PREDICTIONS_AT_ONCE = 50_000


class Stop(NamedTuple):
    """What the gate would say of a run that stopped here."""

    old_errors: list[float]
    """Of each device that the rule measures retention on."""
    new_error: float
    standing: Standing
    eligible: bool


class Judge:
    """An experiment's gate, with the errors at which its limits lie, for drawing."""

    def __init__(
        self, suite: Suite, rule: Rule, lineage: Lineage | None, baseline: Parameters
    ) -> None:
        self._gate = Gate(suite, rule, baseline, lineage.models if lineage else ())
        (start,) = self._gate.judge(baseline)
        self.case_count = sum(len(cases.x) for cases in self._gate.cases.values())
        self.devices = retained_devices(suite.scenario, rule)
        self.old_limits = [each.before + allowed_rise(start, each) for each in start.kept]
        self.new_limit = start.improvement.before - start.improvement.bound
        self.start = Standing.of(start)

    def stops(self, models: Array) -> list[Stop]:
        return [
            Stop(
                [kept.after for kept in each.kept],
                each.improvement.after,
                Standing.of(each),
                each.eligible,
            )
            for each in self._gate.judge(models)
        ]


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


def model_at(experiment: Experiment, update: int) -> Model:
    """What the working candidate was after `update`."""
    recipe, path = experiment.candidate.own_recipe, candidate_path(experiment)
    if recipe is None or path is None:
        raise BenchError("Only a candidate that was trained here has earlier training steps.")
    check_count("The training step", update, 0, recipe.updates)
    label, earlier = experiment.candidate.label, replace(recipe, updates=update)
    return Model.of(path.parameters(update), label, recipe=earlier)
