"""The parts of the project that earn points, and how many each is worth."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import asdict

from pybench.errors import BenchError, check_count
from pybench.record import Record

MAX_WEIGHT = 1_000
ADDED_WEIGHT = 10
"""The default weight of a question or a requirement that the instructor adds."""


class Criterion(NamedTuple):
    title: str
    full: str
    half: str = ""
    in_brief: bool = False
    """True if the marker gives these points for the brief. The other points are computed."""


CRITERIA = {
    "matched_runs": Criterion(
        "Matched runs",
        "All are frozen, from the assigned baseline, with matched settings.",
        "One is missing or mismatched.",
    ),
    "stated_figures": Criterion(
        "Stated figures", "The choice and the figures agree with the record.", "One mistake."
    ),
    "transfer": Criterion("Transfer cases", "Each is right at the first attempt."),
    "evidence": Criterion(
        "Brief: evidence",
        "Names the cases and the kind of evidence, and reports failed runs.",
        "Gives scores alone.",
        in_brief=True,
    ),
    "retention": Criterion(
        "Brief: retention",
        "Compares the rise in old error with its limit, for the old device’s users.",
        "Only says that it passed.",
        in_brief=True,
    ),
    "cost": Criterion(
        "Brief: cost",
        "Weighs stored and replayed examples against the control.",
        "Only lists counts.",
        in_brief=True,
    ),
    "limits": Criterion(
        "Brief: limits",
        "Says what would change the decision, and what was not checked.",
        "Only a general warning.",
        in_brief=True,
    ),
    "studio": Criterion(
        "Studio",
        "By the learner’s claim, all checks pass and every planned run is reported.",
        "Some functions pass.",
    ),
    "sweep": Criterion("Sweep", "A sweep of the size that was asked for ran to its end."),
    "first_look": Criterion(
        "First look", "A frozen model was measured on a test set, whatever the verdict."
    ),
}


class Rubric(Record, frozen=True, forbid_unknown_fields=True):
    """A part with no points is left out of marking."""

    matched_runs: int = 15
    stated_figures: int = 10
    transfer: int = 20
    evidence: int = 10
    retention: int = 10
    cost: int = 10
    limits: int = 10
    studio: int = 15
    sweep: int = 0
    first_look: int = 0
    questions: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for part, weight in self.weights.items():
            check_count(f"The weight of {part.replace('_', ' ')}", weight, 0, MAX_WEIGHT)
        if not any(self.weights.values()):
            raise BenchError("The rubric gives no points. Give at least one part a weight.")

    @classmethod
    def of(cls, weights: Mapping[str, int]) -> "Rubric":
        """The inverse of `weights`."""
        own = tuple(weight for key, weight in weights.items() if key not in CRITERIA)
        return cls(**{key: weights[key] for key in CRITERIA}, questions=own)

    @property
    def weights(self) -> dict[str, int]:
        """By each part's key. The instructor's questions come last."""
        weights = asdict(self)
        own = enumerate(weights.pop("questions"), 1)
        return weights | {question_key(number): weight for number, weight in own}


def question_key(number: int) -> str:
    return f"question_{number}"


def usual_criterion(key: str) -> Criterion:
    """A key that is not in `CRITERIA` is one of the instructor's questions."""
    title = f"Brief: {key.replace('_', ' ')}"
    full, half = "Answers the question, with reasons from the record.", "Answers it in part."
    return CRITERIA.get(key) or Criterion(title, full, half, in_brief=True)
