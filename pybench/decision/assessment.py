"""Measuring candidates on a suite, on every device that a rule asks about."""

from collections.abc import Sequence

from msgspec.structs import replace
from numpy.typing import ArrayLike

from pybench.decision.explanation import Explanation, write_judgement
from pybench.decision.gate import RULE, Group, Judgement, Limit, Rule, Scores, Verdict, judge
from pybench.decision.lineage import Lineage, Promise
from pybench.decision.suites import Suite, score
from pybench.errors import BenchError
from pybench.maths.network import Array, mse
from pybench.maths.tasks import Examples, Scenario
from pybench.record import Record


class Gate:
    """A rule, a suite and a baseline, ready to judge any number of candidates.

    `baseline` is one model, or one for each run. In a chain, `served` has the same for each
    earlier device: the model that was active when that device's link ended.
    """

    def __init__(
        self, suite: Suite, rule: Rule, baseline: ArrayLike, served: Sequence[ArrayLike] = ()
    ) -> None:
        scenario = suite.scenario
        compared = dict.fromkeys(measured_devices(scenario, rule), baseline)
        if has_promises(scenario, rule):
            if not served:
                raise BenchError(
                    f"{rule.name} needs the earlier links' models, and they are not here."
                )
            compared |= {device: served[device] for device in scenario.supported}
        self.limits = limits_of(scenario, rule)
        self.cases: dict[Group, Examples] = {each: suite.examples_of(each) for each in compared}
        self.before: dict[Group, Array] = {
            device: mse(model, *self.cases[device]) for device, model in compared.items()
        }

    def judge(self, candidates: ArrayLike) -> list[Judgement]:
        """One judgement for each run of `candidates`."""
        after = {device: mse(candidates, *cases) for device, cases in self.cases.items()}
        return judge(self.limits, self.before, after)


class Assessment(Record, frozen=True):
    """The errors that a verdict on one candidate rests on."""

    scenario: Scenario
    rule: Rule
    baseline: Scores
    candidate: Scores
    promises: tuple[Promise, ...] = ()
    """Empty where retention is the old device's error against the baseline's."""

    @property
    def judgement(self) -> Judgement:
        old, new = self.scenario.number("old"), self.scenario.link
        kept = {each.device: (each.promised_mse, each.mse) for each in self.promises} or {
            old: (self.baseline.old_mse, self.candidate.old_mse)
        }
        errors = kept | {new: (self.baseline.new_mse, self.candidate.new_mse)}
        before: dict[Group, float] = {device: pair[0] for device, pair in errors.items()}
        after: dict[Group, float] = {device: pair[1] for device, pair in errors.items()}
        return judge(self.rule.limits(list(kept), new), before, after)[0]

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def deciding(self) -> tuple[Scores, Scores]:
        """The errors before and after, with the old ones of the device that drifted furthest."""
        worst = self.judgement.retention
        before = replace(self.baseline, old_mse=worst.before)
        return before, replace(self.candidate, old_mse=worst.after)

    @property
    def retained(self) -> list[int]:
        """The devices that retention was measured on."""
        return retained_devices(self.scenario, self.rule)

    def explain(self) -> Explanation:
        return write_judgement(self.judgement, self.scenario)


def assess(
    baseline: ArrayLike,
    candidate: ArrayLike,
    suite: Suite,
    rule: Rule = RULE,
    lineage: Lineage | None = None,
) -> Assessment:
    scenario, promises = suite.scenario, []
    if has_promises(scenario, rule):
        (judgement,) = Gate(suite, rule, baseline, lineage.models if lineage else ()).judge(
            candidate
        )
        promises = [
            Promise(device, each.before, each.after, each.condition)
            for device, each in zip(scenario.supported, judgement.kept, strict=True)
        ]
    scores = score(baseline, suite), score(candidate, suite)
    return Assessment(scenario, rule, *scores, tuple(promises))


def limits_of(scenario: Scenario, rule: Rule) -> list[Limit]:
    return rule.limits(retained_devices(scenario, rule), scenario.link)


def retained_devices(scenario: Scenario, rule: Rule) -> list[int]:
    """The devices that `rule` measures retention on."""
    return scenario.supported if rule.keeps_every_device else [scenario.number("old")]


def measured_devices(scenario: Scenario, rule: Rule) -> list[int]:
    """The retained devices, and then the new one."""
    return [*retained_devices(scenario, rule), scenario.link]


def has_promises(scenario: Scenario, rule: Rule) -> bool:
    """Whether each device is compared with the model that was active when its own link ended."""
    return rule.keeps_every_device and scenario.link > 1
