"""Comparing runs fairly: from one start, with matched settings."""

from collections.abc import Sequence

from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation, explain
from pybench.decision.gate import Scores
from pybench.decision.history import StoredRun
from pybench.decision.suites import score
from pybench.errors import check_count
from pybench.maths.network import same_parameters
from pybench.maths.recipes import CORE_STRATEGIES, DEFAULT_UPDATES, MAX_UPDATES, Recipe, Work
from pybench.record import Record

MAX_COMPARED = 12
Pick = tuple[Experiment, StoredRun]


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


class Match(Record, frozen=True):
    setting: str
    matched: bool
    detail: str


class Comparison(Record, frozen=True):
    rows: list[ComparedRun]
    matches: list[Match]

    @property
    def matched(self) -> bool:
        return all(match.matched for match in self.matches)


def run_strategies(experiment: Experiment, updates: int = DEFAULT_UPDATES) -> list[Pick]:
    """File a run of each strategy from the frozen baseline, with the current settings."""
    check_count("Update count", updates, 1, MAX_UPDATES)
    settings = experiment.history.settings
    return [
        (experiment, experiment.file_run(settings.under(strategy), updates))
        for strategy in CORE_STRATEGIES
    ]


def compare(picks: Sequence[Pick]) -> Comparison:
    """Recompute stored runs, each against its own baseline, and name what does not match."""
    check_count("The number of compared runs", len(picks), 1, MAX_COMPARED)
    names = [run_name(run) for _, run in picks]
    if len({experiment.id for experiment, _ in picks}) > 1:
        names = [
            f"{name} (seed {experiment.history.setup.seed})"
            for name, (experiment, _) in zip(names, picks, strict=True)
        ]
    recipes = [(name, run.model.own_recipe) for name, (_, run) in zip(names, picks, strict=True)]
    trained = [(n, r) for n, r in recipes if r is None or r.strategy != "no-adaptation"]
    tasks = [str(experiment.scenario) for experiment, _ in picks]
    return Comparison(
        [_row(name, *pick) for name, pick in zip(names, picks, strict=True)],
        [
            _match("Baseline", list(zip(names, _baselines(picks), strict=True))),
            _match("Update count", _settings(trained, "updates")),
            _match("Buffer capacity", _settings(recipes, "capacity")),
            _match("Replay frequency", _settings(recipes, "replay_frequency")),
            _match("Task frequency", list(zip(names, tasks, strict=True))),
        ],
    )


def run_name(run: StoredRun) -> str:
    return f"Run {run.number} · {run.model.label}"


def _row(name: str, experiment: Experiment, run: StoredRun) -> ComparedRun:
    suite, recipe = experiment.history.suite, run.model.own_recipe
    scores = score(run.model.parameters, suite)
    verdict = explain(score(experiment.baseline.parameters, suite), scores)
    return ComparedRun(
        experiment.id,
        run.id,
        name,
        scores,
        verdict.after_divergence(run.outcome.diverged_at),
        run.outcome.diverged_at,
        recipe.updates if recipe else None,
        recipe.work(recipe.updates) if recipe else None,
    )


def _baselines(picks: Sequence[Pick]) -> list[str]:
    """A short digest for each baseline, shared by those that differ only in their last bits."""
    models = [experiment.baseline for experiment, _ in picks]
    return [
        next(m.digest[:8] for m in models if same_parameters(m.parameters, model.parameters))
        for model in models
    ]


def _settings(recipes: list[tuple[str, Recipe | None]], field: str) -> list[tuple[str, str | None]]:
    return [(name, str(getattr(recipe, field)) if recipe else None) for name, recipe in recipes]


def _match(setting: str, values: Sequence[tuple[str, str | None]]) -> Match:
    distinct = {value for _, value in values}
    if len(distinct) <= 1 and None not in distinct:
        return Match(setting, True, next(iter(distinct), None) or "the control is exempt")
    listed = "; ".join(f"{name}: {value or 'unknown, imported'}" for name, value in values)
    return Match(setting, False, listed)
