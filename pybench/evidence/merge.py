"""Records from elsewhere are recomputed on the way in, and left out if they are altered."""

from collections.abc import Iterable

from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision.findings import Finding, differences
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.gaps import find_gaps, name_of
from pybench.evidence.verify import check_entry
from pybench.record import Entry, Record

MAX_LOOSE_ENDS = 200


class Merged(Record, frozen=True):
    added: int
    refused: list[Finding]
    """Why entries were left out: each altered field, and each clash with an entry held here."""
    gaps: list[Finding]
    """What is missing from, or does not fit, the histories that came in."""

    @property
    def findings(self) -> list[Finding]:
        return self.refused + self.gaps


def merge(workspace: Workspace, entries: Iterable[Entry]) -> Merged:
    """Add the entries that recompute. Nothing held is overwritten, and no count goes down."""
    known = {*find_gaps(workspace)}
    accepted: dict[str, Entry] = {}
    refused: list[Finding] = []
    for entry in entries:
        held = accepted.get(entry.id) or workspace.store.find(Entry, entry.id)
        if held is None or entry.continues(held):
            findings = check_entry(entry)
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
    added = workspace.add_entries(accepted.values())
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
