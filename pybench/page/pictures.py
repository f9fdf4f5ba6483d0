"""The numbers behind the live pictures of a baseline and a candidate, in the user's units."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from pybench.analysis.stopping import RunPath, candidate_path
from pybench.decision.experiment import Experiment
from pybench.decision.models import Model
from pybench.maths.network import NAMES, Array, B, Parameters, V, W, predict
from pybench.maths.strategies.strategy import Picture
from pybench.maths.tasks import Interval, Task
from pybench.page.task_picture import Drawn, Points, in_user_units, points
from pybench.record import Record
from pybench.units import write_place

_CURVE_POINTS = 161
_MOST_RESIDUALS = 250
_STEEP = 4  # a unit with a larger |w| can turn between two evenly spaced points


class Weight(Record, frozen=True):
    name: str
    baseline: float
    candidate: float
    pull: float = 0.0
    """The part of the way back to the baseline that each update takes it."""
    frozen: bool = False


class Unit(Record, frozen=True):
    """One hidden unit's share of the curve, v·tanh(w·x + b), about the middle of the y axis."""

    baseline: list[float]
    candidate: list[float]
    description: str


class Residuals(Record, frozen=True):
    """Prediction minus measurement, on one device's monitoring rows."""

    x: list[float]
    baseline: list[float]
    candidate: list[float]


class Pictures(Record, frozen=True):
    x: list[float]
    baseline: list[float]
    candidate: list[float]
    active: list[float]
    """What users get."""
    units: list[Unit]
    weights: list[Weight]
    stored: Points
    generated: Points
    residuals: list[Residuals]
    """For each drawn device of a task from data."""


def pictures(
    experiment: Experiment, update: int | None = None, active: Model | None = None
) -> Pictures:
    """The candidate, or what it was after an earlier `update` of its run.

    In a chain, the `active` model may belong to another link.
    """
    model, path = experiment.candidate, candidate_path(experiment)
    candidate = model.parameters
    if path and update is not None:
        candidate = path.parameters(update)
    elif model.own_recipe:
        update = model.own_recipe.updates
    drawn = Drawn.of(experiment.scenario, experiment)
    baseline, served = experiment.baseline.parameters, (active or experiment.active).parameters
    return _pictures(drawn, baseline, candidate, served, path, update or 0)


@lru_cache(maxsize=4)
def _pictures(
    drawn: Drawn,
    baseline: Parameters,
    candidate: Parameters,
    active: Parameters,
    path: RunPath | None,
    update: int,
) -> Pictures:
    task, inputs = drawn.task, drawn.inputs
    idea = path.strategy.picture(update) if path else Picture()
    x = curve_inputs(inputs, baseline, candidate, *{active} - {baseline, candidate})
    return Pictures(
        in_user_units(task.x_axis, x),
        in_user_units(task.y_axis, predict(baseline, x)),
        in_user_units(task.y_axis, predict(candidate, x)),
        in_user_units(task.y_axis, predict(active, x)),
        [_unit(task, inputs, x, baseline, candidate, unit) for unit in range(4)],
        weights(baseline, candidate, idea),
        points(task, idea.stored),
        points(task, idea.generated),
        [_residuals(task, each, baseline, candidate) for each in drawn.devices if task.measured],
    )


def _residuals(task: Task, device: int, *models: Parameters) -> Residuals:
    """Of many rows, the one that the candidate misses most in each short run of them."""
    x, y = task.monitoring(device)
    misses = predict(models, x) - y
    stride = -(-len(x) // _MOST_RESIDUALS)
    runs = np.pad(np.abs(misses[-1]), (0, -len(x) % stride)).reshape(-1, stride)
    kept = runs.argmax(axis=1) + np.arange(0, len(x), stride)
    distances = replace(task.y_axis, centre=0)
    before, after = (in_user_units(distances, each[kept]) for each in misses)
    return Residuals(in_user_units(task.x_axis, x[kept]), before, after)


def weights(
    baseline: Parameters, candidate: Parameters, idea: Picture | None = None
) -> list[Weight]:
    idea = idea or Picture()
    pulls = np.zeros(len(NAMES)) if idea.pull is None else idea.pull / (1 + idea.pull)
    return [
        Weight(name, before, after, round(float(pull), 4), name in idea.frozen)
        for name, before, after, pull in zip(NAMES, baseline, candidate, pulls, strict=True)
    ]


def curve_inputs(inputs: Interval, *models: Parameters) -> Array:
    """Points across `inputs`, spaced closely wherever a steep unit turns.

    Even spacing would step over a narrow spike just as the public grid does.
    """
    turns = [
        (np.linspace(-4, 4, 41) - b) / w
        for parameters in models
        for w, b in zip(parameters[W], parameters[B], strict=True)
        if abs(w) > _STEEP
    ]
    x = np.sort(np.concatenate([np.linspace(*inputs, _CURVE_POINTS), *turns]))
    return x[(inputs[0] <= x) & (x <= inputs[1])]


def _unit(
    task: Task, inputs: Interval, x: Array, baseline: Parameters, candidate: Parameters, unit: int
) -> Unit:
    models = [[each[kind][unit] for kind in (W, B, V)] for each in (baseline, candidate)]
    before, after = (in_user_units(task.y_axis, v * np.tanh(w * x + b)) for w, b, v in models)
    was, now = (_steepest(task, inputs, w, b) for w, b, _ in models)
    baseline_was = "" if was == now else f" In the baseline it was steepest {was}."
    return Unit(before, after, f"Unit {unit + 1} is steepest {now}.{baseline_was}")


def _steepest(task: Task, inputs: Interval, w: float, b: float) -> str:
    if w == 0:
        return "nowhere"
    turn = -b / w
    if inputs[0] <= turn <= inputs[1]:
        return f"at {task.x_axis.name} = {write_place(task.x_axis, turn, 2)}"
    return f"off the {'left' if turn < inputs[0] else 'right'} edge"
