"""Records from elsewhere are recomputed on the way in, and left out if they are altered."""

from collections.abc import Iterable

from msgspec.structs import replace

from pybench.course.exposure import exposure
from pybench.course.gaps import find_gaps, finding_on, name_of
from pybench.decision import entries as e
from pybench.decision.findings import Finding, differences
from pybench.decision.gate import RULE
from pybench.decision.models import Model, train_baseline
from pybench.decision.receipts import Receipt, check_receipt
from pybench.decision.store import Store
from pybench.decision.suites import identify
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.maths.network import digest
from pybench.maths.scenarios import Scenario
from pybench.record import Entry, Record

MAX_LOOSE_ENDS = 200
MAX_EVENT_NUMBER = 1_000_000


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
    if not findings and (recipe := receipt.baseline.own_recipe):
        findings = _check_trained(
            name_of(receipt), receipt.baseline.model, receipt.scenario, recipe.seed
        )
    if receipt.evidence == "first-look" and not findings:
        public = exposure(receipt.suite, Store())
        if not public.first_look:
            findings.append(finding_on(receipt, "evidence", f"is stated as a first look. {public}"))
    return findings


def merge(workspace: Workspace, entries: Iterable[Entry]) -> Merged:
    """Add the entries that recompute. Nothing held is overwritten, and no count goes down."""
    known = {*find_gaps(workspace)}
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
            refused += differences(name_of(entry), stated, held, exact=True)
    if _loose_ends([*workspace.store, *accepted.values()]) > max(
        MAX_LOOSE_ENDS, _loose_ends(workspace.store)
    ):
        raise BenchError(f"Its histories would have more than {MAX_LOOSE_ENDS} forks and gaps.")
    added = workspace.unite(accepted.values())
    gaps = [gap for gap in find_gaps(workspace) if gap not in known]
    for entry in accepted.values():  # a result is an exposure, also when its look was cut out
        if isinstance(entry, Receipt) and not workspace.store.looks[entry.suite.identity]:
            workspace.store.look_at(entry.suite)
    return Merged(added, refused, gaps)


def _loose_ends(entries: Iterable[Entry]) -> int:
    """How many chains of events end, beyond one for each experiment. Each may be a history."""
    events = [entry for entry in entries if isinstance(entry, e.Event)]
    ends = {event.id for event in events} - {event.previous for event in events}
    return len(ends) - len({event.experiment for event in events if event.id in ends})


def _check_entry(entry: Entry) -> list[Finding]:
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
