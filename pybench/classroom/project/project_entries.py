"""What the project stores in a workspace, and how the numbers typed into it are read."""

import hashlib
import re
from decimal import Decimal
from typing import Literal

import msgspec

from pybench.classroom.project.assignment import MAX_QUESTIONS, Seat, Terms
from pybench.classroom.project.learner_ids import learner_key
from pybench.errors import check_count, check_length
from pybench.maths.draws import MAX_SEED
from pybench.maths.strategies import strategy_named
from pybench.record import Entry, Id, Record
from pybench.typed_numbers import read_decimal, read_whole

MAX_SECTION = 20_000
MAX_VARIANT = 999
MAX_TYPED = 60
SELF_STUDY = "self-study"

Unit = Literal["error", "count", "percent"]


class Enrolment(Entry, frozen=True, tag="enrolment"):
    """An assignment was opened. It keeps the learner's own seat, and not the class list."""

    terms: Terms
    seat: Seat

    @property
    def project(self) -> str:
        """The project's key, which is the same each time this learner opens this assignment."""
        key = f"{learner_key(self.terms.title)}\n{learner_key(self.seat.learner)}\n{self.seat.seed}"
        return hashlib.sha256(key.encode()).hexdigest()[:16]


class Figures(Record, frozen=True):
    """What the learner states about the model that ships, exactly as typed."""

    regression: str = ""
    improvement: str = ""
    new_mse: str = ""
    retained_examples: str = ""
    stored_examples: str = ""

    def __post_init__(self) -> None:
        for typed in msgspec.structs.astuple(self):
            check_length("A figure", typed, MAX_TYPED)


class Brief(Record, frozen=True):
    evidence: str = ""
    retention: str = ""
    cost: str = ""
    limits: str = ""

    def __post_init__(self) -> None:
        for section, text in msgspec.structs.asdict(self).items():
            check_length(f"The brief’s section on {section}", text, MAX_SECTION)


class Decision(Record, frozen=True):
    """Which model ships, and why. If `ships` is the control, the baseline is kept."""

    ships: str | None = None
    figures: Figures = Figures()
    brief: Brief = Brief()
    answers: tuple[str, ...] = ()
    """To the instructor's own questions, in their order."""

    def __post_init__(self) -> None:
        if self.ships is not None:
            strategy_named(self.ships)
        check_count("The number of answers", len(self.answers), 0, MAX_QUESTIONS)
        for number, text in enumerate(self.answers, 1):
            check_length(f"The answer to question {number}", text, MAX_SECTION)
        if not any(self.answers):
            msgspec.structs.force_setattr(self, "answers", ())

    @property
    def keeps_baseline(self) -> bool:
        return self.ships is not None and not strategy_named(self.ships).trains

    @property
    def texts(self) -> tuple[str, ...]:
        """The sections of the brief, and then the answers."""
        return (*msgspec.structs.astuple(self.brief), *self.answers)


class DecisionDraft(Entry, frozen=True, tag="decision-draft"):
    """A decision as one tab last saved it. Every tab writes under an ID of its own."""

    project: Id
    decision: Decision
    revision: int = 1
    follows: tuple[Id, int] | None = None
    """The ID and revision of the draft that this one began from."""

    def continues(self, earlier: Entry) -> bool:
        return (
            isinstance(earlier, DecisionDraft)
            and (earlier.project, earlier.follows) == (self.project, self.follows)
            and earlier.revision < self.revision
        )


class Attempt(Entry, frozen=True, tag="transfer-attempt"):
    """What was typed, or which option was chosen, for one transfer case. It holds no mark."""

    seed: int
    case: Id
    variant: int
    typed: str
    generator: Literal["transfer-v1"] = "transfer-v1"

    def __post_init__(self) -> None:
        check_count("Seed", self.seed, 0, MAX_SEED)
        check_count("The variant", self.variant, 0, MAX_VARIANT)
        check_length("The answer", self.typed, MAX_TYPED)


ProjectEntry = Enrolment | DecisionDraft | Attempt


def read_number(typed: str, unit: Unit, name: str = "The answer") -> Decimal:
    """The number in `typed` as an exact decimal, with as many places as were typed."""
    check_length(name, typed, MAX_TYPED)
    if unit == "count":
        return Decimal(read_whole(name, typed))
    text = typed.strip().removesuffix("%" if unit == "percent" else "").rstrip()
    value, fraction = read_decimal(name, text), re.search(r"[.,](\d{1,15})$", text)
    return Decimal(f"{value:.{len(fraction[1])}f}" if fraction else repr(value))
