"""Comparisons of stored runs, and the strategies that they share with the sweeps."""

from pybench.analysis.comparison import Comparison, Pick, arms_to_compare, compare
from pybench.decision.experiment import Experiment
from pybench.decision.gauge import Gauge
from pybench.decision.history import StoredRun
from pybench.maths.network import predict
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.options import OPTIONS
from pybench.page.jobs import PageJob
from pybench.page.pictures import curve_inputs
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.page.strategy_notes import what_it_keeps
from pybench.page.task_picture import Drawn, TaskPicture, in_user_units, task_picture
from pybench.record import Record
from pybench.units import write_typical_error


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


class RunCurves(Record, frozen=True):
    """A run and its baseline on their task, in the user's units."""

    task: TaskPicture
    x: list[float]
    baseline: list[float]
    candidate: list[float]
    idea: str
    """What its strategy does. Empty for an import."""


class ComparisonView(Record, frozen=True):
    comparison: Comparison
    keeps: list[str]
    typical_errors: list[list[str]]
    """Each run's two errors in the user's units, where its verdict is not in them already."""
    curves: list[RunCurves]
    metrics: list[str]
    """For each run, what its errors are, with their unit."""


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
) -> PageJob[float, Comparison]:
    """File a run of each strategy, yielding the share done. Cancelling files none."""
    experiment, updates = session.paused_experiment(), session.controls.updates
    arms, outcomes = arms_to_compare(experiment, updates, strategies), []
    for at, settings in enumerate(arms):
        for outcome in experiment.run_in_pieces(settings, updates):
            made = outcome.model.recipe.updates if outcome.model.recipe else 0
            yield (at + made / updates) / len(arms)
        outcomes.append(outcome)
    return compare([(experiment, experiment.file_outcome(each)) for each in outcomes])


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
    gauges = [Gauge.of(experiment.scenario, experiment.rule) for experiment, _ in picks]
    keeps = []
    for row, (_, run) in zip(comparison.rows, picks, strict=True):
        recipe = run.model.own_recipe
        keeps.append(what_it_keeps(recipe, row.work) if recipe and row.work else "unknown")
    return ComparisonView(
        comparison,
        keeps,
        [_typical_errors(*pick) for pick in picks],
        [_curves(*pick) for pick in picks],
        [gauge.label(gauge.name) for gauge in gauges],
    )


def _curves(experiment: Experiment, run: StoredRun) -> RunCurves:
    drawn, recipe = Drawn.of(experiment.scenario, experiment), run.model.own_recipe
    task, models = drawn.task, (experiment.baseline.parameters, run.model.parameters)
    x = curve_inputs(drawn.inputs, *models)
    baseline, candidate = (in_user_units(task.y_axis, predict(each, x)) for each in models)
    idea = recipe.method.idea if recipe else ""
    return RunCurves(task_picture(drawn), in_user_units(task.x_axis, x), baseline, candidate, idea)


def _typical_errors(experiment: Experiment, run: StoredRun) -> list[str]:
    task = experiment.scenario.task
    if experiment.rule.contract or not task.measured:
        return []
    _, errors = experiment.assess(run.model.parameters).deciding
    return [write_typical_error(task.y_axis, mse) for mse in (errors.old_mse, errors.new_mse)]


def _picks(session: Session, runs: list[RunKey]) -> list[Pick]:
    experiments = [session.workspace.experiment(key.experiment) for key in runs]
    return [(each, each.run(key.run)) for each, key in zip(experiments, runs, strict=True)]
