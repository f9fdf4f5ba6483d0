"""An assignment: one scenario and budget for a class, and a seed for each learner."""

import unicodedata
from functools import cached_property
from typing import Literal

from pybench.errors import BenchError, check_count, check_length
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import DEFAULT_UPDATES, Recipe, Settings, Strategy
from pybench.maths.tasks import Scenario
from pybench.record import Record
from pybench.wording import plural

DEFAULT_TITLE = "Adaptation project"
MAX_TITLE = 200
MAX_LEARNER = 120
MAX_LEARNERS = 2_000
MAX_BUDGET = 2_000


class Budget(Record, frozen=True):
    """The settings that the three checkpoints share."""

    updates: int = DEFAULT_UPDATES
    capacity: int = Settings().capacity
    replay_frequency: int = Settings().replay_frequency

    def __post_init__(self) -> None:
        self.settings("replay")

    def __str__(self) -> str:
        return (
            f"{plural(self.updates, 'update')}, capacity {self.capacity}, "
            f"replay frequency {self.replay_frequency}"
        )

    @classmethod
    def of(cls, recipe: Recipe) -> "Budget":
        return cls(recipe.updates, recipe.capacity, recipe.replay_frequency)

    def settings(self, strategy: Strategy) -> Settings:
        return Settings(strategy, self.capacity, self.replay_frequency)

    def fits(self, recipe: Recipe) -> bool:
        """Whether `recipe` keeps to this budget. The control is exempt from the update count."""
        return recipe.settings == self.settings(recipe.strategy) and (
            recipe.strategy == "no-adaptation" or recipe.updates == self.updates
        )


class Terms(Record, frozen=True):
    """What an assignment fixes for everyone."""

    title: str = DEFAULT_TITLE
    scenario: Scenario = Scenario.named()
    budget: Budget = Budget()

    def __post_init__(self) -> None:
        check_length("The title", self.title, MAX_TITLE)
        check_count("An assignment’s update count", self.budget.updates, 1, MAX_BUDGET)
        if not self.title.strip():
            raise BenchError("Give the assignment a title.")


class Seat(Record, frozen=True):
    learner: str
    seed: int

    def __post_init__(self) -> None:
        check_learner(self.learner)
        check_count("Seed", self.seed, 0, MAX_SEED)


class Assignment(Record, frozen=True, kw_only=True, dict=True):
    format: Literal["pybench-assignment"] = "pybench-assignment"
    version: Literal[1] = 1
    terms: Terms
    seats: tuple[Seat, ...]

    def __post_init__(self) -> None:
        check_class([seat.learner for seat in self.seats])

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
