"""A verdict in words, with as many digits as it needs to explain itself."""

from decimal import Decimal
from typing import Literal

from pybench.decision.gate import (
    MAX_REGRESSION,
    MIN_IMPROVEMENT,
    PLACES,
    Scores,
    decide,
    difference,
)
from pybench.record import Record
from pybench.wording import PLACES_SHOWN, write_number

Evidence = Literal["development", "first-look"]

EVIDENCE_TITLES: dict[Evidence, str] = {
    "development": "development evidence",
    "first-look": "predeclared, no exposure recorded here",
}
PROOFS = {
    "recomputed": (
        "Bounds were checked and the metrics were recomputed here from the arrays.",
        "That the stated training happened.",
    ),
    "reproduced": (
        "Running the stated recipe here gives these parameters, within tolerance.",
        "Who ran it, when, or that no other runs were tried.",
    ),
    "development evidence": (
        "Measured on a public or repeatedly visible suite, also after freezing.",
        "An independent evaluation.",
    ),
    "no exposure recorded here": (
        "This record holds no earlier look at these cases.",
        "That nobody has seen them: a local ledger cannot know what was seen elsewhere.",
    ),
    "text present": (
        "The brief's sections are filled in.",
        "That the brief is good, or that any code ran.",
    ),
}
"""Each phrase that the bench uses of a record: what it means, and what it never means."""

THRESHOLD_CAVEAT = "These are teaching thresholds, not calibrated safety standards."
IMPORT_CAVEAT = "Scores are recomputed here. Training history is not authenticated."
REVIEW_CAVEAT = (
    "Independent human review and testing with representative learners have not been done."
)

_REASONS = {
    (True, True): "It keeps the old task and improves on the new one.",
    (False, True): "It fails on retention: the old task got too much worse.",
    (True, False): "It fails on improvement: the new task gained too little.",
    (False, False): "It fails on both retention and improvement.",
}
_NEW_TASK_WORSE = "It fails on improvement: the new task got worse."


class Arithmetic(Record, frozen=True):
    """One condition written out: `minuend` − `subtrahend` = `value`, set against `limit`."""

    minuend: str
    subtrahend: str
    value: str
    relation: str
    limit: str
    passed: bool

    def __str__(self) -> str:
        return f"{self.minuend} − {self.subtrahend} = {self.value} {self.relation} {self.limit}"


class Explanation(Record, frozen=True):
    eligible: bool
    headline: str
    reason: str
    retention: Arithmetic
    improvement: Arithmetic

    def after_divergence(self, diverged_at: int | None) -> "Explanation":
        """A run that diverged is never eligible, whatever its last valid array scores."""
        if diverged_at is None:
            return self
        reason = f"Update {diverged_at} would have left the bounds. This is the last valid array."
        return Explanation(False, "Diverged", reason, self.retention, self.improvement)


def explain(baseline: Scores, candidate: Scores) -> Explanation:
    """Write out the gate's arithmetic for four finite errors.

    Every page, report and command prints a regression or an improvement as it is written here.
    """
    verdict = decide(baseline, candidate)
    kept, gained = verdict.retention.passed, verdict.improvement.passed
    return Explanation(
        verdict.eligible,
        "Eligible" if verdict.eligible else "Not eligible",
        _NEW_TASK_WORSE if kept and verdict.improvement.value < 0 else _REASONS[kept, gained],
        _write(candidate.old_mse, baseline.old_mse, "≤" if kept else ">", MAX_REGRESSION, kept),
        _write(
            baseline.new_mse, candidate.new_mse, "≥" if gained else "<", MIN_IMPROVEMENT, gained
        ),
    )


def worse_on(model: Scores, other: Scores) -> str:
    """Name each task on which `model` has the larger error, or return an empty string."""
    pairs = {"old": (model.old_mse, other.old_mse), "new": (model.new_mse, other.new_mse)}
    written = {
        task: _write(a, b, ">", Decimal(0), False)
        for task, (a, b) in pairs.items()
        if difference(a, b) > 0
    }
    return " and ".join(
        f"the {task} task ({each.minuend} against {each.subtrahend})"
        for task, each in written.items()
    )


def _write(a: float, b: float, relation: str, limit: Decimal, passed: bool) -> Arithmetic:
    """Use the fewest places at which the shown difference is on the true side of the limit."""
    side = difference(a, b).compare(limit)
    places = next(
        p for p in range(PLACES_SHOWN, PLACES + 1) if difference(a, b, p).compare(limit) == side
    )
    minuend, subtrahend, value = (write_number(n, places) for n in (a, b, difference(a, b, places)))
    return Arithmetic(minuend, subtrahend, value, relation, str(limit), passed)
