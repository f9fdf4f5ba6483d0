"""Checking one record: recomputing it from what it holds, or retraining it from its recipe."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision.assessment import assess
from pybench.decision.findings import Finding, differences
from pybench.decision.lineage import Lineage
from pybench.decision.model_records import ModelReceipt, check_arithmetic
from pybench.decision.models import Model, train, train_baseline
from pybench.decision.receipts import Receipt, check_receipt
from pybench.decision.rules import Rule, true_rule
from pybench.decision.store import Store
from pybench.decision.suites import identify, monitoring_suite
from pybench.evidence.exposure import exposure
from pybench.evidence.gaps import finding_on, name_of
from pybench.evidence.links import broken_receipts
from pybench.maths.network import NAMES, digest, same_parameters
from pybench.maths.tasks import Scenario
from pybench.record import Entry, Record

MAX_EVENT_NUMBER = 1_000_000


def verify(receipt: Receipt) -> list[Finding]:
    """Every field of `receipt` that does not recompute from its arrays and its suite."""
    findings = _check_measured(receipt)
    if receipt.evidence == "first-look" and not findings:
        public = exposure(receipt.suite, Store())
        if not public.first_look:
            findings.append(finding_on(receipt, "evidence", f"is stated as a first look. {public}"))
    return findings


def verify_chain(receipts: Sequence[Receipt]) -> list[Finding]:
    """Recompute one receipt for each link, and check that each continues the one before."""
    return [*(finding for each in receipts for finding in verify(each)), *broken_receipts(receipts)]


def check_entry(entry: Entry) -> list[Finding]:
    """Every field of an entry from elsewhere that does not recompute."""
    name = name_of(entry)
    match entry:
        case e.Event() if entry.number > MAX_EVENT_NUMBER:
            return [finding_on(entry, "number", f"is past the limit of {MAX_EVENT_NUMBER:,}")]
        case Receipt():  # a first look that the ledger denies is flagged as a gap, and kept
            return _check_measured(entry)
        case ModelReceipt():
            return check_arithmetic(entry)
        case e.Setup(lineage=Lineage() as lineage):
            return differences(
                name, entry.baseline, lineage.served[-1].model, path="baseline", exact=True
            ) or _check_lineage(name, lineage, entry.scenario, entry.rule)
        case e.Setup() if not entry.baseline.imported:
            return _check_trained(name, entry.baseline, entry.scenario, entry.seed)
        case e.Setup():
            return _check_digest(name, "baseline", entry.baseline)
        case e.Run() | e.Adapted() | e.Progress():
            return _check_digest(name, "outcome.model", entry.outcome.model)
        case e.KnownSuite():
            suite = identify(entry.suite)
            return differences(name, entry, replace(entry, id=suite.identity, suite=suite))
        case e.KnownTable():
            return differences(name, entry.id, entry.table.content_digest, path="id")
        case e.Declared():
            return differences(name, entry.rule, true_rule(entry.rule), path="rule", exact=True)
    return []


def _check_measured(receipt: Receipt) -> list[Finding]:
    name, findings = name_of(receipt), check_receipt(receipt)
    if not findings and receipt.lineage:
        return _check_lineage(name, receipt.lineage, receipt.scenario, receipt.rule)
    if not findings and (recipe := receipt.baseline.own_recipe):
        return _check_trained(name, receipt.baseline.model, receipt.scenario, recipe.seed)
    return findings


def _check_lineage(name: str, lineage: Lineage, scenario: Scenario, rule: Rule) -> list[Finding]:
    """The first model must be a baseline, and each later one the same or eligible in its link."""
    first, findings = lineage.served[0].model, list[Finding]()
    if recipe := first.own_recipe:
        path = "lineage.served[0].model"
        findings += _check_trained(name, first, scenario.first_link, recipe.seed, path)
    for link, served in enumerate(lineage.served):
        path, before = f"lineage.served[{link}].model", lineage.served[link - 1].model
        findings += _check_digest(name, path, served.model)
        if link and served.receipt is None:
            findings += differences(name, served.model, before, path=path, exact=True)
        elif link:
            suite = monitoring_suite(replace(scenario, link=link, ended=lineage.ended_by(link)))
            found = assess(before.parameters, served.model.parameters, suite, rule, lineage)
            if not found.verdict.eligible:
                findings.append(Finding(name, path, f"was not eligible in link {link}"))
    return findings


def _check_trained(
    name: str, baseline: Model, scenario: Scenario, seed: int, path: str = "baseline"
) -> list[Finding]:
    """A baseline that is not marked as imported must be the one that its seed gives."""
    expected = replace(train_baseline(scenario, seed), digest=digest(baseline.parameters))
    return differences(name, replace(baseline, label=expected.label), expected, path=path)


def _check_digest(name: str, path: str, model: Model) -> list[Finding]:
    return differences(name, model.digest, digest(model.parameters), path=f"{path}.digest")


class Reproduction(Record, frozen=True):
    status: Literal["reproduced", "differs", "no recipe"]
    largest_difference: float | None
    summary: str


def reproduce(model: Model) -> Reproduction:
    """Run `model`'s recipe here, and compare the parameters within 1e-9."""
    if model.recipe is None:
        return Reproduction("no recipe", None, "No recipe: there is nothing to retrain.")
    if not model.recipe.scenario.has_data:
        summary = f"No recipe that can be run: the data of {model.recipe.scenario} is not here."
        return Reproduction("no recipe", None, summary)
    outcome = train(model.recipe)
    retrained = outcome.model.parameters
    gaps = [abs(a - b) for a, b in zip(model.parameters, retrained, strict=True)]
    gap = max(gaps)
    if outcome.diverged_at:
        summary = f"Differs: the recipe diverges at step {outcome.diverged_at}."
        return Reproduction("differs", gap, summary)
    if not same_parameters(model.parameters, retrained):
        summary = (
            f"Differs: the recipe gives other parameters, {NAMES[gaps.index(gap)]} by {gap:.3g}."
        )
        return Reproduction("differs", gap, summary)
    start = " from the array that it states" if model.recipe.start else ""
    return Reproduction(
        "reproduced",
        gap,
        f"Reproduced: the recipe gives these parameters{start}. "
        "That does not show who ran it, when, or that no other runs were tried.",
    )
