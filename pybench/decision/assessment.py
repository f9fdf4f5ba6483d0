"""Measuring a candidate against all that a rule asks."""

from msgspec.structs import replace
from numpy.typing import ArrayLike

from pybench.decision.explanation import Explanation, explain, name_devices
from pybench.decision.gate import RULE, Rule, Scores, Verdict, decide
from pybench.decision.lineage import Lineage, Promise
from pybench.decision.suites import Suite, score
from pybench.errors import BenchError
from pybench.maths.network import mse
from pybench.maths.tasks import Scenario
from pybench.record import Record
from pybench.wording import listing


class Assessment(Record, frozen=True):
    scenario: Scenario
    rule: Rule
    baseline: Scores
    candidate: Scores
    promises: tuple[Promise, ...] = ()
    """Empty where retention is the old device's error against the baseline's."""

    @property
    def worst_promise(self) -> Promise | None:
        return max(self.promises, key=lambda promise: promise.retention.value, default=None)

    @property
    def deciding(self) -> tuple[Scores, Scores]:
        """The errors before and after that the rule's two limits apply to.

        With promises, the old errors are those of the device that has drifted furthest.
        """
        if (worst := self.worst_promise) is None:
            return self.baseline, self.candidate
        return (
            replace(self.baseline, old_mse=worst.promised_mse),
            replace(self.candidate, old_mse=worst.mse),
        )

    @property
    def retained(self) -> list[int]:
        """The devices that retention was measured on."""
        return retained_devices(self.scenario, self.rule)

    @property
    def verdict(self) -> Verdict:
        return decide(*self.deciding, self.rule)

    def explain(self) -> Explanation:
        before, after = self.baseline, self.candidate
        kept = {each.device: (each.promised_mse, each.mse) for each in self.promises} or {
            self.scenario.number("old"): (before.old_mse, after.old_mse)
        }
        new = before.new_mse, after.new_mse
        explanation = name_devices(explain(*self.deciding), self.scenario, kept, new)
        if not self.scenario.names_devices:
            return explanation
        return replace(explanation, reason=self._reason_by_name())

    def _reason_by_name(self) -> str:
        """Name the devices, since "the old task" would hide which of them were measured."""
        scenario, verdict = self.scenario, self.verdict
        names, new = scenario.task.names, scenario.device_name("new")
        outcomes = {promise.device: promise.retention.passed for promise in self.promises} or {
            scenario.number("old"): verdict.retention.passed
        }
        broken = listing([names[device] for device, kept in outcomes.items() if not kept])
        if verdict.eligible:
            reason = f"It keeps {listing([names[d] for d in outcomes])}, and improves on {new}."
        elif verdict.improvement.passed:
            reason = f"It fails on retention: {broken} got too much worse."
        elif broken:
            reason = f"It fails on retention, for {broken}, and on improvement."
        else:
            change = "got worse" if verdict.improvement.value < 0 else "gained too little"
            reason = f"It fails on improvement: {new} {change}."
        unmeasured = listing([names[d] for d in scenario.supported if d not in outcomes])
        return f"{reason} This rule does not measure {unmeasured}." if unmeasured else reason


def assess(
    baseline: ArrayLike,
    candidate: ArrayLike,
    suite: Suite,
    rule: Rule = RULE,
    lineage: Lineage | None = None,
) -> Assessment:
    before, after = score(baseline, suite), score(candidate, suite)
    promises = []
    for device, promised in promised_errors(suite, rule, lineage).items():
        error = float(mse(candidate, *suite.examples_of(device)))
        verdict = decide(replace(before, old_mse=promised), replace(after, old_mse=error), rule)
        promises.append(Promise(device, promised, error, verdict.retention))
    return Assessment(suite.scenario, rule, before, after, tuple(promises))


def retained_devices(scenario: Scenario, rule: Rule) -> list[int]:
    """The devices that `rule` measures retention on."""
    return scenario.supported if rule.keeps_every_device else [scenario.number("old")]


def promised_errors(suite: Suite, rule: Rule, lineage: Lineage | None) -> dict[int, float]:
    """Each supported device's error when its own link ended, if the rule holds a model to that."""
    if not rule.keeps_every_device or suite.scenario.link == 1:
        return {}
    if lineage is None:
        raise BenchError(f"{rule.name} needs the earlier links' models, and they are not here.")
    return {
        device: float(mse(lineage.served[device].model.parameters, *suite.examples_of(device)))
        for device in suite.scenario.supported
    }
