"""Choosing each learner's seed, so that the assignment's lesson holds for it.

A learner's candidate seeds follow from the title and their ID alone, and they get the first that
suits them. So adding a latecomer to the end of the list moves nobody else.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec import UNSET, UnsetType

from pybench.classroom.project import lessons
from pybench.classroom.project.assignment import (
    Assignment,
    Budget,
    Seat,
    Terms,
    check_class,
    learner_key,
    tidy_learner,
)
from pybench.classroom.project.lessons import Trial
from pybench.decision.suites import Suite
from pybench.errors import BenchError
from pybench.maths.tasks import DEVICES
from pybench.wording import plural

_SEEDS = 1_000_000  # short enough to read out
_AT_ONCE = 100
_CASES_AT_ONCE = 200_000  # seeds × rows in one array, which bounds memory on a large table
_RELEASE, _KEEP = "release", "keep the baseline"

Case = tuple[Budget | None, int]
"""A learner's own budget, if they have one, and a seed."""


class SeedSearch:
    """A standard assignment being made, some seeds at a time, so that progress can be shown."""

    answer_heading: ClassVar[str] = ""
    trial: ClassVar[int] = 400
    rarest: ClassVar[int] = 50
    """After the trial, give up unless one seed in this many is of use."""

    def __init__(self, terms: Terms, learners: Iterable[str]) -> None:
        self.terms = terms
        self.learners = [tidy_learner(learner) for learner in learners]
        check_class(self.learners)
        self.seats: list[Seat] = []
        self.withheld: Suite | UnsetType = UNSET
        self._found: dict[Case, str | None] = {}
        """The answer of each case that was tried, or None if it is of no use."""
        self._turns = dict.fromkeys(self.learners, 0)
        rows = max(len(terms.scenario.training_examples(device).x) for device in DEVICES)
        self._most_at_once = max(1, _CASES_AT_ONCE // rows)

    @property
    def done(self) -> bool:
        return len(self.seats) == len(self.learners)

    @property
    def promise(self) -> str:
        count, terms = plural(len(self.learners), "learner"), self.terms
        return f"{count} on {self._task}, with {terms.class_budget_text}. {self._lesson()}"

    @property
    def table(self) -> list[list[str]]:
        """Headings, and then each learner's seed and answer. No file holds the answers."""
        rows = [["Learner", "Seed", "Budget", self.answer_heading]]
        for seat in self.seats:
            answer = self._found[seat.budget, seat.seed] or ""
            rows.append([seat.learner, str(seat.seed), str(seat.budget or ""), answer])
        columns = (column for column in zip(*rows, strict=True) if any(column[1:]))
        return [list(row) for row in zip(*columns, strict=True)]

    def run(self) -> Assignment:
        while not self.done:
            self.step()
        return Assignment(terms=self.terms, seats=tuple(self.seats), withheld=self.withheld)

    def step(self) -> None:
        """Train the next untried seeds, and seat whoever can now be seated, in list order."""
        at_once = min(self._at_once(), self._most_at_once)
        waiting = self.learners[len(self.seats) :][:at_once]
        unplaced = [learner for learner in waiting if self._first_good(learner) is None]
        if unplaced:
            budget = self._budget(unplaced[0])
            alike = [learner for learner in unplaced if self._budget(learner) == budget]
            turns = range(at_once // len(alike))
            seeds = [self._seed(each, self._turns[each] + n) for each in alike for n in turns]
            answers = self._answers(Trial(self.terms.scenario, seeds), budget)
            self._found |= zip(((budget, seed) for seed in seeds), answers, strict=True)
        taken = {seat.seed for seat in self.seats}
        for learner in waiting:
            while (seed := self._first_good(learner)) in taken:
                self._turns[learner] += 1
            if seed is None:
                break
            taken.add(seed)
            self.seats.append(Seat(learner, seed, self._budget(learner)))
        if not self.done:
            self._check_prospects()

    # What a kind of assignment decides

    def _lesson(self) -> str:
        return f"On each seed, {lessons.lesson(self.terms)}."

    def _answers(self, trial: Trial, budget: Budget | None) -> Sequence[str | None]:
        return ["" if holds else None for holds in lessons.lesson_holds(self.terms, trial)]

    def _suits(self, learner: str, answer: str | None) -> bool:
        return answer is not None

    def _budget(self, learner: str) -> Budget | None:
        return None

    def _at_once(self) -> int:
        return _AT_ONCE

    def _why_hopeless(self, share: str) -> str:
        return (
            f"the lesson ({lessons.lesson(self.terms)}) holds for {share}. "
            "Choose a budget and a task nearer the defaults."
        )

    # The search

    @property
    def _task(self) -> str:
        scenario = self.terms.scenario
        return f"“{scenario.title}”" if scenario.data else str(scenario)

    def _first_good(self, learner: str) -> int | None:
        """Move past the learner's seeds that failed. None if the next is still untried."""
        budget = self._budget(learner)
        while (budget, seed := self._seed(learner, self._turns[learner])) in self._found:
            if self._suits(learner, self._found[budget, seed]):
                return seed
            self._turns[learner] += 1
        return None

    def _seed(self, learner: str, turn: int) -> int:
        return self._draw(learner, turn) % _SEEDS

    def _draw(self, learner: str, purpose: object) -> int:
        key = f"{learner_key(self.terms.title)}\n{learner_key(learner)}\n{purpose}"
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8])

    def _check_prospects(self) -> None:
        tried, good = len(self._found), sum(each is not None for each in self._found.values())
        if tried >= self.trial and good * self.rarest < tried:
            raise self._refusal(good, tried)

    def _refusal(self, good: int, tried: int) -> BenchError:
        share = f"{f'only {good}' if good else 'none'} of the {tried:,} seeds tried"
        why = self._why_hopeless(share)
        return BenchError(f"With {self.terms.class_budget_text} on {self._task}, {why}")


class MixedSearch(SeedSearch):
    """Each learner is dealt a buffer and, apart from that, a right decision. Only then is a seed
    found that gives that decision, so nothing in a seat says which it is.
    """

    answer_heading = "Right decision"

    def __init__(self, terms: Terms, learners: Iterable[str]) -> None:
        super().__init__(terms, learners)
        self._untried = lessons.buffers(terms)
        self._rarer: dict[Budget, int] = {}
        """How many of the first hundred seeds give a buffer's rarer decision."""
        self._buffers: list[Budget] = []
        self._decisions = {}
        for place, learner in enumerate(self.learners):  # in pairs, so that any class has both
            turned = self._draw(self.learners[place - place % 2], "decision") + place
            self._decisions[learner] = (_RELEASE, _KEEP)[turned % 2]

    def step(self) -> None:
        """The first steps each try one buffer, to keep those under which both decisions occur."""
        if self._buffers:
            return super().step()
        budget, seeds, counts = self._untried.pop(0), range(_AT_ONCE), [0, 0]
        for first in seeds[:: self._most_at_once]:
            trial = Trial(self.terms.scenario, seeds[first : first + self._most_at_once])
            masks = lessons.decisions(self.terms, budget, trial)
            counts = [count + int(mask.sum()) for count, mask in zip(counts, masks, strict=True)]
        self._rarer[budget] = min(counts)
        if not self._untried:
            if (best := max(self._rarer.values())) * self.rarest < _AT_ONCE:
                raise self._refusal(best, _AT_ONCE)
            self._buffers = [each for each, count in self._rarer.items() if count * 2 >= best]
        return None

    def _lesson(self) -> str:
        kept = sum(decision == _KEEP for decision in self._decisions.values())
        return (
            f"Releasing is right for {len(self.learners) - kept:,}, and keeping the baseline for "
            f"{kept:,}. The file does not say for whom."
        )

    def _answers(self, trial: Trial, budget: Budget | None) -> Sequence[str | None]:
        masks = lessons.decisions(self.terms, budget or self.terms.budget, trial)
        return [_RELEASE if a else _KEEP if b else None for a, b in zip(*masks, strict=True)]

    def _suits(self, learner: str, answer: str | None) -> bool:
        return answer == self._decisions[learner]

    def _budget(self, learner: str) -> Budget:
        return self._buffers[self._draw(learner, "buffer") % len(self._buffers)]

    def _why_hopeless(self, share: str) -> str:
        return (
            f"nearly every learner would have the same answer: the other one is right for {share}. "
            "Choose another task, or other strategies."
        )


class ConstraintSearch(SeedSearch):
    """Seeds on which the obvious runs all fail are rare, and each must have a solution."""

    answer_heading = "One solution"
    trial = 2_000
    rarest = 400

    def __init__(self, terms: Terms, learners: Iterable[str]) -> None:
        super().__init__(terms, learners)
        self._unsolved = 0

    def _lesson(self) -> str:
        return (
            "On each seed, no strategy is eligible at the limits with its default strength, "
            "but another setting within the limits is."
        )

    def _answers(self, trial: Trial, budget: Budget | None) -> Sequence[str | None]:
        hard = lessons.needs_a_search(self.terms, trial)
        solved = lessons.solutions(self.terms, trial, hard)
        self._unsolved += int(hard.sum()) - len(solved)
        return [solved.get(seed) for seed in trial.seeds.tolist()]

    def _at_once(self) -> int:
        return _AT_ONCE * 4 if self._found else _AT_ONCE

    def _check_prospects(self) -> None:
        """Looking for a solution where there is none takes long, so that is given up sooner."""
        if self._unsolved >= _AT_ONCE and not any(self._found.values()):
            raise self._refusal(0, len(self._found))
        super()._check_prospects()

    def _why_hopeless(self, share: str) -> str:
        if self._unsolved * 2 > len(self._found):
            return f"a solution was found for {share}. Allow more, or choose another task."
        return (
            f"a learner would have to search on {share}: on most, a strategy is eligible as it "
            "stands. Tighten the limits, or allow fewer strategies."
        )


def seed_search(terms: Terms, learners: Iterable[str]) -> SeedSearch:
    kinds = {"standard": SeedSearch, "mixed": MixedSearch, "constraint": ConstraintSearch}
    return kinds[terms.kind](terms, learners)


def assign_seeds(terms: Terms, learners: Iterable[str]) -> Assignment:
    """Give each learner a seed of their own for which the lesson holds."""
    return seed_search(terms, learners).run()
