"""Receipts: everything needed to check one verdict, in one immutable record."""

from typing import Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, force_setattr, replace

from pybench.decision.assessment import (
    Assessment,
    DeviceErrors,
    assess,
    has_promises,
    measured_devices,
)
from pybench.decision.contracts import Contract
from pybench.decision.explanation import Evidence, Explanation
from pybench.decision.findings import Finding, differences
from pybench.decision.gate import Condition, Scores
from pybench.decision.lineage import Lineage, Promise
from pybench.decision.models import Model
from pybench.decision.rules import Rule, true_rule
from pybench.decision.suites import Suite, identify, monitoring_suite
from pybench.decision.task_rules import rule_of, under
from pybench.errors import BenchError
from pybench.maths.network import digest, same_parameters
from pybench.maths.recipes import CONTROL
from pybench.maths.tasks import Scenario
from pybench.record import Displayed, Entry


class ScoredModel(Model, frozen=True, kw_only=True):
    old_mse: float
    new_mse: float

    @property
    def scores(self) -> Scores:
        return Scores(self.old_mse, self.new_mse)

    @property
    def model(self) -> Model:
        return Model(**{name: getattr(self, name) for name in Model.__struct_fields__})


class Receipt(Entry, Displayed, frozen=True, kw_only=True, tag="receipt"):
    architecture: Literal["tanh-1-4-1"] = "tanh-1-4-1"
    eligible: bool
    selection: Literal["baseline", "candidate"]
    evidence: Evidence
    rule: Rule
    retention: Condition
    improvement: Condition
    scenario: Scenario
    suite: Suite
    baseline: ScoredModel
    candidate: ScoredModel
    lineage: Lineage | UnsetType = UNSET
    promises: tuple[Promise, ...] | UnsetType = UNSET
    """Where the rule measures every supported device. `retention` is then the worst of them."""
    groups: tuple[DeviceErrors, ...] | UnsetType = UNSET
    """Under a contract. `retention` and `improvement` are then in its units too."""

    def __post_init__(self) -> None:
        rule = rule_of(self.suite.scenario, self.rule)
        if self.scenario == self.suite.scenario:
            force_setattr(self, "scenario", under(self.scenario, rule))
        measured = measured_devices(self.suite.scenario, rule) if rule.contract else []
        if [each.group for each in self.groups or ()] != [rule.devices[d] for d in measured]:
            raise BenchError("The groups are not those that the receipt’s rule measures.")
        if self.lineage is not UNSET:
            self.lineage.check(self.suite.scenario, self.baseline)
        elif has_promises(self.suite.scenario, self.rule):
            raise BenchError(f"A later link under {self.rule.title} needs its lineage.")
        if self.rule.keeps_every_device and self.suite.version == "imported-v1":
            for device in self.suite.scenario.supported:
                self.suite.examples_of(device)  # refuses a device that it has no cases for
        if any(
            promise.device not in self.suite.scenario.supported for promise in self.promises or ()
        ):
            raise BenchError("A promise is for a device that is not supported.")

    def __repr__(self) -> str:
        verdict = self.explain()
        return (
            f"<Receipt {self.id}: {self.candidate.label}, {verdict.headline.lower()} under "
            f"{self.rule.title} (regression {verdict.retention.value}, "
            f"improvement {verdict.improvement.value})>"
        )

    @property
    def assessment(self) -> Assessment:
        scores = self.baseline.scores, self.candidate.scores
        stated = self.promises or (), self.groups or ()
        return Assessment(self.suite.scenario, self.rule, *scores, *stated)

    def explain(self) -> Explanation:
        return self.assessment.explain()

    def notes(self) -> list[str]:
        """Lines to show with the verdict: how its terms changed, and where the models come from."""
        notes = self.rule.contract.history() if self.rule.contract else []
        notes += self.lineage.notes(self.suite.scenario) if self.lineage else []
        recipe, trained = self.candidate.own_recipe, self.baseline.own_recipe
        if recipe and recipe.start:
            elsewhere = not same_parameters(recipe.start, self.baseline.parameters)
        else:
            elsewhere = bool(recipe and trained and recipe.seed != trained.seed)
        return notes + ["The candidate’s recipe does not start from this baseline."] * elsewhere


def gate(
    baseline: Model,
    candidate: Model,
    suite: Suite | None = None,
    rule: Rule | Contract | None = None,
    lineage: Lineage | None = None,
) -> Receipt:
    """Measure two models and apply a rule, by default the one that the suite's task carries.

    The usual suite is the default scenario's public grid. Only the arrays and the suite are
    inputs. No stored score is ever read.
    """
    suite = suite or monitoring_suite(Scenario.named())
    rule = rule_of(suite.scenario, rule)
    if lineage:
        lineage.check(suite.scenario, baseline)
        baseline = lineage.served[-1].model
    elif (recipe := baseline.own_recipe) and (
        recipe.updates or recipe.start or recipe.settings != CONTROL or suite.scenario.link > 1
    ):
        baseline = baseline.as_import()  # no seed gives it as a baseline
    found = assess(baseline.parameters, candidate.parameters, suite, rule, lineage)
    verdict = found.verdict
    return Receipt(
        eligible=verdict.eligible,
        selection="candidate" if verdict.eligible else "baseline",
        evidence="development",
        rule=rule,
        retention=verdict.retention,
        improvement=verdict.improvement,
        scenario=suite.scenario,
        suite=suite,
        baseline=_scored(baseline, found.baseline),
        candidate=_scored(candidate, found.candidate),
        lineage=lineage or UNSET,
        promises=found.promises or UNSET,
        groups=found.groups or UNSET,
    )


def recompute(receipt: Receipt) -> Receipt:
    """The receipt as it should read, given only its arrays, its cases and its rule."""
    suite, rule = identify(receipt.suite), true_rule(receipt.rule)
    evidence = "development" if suite.version == "monitoring-v1" else receipt.evidence
    models = receipt.baseline.model, receipt.candidate.model
    fresh = gate(*models, suite, rule, receipt.lineage or None)
    return replace(fresh, id=receipt.id, time=receipt.time, evidence=evidence)


def check_receipt(receipt: Receipt) -> list[Finding]:
    """Every field that does not recompute. Thresholds must match exactly."""
    name, true = f"receipt {receipt.id}", recompute(receipt)
    findings = differences(name, receipt.rule, true.rule, path="rule", exact=True)
    scale = true.assessment.gauge.scale

    def unit(field: str) -> float:
        """A contract's numbers are confirmed as closely as they would be in the network's units."""
        return scale if field.startswith("groups") or field.endswith(".value") else 1

    findings += differences(name, replace(receipt, rule=true.rule), true, unit=unit)
    trained_here = {"candidate": receipt.candidate}
    if not receipt.lineage:
        trained_here = {"baseline": receipt.baseline, **trained_here}
    for role, model in trained_here.items():
        if model.own_recipe:
            path = f"{role}.recipe.scenario"
            findings += differences(name, model.own_recipe.scenario, receipt.scenario, path=path)
    return findings


def _scored(model: Model, scores: Scores) -> ScoredModel:
    return ScoredModel(**{**asdict(model), "digest": digest(model.parameters), **asdict(scores)})
