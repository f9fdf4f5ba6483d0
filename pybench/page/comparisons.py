"""Comparisons of stored runs, and the strategies that they and the sweeps choose from."""

from pybench.analysis.comparison import Comparison, Pick, compare, run_strategies
from pybench.decision.experiment import Experiment
from pybench.decision.history import StoredRun
from pybench.evidence.exposure import public_cases
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.options import OPTIONS
from pybench.page.frontier import FrontierPoint, frontier
from pybench.page.session import Request, Session
from pybench.page.strategies import what_it_keeps
from pybench.record import Record
from pybench.units import write_typical_error
from pybench.wording import listing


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


class ListStrategies(Request, frozen=True):
    def run(self, session: Session) -> StrategyList:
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


class RunStrategies(Request, frozen=True):
    strategies: tuple[str, ...] = CORE_STRATEGIES

    def run(self, session: Session) -> Comparison:
        return compare(run_strategies(session.at_rest(), session.controls.updates, self.strategies))


class CompareRuns(Request, frozen=True):
    """Record that these runs are about to be compared."""

    runs: list[RunKey]

    def run(self, session: Session) -> Comparison:
        session.pause()
        picks = _picks(session, self.runs)
        comparison = compare(picks)
        for experiment, _ in picks:
            session.workspace.store.look_at(experiment.history.suite)
        return comparison


class ShowComparison(Request, frozen=True):
    """The runs as they stand now, so that training one further never leaves a stale row."""

    runs: list[RunKey]

    def run(self, session: Session) -> ComparisonView:
        picks = _picks(session, self.runs)
        numbers = {each.id: n for n, each in enumerate(session.workspace.experiments, 1)}
        comparison = compare(picks, numbers)
        labels, keeps, results = [run.model.label for _, run in picks], [], []
        for row, (_, run) in zip(comparison.rows, picks, strict=True):
            recipe = run.model.own_recipe
            keeps.append(what_it_keeps(recipe, row.work) if recipe and row.work else "unknown")
            name = row.name.partition(" · ")[2] if labels.count(run.model.label) == 1 else row.name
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
