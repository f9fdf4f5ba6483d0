"""What must be true of a learner's seed under each kind of assignment, found by training it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from pybench.classroom.project.assignment import Budget, Terms
from pybench.decision.gate import RULE
from pybench.decision.suites import measure, monitoring_suite
from pybench.maths.batches import Start
from pybench.maths.network import Array
from pybench.maths.recipes import Settings
from pybench.maths.strategies import strategy_named
from pybench.maths.strategies.new_only import NewOnly
from pybench.maths.strategies.options import CAPACITY, REPLAY_FREQUENCY, STRENGTH
from pybench.maths.strategies.replay import Replay
from pybench.maths.tasks import DEFAULT_SCENARIO, Scenario
from pybench.maths.training import adapt, start_from_seeds
from pybench.wording import listing, plural

Mask = NDArray[np.bool_]

MARGIN = 0.25
"""How far, as a share of the limit, a result must lie on the lesson's side of it."""
_HAIR = 1e-6  # far more than two platforms differ by

_FORGETS, _GAINS_TOO_LITTLE = "fails on retention", "fails on improvement"
_ELIGIBLE, _CLEAR = "is eligible", "is clear of the limits"
_LESSONS = {
    DEFAULT_SCENARIO: {NewOnly.name: _FORGETS, Replay.name: _ELIGIBLE},
    "similar-device-v1": {NewOnly.name: _GAINS_TOO_LITTLE, Replay.name: _GAINS_TOO_LITTLE},
    "conflicting-device-v1": {NewOnly.name: _FORGETS, Replay.name: _FORGETS},
}
"""What a scenario is meant to show. Any other verdict need only be clear."""


class Change(NamedTuple):
    """Each seed's old regression and new improvement. A diverged run has NaN, and shows nothing."""

    regression: Array
    improvement: Array

    def shows(self, outcome: str, margin: float = MARGIN) -> Mask:
        forgets = self.regression >= RULE.max_regression * (1 + margin)
        too_little = self.improvement <= RULE.min_improvement * (1 - margin)
        keeps = self.regression <= RULE.max_regression * (1 - margin)
        eligible = keeps & (self.improvement >= RULE.min_improvement * (1 + margin))
        clear = forgets | too_little | eligible
        masks = {_FORGETS: forgets, _GAINS_TOO_LITTLE: too_little, _ELIGIBLE: eligible}
        return masks.get(outcome, clear)


class Trial:
    """The baselines of some seeds, to be adapted in any number of ways."""

    def __init__(self, scenario: Scenario, seeds: Sequence[int]) -> None:
        self.scenario, self.seeds = scenario, np.array(seeds, np.int64)
        self._suite = monitoring_suite(scenario)
        self._baselines = start_from_seeds(scenario, seeds).baseline
        self._before = np.array(measure(self._baselines, self._suite))

    def change(self, settings: Settings, updates: int, among: Mask | None = None) -> Change:
        """Seeds that are not `among` those wanted are not trained, and show nothing."""
        among = np.ones(len(self.seeds), np.bool_) if among is None else among
        after = np.full_like(self._before, np.nan)
        if among.any():
            start = Start(self.scenario, self.seeds[among], self._baselines[among])
            (trained,) = adapt(start, [settings], range(1, updates + 1))
            errors = measure(trained.parameters, self._suite)
            after[:, among] = np.where(trained.diverged, np.nan, errors)
        return Change(after[0] - self._before[0], self._before[1] - after[1])


# The standard kind


def lesson(terms: Terms) -> str:
    outcomes = _outcomes(terms).items()
    stated = [f"{name} {outcome}" for name, outcome in outcomes if outcome != _CLEAR]
    others = [name for name, outcome in outcomes if outcome == _CLEAR]
    close = f"no verdict of {' or '.join(others)} lies close to a limit"
    return listing(stated + [close] * bool(others))


def lesson_holds(terms: Terms, trial: Trial) -> Mask:
    holds = np.ones(len(trial.seeds), np.bool_)
    for name, outcome in _outcomes(terms).items():
        settings = terms.budget.settings(name)
        holds &= trial.change(settings, terms.budget.updates, holds).shows(outcome)
    return holds


def _outcomes(terms: Terms) -> dict[str, str]:
    meant = _LESSONS.get(terms.scenario.name, {})
    return {name: meant.get(name, _CLEAR) for name in terms.strategies[1:]}


# Mixed


def buffers(terms: Terms) -> list[Budget]:
    """The budget, and others with a smaller buffer or rarer replay, where those make a change."""
    budget = terms.budget
    options = {option for name in terms.strategies for option in strategy_named(name).options}
    divisors = (1, 2, 4, 8) if CAPACITY in options else (1,)
    factors = (1, 2, 4) if REPLAY_FREQUENCY in options else (1,)
    capacities = dict.fromkeys(-(-budget.capacity // divisor) for divisor in divisors)
    frequencies = _frequencies(budget, factors)
    return [Budget(budget.updates, *pair) for pair in product(capacities, frequencies)]


def decisions(terms: Terms, budget: Budget, trial: Trial) -> tuple[Mask, Mask]:
    """The seeds on which some strategy is eligible, and those on which none is, beyond doubt."""
    changes = [trial.change(budget.settings(name), budget.updates) for name in terms.strategies[1:]]
    clear = np.all([change.shows(_CLEAR) for change in changes], axis=0)
    eligible = np.any([change.shows(_ELIGIBLE) for change in changes], axis=0)
    return clear & eligible, clear & ~eligible


# Under a constraint


def needs_a_search(terms: Terms, trial: Trial) -> Mask:
    """The seeds on which no strategy is eligible as the bench first offers it."""
    unsolved = np.ones(len(trial.seeds), np.bool_)
    for settings in _offered(terms):
        change = trial.change(settings, terms.budget.updates, unsolved)
        unsolved &= ~change.shows(_ELIGIBLE, -_HAIR)
    return unsolved


def solutions(terms: Terms, trial: Trial, among: Mask) -> dict[int, str]:
    """By seed, settings within the limits that are eligible with the margin."""
    found: dict[int, str] = {}
    left = among.copy()
    for settings, updates in _variations(terms):
        solved = trial.change(settings, updates, left).shows(_ELIGIBLE)
        how = f"{settings.name}, {plural(updates, 'update')}"
        found |= dict.fromkeys(trial.seeds[solved].tolist(), how)
        left &= ~solved
    return found


def _offered(terms: Terms) -> list[Settings]:
    """Those with a strength come first. They pass most often, which spares training the rest."""
    offered = map(terms.budget.settings, terms.strategies[1:])
    return sorted(offered, key=lambda each: (STRENGTH not in each.options, not each.options))


def _variations(terms: Terms) -> Iterator[tuple[Settings, int]]:
    """What a learner would try: another strength, rarer replay, and stopping sooner."""
    budget, arms = terms.budget, []
    for settings in _offered(terms):
        if STRENGTH in settings.options:
            strengths = (settings.options[STRENGTH] * factor for factor in (0.3, 3, 0.1, 10))
            arms += [replace(settings, strength=round(strength, 6)) for strength in strengths]
        if REPLAY_FREQUENCY in settings.options:
            arms += [replace(settings, replay_frequency=f) for f in _frequencies(budget, (2,))]
    yield from product(arms, [budget.updates])
    for updates in dict.fromkeys(-(-budget.updates // divisor) for divisor in (2, 4, 10, 40)):
        yield from product(_offered(terms), [updates])


def _frequencies(budget: Budget, factors: Sequence[int]) -> list[int]:
    rarer = (min(budget.replay_frequency * factor, REPLAY_FREQUENCY.high) for factor in factors)
    return list(dict.fromkeys(rarer))
