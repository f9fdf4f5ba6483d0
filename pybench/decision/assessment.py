"""Measuring candidates on a suite, on every device that a rule asks about."""

from collections.abc import Sequence

from msgspec.structs import replace
from numpy.typing import ArrayLike

from pybench.decision.contract_wording import explain_contract, write_condition
from pybench.decision.explanation import Explanation, write_judgement
from pybench.decision.gate import Condition, Group, Judgement, Limit, Scores, Verdict, judge
from pybench.decision.gauge import Gauge
from pybench.decision.lineage import Lineage, Promise
from pybench.decision.rules import RULE, Rule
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
                    f"{rule.title} needs the earlier links' models, and they are not here."
                )
            compared |= {device: served[device] for device in scenario.supported}
        self.limits, self.gauge = limits_of(scenario, rule), Gauge.of(scenario, rule)
        self.cases: dict[Group, Examples] = {each: suite.examples_of(each) for each in compared}
        self.before: dict[Group, Array] = {
            device: self.gauge.error(model, self.cases[device])
            for device, model in compared.items()
        }

    def judge(self, candidates: ArrayLike) -> list[Judgement]:
        """One judgement for each run of `candidates`."""
        after = {
            device: self.gauge.error(candidates, cases) for device, cases in self.cases.items()
        }
        return judge(self.limits, self.before, after)


class DeviceErrors(Record, frozen=True, forbid_unknown_fields=True):
    """What a contract compared on one device, in its metric and the user's units."""

    group: str
    cases: int
    baseline: float
    """For a kept device in a chain, the error that it was promised."""
    candidate: float


class Assessment(Record, frozen=True):
    """The errors that a verdict on one candidate rests on."""

    scenario: Scenario
    rule: Rule
    baseline: Scores
    candidate: Scores
    promises: tuple[Promise, ...] = ()
    """Empty where retention is the old device's error against the baseline's."""
    groups: tuple[DeviceErrors, ...] = ()
    """Under a contract, each measured device. The scores and the promises stay MSEs."""

    @property
    def gauge(self) -> Gauge:
        return Gauge.of(self.scenario, self.rule)

    @property
    def judgement(self) -> Judgement:
        errors = self._mean_squares
        if self.rule.contract:
            number = self.rule.devices.index
            errors = {number(each.group): (each.baseline, each.candidate) for each in self.groups}
        before: dict[Group, float] = {device: pair[0] for device, pair in errors.items()}
        after: dict[Group, float] = {device: pair[1] for device, pair in errors.items()}
        *kept, new = errors
        return judge(self.rule.limits(kept, new), before, after)[0]

    @property
    def _mean_squares(self) -> dict[int, tuple[float, float]]:
        """Each measured device's MSE before and after, the new device's last."""
        old, new = self.scenario.number("old"), self.scenario.link
        kept = {each.device: (each.promised_mse, each.mse) for each in self.promises} or {
            old: (self.baseline.old_mse, self.candidate.old_mse)
        }
        return kept | {new: (self.baseline.new_mse, self.candidate.new_mse)}

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def deciding(self) -> tuple[Scores, Scores]:
        """The MSEs before and after, with the old ones of the device that drifted furthest."""
        before, after = self._mean_squares[int(self.judgement.retention.limit.group)]
        return replace(self.baseline, old_mse=before), replace(self.candidate, old_mse=after)

    @property
    def retained(self) -> list[int]:
        """The devices that retention was measured on."""
        return retained_devices(self.scenario, self.rule)

    def explain(self) -> Explanation:
        if self.rule.contract is None:
            return write_judgement(self.judgement, self.scenario)
        names, gauge = self.scenario.task.names, self.gauge
        return explain_contract(self.judgement, gauge.metric, gauge.unit, lambda d: names[int(d)])


def assess(
    baseline: ArrayLike,
    candidate: ArrayLike,
    suite: Suite,
    rule: Rule = RULE,
    lineage: Lineage | None = None,
) -> Assessment:
    scenario, promises, groups = suite.scenario, [], []
    served = lineage.models if lineage else ()
    if rule.contract or has_promises(scenario, rule):
        gate = Gate(suite, rule, baseline, served)
        (judgement,) = gate.judge(candidate)
        for each in (*judgement.kept, judgement.improvement):
            device = int(each.limit.group)
            cases = gate.cases[device]
            if rule.contract:
                name = rule.devices[device]
                groups.append(DeviceErrors(name, len(cases.x), each.before, each.after))
            if has_promises(scenario, rule) and device != scenario.link:
                promised, now = (float(mse(m, *cases)) for m in (served[device], candidate))
                kept = Condition(each.value, device not in judgement.broken)
                promises.append(Promise(device, promised, now, kept))
    scores = score(baseline, suite), score(candidate, suite)
    return Assessment(scenario, rule, *scores, tuple(promises), tuple(groups))


def worse_in_units(model: ArrayLike, other: ArrayLike, suite: Suite, rule: Rule) -> str:
    """`worse_on`, in a contract's metric and on every device that it measures."""
    gauge, found = Gauge.of(suite.scenario, rule), []
    for device in measured_devices(suite.scenario, rule):
        own, rival = (gauge.error(each, suite.examples_of(device)) for each in (model, other))
        ((rise,),) = judge([Limit(0, "max_rise", 0, any_units=True)], {0: rival}, {0: own})
        if not rise.passed:
            line = write_condition(rise, suite.scenario.task.names[device])
            found.append(
                f"{line.device} ({line.minuend} against {line.subtrahend} {gauge.unit}".rstrip()
                + ")"
            )
    return " and ".join(found)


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
