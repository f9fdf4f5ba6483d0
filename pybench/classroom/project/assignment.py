"""An assignment: the terms for a class, and a seed for each learner."""

import hashlib
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr, replace

from pybench.classroom.project.budget import MAX_BUDGET, Budget
from pybench.classroom.project.learner_ids import (
    check_class,
    check_learner,
    hide_spelling,
    learner_digest,
    learner_key,
    show_spelling,
    tidy_learner,
)
from pybench.classroom.project.rubric import CRITERIA, Criterion, Rubric
from pybench.decision.rules import RULE, Rule
from pybench.decision.suites import Suite
from pybench.decision.task_rules import checked, rule_of, under
from pybench.errors import BenchError, check_count, check_length
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import CONTROL
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES, strategy_named
from pybench.maths.tasks import DEVICES, Scenario
from pybench.record import Id, Record
from pybench.wording import plural

if TYPE_CHECKING:
    from pybench.classroom.project.assignment_kinds import StandardKind

Kind = Literal["standard", "mixed", "constraint"]
Extra = Literal["sweep", "first_look", "studio"]
"""Work that an assignment may require besides the project. Each is a part of the rubric."""

DEFAULT_TITLE = "Adaptation project"
MAX_TITLE = 200
MAX_INSTRUCTIONS = 10_000
MAX_QUESTIONS = 8
MAX_QUESTION = 500


class Terms(Record, frozen=True, forbid_unknown_fields=True):
    """What an assignment fixes for everyone. Learners can read all of it."""

    title: str = DEFAULT_TITLE
    scenario: Scenario = Scenario.named()
    budget: Budget = Budget()
    kind: Kind = "standard"
    strategies: tuple[str, ...] = CORE_STRATEGIES
    """Those to compare, or under a constraint those allowed. The control always comes first."""
    instructions: str = ""
    questions: tuple[str, ...] = ()
    """The instructor's own, which follow the four sections of the brief."""
    requires: tuple[Extra, ...] = ()
    rubric: Rubric = Rubric()
    withholds: bool = False
    """Whether marking has cases that the learners do not."""
    id: Id = ""
    """The assignment's identity, which a correction keeps. `assign` draws it at random.

    Version 2 files have none, so terms without one are known by their title and task.
    """
    rule: Rule | UnsetType = UNSET
    """The task's contract, if it has one. Otherwise a built-in rule applies."""

    def __post_init__(self) -> None:
        self._check_text()
        rule = rule_of(self.scenario, self.rule or None)
        force_setattr(self, "rule", checked(rule) if rule.contract else UNSET)
        if not self.id:
            force_setattr(self, "id", released_id(self.title, self.task))
        check_count("An assignment’s number of steps", self.budget.updates, 1, MAX_BUDGET)
        if self.scenario.link > 1:
            raise BenchError("An assignment trains a baseline for each seed, on the first link.")
        chosen = {CONTROL.strategy, *(strategy_named(name).name for name in self.strategies)}
        if len(chosen) < 2:
            raise BenchError("Choose at least one strategy that trains.")
        force_setattr(self, "strategies", tuple(name for name in STRATEGIES if name in chosen))
        force_setattr(self, "requires", tuple(e for e in get_args(Extra) if e in self.requires))
        self._check_rubric()
        if self.withholds and self.scenario.data and (table := self.scenario.table):
            updates = self.scenario.baseline_updates
            force_setattr(self, "scenario", Scenario.of(table.withholding_sealed(), updates))
        force_setattr(self, "scenario", under(self.scenario, self.rule or RULE))

    @property
    def label(self) -> str:
        return assignment_label(self.title, self.id)

    @property
    def task(self) -> str:
        """What tells the task from every other."""
        scenario = self.scenario
        return (
            scenario.data.identity
            if scenario.data
            else f"{scenario.name} {scenario.task_frequency}"
        )

    @property
    def kind_rules(self) -> "StandardKind":
        """What this kind of assignment asks, on this task and with this budget."""
        # Start-up reads stored terms, and does not need the kinds.
        from pybench.classroom.project.assignment_kinds import KINDS

        return KINDS[self.kind](self.scenario, self.budget, self.strategies)

    @property
    def marked_parts(self) -> list[tuple[str, Criterion, int]]:
        """The key, criterion and weight of each part that earns points."""
        criterion = self.kind_rules.criterion
        return [(key, criterion(key), n) for key, n in self.rubric.weights.items() if n]

    def for_seat(self, seat: "Seat") -> "Terms":
        return replace(self, budget=seat.budget) if seat.budget else self

    def _check_text(self) -> None:
        check_length("The title", self.title, MAX_TITLE)
        if not self.title.strip():
            raise BenchError("Give the assignment a title.")
        check_length("The text of the instructions", self.instructions, MAX_INSTRUCTIONS)
        check_count("The number of questions", len(self.questions), 0, MAX_QUESTIONS)
        for number, question in enumerate(self.questions, 1):
            check_length(f"Question {number}", question, MAX_QUESTION)
            if not question.strip():
                raise BenchError(f"Question {number} is empty.")

    def _check_rubric(self) -> None:
        if len(self.rubric.questions) != len(self.questions):
            raise BenchError("The rubric needs one weight for each of the assignment’s questions.")
        for extra in get_args(Extra):
            usual, weight = Rubric().weights[extra], self.rubric.weights[extra]
            if weight and not usual and extra not in self.requires:
                raise BenchError(f"“{CRITERIA[extra].title}” has a weight, but is not required.")


def assignment_label(title: str, id: str) -> str:
    """Two assignments may have one title, so pages and file names add the start of the ID.

    A class of which there is only one, such as the sample, has words for its ID and needs none.
    """
    return title if "-" in id else f"{title} ({id[:4]})"


def released_id(title: str, task: str) -> str:
    return hashlib.sha256(f"{learner_key(title)}\n{task}".encode()).hexdigest()[:16]


class Seat(
    Record, frozen=True, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True
):
    """In the file for the class, `digest` and `spelling` take the place of `learner`."""

    learner: str = ""
    seed: int = -1  # required: the check below refuses this default
    budget: Budget | None = None
    """In a mixed assignment, this learner's own."""
    digest: str = ""
    spelling: bytes = b""

    def __post_init__(self) -> None:
        if self.learner or not self.digest:
            check_learner(self.learner)
        check_count("Seed", self.seed, 0, MAX_SEED)
        if self.budget:
            check_count("A learner’s number of steps", self.budget.updates, 1, MAX_BUDGET)

    def hidden(self, assignment: str) -> "Seat":
        """This seat as the file for the class holds it."""
        if not self.learner:
            return self
        digest = learner_digest(assignment, self.learner)
        return Seat("", self.seed, self.budget, digest, hide_spelling(assignment, self.learner))


class Assignment(Record, frozen=True, kw_only=True, dict=True):
    withheld: Suite | UnsetType = UNSET
    """Only in the instructor's own copy."""
    terms: Terms
    seats: tuple[Seat, ...]

    def __post_init__(self) -> None:
        check_class([seat.learner or seat.digest for seat in self.seats])
        _ = self.terms.scenario.task  # refuses a file whose table is missing
        if self.withheld:
            if not self.terms.withholds or self.withheld.scenario != self.terms.scenario:
                raise BenchError("The withheld cases are not those of this assignment.")
            for device in DEVICES:
                self.withheld.examples(device)

    def __repr__(self) -> str:
        copy = ", the instructor’s own copy" * self.is_own_copy
        return f"<Assignment {self.terms.title!r}: {plural(len(self.seats), 'learner')}{copy}>"

    @property
    def id(self) -> str:
        return self.terms.id

    @property
    def learners(self) -> list[str]:
        """The IDs, in the order in which they were listed. The file for the class has none."""
        return [seat.learner for seat in self.seats if seat.learner]

    @property
    def is_own_copy(self) -> bool:
        """True if it names every learner, and holds any cases that were withheld."""
        named = len(self.learners) == len(self.seats)
        return named and bool(self.withheld) == self.terms.withholds

    @property
    def is_private(self) -> bool:
        """True if it is not for the class. A released file for the class did name learners."""
        is_released = self.id == released_id(self.terms.title, self.terms.task)
        return bool(self.withheld or (self.learners and not is_released))

    def for_learners(self) -> "Assignment":
        """The copy to hand out. It holds no readable ID, no list order and no withheld case."""
        seats = sorted((seat.hidden(self.id) for seat in self.seats), key=lambda s: s.digest)
        return replace(self, withheld=UNSET, seats=tuple(seats))

    @cached_property
    def _by_digest(self) -> dict[str, Seat]:
        return {seat.digest or learner_digest(self.id, seat.learner): seat for seat in self.seats}

    def find(self, learner: str) -> Seat | None:
        """The seat of a learner ID, whatever its case and spacing. It has the listed spelling."""
        seat = self._by_digest.get(learner_digest(self.id, learner))
        if seat is None or seat.learner:
            return seat
        return Seat(show_spelling(self.id, learner, seat.spelling), seat.seed, seat.budget)

    def seat(self, learner: str) -> Seat:
        check_learner(learner)
        if seat := self.find(learner):
            return seat
        raise BenchError(
            f"“{tidy_learner(learner)}” is not on this assignment’s list. "
            "Type your ID as your instructor listed it, or ask to be added."
        )
