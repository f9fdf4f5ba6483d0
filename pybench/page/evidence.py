"""Predeclared evaluations and the exposure ledger on the page."""

import os

from pybench.decision.entries import Declared, KnownSuite, Look
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store
from pybench.decision.suites import Suite, fresh_suite
from pybench.evidence.evaluation import (
    declare,
    evidence_title,
    first_look_warning,
    record_look,
    reveal,
)
from pybench.evidence.exposure import exposure
from pybench.files.suites import read_suite
from pybench.page.session import Request, Session, Upload
from pybench.page.view import frozen_card
from pybench.record import Record, Time
from pybench.typed_numbers import read_whole

_SOURCES = {"monitoring-v1": "Public grid", "fresh-v1": "Fresh draw", "imported-v1": "Imported"}


class Result(Record, frozen=True):
    receipt: str
    first_look: bool
    evidence: str
    verdict: Explanation
    warning: str | None
    """An earlier look that a merged ledger has brought to light since."""


class Declaration(Record, frozen=True):
    id: str
    time: Time
    name: str
    suite: str
    selection: str
    exposure: str
    state: str
    results: list[Result]


class LedgerLine(Record, frozen=True):
    suite: str
    task: str
    identity: str
    looks: int


class EvidenceView(Record, frozen=True):
    declarations: list[Declaration]
    ledger: list[LedgerLine]


class DeclareFresh(Request, frozen=True):
    """With no seed typed, one is drawn at random. Answers the declaration's ID."""

    seed: str
    cells: str

    def run(self, session: Session) -> str:
        seed = (
            read_whole("Suite seed", self.seed)
            if self.seed.strip()
            else int.from_bytes(os.urandom(4))
        )
        experiment = session.at_rest()
        suite = fresh_suite(experiment.scenario, seed, read_whole("Cells per device", self.cells))
        return declare(experiment, suite, name=f"Fresh suite, seed {seed}").id


class DeclareFile(Request, frozen=True):
    file: Upload

    def run(self, session: Session) -> str:
        suite = read_suite(self.file.data, session.experiment.scenario)
        return declare(session.at_rest(), suite, name=self.file.name).id


class RecordLook(Request, frozen=True):
    """Answers the look's ID and no result, so that the exposure is saved first."""

    declaration: str

    def run(self, session: Session) -> str:
        declaration = session.workspace.store.get(Declared, self.declaration)
        return record_look(session.at_rest(), declaration).id


class Reveal(Request, frozen=True):
    declaration: str
    look: str
    saved: bool

    def run(self, session: Session) -> Explanation:
        store = session.workspace.store
        declaration, look = store.get(Declared, self.declaration), store.get(Look, self.look)
        return reveal(session.at_rest(), declaration, look, saved=self.saved).explain()


class ShowEvidence(Request, frozen=True):
    def run(self, session: Session) -> EvidenceView:
        store, experiment = session.workspace.store, session.current
        return EvidenceView(
            [
                _declaration(experiment, d)
                for d in reversed(experiment.history.declarations.values())
            ]
            if experiment
            else [],
            [
                LedgerLine(_describe(k.suite), str(k.suite.scenario), k.id, store.looks[k.id])
                for k in store.of(KnownSuite)
            ],
        )


def _describe(suite: Suite) -> str:
    old, new = len(suite.examples("old").x), len(suite.examples("new").x)
    return f"{_SOURCES[suite.version]}, {old:,} old and {new:,} new cases"


def _declaration(experiment: Experiment, declared: Declared) -> Declaration:
    store = experiment.store
    suite = store.get(KnownSuite, declared.suite).suite
    frozen = frozen_card(experiment, store.get(Receipt, declared.receipt))
    return Declaration(
        declared.id,
        declared.time,
        declared.name,
        f"{_describe(suite)}, identity {suite.identity[:8]}",
        f"{frozen.name}, {frozen.updates}, digest {frozen.digest[:8]}",
        str(exposure(suite, store)),
        experiment.history.state_of(declared),
        [_result(store, receipt) for receipt in experiment.history.evaluations[declared.id]],
    )


def _result(store: Store, receipt: Receipt) -> Result:
    reason, title = first_look_warning(store, receipt), evidence_title(store, receipt)
    first = receipt.evidence == "first-look" and not reason
    return Result(receipt.id, first, title, receipt.explain(), reason)
