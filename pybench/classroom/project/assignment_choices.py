"""From an instructor's choices to an assignment. The page, the command and the API share this."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar, get_args

from msgspec import UNSET
from msgspec.structs import replace

from pybench.classroom.project.assignment import (
    DEFAULT_TITLE,
    Assignment,
    Extra,
    Kind,
    Terms,
)
from pybench.classroom.project.assignment_kinds import KINDS
from pybench.classroom.project.rubric import ADDED_WEIGHT, Rubric, question_key
from pybench.classroom.project.seeds import SeedSearch
from pybench.decision.suites import Suite, fresh_suite, sealed_suite
from pybench.errors import BenchError
from pybench.maths.draws import MAX_SEED
from pybench.maths.tasks import Scenario

Name = TypeVar("Name", bound=str)


def assign(
    learners: Iterable[str],
    *,
    title: str = DEFAULT_TITLE,
    scenario: Scenario | None = None,
    kind: str = "standard",
    updates: int | None = None,
    capacity: int | None = None,
    replay_frequency: int | None = None,
    strategies: Sequence[str] | None = None,
    instructions: str = "",
    questions: Sequence[str] = (),
    require: Sequence[str] = (),
    weights: Mapping[str, int] | None = None,
    withhold: bool = False,
) -> Assignment:
    """Make an assignment. An option that is left out takes the default of the kind.

    With `withhold` this is the instructor's own copy: hand out its `for_learners()`.
    """
    listed = list(learners)
    if isinstance(learners, str) or not all(isinstance(learner, str) for learner in listed):
        raise BenchError('Give the learner IDs as a list of strings, such as ["007", "ana"].')
    choices = Choices(
        title,
        scenario or Scenario.named(),
        kind,
        {"updates": updates, "capacity": capacity, "replay_frequency": replay_frequency},
        None if strategies is None else _each(strategies),
        instructions,
        _each(questions),
        _each(require),
        weights or {},
        withhold,
    )
    return choices.search(listed).run()


class Choices(NamedTuple):
    title: str
    scenario: Scenario
    kind: str
    budget: Mapping[str, int | None]
    strategies: Sequence[str] | None
    instructions: str
    questions: Sequence[str]
    require: Sequence[str]
    weights: Mapping[str, int]
    withhold: bool

    def search(self, learners: Iterable[str]) -> SeedSearch:
        """The search for seeds, which ends in the instructor's own copy."""
        terms = self._terms()
        _check_fresh_cases(terms, self.scenario)
        return SeedSearch(terms, learners, _withheld(self.scenario) if self.withhold else UNSET)

    def _terms(self) -> Terms:
        kind = _one_of("kind", self.kind, get_args(Kind))
        given = {name: value for name, value in self.budget.items() if value is not None}
        requires = tuple(_one_of("requirement", name, get_args(Extra)) for name in self.require)
        weights = usual_weights(requires, len(self.questions))
        for part, weight in self.weights.items():
            weights[_one_of("part of the rubric", part, tuple(weights))] = weight
        return Terms(
            self.title.strip(),
            self.scenario,
            replace(KINDS[kind].usual_budget, **given),
            kind,
            KINDS[kind].usual_strategies if self.strategies is None else tuple(self.strategies),
            "\n".join(self.instructions.strip().splitlines()),
            tuple(question.strip() for question in self.questions),
            requires,
            Rubric.of(weights),
            bool(self.withhold),
        )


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


def _each(names: Iterable[str]) -> tuple[str, ...]:
    """A lone string is one item, and not a sequence of letters."""
    return (names,) if isinstance(names, str) else tuple(names)


def _one_of(what: str, name: str, known: tuple[Name, ...]) -> Name:
    """`name` as a key, whether it was typed with hyphens or underscores."""
    for key in known:
        if key == name.strip().lower().replace("-", "_"):
            return key
    raise BenchError(f"Unknown {what} {name[:60]!r}. Known: {', '.join(known)}.")
