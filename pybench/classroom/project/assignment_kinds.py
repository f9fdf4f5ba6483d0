"""The kinds of assignment. All that differs between them is in their three classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar, NamedTuple

import numpy as np
from msgspec.structs import replace

from pybench.analysis.comparison import Comparison
from pybench.classroom.project.budget import MAX_BUDGET, Budget
from pybench.classroom.project.rubric import Criterion, usual_criterion
from pybench.classroom.project.seed_trials import Expected, Mask, SeedTrial
from pybench.decision.experiment import Experiment
from pybench.decision.task_rules import defaults_of
from pybench.maths.network import Parameters
from pybench.maths.recipes import Recipe, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES, strategy_named
from pybench.maths.strategies.new_only import NewOnly
from pybench.maths.strategies.options import CAPACITY, REPLAY_FREQUENCY, STRENGTH
from pybench.maths.strategies.replay import Replay
from pybench.maths.tasks import DEFAULT_SCENARIO, Scenario
from pybench.wording import listing, plural

_LESSONS = {
    DEFAULT_SCENARIO: {NewOnly.name: Expected.FORGETS, Replay.name: Expected.ELIGIBLE},
    "similar-device-v1": dict.fromkeys((NewOnly.name, Replay.name), Expected.GAINS_TOO_LITTLE),
    "conflicting-device-v1": dict.fromkeys((NewOnly.name, Replay.name), Expected.FORGETS),
}
"""The results that each scenario is meant to show. Any other result need only be clear."""
_COUNTS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2))
_RELEASE, _KEEP = "release", "keep the baseline"
_ROUNDING = 1e-6  # as a share of a limit, far more than two platforms differ by


class TriedSeeds(NamedTuple):
    answers: list[str | None]
    """For each seed, the answer that the instructor is shown, or None if it cannot be assigned."""
    unsolved: int = 0
    """How many seeds cannot be assigned only because no solution was found."""


@dataclass(frozen=True)
class StandardKind:
    """Compare strategies with matched settings. The other kinds override what differs for them."""

    scenario: Scenario
    budget: Budget
    strategies: tuple[str, ...]
    """The control comes first."""

    # Making an assignment

    title: ClassVar = "Standard"
    about: ClassVar = "Each learner gets a seed of their own, for which the task’s lesson holds."
    shows_lesson: ClassVar = True
    """True if the seeds are chosen so that the task's own lesson holds."""
    usual_budget: ClassVar = Budget()
    usual_strategies: ClassVar[tuple[str, ...]] = CORE_STRATEGIES
    budget_labels: ClassVar = {
        "updates": "Training steps",
        "capacity": "Capacity",
        "replay_frequency": "Replay frequency",
    }
    answer_heading: ClassVar = ""
    decisions: ClassVar[tuple[str, ...]] = ()
    """The answers that are dealt out among the learners. If there are none, any answer will do."""
    fewest_seeds_tried: ClassVar = 400
    rarest_seed: ClassVar = 50
    """After `fewest_seeds_tried`, give up unless one seed in this many can be assigned."""
    later_step_size: ClassVar = 100
    """How many seeds to train at once after the first step."""

    @classmethod
    def usual_budget_on(cls, scenario: Scenario) -> Budget:
        """A new task from data needs more training than the lesson does, and a larger buffer."""
        usual, budget = defaults_of(scenario), cls.usual_budget
        capacity = usual.settings.capacity if budget.capacity else 0
        return replace(budget, updates=min(usual.updates, MAX_BUDGET), capacity=capacity)

    @property
    def class_budget_text(self) -> str:
        return self.budget_text

    def personal_budgets(self) -> list[Budget]:
        """The budgets that a learner may be dealt. Empty if the class shares one."""
        return []

    def try_seeds(self, trial: SeedTrial, budget: Budget) -> TriedSeeds:
        holds = trial.every_seed()
        for name, expected in self._expected().items():
            holds &= trial.adapt(budget.settings(name), budget.updates, holds).shows(expected)
        return TriedSeeds(["" if each else None for each in holds])

    def promise(self, dealt: Sequence[str]) -> str:
        """What is true of the assigned seeds. `dealt` has each learner's right decision."""
        return f"On each seed, {self._lesson()}."

    def why_too_few_seeds(self, share: str, *, mostly_unsolved: bool) -> str:
        return (
            f"the lesson ({self._lesson()}) holds for {share}. "
            "Choose a budget and a task nearer the defaults."
        )

    def _expected(self) -> dict[str, Expected]:
        meant = _LESSONS.get(self.scenario.name, {})
        return {name: meant.get(name, Expected.CLEAR) for name in self.strategies[1:]}

    def _lesson(self) -> str:
        expected = self._expected().items()
        stated = [f"{name} {each.value}" for name, each in expected if each is not Expected.CLEAR]
        if others := [name for name, each in expected if each is Expected.CLEAR]:
            stated.append(f"no verdict of {' or '.join(others)} lies close to a limit")
        return listing(stated)

    # The learner's project

    must_find_model: ClassVar = False
    """True if the checklist asks for an eligible model."""
    checkpoint_wanted: ClassVar = "matched, frozen checkpoint"
    hint: ClassVar = "Passing the gate earns no marks. You may also keep the baseline."

    @property
    def required_strategies(self) -> tuple[str, ...]:
        """Those that need a checkpoint."""
        return self.strategies

    @property
    def budget_text(self) -> str:
        return str(self.budget)

    @property
    def aim(self) -> str:
        return (
            f"Compare {self._count} strategies from one baseline, choose the model for users, "
            f"and say why. {self.hint}"
        )

    @property
    def runs_title(self) -> str:
        return f"{self._count.capitalize()} matched checkpoints"

    @property
    def runs_wanted(self) -> str:
        strength = " and its default strength" if self._has_option(STRENGTH) else ""
        return (
            f"Run each strategy from your baseline with {self.budget_text}{strength}, and freeze "
            "it. What you do on the bench counts here too."
        )

    def breaches(self, recipe: Recipe) -> list[str]:
        """How `recipe` fails to keep to the budget. The control is exempt from the update count."""
        budget, wanted = self.budget, self.budget.settings(recipe.strategy)
        pairs = (
            ("step count", recipe.updates, wanted.updates_of(budget.updates)),
            ("capacity", recipe.capacity, budget.capacity),
            ("replay frequency", recipe.replay_frequency, budget.replay_frequency),
            ("strength", recipe.strength, wanted.strength),
        )
        return [f"{name} {has:,.12g}, not {due:,.12g}" for name, has, due in pairs if has != due]

    def excesses(self, recipe: Recipe) -> list[str]:
        """The breaches that a table shows in place of the run's verdict."""
        return []

    def rank(
        self, experiment: Experiment, recipe: Recipe, parameters: Parameters, *, frozen: bool
    ) -> tuple[bool, ...]:
        """Of one strategy's runs, the project takes the latest with the highest rank."""
        return not self.breaches(recipe), frozen

    def comparison(self, compared: Comparison) -> Comparison:
        """As much of the checkpoints' comparison as applies to this kind."""
        return compared

    def matched(self, within_budget: Sequence[Recipe], comparison: Comparison) -> bool:
        """True if every strategy has a run within the budget, all from one baseline."""
        return len(within_budget) == len(self.strategies) and comparison.matched

    @property
    def _count(self) -> str:
        return _COUNTS.get(len(self.strategies), str(len(self.strategies)))

    def _has_option(self, option: object) -> bool:
        return any(option in strategy_named(name).options for name in self.strategies)

    # Marking

    @staticmethod
    def criterion(key: str) -> Criterion:
        return usual_criterion(key)

    def notes_for_marker(self, *, any_eligible: bool) -> list[str]:
        """What the marker is told about a learner whose runs are matched."""
        return []

    def has_budget_of(self, other: "StandardKind") -> bool:
        """True if both have the same numbers, and both take them as settings or as limits."""
        return (self.budget, self.must_find_model) == (other.budget, other.must_find_model)


class MixedKind(StandardKind):
    """Each learner is dealt a buffer and, independently, a right decision. Only then is a seed
    found that gives that decision, so nothing in the file says which decision is right.
    """

    title = "Mixed"
    about = (
        "Each learner gets a seed and a buffer of their own. Half can release a model and half "
        "must keep the baseline. The file does not say which."
    )
    budget_labels: ClassVar = {
        "updates": "Training steps",
        "capacity": "Capacity, at most",
        "replay_frequency": "Replay frequency, at least",
    }
    shows_lesson = False
    answer_heading = "Right decision"
    decisions = (_RELEASE, _KEEP)
    hint = (
        "Your situation is your own: releasing is right for some of the class, and not for others."
    )

    @property
    def class_budget_text(self) -> str:
        return f"{plural(self.budget.updates, 'training step')} and a buffer for each learner"

    def personal_budgets(self) -> list[Budget]:
        """The budget, and others with a smaller buffer or rarer replay, where those matter."""
        budget = self.budget
        capacities = _fractions(
            budget.capacity, (1, 2, 4, 8) if self._has_option(CAPACITY) else (1,)
        )
        frequencies = _rarer(budget, (1, 2, 4) if self._has_option(REPLAY_FREQUENCY) else (1,))
        return [Budget(budget.updates, *pair) for pair in product(capacities, frequencies)]

    def try_seeds(self, trial: SeedTrial, budget: Budget) -> TriedSeeds:
        clear, eligible = trial.every_seed(), ~trial.every_seed()
        for name in self.strategies[1:]:
            results = trial.adapt(budget.settings(name), budget.updates, clear)
            clear &= results.shows(Expected.CLEAR)
            eligible |= results.shows(Expected.ELIGIBLE)
        answers = (_RELEASE if each else _KEEP for each in eligible)
        return TriedSeeds([each if ok else None for each, ok in zip(answers, clear, strict=True)])

    def promise(self, dealt: Sequence[str]) -> str:
        return (
            f"Releasing is right for {dealt.count(_RELEASE):,}, and keeping the baseline for "
            f"{dealt.count(_KEEP):,}. The file does not say for whom."
        )

    def why_too_few_seeds(self, share: str, *, mostly_unsolved: bool) -> str:
        return (
            f"nearly every learner would have the same answer: the other one is right for {share}. "
            "Choose another task, or other strategies."
        )

    def notes_for_marker(self, *, any_eligible: bool) -> list[str]:
        right = "releasing" if any_eligible else "keeping the baseline"
        return [f"This learner’s situation is one in which {right} is right."]


class ConstraintKind(StandardKind):
    """The budget is a set of limits, within which the learner must find an eligible model."""

    title = "Under a constraint"
    about = (
        "Each learner must find an eligible model within your limits. On their seed no strategy "
        "passes as it stands, and a solution is known."
    )
    usual_budget = Budget(capacity=0, replay_frequency=4)
    usual_strategies = tuple(STRATEGIES)
    budget_labels: ClassVar = {
        "updates": "Training steps, at most",
        "capacity": "Stored examples, at most",
        "replay_frequency": "Replay frequency, at least",
    }
    shows_lesson = False
    answer_heading = "One solution"
    # Seeds on which all the obvious runs fail are rare.
    fewest_seeds_tried = 2_000
    rarest_seed = 400
    later_step_size = 400

    def try_seeds(self, trial: SeedTrial, budget: Budget) -> TriedSeeds:
        """A seed is assigned if no offered run is eligible on it, but a variation of one is."""
        unsolved: Mask = trial.every_seed()
        for settings in self._offered():
            unsolved &= ~trial.adapt(settings, budget.updates, unsolved).eligible(-_ROUNDING)
        answers: list[str | None] = [None] * len(unsolved)
        for settings, updates in self._variations():
            solved = trial.adapt(settings, updates, unsolved).shows(Expected.ELIGIBLE)
            for at in np.flatnonzero(solved):
                answers[at] = f"{settings.name}, {plural(updates, 'training step')}"
            unsolved &= ~solved
        return TriedSeeds(answers, int(unsolved.sum()))

    def promise(self, dealt: Sequence[str]) -> str:
        return (
            "On each seed, no strategy is eligible at the limits with its default strength, "
            "but another setting within the limits is."
        )

    def why_too_few_seeds(self, share: str, *, mostly_unsolved: bool) -> str:
        if mostly_unsolved:
            return f"a solution was found for {share}. Allow more, or choose another task."
        return (
            f"a learner would have to search on {share}: on most, a strategy is eligible as it "
            "stands. Tighten the limits, or allow fewer strategies."
        )

    def _offered(self) -> list[Settings]:
        """Each strategy at the limits. Those with a strength pass most often, so they go first."""
        offered = map(self.budget.settings, self.strategies[1:])
        return sorted(offered, key=lambda each: (STRENGTH not in each.options, not each.options))

    def _variations(self) -> Iterator[tuple[Settings, int]]:
        """What a learner would try: another strength, rarer replay, and stopping sooner."""
        budget, varied = self.budget, []
        for settings in self._offered():
            if STRENGTH in settings.options:
                strengths = (settings.options[STRENGTH] * factor for factor in (0.3, 3, 0.1, 10))
                varied += [replace(settings, strength=round(each, 6)) for each in strengths]
            if REPLAY_FREQUENCY in settings.options:
                varied += [replace(settings, replay_frequency=f) for f in _rarer(budget, (2,))]
        yield from product(varied, [budget.updates])
        for updates in _fractions(budget.updates, (2, 4, 10, 40)):
            yield from product(self._offered(), [updates])

    must_find_model = True
    checkpoint_wanted = "frozen checkpoint within the limits"

    @property
    def required_strategies(self) -> tuple[str, ...]:
        """Only the control. The others are the learner's choice."""
        return self.strategies[:1]

    @property
    def budget_text(self) -> str:
        return self.budget.limits

    @property
    def aim(self) -> str:
        return (
            "Find an eligible model within the limits, choose the model for users, and say why. "
            "At least one such model exists for your seed."
        )

    @property
    def runs_title(self) -> str:
        return "A model within the limits"

    @property
    def runs_wanted(self) -> str:
        allowed = listing([strategy_named(name).title for name in self.strategies[1:]])
        strength = ", at any strength" if self._has_option(STRENGTH) else ""
        return (
            f"Adapt your baseline with {self.budget_text}. You may use {allowed}{strength}. "
            "Freeze a run that is eligible. "
            "One run of each strategy is shown here, an eligible one if there is any."
        )

    def breaches(self, recipe: Recipe) -> list[str]:
        """Where `recipe` uses too much. A setting that has no effect on its run is not limited."""
        budget, work, found = self.budget, recipe.work(recipe.updates), []
        if recipe.updates > budget.updates:
            found.append(plural(recipe.updates, "training step"))
        if work.stored_examples > budget.capacity:
            found.append(f"{plural(work.stored_examples, 'old example')} stored")
        replays = work.retained_examples + work.generated_examples
        if replays and recipe.replay_frequency < budget.replay_frequency:
            found.append(f"replay frequency {recipe.replay_frequency}")
        return found

    def excesses(self, recipe: Recipe) -> list[str]:
        return self.breaches(recipe)

    def rank(
        self, experiment: Experiment, recipe: Recipe, parameters: Parameters, *, frozen: bool
    ) -> tuple[bool, ...]:
        """Runs of one strategy differ here, so an eligible run and the active model rank higher."""
        fits = not self.breaches(recipe)
        eligible = fits and experiment.assess(parameters).verdict.eligible
        return fits, eligible, frozen, parameters == experiment.active.parameters

    def comparison(self, compared: Comparison) -> Comparison:
        """A search varies the settings on purpose, so no difference between them is reported."""
        return Comparison(compared.rows, [])

    def matched(self, within_budget: Sequence[Recipe], comparison: Comparison) -> bool:
        """True if any run that trains is within the limits."""
        return any(recipe.method.trains for recipe in within_budget)

    @staticmethod
    def criterion(key: str) -> Criterion:
        """The points for matched runs go to the search."""
        search = Criterion(
            "Model within the limits",
            "The control, and an eligible model within the limits, are frozen.",
            "One of the two is missing.",
        )
        return search if key == "matched_runs" else usual_criterion(key)


KINDS: dict[str, type[StandardKind]] = {
    "standard": StandardKind,
    "mixed": MixedKind,
    "constraint": ConstraintKind,
}


def _fractions(count: int, divisors: Sequence[int]) -> list[int]:
    """`count` divided by each divisor and rounded up, without repeats."""
    return list(dict.fromkeys(-(-count // divisor) for divisor in divisors))


def _rarer(budget: Budget, factors: Sequence[int]) -> list[int]:
    """The budget's replay frequency times each factor, up to the highest, without repeats."""
    rarer = (min(budget.replay_frequency * factor, REPLAY_FREQUENCY.high) for factor in factors)
    return list(dict.fromkeys(rarer))
