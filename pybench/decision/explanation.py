"""A verdict in words, with as many digits as it needs to explain itself."""

from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from pybench.decision.gate import (
    MAX_REGRESSION,
    MIN_IMPROVEMENT,
    PLACES,
    Scores,
    decide,
    difference,
)
from pybench.maths.tasks import Axis, Scenario
from pybench.record import Record
from pybench.units import write_typical_error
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
    device: str = ""
    """Named where "old" and "new" would not say which."""
    in_units: str = ""
    """The same as typical errors in the user's units, on a task from measurements."""

    def __str__(self) -> str:
        return f"{self.minuend} − {self.subtrahend} = {self.value} {self.relation} {self.limit}"


class Explanation(Record, frozen=True):
    eligible: bool
    headline: str
    reason: str
    retention: Arithmetic
    improvement: Arithmetic
    promises: tuple[Arithmetic, ...] = ()
    """Retention for each supported device, where the rule asks it. `retention` is the worst."""

    def after_divergence(self, diverged_at: int | None) -> "Explanation":
        """A run that diverged is never eligible, whatever its last valid array scores."""
        if diverged_at is None:
            return self
        reason = f"Update {diverged_at} would have left the bounds. This is the last valid array."
        return replace(self, eligible=False, headline="Diverged", reason=reason)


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


def name_devices(
    explanation: Explanation,
    scenario: Scenario,
    kept: dict[int, tuple[float, float]],
    new: tuple[float, float],
) -> Explanation:
    """Add what a chain or a task from measurements needs: devices' names, and the user's units.

    `kept` has the error before and after for each device that retention was measured on, and
    `new` has them for the new device.
    """
    task = scenario.task
    if not scenario.names_devices:
        return explanation

    def named(
        line: Arithmetic, device: int, before: float, after: float, limit: float
    ) -> Arithmetic:
        in_units = _in_units(task.y_axis, before, after, limit) if task.measured else ""
        return replace(line, device=task.names[device], in_units=in_units)

    lines = {}
    for device, (before, after) in kept.items():
        line = explain(Scores(before, new[0]), Scores(after, new[1])).retention
        lines[device] = named(line, device, before, after, before + float(MAX_REGRESSION))
    worst = max(kept, key=lambda device: difference(kept[device][1], kept[device][0]))
    new_limit = new[0] - float(MIN_IMPROVEMENT)
    return replace(
        explanation,
        retention=lines[worst],
        improvement=named(explanation.improvement, scenario.link, *new, new_limit),
        promises=tuple(lines.values()) if len(lines) > 1 else (),
    )


def _in_units(axis: Axis, before: float, after: float, limit: float) -> str:
    typical = f"{write_typical_error(axis, before)} → {write_typical_error(axis, after)}"
    allowed = f"limit {write_typical_error(axis, limit)}" if limit >= 0 else "none can pass"
    return f"Typical error {typical} ({allowed})"


def worse_on(model: Scores, other: Scores, scenario: Scenario | None = None) -> str:
    """Name each task on which `model` has the larger error, or return an empty string."""
    old, new = "the old task", "the new task"
    if scenario and scenario.names_devices:
        old, new = scenario.device_name("old"), scenario.device_name("new")
    pairs = {old: (model.old_mse, other.old_mse), new: (model.new_mse, other.new_mse)}
    written = {
        task: _write(a, b, ">", Decimal(0), False)
        for task, (a, b) in pairs.items()
        if difference(a, b) > 0
    }
    return " and ".join(
        f"{task} ({each.minuend} against {each.subtrahend})" for task, each in written.items()
    )


def _write(a: float, b: float, relation: str, limit: Decimal, passed: bool) -> Arithmetic:
    """Use the fewest places at which the shown difference is on the true side of the limit."""
    side = difference(a, b).compare(limit)
    places = next(
        p for p in range(PLACES_SHOWN, PLACES + 1) if difference(a, b, p).compare(limit) == side
    )
    minuend, subtrahend, value = (write_number(n, places) for n in (a, b, difference(a, b, places)))
    return Arithmetic(minuend, subtrahend, value, relation, str(limit), passed)
