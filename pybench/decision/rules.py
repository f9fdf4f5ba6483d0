"""What an experiment is judged under: a built-in rule, or a declared contract on its devices.

The built-in limits never change. They are for teaching, and are not calibrated safety standards.
"""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from pybench.decision.contracts import BUILT_IN_NAMES, Contract
from pybench.decision.gate import Group, Limit, Scores, Verdict, judge, limits_in
from pybench.errors import BenchError
from pybench.record import Record
from pybench.wording import quote

MAX_REGRESSION = Decimal("0.02")
MIN_IMPROVEMENT = Decimal("0.01")


class Rule(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Two limits on the MSE in the network's units, or else a `contract`: see `Rule.of`."""

    name: str
    max_regression: float | None = None
    min_improvement: float | None = None
    keeps_every_device: bool = False
    """In a chain: whether every supported device is kept, and not only the previous one."""
    contract: Contract | None = None
    identity: str = ""
    """The contract's. In a decoded rule it is a claim."""
    devices: tuple[str, ...] = ()
    """The contract's name for each device, in order, so that new labels leave it in force."""

    def __post_init__(self) -> None:
        if self.contract:
            _check_fit(self.contract, self.devices)
        elif self.max_regression is None or self.min_improvement is None:
            raise BenchError("A rule needs max_regression and min_improvement, or a contract.")

    @classmethod
    def of(cls, contract: Contract, devices: Sequence[str]) -> "Rule":
        return cls(contract.name, None, None, True, contract, contract.identity, tuple(devices))

    @property
    def title(self) -> str:
        return self.contract.title if self.contract else self.name

    def names_in(self, devices: Sequence[str]) -> dict[str, str]:
        """The present name of each device that has been renamed since the contract was declared."""
        return {was: now for was, now in zip(self.devices, devices, strict=True) if was != now}

    def limits(self, kept: Sequence[Group] = ("old",), new: Group = "new") -> list[Limit]:
        """The limits on these devices, the kept ones first. A contract needs their numbers."""
        if self.contract is None:
            rise, fall = self.max_regression or 0.0, self.min_improvement or 0.0
            return [*(Limit(each, "max_rise", rise) for each in kept), Limit(new, "min_fall", fall)]
        if isinstance(new, str):
            raise BenchError("A contract needs two models and a suite. Four scores will not do.")
        stated = limits_in(self.contract)
        return [
            replace(limit, group=device)
            for device in (*kept, new)
            for limit in stated
            if limit.group == self.devices[int(device)]
            and (limit.kind == "min_fall") == (device == new)
        ]


RULE = Rule(BUILT_IN_NAMES[0], float(MAX_REGRESSION), float(MIN_IMPROVEMENT))
EVERY_DEVICE_RULE = Rule(BUILT_IN_NAMES[1], RULE.max_regression, RULE.min_improvement, True)
RULES = {rule.name: rule for rule in (RULE, EVERY_DEVICE_RULE)}


def rule_named(name: str) -> Rule:
    if name not in RULES:
        raise BenchError(f"Unknown rule {name[:60]!r}. Known: {', '.join(RULES)}.")
    return RULES[name]


def true_rule(stated: Rule) -> Rule:
    """The rule as a record should state it, given only its contract or else its name."""
    if stated.contract:
        return Rule.of(stated.contract, stated.devices)
    return RULES.get(stated.name, RULE)


def decide(baseline: Scores, candidate: Scores, rule: Rule = RULE) -> Verdict:
    """The verdict on one candidate, from the four errors."""
    return judge(rule.limits(), baseline.by_group, candidate.by_group)[0].verdict


def _check_fit(contract: Contract, devices: tuple[str, ...]) -> None:
    """Each device is learned and then kept. The first is only kept, and the last only learned."""
    if contract.metric == "error-rate" or contract.cases:
        key = "[cases]" if contract.cases else "The metric error-rate"
        raise BenchError(f"{key} is for saved models of other tools, and not for this task.")
    contract.check_groups(devices)
    if len(set(devices)) < len(devices):
        raise BenchError("Two devices have the same name.")
    for key, named, wanted, but in (
        ("keep", [each.group for each in contract.keep], devices[:-1], "newest"),
        ("improve", [each.group for each in contract.improve], devices[1:], "oldest"),
    ):
        for device in devices:
            if (device in named) != (device in wanted):
                fault = "has" if device in named else "lacks"
                raise BenchError(
                    f"The contract {fault} a [[{key}]] table for {quote(device)}. "
                    f"It needs one for each device but the {but}."
                )
