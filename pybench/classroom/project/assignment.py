"""An assignment: the terms for a class, and a seed for each learner."""

import unicodedata
from functools import cached_property
from typing import Literal, get_args

from msgspec import UNSET, UnsetType, field
from msgspec.structs import force_setattr, replace

from pybench.classroom.project.rubric import CRITERIA, Criterion, Rubric, criterion
from pybench.decision.suites import Suite
from pybench.errors import BenchError, check_count, check_length
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import CONTROL, DEFAULT_UPDATES, Recipe, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES, strategy_named
from pybench.maths.tasks import DEVICES, Scenario
from pybench.record import Record
from pybench.wording import listing, plural

Kind = Literal["standard", "mixed", "constraint"]
Extra = Literal["sweep", "first_look", "studio"]
"""Work that an assignment may require besides the project. Each is a part of the rubric."""

DEFAULT_TITLE = "Adaptation project"
MAX_TITLE = 200
MAX_LEARNER = 120
MAX_LEARNERS = 2_000
MAX_BUDGET = 2_000
MAX_INSTRUCTIONS = 10_000
MAX_QUESTIONS = 8
MAX_QUESTION = 500

# A file of version 1 has none of these fields, and any file leaves them out at these values.
_USUAL: dict[str, object] = {
    "kind": "standard",
    "strategies": CORE_STRATEGIES,
    "instructions": "",
    "questions": (),
    "requires": (),
    "rubric": (_USUAL_RUBRIC := Rubric()),
    "withholds": False,
}


class Budget(Record, frozen=True, forbid_unknown_fields=True):
    """The settings that the checkpoints share. Under a constraint, the most that a run may use."""

    updates: int = DEFAULT_UPDATES
    capacity: int = Settings().capacity
    replay_frequency: int = Settings().replay_frequency

    def __post_init__(self) -> None:
        self.settings(CONTROL.strategy)

    def __str__(self) -> str:
        return (
            f"{plural(self.updates, 'update')}, capacity {self.capacity}, "
            f"replay frequency {self.replay_frequency}"
        )

    @classmethod
    def of(cls, recipe: Recipe) -> "Budget":
        return cls(recipe.updates, recipe.capacity, recipe.replay_frequency)

    @property
    def limits(self) -> str:
        stored = f"at most {plural(self.capacity, 'old example')}"
        limits = [
            f"at most {plural(self.updates, 'update')}",
            f"{stored if self.capacity else 'no old example'} stored",
        ]
        if self.replay_frequency > 1:
            limits.append(f"a replay frequency of {self.replay_frequency} or more")
        return listing(limits)

    def settings(self, strategy: str) -> Settings:
        return Settings(strategy, self.capacity, self.replay_frequency)

    def mismatches(self, recipe: Recipe) -> list[str]:
        """Where `recipe` has other settings. The control is exempt from the update count."""
        wanted = self.settings(recipe.strategy)
        pairs = (
            ("update count", recipe.updates, wanted.updates_of(self.updates)),
            ("capacity", recipe.capacity, self.capacity),
            ("replay frequency", recipe.replay_frequency, self.replay_frequency),
            ("strength", recipe.strength, wanted.strength),
        )
        return [f"{name} {has:,.12g}, not {due:,.12g}" for name, has, due in pairs if has != due]

    def excesses(self, recipe: Recipe) -> list[str]:
        """Where `recipe` uses more. A setting that has no effect on its run is not held to it."""
        work, found = recipe.work(recipe.updates), []
        if recipe.updates > self.updates:
            found.append(plural(recipe.updates, "update"))
        if work.stored_examples > self.capacity:
            found.append(f"{plural(work.stored_examples, 'old example')} stored")
        replays = work.retained_examples + work.generated_examples
        if replays and recipe.replay_frequency < self.replay_frequency:
            found.append(f"replay frequency {recipe.replay_frequency}")
        return found


class Terms(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an assignment fixes for everyone. Learners can read all of it."""

    # Every version writes these three, so they have factories: a plain default would be omitted.
    title: str = field(default_factory=lambda: DEFAULT_TITLE)
    scenario: Scenario = field(default_factory=Scenario.named)
    budget: Budget = field(default_factory=Budget)
    kind: Kind = "standard"
    strategies: tuple[str, ...] = CORE_STRATEGIES
    """Those to compare, or under a constraint those allowed. The control always comes first."""
    instructions: str = ""
    questions: tuple[str, ...] = ()
    """The instructor's own, which follow the four sections of the brief."""
    requires: tuple[Extra, ...] = ()
    rubric: Rubric = _USUAL_RUBRIC
    withholds: bool = False
    """Whether marking has cases that the learners do not."""

    def __post_init__(self) -> None:
        self._check_text()
        check_count("An assignment’s update count", self.budget.updates, 1, MAX_BUDGET)
        if self.scenario.link > 1:
            raise BenchError("An assignment trains a baseline for each seed, on the first link.")
        chosen = {CONTROL.strategy, *(strategy_named(name).name for name in self.strategies)}
        if len(chosen) < 2:
            raise BenchError("Choose at least one strategy that trains.")
        force_setattr(self, "strategies", tuple(name for name in STRATEGIES if name in chosen))
        force_setattr(self, "requires", tuple(e for e in get_args(Extra) if e in self.requires))
        self._check_rubric()
        if self.withholds and self.scenario.data and (table := self.scenario.table):
            force_setattr(self, "scenario", Scenario.of(table.withholding_sealed()))
        for name, usual in _USUAL.items():
            if getattr(self, name) == usual:  # only the very same object is omitted
                force_setattr(self, name, usual)

    @property
    def constrained(self) -> bool:
        return self.kind == "constraint"

    @property
    def required_strategies(self) -> tuple[str, ...]:
        """Those that need a checkpoint. Under a constraint, the rest are the learner's choice."""
        return self.strategies[:1] if self.constrained else self.strategies

    @property
    def budget_text(self) -> str:
        return self.budget.limits if self.constrained else str(self.budget)

    @property
    def class_budget_text(self) -> str:
        """`budget_text` for the class as a whole."""
        own = f"{plural(self.budget.updates, 'update')} and a buffer for each learner"
        return own if self.kind == "mixed" else self.budget_text

    @property
    def marked_parts(self) -> list[tuple[str, Criterion, int]]:
        """The key, criterion and weight of each part that earns points."""
        weights = self.rubric.weights.items()
        return [(key, criterion(key, constrained=self.constrained), n) for key, n in weights if n]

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
            usual, weight = _USUAL_RUBRIC.weights[extra], self.rubric.weights[extra]
            if weight and not usual and extra not in self.requires:
                raise BenchError(f"“{CRITERIA[extra].title}” has a weight, but is not required.")


class Seat(
    Record, frozen=True, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True
):
    learner: str
    seed: int
    budget: Budget | None = None
    """In a mixed assignment, this learner's own."""

    def __post_init__(self) -> None:
        check_learner(self.learner)
        check_count("Seed", self.seed, 0, MAX_SEED)
        if self.budget:
            check_count("A learner’s update count", self.budget.updates, 1, MAX_BUDGET)


class Assignment(Record, frozen=True, kw_only=True, dict=True):
    withheld: Suite | UnsetType = UNSET
    """Only in the instructor's own copy."""
    terms: Terms
    seats: tuple[Seat, ...]

    def __post_init__(self) -> None:
        check_class([seat.learner for seat in self.seats])
        _ = self.terms.scenario.task  # refuses a file whose table is missing
        if self.withheld:
            if not self.terms.withholds or self.withheld.scenario != self.terms.scenario:
                raise BenchError("The withheld cases are not those of this assignment.")
            for device in DEVICES:
                self.withheld.examples(device)

    def __repr__(self) -> str:
        copy = ", the instructor’s own copy" * bool(self.withheld)
        return f"<Assignment {self.terms.title!r}: {plural(len(self.seats), 'learner')}{copy}>"

    def for_learners(self) -> "Assignment":
        """The copy to hand out, which holds nothing of the withheld cases."""
        return replace(self, withheld=UNSET)

    @cached_property
    def _by_key(self) -> dict[str, Seat]:
        return {learner_key(seat.learner): seat for seat in self.seats}

    def find(self, learner: str) -> Seat | None:
        """The seat of a learner ID, whatever its case and spacing."""
        return self._by_key.get(learner_key(learner))

    def seat(self, learner: str) -> Seat:
        check_learner(learner)
        if seat := self.find(learner):
            return seat
        raise BenchError(
            f"“{tidy_learner(learner)}” is not on this assignment’s list. "
            "Type your ID as your instructor listed it, or ask to be added."
        )


def tidy_learner(learner: str) -> str:
    """An ID as it is stored and shown: composed, with single spaces inside and none around."""
    return " ".join(unicodedata.normalize("NFC", learner).split())


def learner_key(learner: str) -> str:
    """What two spellings of one ID share: no case, width, spaces or invisible characters."""
    folded = unicodedata.normalize("NFKC", learner).casefold()
    # Turkish has a dotted and a dotless i, and a keyboard has more than one apostrophe.
    folded = folded.replace("i\u0307", "i").replace("\u0131", "i").replace("’", "'")
    return "".join(c for c in folded if unicodedata.category(c)[0] != "Z" and _visible(c))


def check_learner(learner: str) -> None:
    check_length("The learner ID", learner, MAX_LEARNER)
    if not learner_key(learner):
        raise BenchError("The learner ID is empty.")


def check_class(learners: list[str]) -> None:
    """Refuse a list in which two learners could not be told apart."""
    check_count("The number of learners", len(learners), 1, MAX_LEARNERS)
    seen: dict[str, str] = {}
    for learner in learners:
        check_learner(learner)
        if (key := learner_key(learner)) in seen:
            also = "" if seen[key] == learner else f", once as “{seen[key]}”"
            raise BenchError(f"“{learner}” is listed twice{also}. Each learner needs their own ID.")
        seen[key] = learner


def _visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs")
