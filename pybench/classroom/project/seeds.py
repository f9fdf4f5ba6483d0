"""Choosing each learner's seed, so that the assignment's lesson holds for it.

A learner's candidate seeds follow from the title and their ID alone, and they get the first that
suits them. When an assignment is corrected, each seat keeps its seed, which is only tried again.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import UNSET, UnsetType

from pybench.classroom.project.assignment import Assignment, Seat, Terms
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.learner_ids import check_class, learner_key, tidy_learner
from pybench.classroom.project.seed_trials import SeedTrial
from pybench.decision.suites import Suite
from pybench.errors import BenchError
from pybench.maths.tasks import DEVICES
from pybench.wording import listing, plural

_SEEDS = 1_000_000  # short enough to read out
_FIRST_STEP_SIZE = 100
_SEEDS_PER_BUDGET = 100
_MOST_UNSOLVED = 100  # looking for a solution where there is none is slow, so give up early
_CASES_AT_ONCE = 200_000  # seeds × rows in one array, which bounds memory on a large table


class SeedSearch:
    """An assignment being made, some seeds at a time, so that progress can be shown."""

    def __init__(
        self,
        terms: Terms,
        learners: Iterable[str],
        withheld: Suite | UnsetType = UNSET,
        kept: Sequence[Seat] = (),
    ) -> None:
        """`kept` are the seats that were given out already. Other `learners` are added to them."""
        self.terms = terms
        listed = [tidy_learner(learner) for learner in learners]
        if listed or not kept:
            check_class(listed)
        seated = {learner_key(seat.learner): seat.learner for seat in kept}
        self.learners = [*seated.values(), *(x for x in listed if learner_key(x) not in seated)]
        check_class(self.learners)
        self.seats = [_within(terms.budget, seat) for seat in kept]
        self._kept = len(kept)
        self._untried_seats = list(self.seats)
        self._withheld = withheld
        self._kind = kind = terms.kind_rules
        self._answers: dict[tuple[Budget | None, int], str | None] = {}
        """By personal budget and seed: the answer, or None if the seed cannot be assigned."""
        self._unsolved = 0
        self._turns = dict.fromkeys(self.learners, 0)
        """For each learner, how many of their candidate seeds have been passed over."""
        self._untried_budgets = kind.personal_budgets() if len(self.learners) > len(kept) else []
        self._rarest_decision: dict[Budget, int] = {}
        """For each budget tried, how many seeds gave its rarest decision."""
        self._budgets: list[Budget] = []
        self._dealt = self._deal(kind.decisions) if kind.decisions else {}
        rows = max(len(terms.scenario.training_examples(device).x) for device in DEVICES)
        self._most_at_once = max(1, _CASES_AT_ONCE // rows)

    @property
    def done(self) -> bool:
        return len(self.seats) == len(self.learners) and not self._untried_seats

    @property
    def promise(self) -> str:
        """What is true of the seeds, once the search is done."""
        kind, total = self._kind, len(self.seats)
        answers = {seat.learner: self._answers[seat.budget, seat.seed] for seat in self.seats}
        said = [f"{plural(total, 'learner')} on {self._task}, with {kind.class_budget_text}."]
        if self._kept:
            said.append(f"Seeds kept: {self._kept:,}. Learners added: {total - self._kept:,}.")
        if unsuited := [learner for learner, answer in answers.items() if answer is None]:
            said.append(
                f"The kept seeds of {listing(unsuited)} would not be chosen for these settings, "
                "so their runs may not show what the assignment is meant to show."
            )
        else:
            said.append(kind.promise([answer or "" for answer in answers.values()]))
        return " ".join(said)

    @property
    def table(self) -> list[list[str]]:
        """Headings, and then each learner's seed and answer. No file holds the answers."""
        rows = [["Learner", "Seed", "Budget", self._kind.answer_heading]]
        for seat in self.seats:
            answer = self._answers[seat.budget, seat.seed] or ""
            rows.append([seat.learner, str(seat.seed), str(seat.budget or ""), answer])
        columns = (column for column in zip(*rows, strict=True) if any(column[1:]))
        return [list(row) for row in zip(*columns, strict=True)]

    def run(self) -> Assignment:
        while not self.done:
            self.step()
        return Assignment(terms=self.terms, seats=tuple(self.seats), withheld=self._withheld)

    def step(self) -> None:
        if self._untried_budgets:
            self._try_budget(self._untried_budgets.pop(0))
        elif len(self.seats) < len(self.learners):
            self._try_next_seeds()
        elif self._untried_seats:
            self._try_kept_seeds()

    def _try_kept_seeds(self) -> None:
        budget = self._untried_seats[0].budget
        alike = [seat for seat in self._untried_seats if seat.budget == budget]
        seats = alike[: min(_FIRST_STEP_SIZE, self._most_at_once)]
        self._try(budget, [seat.seed for seat in seats])
        self._untried_seats = [seat for seat in self._untried_seats if seat not in seats]

    def _try(self, budget: Budget | None, seeds: list[int]) -> None:
        trial = SeedTrial(self.terms.scenario, seeds)
        answers, unsolved = self._kind.try_seeds(trial, budget or self.terms.budget)
        self._answers |= zip(((budget, seed) for seed in seeds), answers, strict=True)
        self._unsolved += unsolved

    def _deal(self, decisions: tuple[str, ...]) -> dict[str, str]:
        """Neighbours in the list get different decisions, so that any class has each of them."""
        dealt, count = {}, len(decisions)
        for place, learner in enumerate(self.learners):
            start = self._draw(self.learners[place - place % count], "decision")
            dealt[learner] = decisions[(start + place) % count]
        return dealt

    def _try_budget(self, budget: Budget) -> None:
        """After the last budget, keep those under which every decision is common."""
        seeds, counts = range(_SEEDS_PER_BUDGET), Counter[str | None]()
        for first in seeds[:: self._most_at_once]:
            trial = SeedTrial(self.terms.scenario, seeds[first : first + self._most_at_once])
            counts.update(self._kind.try_seeds(trial, budget).answers)
        self._rarest_decision[budget] = min(counts[each] for each in self._kind.decisions)
        if not self._untried_budgets:
            best = max(self._rarest_decision.values())
            if best * self._kind.rarest_seed < len(seeds):
                raise self._refusal(best, len(seeds))
            self._budgets = [each for each, n in self._rarest_decision.items() if n * 2 >= best]

    def _try_next_seeds(self) -> None:
        """Train the next untried seeds, and seat whoever can now be seated, in list order."""
        size = self._kind.later_step_size if self._answers else _FIRST_STEP_SIZE
        size = min(size, self._most_at_once)
        waiting = self.learners[len(self.seats) :][:size]
        if unplaced := [learner for learner in waiting if self._first_good(learner) is None]:
            budget = self._budget(unplaced[0])
            alike = [learner for learner in unplaced if self._budget(learner) == budget]
            turns = range(size // len(alike))
            seeds = [self._seed(each, self._turns[each] + n) for each in alike for n in turns]
            self._try(budget, seeds)
        taken = {seat.seed for seat in self.seats}
        for learner in waiting:
            while (seed := self._first_good(learner)) in taken:
                self._turns[learner] += 1
            if seed is None:
                break
            taken.add(seed)
            self.seats.append(Seat(learner, seed, self._budget(learner)))
        if len(self.seats) < len(self.learners):
            self._check_prospects()

    def _first_good(self, learner: str) -> int | None:
        """Move past the learner's seeds that do not suit. None if the next is still untried."""
        budget = self._budget(learner)
        while (budget, seed := self._seed(learner, self._turns[learner])) in self._answers:
            answer = self._answers[budget, seed]
            if answer is not None and answer == self._dealt.get(learner, answer):
                return seed
            self._turns[learner] += 1
        return None

    def _budget(self, learner: str) -> Budget | None:
        budgets = self._budgets
        return budgets[self._draw(learner, "buffer") % len(budgets)] if budgets else None

    def _seed(self, learner: str, turn: int) -> int:
        return self._draw(learner, turn) % _SEEDS

    def _draw(self, learner: str, purpose: object) -> int:
        key = f"{learner_key(self.terms.title)}\n{learner_key(learner)}\n{purpose}"
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8])

    def _check_prospects(self) -> None:
        tried, good = len(self._answers), sum(each is not None for each in self._answers.values())
        too_rare = tried >= self._kind.fewest_seeds_tried and good * self._kind.rarest_seed < tried
        if too_rare or (not good and self._unsolved >= _MOST_UNSOLVED):
            raise self._refusal(good, tried)

    def _refusal(self, good: int, tried: int) -> BenchError:
        share = f"{f'only {good}' if good else 'none'} of the {tried:,} seeds tried"
        why = self._kind.why_too_few_seeds(share, mostly_unsolved=self._unsolved * 2 > tried)
        return BenchError(f"With {self._kind.class_budget_text} on {self._task}, {why}")

    @property
    def _task(self) -> str:
        scenario = self.terms.scenario
        return f"“{scenario.title}”" if scenario.data else str(scenario)


def _within(limits: Budget, seat: Seat) -> Seat:
    """A learner's own buffer stays as far as a corrected budget allows it."""
    if (own := seat.budget) is None:
        return seat
    capacity = min(own.capacity, limits.capacity)
    frequency = max(own.replay_frequency, limits.replay_frequency)
    return Seat(seat.learner, seat.seed, Budget(limits.updates, capacity, frequency))


def assign_seeds(terms: Terms, learners: Iterable[str]) -> Assignment:
    """Give each learner a seed of their own for which the lesson holds."""
    return SeedSearch(terms, learners).run()
