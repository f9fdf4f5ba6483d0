"""What the project stores in a workspace, and how the numbers typed into it are read."""

import hashlib
import re
from decimal import Decimal
from typing import Literal

from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.learner_ids import learner_key
from pybench.errors import check_count, check_length
from pybench.maths.draws import MAX_SEED
from pybench.record import Entry, Id
from pybench.typed_numbers import read_decimal, read_whole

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
        key = f"{self.terms.id}\n{learner_key(self.seat.learner)}\n{self.seat.seed}"
        return hashlib.sha256(key.encode()).hexdigest()[:16]


class Attempt(Entry, frozen=True, tag="transfer-attempt"):
    """What was typed, or which option was chosen, for one transfer case. It holds no mark."""

    seed: int
    case: Id
    variant: int
    typed: str
    generator: Literal["transfer-v1"] = "transfer-v1"
    project: str = ""
    """Empty in files before version 3."""

    def __post_init__(self) -> None:
        check_count("Seed", self.seed, 0, MAX_SEED)
        check_count("The variant", self.variant, 0, MAX_VARIANT)
        check_length("The answer", self.typed, MAX_TYPED)


ProjectEntry = Enrolment | Attempt


def read_number(typed: str, unit: Unit, name: str = "The answer") -> Decimal:
    """The number in `typed` as an exact decimal, with as many places as were typed."""
    check_length(name, typed, MAX_TYPED)
    if unit == "count":
        return Decimal(read_whole(name, typed))
    text = typed.strip().removesuffix("%" if unit == "percent" else "").rstrip()
    value, fraction = read_decimal(name, text), re.search(r"[.,](\d{1,15})$", text)
    return Decimal(f"{value:.{len(fraction[1])}f}" if fraction else repr(value))
