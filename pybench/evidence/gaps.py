"""What is missing from a workspace's histories, or does not fit them.

This can never show that a history is complete: whoever holds a file can cut its end off, or
rebuild it whole.
"""

from collections.abc import Iterator
from types import UnionType

from pybench.decision import entries as e
from pybench.decision.findings import Finding
from pybench.decision.history import History
from pybench.decision.model_records import CaseSample, ModelReceipt, ModelSetup
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store
from pybench.decision.workspace import Workspace
from pybench.evidence.ledger import first_look_warning
from pybench.evidence.links import broken_links
from pybench.evidence.model_evidence import model_misfits
from pybench.maths.network import same_parameters
from pybench.record import Entry

_REFERENCES: dict[str, type[Entry] | UnionType] = {
    "experiment": e.Setup | ModelSetup,
    "previous": Entry,
    "run": e.Run,
    "receipt": Receipt | ModelReceipt,
    "suite": e.KnownSuite | CaseSample,
    "look": e.Look,
    "declaration": e.Declared,
    "restores": e.Released,
}


def find_gaps(workspace: Workspace) -> list[Finding]:
    """Gaps, dangling references, and records that do not fit the history that holds them."""
    store = workspace.store
    findings = [finding for entry in store for finding in _dangling(entry, store)]
    for experiment in workspace.experiments:
        findings += _misfits(experiment.history, store)
    started = {event.run for event in store if isinstance(event, e.Started | e.Filed)}
    findings += [
        finding_on(run, "id", "appears in no history")
        for run in store.of(e.Run)
        if run.id not in started
    ]
    findings += [
        finding_on(receipt, "evidence", f"is stated as a first look. {reason}")
        for receipt in store.of(Receipt)
        if (reason := first_look_warning(store, receipt))
    ]
    findings += [finding_on(*misfit) for misfit in model_misfits(store)]
    return list(dict.fromkeys([*findings, *broken_links(workspace)]))


def _dangling(entry: Entry, store: Store) -> Iterator[Finding]:
    if isinstance(entry, e.Event | e.Run | e.Look):
        for field, kind in _REFERENCES.items():
            target = getattr(entry, field, None)
            if target is not None and not isinstance(store.find(Entry, target), kind):
                yield finding_on(
                    entry, field, f"refers to {target}, which is missing or was refused"
                )


def _misfits(history: History, store: Store) -> Iterator[Finding]:
    last = 0
    models: dict[str, Model] = {}
    for event in history.events:
        if event.number != last + 1:
            yield finding_on(event, "number", f"follows event {last}: the history has a gap")
        last = event.number
        if isinstance(event, e.Released) and event.receipt in store and event.id in history.void:
            yield finding_on(event, "receipt", f"is not honoured. {history.void[event.id]}")
        elif isinstance(event, e.Started | e.Filed) and (run := store.find(e.Run, event.run)):
            models[run.id] = run.outcome.model
            yield from _other_start(history.setup, run, run.outcome.model)
        elif isinstance(event, e.Adapted):
            models[event.run] = event.outcome.model
            yield from _other_start(history.setup, event, event.outcome.model)
        elif isinstance(event, e.Frozen):
            yield from _other_subject(
                history, store.find(Receipt, event.receipt), models.get(event.run)
            )
            if (receipt := store.find(Receipt, event.receipt)) and receipt.suite != history.suite:
                yield finding_on(receipt, "suite", "is not this experiment's validation set")
    for key, declaration in history.declarations.items():
        frozen = store.get(Receipt, declaration.receipt)
        for receipt in history.evaluations[key]:
            yield from _other_subject(history, receipt, frozen.candidate)
            if receipt.suite.identity != declaration.suite:
                yield finding_on(receipt, "suite", "is not the suite that was declared")


def _other_start(setup: e.Setup, entry: Entry, model: Model) -> Iterator[Finding]:
    """Findings if `model` is said to be trained here, but by another experiment's recipe."""
    if recipe := model.own_recipe:
        stated = recipe.scenario, recipe.seed, recipe.start
        if stated != (setup.scenario, setup.seed, setup.start):
            yield finding_on(entry, "recipe", "is not for its experiment's task, seed and baseline")


def _other_subject(
    history: History, receipt: Receipt | None, candidate: Model | None
) -> Iterator[Finding]:
    """Findings if `receipt` is not about this history's baseline and `candidate`."""
    if receipt is None:
        return
    baseline = history.setup.baseline
    if not same_parameters(receipt.baseline.parameters, baseline.parameters):
        yield finding_on(receipt, "baseline", "is not the baseline of its experiment")
    elif baseline.imported and not receipt.baseline.imported:
        yield finding_on(receipt, "baseline.imported", "is missing, but the baseline was imported")
    if candidate and receipt.candidate.parameters != candidate.parameters:
        yield finding_on(receipt, "candidate", "is not the model that its history froze")
    elif candidate and receipt.candidate.recipe != candidate.recipe:
        yield finding_on(receipt, "candidate.recipe", "is not that of the model that was frozen")


def name_of(entry: Entry) -> str:
    if isinstance(entry, e.Event):
        return (
            f"event {entry.number} ({entry.__struct_config__.tag}) of experiment {entry.experiment}"
        )
    return f"{entry.__struct_config__.tag} {entry.id}"


def finding_on(entry: Entry, field: str, problem: str) -> Finding:
    return Finding(name_of(entry), field, problem)
