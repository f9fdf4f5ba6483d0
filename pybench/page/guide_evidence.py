"""The guide's test set: declaring it, offering it under another name, and what users get on it."""

from typing import Literal

import numpy as np

from pybench.decision.entries import Declared, KnownSuite
from pybench.decision.experiment import Experiment
from pybench.decision.receipts import Receipt
from pybench.decision.suites import DEFAULT_CELLS
from pybench.errors import BenchError
from pybench.evidence.evaluation import declare
from pybench.maths.network import Array, predict
from pybench.page.evidence_page import declare_fresh, declare_sealed
from pybench.page.observations import RENAMED_FILE, last_release
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.page.task_picture import Points
from pybench.record import Record

_BADLY_WRONG = 1.0
"""A miss as large as the whole range of the old device's right answers."""


class DeclaredCases(Record, frozen=True):
    id: str
    name: str
    identity: str
    look: Literal["none", "first", "later"]


class UsersAnswers(Record, frozen=True):
    """How far a model's answers are from the right ones, on the old device."""

    close: Points
    wrong: Points
    largest: float
    """The largest miss of either model, so that the axis stays still over a rollback."""
    summary: str


class GuideEvidence(Record, frozen=True):
    declared: list[DeclaredCases]
    was_released: bool
    tested: UsersAnswers | None = None
    """Of the model that was declared. None until a test set has been looked at."""
    active: UsersAnswers | None = None


@request
def show_guide_evidence(session: Session) -> GuideEvidence:
    if (experiment := session.current) is None:
        return GuideEvidence([], False)
    declared = [_cases(experiment, each) for each in experiment.history.declarations.values()]
    was_released = last_release(experiment) is not None
    if (first := _first_result(experiment)) is None:
        return GuideEvidence(declared, was_released)
    _, result = first
    x, y = result.suite.examples("old")
    misses = np.abs(predict((result.candidate.parameters, experiment.active.parameters), x) - y)
    tested, active = (_users_answers(x, each, float(misses.max())) for each in misses)
    return GuideEvidence(declared, was_released, tested, active)


@request
def declare_test_set(session: Session) -> None:
    """Declare fresh cases or the sealed rows for the candidate, frozen first if it is not yet."""
    experiment = session.paused_experiment()
    receipt = experiment.last_receipt
    if receipt is None or receipt.candidate.digest != experiment.candidate.digest:
        experiment.freeze()
    if experiment.scenario.table:
        declare_sealed(session)
    else:
        declare_fresh(session, seed="", cells=str(DEFAULT_CELLS))


@request
def declare_renamed(session: Session) -> None:
    """Declare the cases that were already looked at, under the name of a new file."""
    experiment = session.paused_experiment()
    if (first := _first_result(experiment)) is None:
        raise BenchError("Look at a test set first.")
    store, (declared, _) = experiment.store, first
    suite = store.get(KnownSuite, declared.suite).suite
    declare(experiment, suite, store.get(Receipt, declared.receipt), RENAMED_FILE)


def _first_result(experiment: Experiment) -> tuple[Declared, Receipt] | None:
    history = experiment.history
    looked_at = (
        (history.declarations[key], results[0])
        for key, results in history.evaluations.items()
        if results
    )
    return next(looked_at, None)


def _cases(experiment: Experiment, declared: Declared) -> DeclaredCases:
    cases = declared.id, declared.name, declared.suite
    if not (results := experiment.history.evaluations[declared.id]):
        return DeclaredCases(*cases, "none")
    return DeclaredCases(*cases, "first" if results[0].evidence == "first-look" else "later")


def _users_answers(x: Array, misses: Array, largest: float) -> UsersAnswers:
    wrong = misses > _BADLY_WRONG
    return UsersAnswers(
        Points(x[~wrong].tolist(), misses[~wrong].tolist()),
        Points(x[wrong].tolist(), misses[wrong].tolist()),
        largest,
        f"{wrong.sum():,} of {len(x):,} answers miss by more than {_BADLY_WRONG:g}",
    )
