"""Comparing runs fairly: from one start, with matched settings."""

from collections.abc import Callable, Mapping, Sequence

from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation
from pybench.decision.gate import Scores
from pybench.decision.history import StoredRun
from pybench.decision.task_rules import defaults_of
from pybench.errors import BenchError, check_count
from pybench.maths.network import same_parameters
from pybench.maths.recipes import MAX_UPDATES, Recipe, Settings
from pybench.maths.strategies import CORE_STRATEGIES
from pybench.maths.strategies.options import STRENGTH
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import Scenario
from pybench.record import Displayed, Record

MAX_COMPARED = 12
Pick = tuple[Experiment, StoredRun]
Named = Sequence[tuple[str, Recipe | None]]


class ComparedRun(Record, frozen=True):
    experiment: str
    run: str
    name: str
    scores: Scores
    verdict: Explanation
    diverged_at: int | None
    updates: int | None
    """None, like `work`, for an import: its training is not known."""
    work: Work | None
    regression: float
    improvement: float


class Match(Record, frozen=True):
    setting: str
    matched: bool
    detail: str


class Comparison(Record, Displayed, frozen=True):
    rows: list[ComparedRun]
    matches: list[Match]

    @property
    def matched(self) -> bool:
        return all(match.matched for match in self.matches)


def run_strategies(
    experiment: Experiment,
    updates: int | None = None,
    strategies: Sequence[str] = CORE_STRATEGIES,
) -> list[Pick]:
    """File a run of each strategy from the frozen baseline, with the current settings."""
    updates = defaults_of(experiment.scenario).updates if updates is None else updates
    arms = arms_to_compare(experiment, updates, strategies)
    return [(experiment, experiment.file_run(settings, updates)) for settings in arms]


def arms_to_compare(
    experiment: Experiment, updates: int, strategies: Sequence[str]
) -> list[Settings]:
    check_count("The number of training steps", updates, 1, MAX_UPDATES)
    if not strategies:
        raise BenchError("Choose at least one strategy.")
    return [experiment.history.settings.under(name) for name in dict.fromkeys(strategies)]


def compare(picks: Sequence[Pick], numbers: Mapping[str, int] | None = None) -> Comparison:
    """Recompute stored runs, each against its own baseline, and name what does not match.

    `numbers` numbers the experiments by ID, for runs that nothing else tells apart.
    """
    check_count("The number of compared runs", len(picks), 1, MAX_COMPARED)
    names = _names(picks, numbers or {})
    rows = [_row(name, *pick) for name, pick in zip(names, picks, strict=True)]
    return Comparison(rows, _matches(names, picks))


def _names(picks: Sequence[Pick], numbers: Mapping[str, int]) -> list[str]:
    """Each run's name, followed by whatever sets its experiment apart from the others."""
    traits: list[Callable[[Experiment], str]] = [
        lambda each: each.scenario.title,
        lambda each: f"seed {each.history.setup.seed}",
    ]
    experiments = {experiment.id: experiment for experiment, _ in picks}.values()
    traits = [trait for trait in traits if len(set(map(trait, experiments))) > 1]
    if len({tuple(trait(each) for trait in traits) for each in experiments}) < len(experiments):
        traits.append(lambda each: f"experiment {numbers.get(each.id, each.id[:8])}")
    names = []
    for experiment, run in picks:
        name, recipe = run.name, run.model.own_recipe
        if recipe and STRENGTH in recipe.options:
            name += f", strength {recipe.options[STRENGTH]:.12g}"
        apart = ", ".join(trait(experiment) for trait in traits)
        names.append(f"{name} ({apart})" if apart else name)
    return names


def _row(name: str, experiment: Experiment, run: StoredRun) -> ComparedRun:
    found, recipe = experiment.assess(run.model.parameters), run.model.own_recipe
    return ComparedRun(
        experiment.id,
        run.id,
        name,
        found.candidate,
        found.explain().after_divergence(run.outcome.diverged_at),
        run.outcome.diverged_at,
        recipe.updates if recipe else None,
        recipe.work(recipe.updates) if recipe else None,
        found.verdict.retention.value,
        found.verdict.improvement.value,
    )


def _matches(names: list[str], picks: Sequence[Pick]) -> list[Match]:
    """What every comparison checks, and then whatever else is found to differ."""

    def across(setting: str, values: Sequence[str | None]) -> Match:
        return _match(setting, list(zip(names, values, strict=True)))

    experiments = [experiment for experiment, _ in picks]
    scenarios = [experiment.scenario for experiment in experiments]
    recipes = [(name, run.model.own_recipe) for name, (_, run) in zip(names, picks, strict=True)]
    trained = [(name, recipe) for name, recipe in recipes if recipe is None or recipe.method.trains]
    matches = [
        across("Baseline", _baselines(picks)),
        _match("Number of training steps", _settings(trained, "updates")),
        _match("Buffer capacity", _settings(recipes, "capacity")),
        _match("Replay frequency", _settings(recipes, "replay_frequency")),
    ]
    if all(scenario.task_frequency for scenario in scenarios):
        matches.append(across("Task frequency", [f"{s.task_frequency:.12g}" for s in scenarios]))
    further = [
        across("Task", list(map(_task, scenarios))),
        across("Rule", [experiment.rule.title for experiment in experiments]),
        *_strengths(trained),
    ]
    if any(experiment.history.setup.start for experiment in experiments):
        # Any other baseline comes from its seed, so "Baseline" has already said this.
        further.append(_match("Seed", _settings([t for t in trained if t[1]], "seed")))
    return matches + [match for match in further if not match.matched]


def _task(scenario: Scenario) -> str:
    """The task and the link, whatever the task frequency."""
    return scenario.name if scenario.task_frequency and scenario.link == 1 else str(scenario)


def _strengths(recipes: Named) -> list[Match]:
    """A strength means something else to each strategy, so only its own runs are matched on it."""
    groups: dict[str, list[tuple[str, Recipe]]] = {}
    for name, recipe in recipes:
        if recipe and STRENGTH in recipe.options:
            groups.setdefault(recipe.method.title, []).append((name, recipe))
    return [_match(f"{title} strength", _settings(g, "strength")) for title, g in groups.items()]


def _baselines(picks: Sequence[Pick]) -> list[str]:
    """A short digest for each baseline, shared by those that differ only in their last bits."""
    models = [experiment.baseline for experiment, _ in picks]
    return [
        next(m.digest[:8] for m in models if same_parameters(m.parameters, model.parameters))
        for model in models
    ]


def _settings(recipes: Named, field: str) -> list[tuple[str, str | None]]:
    return [(name, f"{getattr(r, field):.12g}" if r else None) for name, r in recipes]


def _match(setting: str, values: Sequence[tuple[str, str | None]]) -> Match:
    distinct = {value for _, value in values}
    if len(distinct) <= 1 and None not in distinct:
        return Match(setting, True, next(iter(distinct), None) or "the control is exempt")
    listed = "; ".join(f"{name}: {value or 'unknown, imported'}" for name, value in values)
    return Match(setting, False, listed)


def on_frontier(results: Sequence[tuple[float, float]]) -> list[bool]:
    """Whether each (regression, improvement) is unbeaten: no other is as good on both, and better
    on one."""
    return [
        not any(other != own and other[0] <= own[0] and other[1] >= own[1] for other in results)
        for own in results
    ]
