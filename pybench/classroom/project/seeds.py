"""Choosing each learner's seed, so that the scenario's lesson holds for it.

A learner's candidate seeds follow from the title and their ID alone, and they get the first that
teaches the lesson. So adding a latecomer to the end of the list moves nobody else.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybench.classroom.project.assignment import (
    Assignment,
    Seat,
    Terms,
    check_class,
    learner_key,
    tidy_learner,
)
from pybench.decision.gate import RULE
from pybench.decision.suites import measure, monitoring_suite
from pybench.errors import BenchError
from pybench.maths.network import Array
from pybench.maths.recipes import Strategy
from pybench.maths.tasks import Scenario
from pybench.maths.training import adapt, start_from_seeds
from pybench.wording import plural

Mask = NDArray[np.bool_]

MARGIN = 0.25
"""How far, as a share of the limit, a result must lie on the lesson's side of it."""
_SEEDS = 1_000_000  # short enough to read out
_AT_ONCE = 100
_TRIAL = 400
_RAREST = 50  # after the trial, give up unless one seed in this many teaches the lesson


class Change(NamedTuple):
    """Each seed's old regression and new improvement under one strategy."""

    regression: Array
    improvement: Array

    @property
    def forgets(self) -> Mask:
        return self.regression >= RULE.max_regression * (1 + MARGIN)

    @property
    def gains_too_little(self) -> Mask:
        return self.improvement <= RULE.min_improvement * (1 - MARGIN)

    @property
    def eligible(self) -> Mask:
        keeps = self.regression <= RULE.max_regression * (1 - MARGIN)
        return keeps & (self.improvement >= RULE.min_improvement * (1 + MARGIN))

    @property
    def clear(self) -> Mask:
        return self.eligible | self.forgets | self.gains_too_little


class Lesson(NamedTuple):
    statement: str
    holds: Callable[[Change, Change], Mask]


LESSONS = {
    "two-devices-v1": Lesson(
        "new-only fails on retention and replay is eligible",
        lambda new_only, replay: new_only.forgets & replay.eligible,
    ),
    "similar-device-v1": Lesson(
        "new-only and replay both fail on improvement",
        lambda new_only, replay: new_only.gains_too_little & replay.gains_too_little,
    ),
    "conflicting-device-v1": Lesson(
        "new-only and replay both fail on retention",
        lambda new_only, replay: new_only.forgets & replay.forgets,
    ),
}
_CLEAR_VERDICTS = Lesson(
    "no verdict of new-only or replay lies close to a limit",
    lambda new_only, replay: new_only.clear & replay.clear,
)


def _lesson(scenario: Scenario) -> Lesson:
    return LESSONS.get(scenario.name, _CLEAR_VERDICTS)


def lesson_holds(terms: Terms, seeds: Sequence[int]) -> Mask:
    """For each seed, whether its runs teach the lesson with the margin. Diverged runs do not."""
    scenario, suite = terms.scenario, monitoring_suite(terms.scenario)
    start = start_from_seeds(scenario, seeds)
    old_before, new_before = measure(start.baseline, suite)

    def change(strategy: Strategy) -> Change:
        updates = range(1, terms.budget.updates + 1)
        (trained,) = adapt(start, [terms.budget.settings(strategy)], updates)
        old_after, new_after = np.where(
            trained.diverged, np.nan, measure(trained.parameters, suite)
        )
        return Change(old_after - old_before, new_before - new_after)

    return _lesson(scenario).holds(change("new-only"), change("replay"))


class SeedSearch:
    """An assignment being made, some seeds at a time, so that a caller can show progress."""

    def __init__(self, terms: Terms, learners: Iterable[str]) -> None:
        self.terms = terms
        self.learners = [tidy_learner(learner) for learner in learners]
        check_class(self.learners)
        self.seats: list[Seat] = []
        self._holds: dict[int, bool] = {}
        self._turns = dict.fromkeys(self.learners, 0)

    @property
    def done(self) -> bool:
        return len(self.seats) == len(self.learners)

    @property
    def promise(self) -> str:
        count, terms = len(self.learners), self.terms
        return (
            f"{plural(count, 'learner')} on {terms.scenario}, with {terms.budget}. "
            f"On each seed, {_lesson(terms.scenario).statement}."
        )

    def run(self) -> Assignment:
        while not self.done:
            self.step()
        return Assignment(terms=self.terms, seats=tuple(self.seats))

    def step(self) -> None:
        """Train the next untried seeds, and seat whoever can now be seated, in list order."""
        waiting = self.learners[len(self.seats) :][:_AT_ONCE]
        unplaced = [learner for learner in waiting if self._first_good(learner) is None]
        seeds = [
            self._seed(learner, self._turns[learner] + ahead)
            for learner in unplaced
            for ahead in range(_AT_ONCE // len(unplaced))
        ]
        if seeds:
            self._holds |= zip(seeds, lesson_holds(self.terms, seeds).tolist(), strict=True)
        taken = {seat.seed for seat in self.seats}
        for learner in waiting:
            while (seed := self._first_good(learner)) in taken:
                self._turns[learner] += 1
            if seed is None:
                break
            taken.add(seed)
            self.seats.append(Seat(learner, seed))
        if not self.done:
            self._check_prospects()

    def _first_good(self, learner: str) -> int | None:
        """Move past the learner's seeds that failed. None if the next is still untried."""
        while (seed := self._seed(learner, self._turns[learner])) in self._holds:
            if self._holds[seed]:
                return seed
            self._turns[learner] += 1
        return None

    def _seed(self, learner: str, turn: int) -> int:
        key = f"{learner_key(self.terms.title)}\n{learner_key(learner)}\n{turn}"
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % _SEEDS

    def _check_prospects(self) -> None:
        tried, good = len(self._holds), sum(self._holds.values())
        if tried >= _TRIAL and good * _RAREST < tried:
            share = f"only {good}" if good else "none"
            raise BenchError(
                f"With {self.terms.budget} on {self.terms.scenario}, the lesson "
                f"({_lesson(self.terms.scenario).statement}) holds for {share} of the "
                f"{tried:,} seeds tried. Choose a budget and task frequency nearer the defaults."
            )


def assign_seeds(terms: Terms, learners: Iterable[str]) -> Assignment:
    """Give each learner a seed of their own for which the lesson holds."""
    return SeedSearch(terms, learners).run()
