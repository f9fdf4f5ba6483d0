"""How many points each part of the project is worth."""

from msgspec.structs import asdict

from pybench.errors import BenchError, check_count
from pybench.record import Record

MAX_WEIGHT = 1_000


class Rubric(Record, frozen=True):
    """A part with no points is left out of marking. Passing the gate is not a part."""

    matched_runs: int = 15
    stated_figures: int = 10
    transfer: int = 20
    evidence: int = 10
    retention: int = 10
    cost: int = 10
    limits: int = 10
    studio: int = 15

    def __post_init__(self) -> None:
        weights = asdict(self)
        for part, weight in weights.items():
            check_count(f"The weight of {part.replace('_', ' ')}", weight, 0, MAX_WEIGHT)
        if not any(weights.values()):
            raise BenchError("The rubric gives no points. Give at least one part a weight.")
