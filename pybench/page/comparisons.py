"""Comparisons of stored runs, and the strategies and plot that they share with the sweeps."""

from collections.abc import Sequence

from pybench.analysis.comparison import Comparison, Pick, compare, on_frontier, run_strategies
from pybench.decision.experiment import Experiment
from pybench.decision.history import StoredRun
from pybench.evidence.exposure import public_cases
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.options import OPTIONS
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.page.strategy_notes import what_it_keeps
from pybench.record import Record
from pybench.units import write_typical_error
from pybench.wording import listing


class FrontierPoint(Record, frozen=True):
    name: str
    strategy: str
    """Points of one strategy are joined, unless this is empty."""
    regression: float
    improvement: float
    on_frontier: bool


def frontier(results: Sequence[tuple[str, str, float, float]]) -> list[FrontierPoint]:
    """A point for each (name, strategy, regression, improvement)."""
    unbeaten = on_frontier([result[2:] for result in results])
    return [FrontierPoint(*result, best) for result, best in zip(results, unbeaten, strict=True)]


class RunKey(Record, frozen=True):
    experiment: str
    run: str


class ListedStrategy(Record, frozen=True):
    name: str
    title: str
    idea: str
    keeps: str
    core: bool


class ListedOption(Record, frozen=True):
    field: str
    title: str
    """In the plural, as a plan lists its values."""
    strategies: list[str]
    defaults: str
    """What the strategies use if no value is given."""


class StrategyList(Record, frozen=True):
    strategies: list[ListedStrategy]
    options: list[ListedOption]


class ComparisonView(Record, frozen=True):
    comparison: Comparison
    keeps: list[str]
    typical_errors: list[list[str]]
    """For each run on measurements, its old and its new error in the user's units."""
    points: list[FrontierPoint]
    """Empty if the runs are on different tasks, where their errors do not compare."""
    cases: str


@request
def list_strategies(session: Session) -> StrategyList:
    settings, options = session.controls.settings, []
    for option in OPTIONS:
        takers = [name for name, each in STRATEGIES.items() if option in each.options]
        values = {settings.under(name).options[option] for name in takers}
        default = f"{values.pop():.12g}" if len(values) == 1 else ""
        title = option.plural.replace("_", " ").capitalize()
        options.append(ListedOption(option.plural, title, takers, default))
    return StrategyList(
        [
            ListedStrategy(name, each.title, each.idea, each.keeps, name in CORE_STRATEGIES)
            for name, each in STRATEGIES.items()
        ],
        options,
    )


@request
def compare_strategies(
    session: Session, strategies: tuple[str, ...] = CORE_STRATEGIES
) -> Comparison:
    return compare(
        run_strategies(session.paused_experiment(), session.controls.updates, strategies)
    )


@request
def compare_runs(session: Session, runs: list[RunKey]) -> Comparison:
    """Record that these runs are about to be compared."""
    session.pause()
    picks = _picks(session, runs)
    comparison = compare(picks)
    for experiment, _ in picks:
        session.workspace.store.look_at(experiment.history.suite)
    return comparison


@request
def show_comparison(session: Session, runs: list[RunKey]) -> ComparisonView:
    """The runs as they stand now, so that training one further never leaves a stale row."""
    picks = _picks(session, runs)
    numbers = {each.id: n for n, each in enumerate(session.workspace.experiments, 1)}
    comparison = compare(picks, numbers)
    labels, keeps, results = [run.model.label for _, run in picks], [], []
    for row, (_, run) in zip(comparison.rows, picks, strict=True):
        recipe = run.model.own_recipe
        keeps.append(what_it_keeps(recipe, row.work) if recipe and row.work else "unknown")
        name = row.name
        if labels.count(run.model.label) == 1:
            name = name.replace(run.name, run.model.label, 1)
        results.append((name, "", row.regression, row.improvement))
    scenarios = {experiment.scenario for experiment, _ in picks}
    return ComparisonView(
        comparison,
        keeps,
        [_typical_errors(*pick) for pick in picks],
        frontier(results) if len(scenarios) == 1 else [],
        listing(sorted({public_cases(scenario.task) for scenario in scenarios})),
    )


def _typical_errors(experiment: Experiment, run: StoredRun) -> list[str]:
    task = experiment.scenario.task
    if not task.measured:
        return []
    _, errors = experiment.assess(run.model.parameters).deciding
    return [write_typical_error(task.y_axis, mse) for mse in (errors.old_mse, errors.new_mse)]


def _picks(session: Session, runs: list[RunKey]) -> list[Pick]:
    experiments = [session.workspace.experiment(key.experiment) for key in runs]
    return [(each, each.run(key.run)) for each, key in zip(experiments, runs, strict=True)]
