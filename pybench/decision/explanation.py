"""A verdict in words, with as many digits as it needs to explain itself."""

import math
from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from pybench.decision.gate import PLACES, Judgement, LimitKind, Measured, Scores, difference, judge
from pybench.decision.rules import RULE, Rule
from pybench.maths.tasks import Axis, Scenario
from pybench.record import Record
from pybench.units import write_typical_error
from pybench.wording import PLACES_SHOWN, listing, write_number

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
    """One condition written out: `minuend` − `subtrahend` = `value`, set against `limit`.

    A ceiling or a limit on flips subtracts nothing, and has only a `value`.
    """

    minuend: str
    subtrahend: str
    value: str
    relation: str
    limit: str
    passed: bool
    device: str = ""
    """Named where "old" and "new" would not say which."""
    in_units: str = ""
    """The same in the user's units, such as "0.141 → 0.173 mV, may rise by 0.098"."""
    kind: LimitKind = "max_rise"

    def __str__(self) -> str:
        subtraction = f"{self.minuend} − {self.subtrahend} = " if self.minuend else ""
        return f"{subtraction}{self.value} {self.relation} {self.limit}"

    @property
    def sentence(self) -> str:
        return f"{self.device}: {self.in_units}"


class Explanation(Record, frozen=True):
    eligible: bool
    headline: str
    reason: str
    retention: Arithmetic
    improvement: Arithmetic
    promises: tuple[Arithmetic, ...] = ()
    """Retention for each supported device, where the rule asks it. `retention` is the worst."""
    conditions: tuple[Arithmetic, ...] = ()
    """Under a declared contract: every condition, in its order."""
    metric: str = ""
    """Under a declared contract: what an error is, in words."""

    def after_divergence(self, diverged_at: int | None) -> "Explanation":
        """A run that diverged is never eligible, whatever its last valid array scores."""
        if diverged_at is None:
            return self
        reason = f"Step {diverged_at} would make a weight too large. This is the last valid model."
        return replace(self, eligible=False, headline="Diverged", reason=reason)


def caveats_of(rule: Rule) -> list[str]:
    """The built-in limits need a caveat. A contract's are the user's own."""
    return [] if rule.contract else [THRESHOLD_CAVEAT]


def explain(baseline: Scores, candidate: Scores, rule: Rule = RULE) -> Explanation:
    """Write out what `decide` gives for the same arguments."""
    return write_judgement(judge(rule.limits(), baseline.by_group, candidate.by_group)[0])


def write_judgement(judgement: Judgement, scenario: Scenario | None = None) -> Explanation:
    """Every page, report and command prints a regression or an improvement as it is written here.

    Given the `scenario` whose devices were judged, this names them where "old" and "new" would
    not do, and adds the user's units.
    """
    named = scenario if scenario and scenario.names_devices else None
    kept = judgement.kept
    return Explanation(
        judgement.eligible,
        "Eligible" if judgement.eligible else "Not eligible",
        _reason_by_name(judgement, named) if named else _reason(judgement),
        write_measured(judgement.retention, named),
        write_measured(judgement.improvement, named),
        tuple(write_measured(each, named) for each in kept) if len(kept) > 1 else (),
    )


def write_measured(measured: Measured, scenario: Scenario | None = None) -> Arithmetic:
    limit, before, after, _, passed, _ = measured
    bound = Decimal(str(limit.amount))
    if limit.kind == "max_rise":
        line = _write(after, before, "≤" if passed else ">", bound, passed)
        allowed = before + limit.amount
    else:
        line = _write(before, after, "≥" if passed else "<", bound, passed)
        allowed = before - limit.amount
    line = replace(line, kind=limit.kind)
    if scenario is None:
        return line
    task = scenario.task
    in_units = _in_units(task.y_axis, before, after, allowed) if task.measured else ""
    return replace(line, device=task.names[int(limit.group)], in_units=in_units)


def _reason(judgement: Judgement) -> str:
    kept, gain = judgement.retention.passed, judgement.improvement
    return _NEW_TASK_WORSE if kept and gain.value < 0 else _REASONS[kept, gain.passed]


def _reason_by_name(judgement: Judgement, scenario: Scenario) -> str:
    """Name the devices, since "the old task" would hide which of them were measured."""
    names, new, gain = scenario.task.names, scenario.device_name("new"), judgement.improvement
    passed = {int(each.limit.group): each.passed for each in judgement.kept}
    broken = listing([names[device] for device, kept in passed.items() if not kept])
    if judgement.eligible:
        reason = f"It keeps {listing([names[d] for d in passed])}, and improves on {new}."
    elif gain.passed:
        reason = f"It fails on retention: {broken} got too much worse."
    elif broken:
        reason = f"It fails on retention, for {broken}, and on improvement."
    else:
        change = "got worse" if gain.value < 0 else "gained too little"
        reason = f"It fails on improvement: {new} {change}."
    unmeasured = listing([names[d] for d in scenario.supported if d not in passed])
    return f"{reason} This rule does not measure {unmeasured}." if unmeasured else reason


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
    if not (math.isfinite(a) and math.isfinite(b)):
        return Arithmetic(str(a), str(b), "nan", "cannot be compared with", f"{limit:f}", False)
    side = difference(a, b).compare(limit)
    places = next(
        p for p in range(PLACES_SHOWN, PLACES + 1) if difference(a, b, p).compare(limit) == side
    )
    minuend, subtrahend, value = (write_number(n, places) for n in (a, b, difference(a, b, places)))
    return Arithmetic(minuend, subtrahend, value, relation, f"{limit:f}", passed)
