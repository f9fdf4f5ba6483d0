"""Recomputing one record from what it holds."""

from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision.findings import Finding, differences
from pybench.decision.gate import RULE
from pybench.decision.models import Model, train_baseline
from pybench.decision.receipts import Receipt, check_receipt
from pybench.decision.store import Store
from pybench.decision.suites import identify
from pybench.evidence.exposure import exposure
from pybench.evidence.gaps import finding_on, name_of
from pybench.maths.network import digest
from pybench.maths.tasks import Scenario
from pybench.record import Entry

MAX_EVENT_NUMBER = 1_000_000


def verify(receipt: Receipt) -> list[Finding]:
    """Every field of `receipt` that does not recompute from its arrays and its suite."""
    findings = check_receipt(receipt)
    if not findings and (recipe := receipt.baseline.own_recipe):
        findings = _check_trained(
            name_of(receipt), receipt.baseline.model, receipt.scenario, recipe.seed
        )
    if receipt.evidence == "first-look" and not findings:
        public = exposure(receipt.suite, Store())
        if not public.first_look:
            findings.append(finding_on(receipt, "evidence", f"is stated as a first look. {public}"))
    return findings


def check_entry(entry: Entry) -> list[Finding]:
    """Every field of an entry from elsewhere that does not recompute."""
    name = name_of(entry)
    match entry:
        case e.Event() if entry.number > MAX_EVENT_NUMBER:
            return [finding_on(entry, "number", f"is past the limit of {MAX_EVENT_NUMBER:,}")]
        case Receipt():
            return verify(entry)
        case e.Setup() if not entry.baseline.imported:
            return _check_trained(name, entry.baseline, entry.scenario, entry.seed)
        case e.Setup():
            return _check_digest(name, "baseline", entry.baseline)
        case e.Run() | e.Adapted() | e.Progress():
            return _check_digest(name, "outcome.model", entry.outcome.model)
        case e.KnownSuite():
            suite = identify(entry.suite)
            return differences(name, entry, replace(entry, id=suite.identity, suite=suite))
        case e.Declared():
            return differences(name, entry.rule, RULE, path="rule", exact=True)
    return []


def _check_trained(name: str, baseline: Model, scenario: Scenario, seed: int) -> list[Finding]:
    """A baseline that is not marked as imported must be the one that its seed gives."""
    expected = replace(train_baseline(scenario, seed), digest=digest(baseline.parameters))
    return differences(name, replace(baseline, label=expected.label), expected, path="baseline")


def _check_digest(name: str, path: str, model: Model) -> list[Finding]:
    return differences(name, model.digest, digest(model.parameters), path=f"{path}.digest")
