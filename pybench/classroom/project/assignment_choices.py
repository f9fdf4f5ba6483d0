"""From an instructor's choices to an assignment. The page, the command and the API share this."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar, get_args

from msgspec import UNSET
from msgspec.structs import replace

from pybench.classroom.project.assignment import (
    Assignment,
    Extra,
    Kind,
    Terms,
)
from pybench.classroom.project.assignment_kinds import KINDS
from pybench.classroom.project.rubric import ADDED_WEIGHT, Rubric, question_key
from pybench.classroom.project.seeds import SeedSearch
from pybench.decision.suites import Suite, fresh_suite, sealed_suite
from pybench.decision.task_rules import rule_of
from pybench.errors import BenchError
from pybench.maths.draws import MAX_SEED
from pybench.maths.tasks import Scenario
from pybench.record import new_id

T = TypeVar("T")
Name = TypeVar("Name", bound=str)


def assign(
    learners: Iterable[str] = (),
    *,
    earlier: Assignment | None = None,
    title: str | None = None,
    scenario: Scenario | None = None,
    kind: str | None = None,
    updates: int | None = None,
    capacity: int | None = None,
    replay_frequency: int | None = None,
    strategies: Sequence[str] | None = None,
    instructions: str | None = None,
    questions: Sequence[str] | None = None,
    require: Sequence[str] | None = None,
    weights: Mapping[str, int] | None = None,
    withhold: bool | None = None,
) -> Assignment:
    """Make an assignment, as the instructor's own copy. Hand out its `for_learners()`.

    An option that is left out takes the default of the kind. With `earlier`, an own copy, it stays
    as it is there, and so do the assignment's ID, every seat and the withheld cases.
    """
    listed = list(learners)
    if isinstance(learners, str) or not all(isinstance(learner, str) for learner in listed):
        raise BenchError('Give the learner IDs as a list of strings, such as ["007", "ana"].')
    choices = Choices(
        title,
        scenario,
        kind,
        {"updates": updates, "capacity": capacity, "replay_frequency": replay_frequency},
        _each(strategies),
        instructions,
        _each(questions),
        _each(require),
        weights or {},
        withhold,
    )
    return choices.search(listed, earlier).run()


class Choices(NamedTuple):
    """None means that nothing was chosen."""

    title: str | None
    scenario: Scenario | None
    kind: str | None
    budget: Mapping[str, int | None]
    strategies: Sequence[str] | None
    instructions: str | None
    questions: Sequence[str] | None
    require: Sequence[str] | None
    weights: Mapping[str, int]
    withhold: bool | None

    def search(self, learners: Iterable[str], earlier: Assignment | None = None) -> SeedSearch:
        """The search for seeds, which ends in the instructor's own copy."""
        if earlier is None:
            scenario = self.scenario or Scenario.named()
            terms = self._applied_to(self._usual_terms(scenario))
            _check_fresh_cases(terms, scenario)
            return SeedSearch(terms, learners, _withheld(scenario) if self.withhold else UNSET)
        check_own_copy(earlier)
        self._check_correction(earlier.terms)
        terms, withheld = self._applied_to(earlier.terms), earlier.withheld
        _check_fresh_cases(terms, withheld.scenario if withheld else terms.scenario)
        return SeedSearch(terms, learners, withheld, earlier.seats)

    def _kind(self, otherwise: Kind) -> Kind:
        return otherwise if self.kind is None else _one_of("kind", self.kind, get_args(Kind))

    def _usual_terms(self, scenario: Scenario) -> Terms:
        kind = self._kind("standard")
        return Terms(
            scenario=scenario,
            budget=KINDS[kind].usual_budget_on(scenario),
            kind=kind,
            strategies=KINDS[kind].usual_strategies,
            withholds=bool(self.withhold),
            id=new_id(),
        )

    def _check_correction(self, terms: Terms) -> None:
        """The seeds and the withheld cases were chosen for these."""
        changed = {
            "the task": self.scenario not in (None, terms.scenario),
            "the contract": self.scenario is not None
            and rule_of(self.scenario).contract != rule_of(terms.scenario).contract,
            "the kind": self._kind(terms.kind) != terms.kind,
            "whether cases are withheld": self.withhold not in (None, terms.withholds),
        }
        if names := [name for name, differs in changed.items() if differs]:
            raise BenchError(f"A correction cannot change {names[0]}. Make a new assignment.")

    def _applied_to(self, terms: Terms) -> Terms:
        budget = {name: value for name, value in self.budget.items() if value is not None}
        questions = tuple(each.strip() for each in _chosen(self.questions, terms.questions))
        required = _chosen(self.require, terms.requires)
        requires = tuple(_one_of("requirement", name, get_args(Extra)) for name in required)
        weights = usual_weights(requires, len(questions))
        for part, usual in usual_weights(terms.requires, len(terms.questions)).items():
            if usual and weights.get(part):  # it was asked for, and still is
                weights[part] = terms.rubric.weights[part]
        for part, weight in self.weights.items():
            weights[_one_of("part of the rubric", part, tuple(weights))] = weight
        return replace(
            terms,
            title=_chosen(self.title, terms.title).strip(),
            budget=replace(terms.budget, **budget),
            strategies=tuple(_chosen(self.strategies, terms.strategies)),
            instructions="\n".join(
                _chosen(self.instructions, terms.instructions).strip().splitlines()
            ),
            questions=questions,
            requires=requires,
            rubric=Rubric.of(weights),
        )


def check_own_copy(assignment: Assignment) -> None:
    if not assignment.is_own_copy:
        raise BenchError("This is the file for the class. Open your own copy of the assignment.")


def usual_weights(requires: Sequence[str], questions: int) -> dict[str, int]:
    """The usual rubric, with a weight for whatever the instructor has added."""
    added = [*requires, *map(question_key, range(1, questions + 1))]
    usual = Rubric().weights
    return usual | {key: usual.get(key) or ADDED_WEIGHT for key in added}


def _withheld(scenario: Scenario) -> Suite:
    if scenario.table is None:
        return fresh_suite(scenario, secrets.randbelow(MAX_SEED + 1))
    return sealed_suite(scenario)


def _check_fresh_cases(terms: Terms, scenario: Scenario) -> None:
    """Measurements have one fresh suite, so either the learners or the marking can have it."""
    table, looks = scenario.table, "first_look" in terms.requires
    if table is None or not (looks or terms.withholds):
        return
    if terms.withholds and scenario.data is None:
        raise BenchError(
            f"The sealed rows of “{table.title}” come with every copy of the bench, so they cannot "
            "be withheld. Use your own data, or a task with a formula."
        )
    if any(isinstance(device.sealed, str) for device in table.devices):
        raise BenchError("This copy of the task does not hold its sealed rows. Use the task file.")
    if looks and terms.withholds:
        raise BenchError(
            "The sealed rows are the only unseen cases that measurements have. "
            "Either require a first look at them, or withhold them."
        )


def _chosen(choice: T | None, otherwise: T) -> T:
    return otherwise if choice is None else choice


def _each(names: Iterable[str] | None) -> tuple[str, ...] | None:
    """A lone string is one item, and not a sequence of letters."""
    if names is None:
        return None
    return (names,) if isinstance(names, str) else tuple(names)


def _one_of(what: str, name: str, known: tuple[Name, ...]) -> Name:
    """`name` as a key, whether it was typed with hyphens or underscores."""
    for key in known:
        if key == name.strip().lower().replace("-", "_"):
            return key
    raise BenchError(f"Unknown {what} {name[:60]!r}. Known: {', '.join(known)}.")
