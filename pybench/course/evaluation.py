"""Predeclared evaluation: name the suite, the rule and the selection, and only then look."""

from collections import Counter

from msgspec.structs import replace

from pybench.course.exposure import exposure
from pybench.decision.entries import Declared, Evaluated, KnownSuite, Look
from pybench.decision.experiment import Experiment
from pybench.decision.gate import RULE
from pybench.decision.receipts import Receipt, gate
from pybench.decision.suites import Suite, identify
from pybench.errors import BenchError


def declare(
    experiment: Experiment, suite: Suite, receipt: Receipt | None = None, name: str = ""
) -> Declared:
    """Commit to measuring a frozen candidate, by default the latest, on `suite`. Shows nothing."""
    receipt = receipt or experiment.last_receipt
    if receipt is None or receipt.id not in experiment.history.frozen:
        raise BenchError("Freeze a selection in this experiment before declaring a suite.")
    if suite.scenario != experiment.scenario:
        raise BenchError(
            f"The suite is for {suite.scenario}, but this experiment is {experiment.scenario}."
        )
    suite = identify(suite)
    declaration = Declared(receipt.id, suite.identity, RULE, name or f"Suite {suite.identity[:8]}")
    experiment.store.remember(suite)
    return experiment.append(declaration)


def evaluate(experiment: Experiment, declaration: Declared) -> Receipt:
    """Look at a declared suite. Only a first look is more than development evidence."""
    return reveal(experiment, declaration, record_look(experiment, declaration))


def record_look(experiment: Experiment, declaration: Declared) -> Look:
    """The first half of `evaluate`, so that a caller can save the exposure before any result."""
    return experiment.store.look_at(_suite(experiment, declaration))


def reveal(
    experiment: Experiment, declaration: Declared, look: Look, *, saved: bool = True
) -> Receipt:
    """The second half of `evaluate`. A look that could not be saved is not counted as a first."""
    store, suite = experiment.store, _suite(experiment, declaration)
    if look.suite != suite.identity or any(done.look == look.id for done in store.of(Evaluated)):
        raise BenchError("Each result needs a look of its own at the declared suite.")
    others = store.looks - Counter({look.suite: look.results})
    first = saved and exposure(suite, store, others).first_look
    frozen = store.get(Receipt, declaration.receipt)
    receipt = gate(experiment.baseline, frozen.candidate.model, suite)
    receipt = replace(receipt, evidence="first-look" if first else "development")
    store.add(receipt)
    experiment.append(Evaluated(declaration.id, look.id, receipt.id))
    return receipt


def failures_of_active_model(experiment: Experiment) -> list[Receipt]:
    """The declared evaluations that the released candidate failed. They roll nothing back."""
    released = experiment.history.released
    return [
        receipt
        for receipts in experiment.history.evaluations.values()
        for receipt in receipts
        if released
        and not receipt.eligible
        and receipt.candidate.digest == released.candidate.digest
    ]


def _suite(experiment: Experiment, declaration: Declared) -> Suite:
    if declaration.id not in experiment.history.declarations:
        raise BenchError("That declaration is not in this experiment's history.")
    return experiment.store.get(KnownSuite, declaration.suite).suite
