"""Receipts: everything needed to check one verdict, in one immutable record."""

from typing import Literal

from msgspec.structs import asdict, replace

from pybench.decision.explanation import Evidence, Explanation, explain
from pybench.decision.findings import Finding, differences
from pybench.decision.gate import RULE, Condition, Rule, Scores, decide
from pybench.decision.models import Model
from pybench.decision.suites import Suite, identify, monitoring_suite, score
from pybench.maths.network import digest
from pybench.maths.recipes import CONTROL
from pybench.maths.tasks import Scenario
from pybench.record import Entry


class ScoredModel(Model, frozen=True, kw_only=True):
    old_mse: float
    new_mse: float

    @property
    def scores(self) -> Scores:
        return Scores(self.old_mse, self.new_mse)

    @property
    def model(self) -> Model:
        return Model(**{name: getattr(self, name) for name in Model.__struct_fields__})


class Receipt(Entry, frozen=True, kw_only=True, tag="receipt"):
    format: Literal["pybench-receipt"] = "pybench-receipt"
    version: Literal[1] = 1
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

    def explain(self) -> Explanation:
        return explain(self.baseline.scores, self.candidate.scores)


def gate(baseline: Model, candidate: Model, suite: Suite | None = None) -> Receipt:
    """Measure two models and apply the rule, by default on the default scenario's public grid.

    Only the arrays and the suite are inputs. No stored score is ever read.
    """
    suite = suite or monitoring_suite(Scenario.named())
    if (recipe := baseline.own_recipe) and (
        recipe.updates or recipe.start or recipe.settings != CONTROL
    ):
        baseline = baseline.as_import()  # no seed gives it as a baseline
    before, after = _scored(baseline, suite), _scored(candidate, suite)
    verdict = decide(before.scores, after.scores)
    return Receipt(
        eligible=verdict.eligible,
        selection="candidate" if verdict.eligible else "baseline",
        evidence="development",
        rule=RULE,
        retention=verdict.retention,
        improvement=verdict.improvement,
        scenario=suite.scenario,
        suite=suite,
        baseline=before,
        candidate=after,
    )


def recompute(receipt: Receipt) -> Receipt:
    """The receipt as it should read, given only its two arrays and its suite's cases."""
    suite = identify(receipt.suite)
    evidence = "development" if suite.version == "monitoring-v1" else receipt.evidence
    fresh = gate(receipt.baseline.model, receipt.candidate.model, suite)
    return replace(fresh, id=receipt.id, time=receipt.time, evidence=evidence)


def check_receipt(receipt: Receipt) -> list[Finding]:
    """Every field that does not recompute. Thresholds must match exactly."""
    name = f"receipt {receipt.id}"
    findings = differences(name, receipt.rule, RULE, path="rule", exact=True)
    findings += differences(name, replace(receipt, rule=RULE), recompute(receipt))
    for role, model in (("baseline", receipt.baseline), ("candidate", receipt.candidate)):
        if model.own_recipe:
            path = f"{role}.recipe.scenario"
            findings += differences(name, model.own_recipe.scenario, receipt.scenario, path=path)
    return findings


def _scored(model: Model, suite: Suite) -> ScoredModel:
    true = {"digest": digest(model.parameters), **asdict(score(model.parameters, suite))}
    return ScoredModel(**{**asdict(model), **true})
