"""Records from elsewhere are recomputed on the way in.

An audit finds what is altered and what is missing. It can never show that a history is complete:
whoever holds a file can cut its end off, or rebuild it whole.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from pybench.course.exposure import exposure
from pybench.decision import entries as e
from pybench.decision.findings import Finding, differences
from pybench.decision.gate import RULE
from pybench.decision.history import History
from pybench.decision.models import Model, train_baseline
from pybench.decision.receipts import Receipt, check_receipt
from pybench.decision.store import Store
from pybench.decision.suites import identify
from pybench.decision.workspace import Workspace
from pybench.maths.network import digest, same_parameters
from pybench.record import Entry, Record

_REFERENCES: dict[str, type[Entry]] = {
    "experiment": e.Setup,
    "previous": Entry,
    "run": e.Run,
    "receipt": Receipt,
    "suite": e.KnownSuite,
    "look": e.Look,
    "declaration": e.Declared,
}


class Merged(Record, frozen=True):
    added: int
    refused: list[Finding]
    """Why entries were left out: each altered field, and each clash with an entry held here."""
    gaps: list[Finding]
    """What is missing from, or does not fit, the histories that came in."""

    @property
    def findings(self) -> list[Finding]:
        return self.refused + self.gaps


def verify(receipt: Receipt) -> list[Finding]:
    """Every field of `receipt` that does not recompute from its arrays and its suite."""
    findings = check_receipt(receipt)
    if receipt.evidence == "first-look" and not findings:
        public = exposure(receipt.suite, Store())
        if not public.first_look:
            findings.append(_finding(receipt, "evidence", f"is stated as a first look. {public}"))
    return findings


def merge(workspace: Workspace, entries: Iterable[Entry]) -> Merged:
    """Add the entries that recompute. Nothing held is overwritten, and no count goes down."""
    known = {*audit_histories(workspace)}
    accepted: dict[str, Entry] = {}
    refused: list[Finding] = []
    for entry in entries:
        held = accepted.get(entry.id) or workspace.store.find(Entry, entry.id)
        if held is None or entry.continues(held):
            findings = _check_entry(entry)
            refused += findings
            if not findings:
                accepted[entry.id] = entry
        elif not held.continues(entry):
            stated = replace(entry, time=held.time)  # two ledgers meet the same suite at two times
            refused += differences(_name(entry), stated, held, exact=True)
    added = workspace.unite(accepted.values())
    gaps = [gap for gap in audit_histories(workspace) if gap not in known]
    for entry in accepted.values():  # a result is an exposure, also when its look was cut out
        if isinstance(entry, Receipt) and not workspace.store.looks[entry.suite.identity]:
            workspace.store.look_at(entry.suite)
    return Merged(added, refused, gaps)


def audit_histories(workspace: Workspace) -> list[Finding]:
    """Gaps, dangling references, and records that do not fit the history that holds them."""
    store = workspace.store
    findings = [finding for entry in store for finding in _dangling(entry, store)]
    for experiment in workspace.experiments:
        findings += _misfits(experiment.history, store)
    started = {event.run for event in store if isinstance(event, e.Started | e.Filed)}
    findings += [
        _finding(run, "id", "appears in no history")
        for run in store.of(e.Run)
        if run.id not in started
    ]
    return list(dict.fromkeys([*findings, *_false_first_looks(store)]))


def _check_entry(entry: Entry) -> list[Finding]:
    name = _name(entry)
    match entry:
        case Receipt():
            return verify(entry)
        case e.Setup() if not entry.baseline.imported:
            trained = train_baseline(entry.scenario, entry.seed)
            expected = replace(trained, digest=digest(entry.baseline.parameters))
            return differences(name, entry.baseline, expected, path="baseline")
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


def _check_digest(name: str, path: str, model: Model) -> list[Finding]:
    return differences(name, model.digest, digest(model.parameters), path=f"{path}.digest")


def _dangling(entry: Entry, store: Store) -> Iterator[Finding]:
    if isinstance(entry, e.Event | e.Run | e.Look):
        for field, kind in _REFERENCES.items():
            target = getattr(entry, field, None)
            if target is not None and store.find(kind, target) is None:
                yield _finding(entry, field, f"refers to {target}, which is missing or was refused")


def _misfits(history: History, store: Store) -> Iterator[Finding]:
    last = 0
    models: dict[str, Model] = {}
    for event in history.events:
        if event.number != last + 1:
            yield _finding(event, "number", f"follows event {last}: the history has a gap")
        last = event.number
        if isinstance(event, e.Released) and event.receipt in store and event.id in history.void:
            yield _finding(event, "receipt", f"is not honoured. {history.void[event.id]}")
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
                yield _finding(receipt, "suite", "is not this experiment's monitoring suite")
    for key, declaration in history.declarations.items():
        frozen = store.get(Receipt, declaration.receipt)
        for receipt in history.evaluations[key]:
            yield from _other_subject(history, receipt, frozen.candidate)
            if receipt.suite.identity != declaration.suite:
                yield _finding(receipt, "suite", "is not the suite that was declared")


def _other_start(setup: e.Setup, entry: Entry, model: Model) -> Iterator[Finding]:
    """Findings if `model` is said to be trained here, but by another experiment's recipe."""
    if recipe := model.own_recipe:
        start = setup.baseline.parameters if setup.baseline.imported else None
        if (recipe.scenario, recipe.seed, recipe.start) != (setup.scenario, setup.seed, start):
            yield _finding(entry, "recipe", "is not for its experiment's task, seed and baseline")


def _other_subject(
    history: History, receipt: Receipt | None, candidate: Model | None
) -> Iterator[Finding]:
    """Findings if `receipt` is not about this history's baseline and `candidate`."""
    if receipt is None:
        return
    baseline = history.setup.baseline
    if not same_parameters(receipt.baseline.parameters, baseline.parameters):
        yield _finding(receipt, "baseline", "is not the baseline of its experiment")
    elif baseline.imported and not receipt.baseline.imported:
        yield _finding(receipt, "baseline.imported", "is missing, but the baseline was imported")
    if candidate and receipt.candidate.parameters != candidate.parameters:
        yield _finding(receipt, "candidate", "is not the model that its history froze")


def _false_first_looks(store: Store) -> Iterator[Finding]:
    """First-look receipts for which the ledger, perhaps since merged, holds an earlier look."""
    for event in store.of(e.Evaluated):
        receipt, look = store.find(Receipt, event.receipt), store.find(e.Look, event.look)
        if not (receipt and look and receipt.evidence == "first-look"):
            continue
        if earlier := earlier_exposure(store, receipt, look):
            yield _finding(receipt, "evidence", f"is stated as a first look. {earlier}")


def earlier_exposure(store: Store, receipt: Receipt, look: e.Look) -> str | None:
    """What the ledger had shown of `receipt`'s suite before `look`, if that rules out a first."""
    before: Counter[str] = Counter()
    for other in store.of(e.Look):
        if other.time < look.time:
            before[other.suite] += other.results
    found = exposure(receipt.suite, store, before)
    return None if found.first_look else str(found)


def _name(entry: Entry) -> str:
    if isinstance(entry, e.Event):
        return (
            f"event {entry.number} ({entry.__struct_config__.tag}) of experiment {entry.experiment}"
        )
    return f"{entry.__struct_config__.tag} {entry.id}"


def _finding(entry: Entry, field: str, problem: str) -> Finding:
    return Finding(_name(entry), field, problem)
