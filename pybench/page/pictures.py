"""The numbers behind the live pictures."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from pybench.decision.experiment import Experiment
from pybench.decision.gate import RULE
from pybench.decision.suites import Suite, measure
from pybench.maths.batches import Start
from pybench.maths.network import NAMES, Array, Parameters, predict, same_parameters
from pybench.maths.recipes import Recipe
from pybench.maths.tasks import DEVICES, Device, Scenario
from pybench.maths.training import descend
from pybench.record import Record

_CURVE_POINTS = 161
_TRACE_POINTS = 200
_TRACE_BLOCK = 500
_STEEP = 4  # a unit with a larger |w| can turn between two evenly spaced points


class Points(Record, frozen=True):
    x: list[float]
    y: list[float]


class DevicePicture(Record, frozen=True):
    device: Device
    formula: str
    target: Points
    training: Points


class Trace(Record, frozen=True):
    """The candidate's errors over its updates, and the errors at which the gate's limits lie."""

    update: list[int]
    old_mse: list[float]
    new_mse: list[float]
    regression: list[float]
    improvement: list[float]
    old_limit: float
    new_limit: float


class Weight(Record, frozen=True):
    name: str
    baseline: float
    candidate: float


class Pictures(Record, frozen=True):
    baseline: Points
    candidate: Points
    buffer: Points
    trace: Trace
    weights: list[Weight]


@lru_cache(maxsize=4)
def device_pictures(scenario: Scenario) -> list[DevicePicture]:
    task = scenario.task
    return [
        DevicePicture(
            device,
            task.describe(scenario.number(device)),
            Points([], [])
            if task.measured
            else _points(
                *scenario.examples(device, np.linspace(*scenario.inputs(device), _CURVE_POINTS))
            ),
            _points(*scenario.training_examples(device)),
        )
        for device in DEVICES
    ]


def pictures(experiment: Experiment) -> Pictures:
    baseline, candidate = experiment.baseline.parameters, experiment.candidate
    return _pictures(experiment.history.suite, baseline, candidate.parameters, candidate.own_recipe)


@lru_cache(maxsize=4)
def _pictures(
    suite: Suite, baseline: Parameters, candidate: Parameters, recipe: Recipe | None
) -> Pictures:
    stored = None
    if recipe:
        start = Start(suite.scenario, [recipe.seed], baseline)
        stored = recipe.method(recipe, start).picture(recipe.updates).stored
    x = curve_inputs(suite.scenario, baseline, candidate)
    return Pictures(
        _points(x, predict(baseline, x)),
        _points(x, predict(candidate, x)),
        _points(*stored) if stored else Points([], []),
        _trace(suite, baseline, candidate, recipe),
        weights(baseline, candidate),
    )


def weights(baseline: Parameters, candidate: Parameters) -> list[Weight]:
    return list(map(Weight, NAMES, baseline, candidate))


def curve_inputs(scenario: Scenario, *models: Parameters) -> Array:
    """Inputs over both devices, spaced closely wherever a steep unit turns.

    Even spacing would step over a narrow spike just as the public grid does.
    """
    ends = [end for device in DEVICES for end in scenario.inputs(device)]
    low, high = min(ends), max(ends)
    turns = [
        (np.linspace(-4, 4, 41) - b) / w
        for parameters in models
        for w, b in zip(parameters[0:4], parameters[4:8], strict=True)
        if abs(w) > _STEEP
    ]
    x = np.sort(np.concatenate([np.linspace(low, high, _CURVE_POINTS), *turns]))
    return x[(low <= x) & (x <= high)]


class _Path:
    """A run retrained from its recipe, with both errors after every update. It only grows."""

    def __init__(self, suite: Suite, baseline: Parameters, recipe: Recipe) -> None:
        self._suite = suite
        self._strategy = recipe.method(recipe, Start(suite.scenario, [recipe.seed], baseline))
        self.parameters = np.array([baseline], np.float64)
        self.errors = np.array(measure(self.parameters, suite))

    def extend(self, updates: int) -> None:
        while (first := len(self.parameters)) <= updates:
            numbers = range(first, min(first + _TRACE_BLOCK, updates + 1))
            path = descend(self._strategy, self.parameters[-1:], numbers)[1:, 0]
            self.parameters = np.concatenate((self.parameters, path))
            with np.errstate(over="ignore", invalid="ignore"):  # a false recipe may diverge
                self.errors = np.concatenate((self.errors, measure(path, self._suite)), axis=1)


_path = lru_cache(maxsize=2)(_Path)


def _trace(
    suite: Suite, baseline: Parameters, candidate: Parameters, recipe: Recipe | None
) -> Trace:
    """The whole path if the recipe leads to `candidate`; else only where the candidate is."""
    start = np.array(measure(baseline, suite))
    updates = np.array([recipe.updates if recipe else 0], np.int64)
    errors = np.array(measure([candidate], suite))
    if recipe and recipe.updates:
        path = _path(suite, baseline, replace(recipe, updates=0))
        path.extend(recipe.updates)
        if same_parameters(candidate, tuple(path.parameters[recipe.updates].tolist())):
            stride = -(-recipe.updates // _TRACE_POINTS)
            updates = np.append(np.arange(0, recipe.updates, stride, dtype=np.int64), updates)
            errors = path.errors[:, updates]
    return Trace(
        updates.tolist(),
        _rounded(errors[0]),
        _rounded(errors[1]),
        _rounded(errors[0] - start[0]),
        _rounded(start[1] - errors[1]),
        float(start[0]) + RULE.max_regression,
        float(start[1]) - RULE.min_improvement,
    )


def _points(x: Array, y: Array) -> Points:
    return Points(_rounded(x), _rounded(y))


def _rounded(values: ArrayLike) -> list[float]:
    """Finer than any screen, and a third of the text to send."""
    rounded: list[float] = np.asarray(values, np.float64).round(6).tolist()
    return rounded
