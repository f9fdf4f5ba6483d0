"""Predeclared evaluation: name the suite, the rule and the selection, and only then look."""

from collections import Counter

from msgspec.structs import replace

from pybench.decision.assessment import measured_devices, retained_devices
from pybench.decision.entries import Declared, Evaluated, KnownSuite, Look
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import EVIDENCE_TITLES
from pybench.decision.receipts import Receipt
from pybench.decision.rules import Rule
from pybench.decision.store import Store
from pybench.decision.suites import Suite, identify
from pybench.errors import BenchError
from pybench.evidence.exposure import exposure
from pybench.evidence.ledger import first_look_warning, is_outside, look_order, record_outside_look
from pybench.wording import plural

FEW_CASES = 20


def declare(
    experiment: Experiment, suite: Suite, receipt: Receipt | None = None, name: str = ""
) -> Declared:
    """Commit to measuring a frozen candidate, by default the latest, on `suite`. Shows nothing."""
    receipt = receipt or experiment.last_receipt
    if receipt is None or receipt.id not in experiment.history.frozen:
        raise BenchError("Freeze a selection in this experiment before declaring a test set.")
    baseline_updates = experiment.scenario.baseline_updates  # which change no case
    if suite.scenario.data:
        suite = replace(suite, scenario=replace(suite.scenario, baseline_updates=baseline_updates))
    if suite.scenario != experiment.scenario:
        raise BenchError(
            f"The test set is for {suite.scenario}, but this experiment is {experiment.scenario}."
        )
    suite, rule, scenario = identify(suite), experiment.rule, experiment.scenario
    for device in retained_devices(scenario, rule):
        suite.examples_of(device)  # refuses now what could not be evaluated later
    declaration = Declared(receipt.id, suite.identity, rule, name or f"Suite {suite.identity[:8]}")
    experiment.store.remember(suite)
    return experiment.append(declaration)


def evaluate(experiment: Experiment, declaration: Declared) -> Receipt:
    """Look at a declared suite. Only a first look is more than development evidence."""
    return reveal(experiment, declaration, record_look(experiment, declaration))


def record_look(experiment: Experiment, declaration: Declared, *, stored: bool = True) -> Look:
    """The first half of `evaluate`, so that a caller can save the exposure before any result.

    A look that will not be `stored` could be forgotten and repeated, so it is never a first look.
    """
    store, suite = experiment.store, _suite(experiment, declaration)
    return store.look_at(suite) if stored else record_outside_look(store, suite)


def reveal(experiment: Experiment, declaration: Declared, look: Look) -> Receipt:
    """The second half of `evaluate`."""
    store, suite = experiment.store, _suite(experiment, declaration)
    if look.suite != suite.identity or look_order(store).has_result(look):
        raise BenchError("Each result needs a look of its own at the declared suite.")
    others = store.looks - Counter({look.suite: look.results})
    first = not is_outside(look) and exposure(suite, store, others).first_look
    frozen = store.get(Receipt, declaration.receipt)
    receipt = experiment.gate(frozen.candidate.model, suite)
    receipt = replace(receipt, evidence="first-look" if first else "development")
    store.add(receipt)
    experiment.append(Evaluated(declaration.id, look.id, receipt.id))
    return receipt


def failed_evaluations(experiment: Experiment, receipt: Receipt | None) -> list[Receipt]:
    """The declared evaluations that `receipt`'s candidate failed. They block and undo nothing."""
    return [
        result
        for results in experiment.history.evaluations.values()
        for result in results
        if receipt and not result.eligible and result.candidate.digest == receipt.candidate.digest
    ]


def evidence_title(store: Store, receipt: Receipt) -> str:
    """A receipt's evidence class, as far as this ledger bears it out."""
    if first_look_warning(store, receipt):
        return "stated as a first look, which this ledger does not confirm"
    title = EVIDENCE_TITLES[receipt.evidence]
    return f"first look: {title}" if receipt.evidence == "first-look" else title


def size_caution(suite: Suite, rule: Rule) -> str | None:
    """Return a caution if a device has too few different inputs for a verdict to mean much."""
    devices = measured_devices(suite.scenario, rule)
    fewest = min(len(set(suite.examples_of(device).x.tolist())) for device in devices)
    if fewest >= FEW_CASES:
        return None
    return (
        f"This test set measures a device at only {plural(fewest, 'input')}. "
        f"With fewer than {FEW_CASES}, a model can pass or fail by luck."
    )


def _suite(experiment: Experiment, declaration: Declared) -> Suite:
    if declaration.id not in experiment.history.declarations:
        raise BenchError("That declaration is not in this experiment's history.")
    suite = experiment.store.get(KnownSuite, declaration.suite).suite
    # A suite first met in a receipt's file may refer to a copy of the table without sealed rows,
    # and one first met in another experiment to a baseline of another length.
    return replace(suite, scenario=experiment.scenario)
