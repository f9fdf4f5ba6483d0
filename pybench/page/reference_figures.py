"""The Reference's pictures. Each is computed with the default seed, and nothing is recorded."""

from collections.abc import Callable
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pybench.analysis.advice import inspect
from pybench.decision.chain import Chain
from pybench.decision.experiment import Experiment
from pybench.decision.gate import Scores
from pybench.decision.rules import RULE, decide
from pybench.decision.suites import DEFAULT_CELLS, fresh_suite
from pybench.decision.workspace import Workspace
from pybench.maths.network import Array, Parameters, layers, predict
from pybench.maths.recipes import DEFAULT_UPDATES, Settings
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import Examples, Scenario
from pybench.page.lesson import WORKED_EXAMPLES
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.record import Record
from pybench.wording import write_number

FigureName = Literal[
    "network", "improvement", "gate", "strategies", "evidence", "advice", "data", "chains"
]
Colour = Literal["old", "new", "baseline", "candidate", "ink", "pass", "fail"]
Style = Literal["line", "thin", "box", "band", "dot", "large-dot"]
_RISE = "Rise in old error"
_LIMIT, _LEAST_GAIN = RULE.max_regression or 0.0, RULE.min_improvement or 0.0


class FigureSeries(Record, frozen=True):
    name: str
    """For the legend, which lists each name once."""
    colour: Colour
    style: Style
    x: list[float]
    y: list[float]


class XYFigure(Record, frozen=True, tag_field="kind", tag="xy"):
    title: str
    x_label: str
    y_label: str
    series: list[FigureSeries]
    rows: tuple[str, ...] = ()
    """If given, y is an index into these names."""


class FigureBar(Record, frozen=True):
    name: str
    value: float
    written: str
    passes: bool


class BarFigure(Record, frozen=True, tag_field="kind", tag="bars"):
    title: str
    x_label: str
    limit: float
    bars: list[FigureBar]


@request
def show_figure(session: Session, name: FigureName) -> XYFigure | BarFigure:
    return _figure(name)


@cache
def _figure(name: FigureName) -> XYFigure | BarFigure:
    return _FIGURES[name]()


@cache
def _experiment() -> Experiment:
    return Workspace().train_baseline()


def _adapted(strategy: str) -> Parameters:
    settings = Settings().under(strategy)
    return _experiment().run_from_baseline(settings, DEFAULT_UPDATES).model.parameters


def _series(
    name: str,
    colour: Colour,
    style: Style,
    x: ArrayLike,
    y: ArrayLike,
) -> FigureSeries:
    return FigureSeries(name, colour, style, np.asarray(x).tolist(), np.asarray(y).tolist())


def _rise_bar(name: str, rise: float) -> FigureBar:
    return FigureBar(name, rise, write_number(rise), rise <= _LIMIT)


def _network() -> XYFigure:
    x, model = np.linspace(-2, 2, 81), _adapted("replay")
    w, b, v, _ = layers(np.array(model))
    shares = v * np.tanh(w * x[:, None] + b)
    series = [_series("one unit's share", "baseline", "thin", x, share) for share in shares.T]
    series.append(_series("their sum, plus c", "candidate", "line", x, predict(model, x)))
    return XYFigure("Four hidden units make one curve", "input x", "answer y", series)


def _improvement() -> XYFigure:
    x, scenario = np.linspace(-2, 2, 81), _experiment().scenario
    series = [
        _series("old device", "old", "band", *scenario.examples("old", x[x <= 0])),
        _series("new device", "new", "band", *scenario.examples("new", x[x >= 0])),
        _series("New only", "fail", "line", x, predict(_adapted("new-only"), x)),
        _series("Replay", "candidate", "line", x, predict(_adapted("replay"), x)),
    ]
    return XYFigure("New only leaves the old device behind", "input x", "answer y", series)


def _gate() -> XYFigure:
    corners = [-0.01, _LIMIT], [_LEAST_GAIN, 0.7]
    series = [
        _series("eligible", "pass", "box", *corners),
        _series("baseline", "baseline", "large-dot", [0], [0]),
    ]
    for number, scores in enumerate(WORKED_EXAMPLES, 1):
        verdict = decide(*scores)
        place = [verdict.retention.value or 0], [verdict.improvement.value or 0]
        name = f"example {number} {'passes' if verdict.eligible else 'fails'}"
        series.append(_series(name, "pass" if verdict.eligible else "fail", "large-dot", *place))
    return XYFigure("Two limits, and both must hold", _RISE, "Fall in new error", series)


def _strategies() -> BarFigure:
    bars = []
    for name, strategy in STRATEGIES.items():
        found = _experiment().assess(_adapted(name))
        bars.append(_rise_bar(strategy.title, _rise(found.baseline, found.candidate)))
    bars.sort(key=lambda bar: bar.value)
    return BarFigure("How much each strategy forgets", _RISE, _LIMIT, bars)


def _evidence() -> XYFigure:
    experiment = _experiment()
    sets = {
        "test set": fresh_suite(experiment.scenario, 0, DEFAULT_CELLS).examples("old").x,
        "validation set": experiment.history.suite.examples("old").x,
        "training set": experiment.scenario.training_examples("old").x,
    }
    near = [x[(x >= -0.7) & (x <= -0.45)] for x in sets.values()]
    colours: list[Colour] = ["candidate", "ink", "old"]
    series = [
        _series("", colours[row], "dot", x, np.full(len(x), row)) for row, x in enumerate(near)
    ]
    return XYFigure("Where each set has its inputs: a close-up", "input x", "", series, tuple(sets))


def _advice() -> BarFigure:
    experiment = _experiment()
    model = experiment.run_from_baseline(Settings().under("replay"), DEFAULT_UPDATES).model
    found = experiment.assess(model.parameters)
    regions = inspect(experiment.baseline, model, experiment.history.suite).regions
    bars = [_rise_bar("Average", _rise(found.baseline, found.candidate))] + [
        _rise_bar(f"x from {write_number(each.low, 2)}", each.regression or 0) for each in regions
    ]
    title = "Replay passes on average, but not everywhere"
    return BarFigure(title, _RISE, _LIMIT, bars)


def _data() -> XYFigure:
    task, series = Scenario.named("copper-v1").task, []

    def in_units(rows: Examples) -> tuple[Array, Array]:
        return task.x_axis.to_user(rows.x), task.y_axis.to_user(rows.y)

    colours: list[Colour] = ["old", "new"]
    for device, colour in enumerate(colours):
        name = f"training, {task.names[device]}"
        series.append(_series(name, colour, "dot", *in_units(task.training(device))))
    series += [_series("validation", "ink", "dot", *in_units(task.monitoring(d))) for d in (0, 1)]
    title = "Copper, without its sealed rows"
    return XYFigure(title, task.x_axis.label, task.y_axis.label, series)


def _chains() -> BarFigure:
    workspace, bars = Workspace(), []
    first = link = workspace.train_baseline(Scenario.named("drifting-devices-v1"))
    for number in range(1, first.scenario.links + 1):
        if number > 1:
            link = Chain(workspace, link).next_device()
        link.adapt()
        link.release(link.freeze())
        found = first.assess(link.active.parameters)
        bars.append(_rise_bar(f"Release {number}", _rise(found.baseline, found.candidate)))
    title = "Every release passed, but the losses add up"
    return BarFigure(title, "Rise in error on device 1", _LIMIT, bars)


def _rise(baseline: Scores, candidate: Scores) -> float:
    return candidate.old_mse - baseline.old_mse


_FIGURES: dict[FigureName, Callable[[], XYFigure | BarFigure]] = {
    "network": _network,
    "improvement": _improvement,
    "gate": _gate,
    "strategies": _strategies,
    "evidence": _evidence,
    "advice": _advice,
    "data": _data,
    "chains": _chains,
}
