"""Records from elsewhere are recomputed on the way in, and left out if they are altered."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from pybench.decision import entries as e
from pybench.decision.findings import Finding, differences
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.gaps import find_gaps, name_of
from pybench.evidence.ledger import record_outside_look
from pybench.evidence.verify import check_entry
from pybench.record import Entry, Record

FREE_FORKS = 200
MAX_REPEATED_EVENTS = 1_000_000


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
    if accepted:
        check_forks([*workspace.store, *accepted.values()])
    added = workspace.add_entries(accepted.values())
    gaps = [gap for gap in find_gaps(workspace) if gap not in known]
    for entry in accepted.values():  # a result is an exposure, also when its look was cut out
        if isinstance(entry, Receipt) and not workspace.store.looks[entry.suite.identity]:
            record_outside_look(workspace.store, entry.suite)
    return Merged(added, refused, gaps)


def check_forks(entries: Iterable[Entry]) -> None:
    """Refuse histories that would take too long to follow: each fork repeats its experiment's."""
    events = [entry for entry in entries if isinstance(entry, e.Event)]
    followed = {event.previous for event in events}
    lengths = Counter(event.experiment for event in events)
    ends = Counter(event.experiment for event in events if event.id not in followed)
    forks = ends.total() - len(ends)
    repeated = sum((count - 1) * lengths[key] for key, count in ends.items())
    if forks > FREE_FORKS and repeated > MAX_REPEATED_EVENTS:
        raise BenchError(
            f"The histories have {forks:,} forks and gaps, which repeat {repeated:,} events; "
            f"past {FREE_FORKS} forks the limit is {MAX_REPEATED_EVENTS:,}."
        )
