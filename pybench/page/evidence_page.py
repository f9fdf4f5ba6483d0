"""Predeclared evaluations and the exposure ledger on the page."""

import os

from pybench.decision.entries import Declared, KnownSuite, Look
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import EVIDENCE_TITLES, Explanation
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store
from pybench.decision.suites import Suite, fresh_suite, sealed_suite
from pybench.evidence.evaluation import declare, evidence_title, record_look, reveal, size_caution
from pybench.evidence.exposure import CaseSet, describe, exposure, known_cases, public_cases
from pybench.evidence.ledger import exposure_before, first_look_warning, is_outside, look_order
from pybench.importers.grid_choices import PROPOSED, GridChoices
from pybench.page.active_model import frozen_card
from pybench.page.history_list import one_page
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.page.view import Listed
from pybench.record import Record, Time
from pybench.typed_numbers import read_whole

_LATER_RESULTS = 3
_LATEST_FREEZES = 20


class EvaluationResult(Record, frozen=True):
    receipt: str
    first_look: bool
    title: str
    note: str | None
    """Why this was no first look."""
    warning: str | None
    """Set if merged work shows that there was another look at these cases."""


class Declaration(Record, frozen=True):
    id: str
    time: Time
    name: str
    suite: str
    identity: str
    candidate: str
    digest: str
    state: str
    caution: str | None
    exposure: str | None
    """What has been seen of the suite, for as long as there is no result."""
    looks: int
    """The ledger's count for these cases."""
    verdict: Explanation | None
    """Every look at one declaration measures the same candidate on the same cases."""
    results: list[EvaluationResult]
    """The first, and the latest few."""
    results_left_out: int


class LedgerLine(Record, frozen=True):
    suite: str
    task: str
    identities: list[str]
    looks: int


class Sealed(Record, frozen=True):
    """The one fresh suite of a task from measurements."""

    description: str
    spent: bool
    withheld: bool
    """Whether this copy of the task lacks the sealed rows, as an assignment's does."""


class EvidenceView(Record, frozen=True):
    public_cases: str
    sealed: Sealed | None
    frozen: list[Listed]
    """The candidates that can be declared, the latest freeze first."""
    declarations: list[Declaration]
    pages: int
    ledger: list[LedgerLine]


@request
def declare_fresh(session: Session, seed: str, cells: str, receipt: str | None = None) -> str:
    """With no seed typed, one is drawn at random. Answers the declaration's ID."""
    number = read_whole("Test set seed", seed) if seed.strip() else int.from_bytes(os.urandom(4))
    suite = fresh_suite(session.experiment.scenario, number, read_whole("Cells per device", cells))
    return _declare(session, suite, receipt, f"Fresh test set, seed {number}")


@request
def declare_sealed(session: Session, receipt: str | None = None) -> str:
    suite = sealed_suite(session.experiment.scenario)
    return _declare(session, suite, receipt, "Sealed rows")


@request
def declare_file(
    session: Session, file: UploadedFile, receipt: str | None = None, grid: GridChoices = PROPOSED
) -> str:
    from pybench.importers.suite_reader import read_suite  # slow to import

    suite = read_suite(file.data, session.experiment.scenario, grid)
    return _declare(session, suite, receipt, file.name)


@request
def begin_look(session: Session, declaration: str, stored: bool = True) -> str:
    """Answers the look's ID and no result, so that the exposure is saved first.

    `stored` is false in a browser that stores nothing.
    """
    declared = session.workspace.store.get(Declared, declaration)
    return record_look(session.paused_experiment(), declared, stored=stored).id


@request
def reveal_look(session: Session, declaration: str, look: str) -> Explanation:
    store = session.workspace.store
    declared, recorded = store.get(Declared, declaration), store.get(Look, look)
    return reveal(session.paused_experiment(), declared, recorded).explain()


@request
def show_evidence(session: Session, page: int = 0) -> EvidenceView:
    store, experiment = session.workspace.store, session.current
    ledger = [_ledger_line(store, cases) for cases in known_cases(store).sets if cases.suites]
    scenario, rule, sealed = session.controls.scenario, session.rule, None
    if table := scenario.table:
        suite, rows = sealed_suite(scenario), table.devices[scenario.link].sealed
        spent = not exposure(suite, store, rule=rule).first_look
        sealed = Sealed(describe(suite, rule), spent, withheld=isinstance(rows, str))
    public = public_cases(scenario.task)
    if experiment is None:
        return EvidenceView(public, sealed, [], [], 1, ledger)
    shown, pages = one_page(list(experiment.history.declarations.values()), page)
    declarations = [_declaration(experiment, declared) for declared in shown]
    frozen = _frozen_choices(experiment)
    return EvidenceView(public, sealed, frozen, declarations, pages, ledger)


def _declare(session: Session, suite: Suite, receipt: str | None, name: str) -> str:
    frozen = session.workspace.store.get(Receipt, receipt) if receipt else None
    return declare(session.paused_experiment(), suite, frozen, name).id


def _frozen_choices(experiment: Experiment) -> list[Listed]:
    frozen, released = experiment.history.frozen, experiment.history.released
    active = [released.id] if released and released.id in frozen else []
    choices = []
    for key in dict.fromkeys([*list(reversed(frozen))[:_LATEST_FREEZES], *active]):
        receipt = experiment.store.get(Receipt, key)
        state = "released" if key in active else receipt.explain().headline.lower()
        choices.append(Listed(key, f"{_candidate(experiment, receipt)} ({state})"))
    return choices


def _candidate(experiment: Experiment, receipt: Receipt) -> str:
    card = frozen_card(experiment, receipt)
    return f"{card.name}, {card.updates}"


def _ledger_line(store: Store, cases: CaseSet) -> LedgerLine:
    identities = [suite.identity for suite in cases.suites]
    looks = sum(store.looks[identity] for identity in identities)
    return LedgerLine(cases.description, cases.scenario.title, identities, looks)


def _declaration(experiment: Experiment, declared: Declared) -> Declaration:
    store, results = experiment.store, experiment.history.evaluations[declared.id]
    suite, frozen = (
        store.get(KnownSuite, declared.suite).suite,
        store.get(Receipt, declared.receipt),
    )
    cases = known_cases(store).set_of(declared.suite)
    shown = results[:1] + results[1:][-_LATER_RESULTS:]
    return Declaration(
        id=declared.id,
        time=declared.time,
        name=declared.name,
        suite=describe(suite, experiment.rule),
        identity=suite.identity,
        candidate=_candidate(experiment, frozen),
        digest=frozen.candidate.digest,
        state=experiment.history.state_of(declared),
        caution=size_caution(suite, experiment.rule),
        exposure=None if results else str(exposure(suite, store)),
        looks=_ledger_line(store, cases).looks,
        verdict=results[0].explain() if results else None,
        results=[_result(store, cases, each, explained=each is results[0]) for each in shown],
        results_left_out=len(results) - len(shown),
    )


def _result(store: Store, cases: CaseSet, receipt: Receipt, *, explained: bool) -> EvaluationResult:
    order, warning = look_order(store), first_look_warning(store, receipt)
    first, look = receipt.evidence == "first-look" and not warning, order.look_of(receipt)
    title, note = evidence_title(store, receipt), None
    if look and receipt.evidence == "development":
        number = 1 + sum(order.results_before(look, suite.identity) for suite in cases.suites)
        title = f"look {number:,}: {EVIDENCE_TITLES['development']}"
        if is_outside(look):
            note = "This look could not be stored, so it does not count as a first look."
        elif explained and not (earlier := exposure_before(store, receipt.suite, look)).first_look:
            note = str(earlier)
    return EvaluationResult(receipt.id, first, title[0].upper() + title[1:], note, warning)
