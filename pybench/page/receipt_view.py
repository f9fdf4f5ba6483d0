"""Opening a receipt, from the history or from a file. Either way it is recomputed first."""

from typing import Literal

from pybench.analysis.diagnosis import disagreement
from pybench.analysis.stopping import model_at
from pybench.decision.explanation import Explanation
from pybench.decision.receipts import Receipt, recompute
from pybench.evidence.evaluation import evidence_title, size_caution
from pybench.evidence.ledger import record_receipt_look
from pybench.evidence.verify import Reproduction, reproduce, verify
from pybench.formats.bench_files import read_receipt, write_receipt
from pybench.formats.file_names import file_name
from pybench.maths.recipes import Recipe
from pybench.page.active_model import release_warnings
from pybench.page.advice_view import AdviceView, receipt_advice
from pybench.page.cards import Card, baseline_card, card
from pybench.page.pictures import Weight, weights
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record, Time
from pybench.wording import plural


class OpenedReceipt(Record, frozen=True):
    """The recomputed receipt. `findings` says where the stored one differs from it."""

    id: str
    time: Time
    findings: list[str]
    verdict: Explanation
    advice: AdviceView
    rule: str
    evidence: str
    caution: str | None
    notes: list[str]
    selection: Literal["baseline", "candidate"]
    task: str
    suite: str
    suite_identity: str
    baseline: Card
    candidate: Card
    recipe: str | None
    """What the candidate is said to have been trained by, and what Reproduce runs."""
    weights: list[Weight]
    why_not_release: str | None
    release_warnings: list[str]


class Reproductions(Record, frozen=True):
    baseline: Reproduction
    candidate: Reproduction


@request
def open_receipt(session: Session, source: str | UploadedFile) -> OpenedReceipt:
    """`source` is a stored receipt's ID, or a file, which is checked and not stored."""
    stated = _receipt(session, source)
    true, experiment = recompute(stated), session.current
    evidence = evidence_title(session.workspace.store, true)
    if isinstance(source, UploadedFile):
        record_receipt_look(session.workspace.store, true)
    why_not = "Only a receipt of this experiment's history is released here."
    if experiment and isinstance(source, str):
        why_not = experiment.why_not_release(stated) or ""
    return OpenedReceipt(
        id=true.id,
        time=true.time,
        findings=[f"{finding.field} {finding.problem}" for finding in verify(stated)],
        verdict=true.explain(),
        advice=receipt_advice(true),
        rule=true.rule.title,
        evidence=evidence,
        notes=[*true.notes(), *filter(None, [disagreement(true.scenario)])],
        caution=size_caution(true.suite, true.rule),
        selection=true.selection,
        task=str(true.scenario),
        suite=true.suite.version,
        suite_identity=true.suite.identity,
        baseline=baseline_card(true.baseline, true.suite.scenario, true.lineage or None),
        candidate=card(true.candidate, true.candidate.label),
        recipe=_recipe_text(true.candidate.recipe) if true.candidate.recipe else None,
        weights=weights(true.baseline.parameters, true.candidate.parameters),
        why_not_release=why_not or None,
        release_warnings=release_warnings(session.workspace, experiment, true)
        if experiment and not why_not
        else [],
    )


@request
def inspect_receipt(session: Session, receipt: str) -> AdviceView:
    return receipt_advice(_receipt(session, receipt))


@request
def inspect_candidate(session: Session, update: int | None, run: str | None = None) -> AdviceView:
    """The candidate or a stored `run`, or the earlier `update` that the scrubber is on."""
    experiment = session.experiment.viewing(run) if run else session.experiment
    model = experiment.candidate
    if update is not None:
        model = model_at(experiment, update)
    return receipt_advice(experiment.gate(model))


@request
def download_receipt(session: Session, receipt: str) -> Download:
    stored = _receipt(session, receipt)
    name = file_name(f"receipt {stored.candidate.label} {stored.id[:8]}", ".json")
    return Download(name, write_receipt(stored))


@request
def reproduce_receipt(session: Session, source: str | UploadedFile) -> Reproductions:
    receipt = _receipt(session, source)
    return Reproductions(reproduce(receipt.baseline), reproduce(receipt.candidate))


@request
def reproduce_model(session: Session, role: Literal["candidate", "baseline"]) -> Reproduction:
    return reproduce(getattr(session.experiment, role))


def _recipe_text(recipe: Recipe) -> str:
    return f"{recipe.title}, seed {recipe.seed}, {plural(recipe.updates, 'training step')}"


def _receipt(session: Session, source: str | UploadedFile) -> Receipt:
    if isinstance(source, UploadedFile):
        return read_receipt(source.data, session.tables)
    return session.workspace.store.get(Receipt, source)
