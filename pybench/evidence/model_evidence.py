"""The ledger of looks at the cases of saved models, and what does not fit their histories.

The cases are not in the workspace. For each table it keeps the least of the cases' fingerprints,
which are a random sample of them that every copy of a case agrees on.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from pybench.decision.entries import Look
from pybench.decision.model_history import model_histories
from pybench.decision.model_records import CaseSample, EarlierLooks, ModelGated, ModelReceipt
from pybench.decision.store import Store
from pybench.evidence.exposure import FIRST_LOOK_OVERLAP
from pybench.record import Entry

SAMPLE_SIZE = 8_192
_FEWEST_COMPARED = 60  # if none of 60 was seen, then with 95% confidence under 5% of all were
_GREATEST = 2**32 - 1


def sample_of(identity: str, fingerprints: NDArray[np.uint32]) -> CaseSample:
    """`fingerprints` are distinct and ascending."""
    kept = fingerprints[:SAMPLE_SIZE].astype("<u4").tobytes()
    return CaseSample(len(fingerprints), kept, id=identity)


def earlier_looks(sample: CaseSample, store: Store, looks: Mapping[str, int]) -> EarlierLooks:
    """Set `sample` against every table with `looks`, which counts results by identity."""
    own, limit, results = _numbers(sample), _reach(sample), 0
    seen = np.zeros(len(own), np.bool_)
    for other in store.of(CaseSample):
        if count := looks.get(other.id, 0):
            shared = np.isin(own, _numbers(other))
            results += count * bool(shared.any())
            seen |= shared
            limit = min(limit, _reach(other))
    compared = seen[own <= limit]
    if len(compared) < min(_FEWEST_COMPARED, len(own)):  # an earlier table was very much larger
        return EarlierLooks(results, 1.0 if seen.all() else None)
    return EarlierLooks(results, max(float(compared.mean()), float(seen.mean())))


def is_first_look(looks: EarlierLooks | None) -> bool:
    return looks is not None and looks.share is not None and looks.share < FIRST_LOOK_OVERLAP


def model_misfits(store: Store) -> Iterator[tuple[Entry, str, str]]:
    """Each entry that does not fit its history or the ledger, with the field and the problem."""
    for history in model_histories(store).values():
        last = 0
        for event in history.events:
            if event.number != last + 1:
                yield event, "number", f"follows event {last}: the history has a gap"
            if event.id in history.void:
                yield event, "kind", f"is not honoured. {history.void[event.id]}"
            last = event.number
    gated = {event.look: event for event in store.of(ModelGated)}
    before: Counter[str] = Counter()
    for look in store.of(Look) if gated else ():
        if look.id in gated:
            yield from _overstated(gated[look.id], look, store, before)
        before[look.suite] += look.results
    shown = {event.receipt for event in gated.values()}
    for receipt in store.of(ModelReceipt):
        if receipt.id not in shown:
            yield receipt, "id", "appears in no history"


def _overstated(
    event: ModelGated, look: Look, store: Store, before: Mapping[str, int]
) -> Iterator[tuple[Entry, str, str]]:
    receipt = store.find(ModelReceipt, event.receipt)
    sample = store.find(CaseSample, look.suite)
    if receipt and receipt.cases.identity != look.suite:
        yield receipt, "cases", "are not those of its look"
    elif (
        receipt
        and receipt.evidence == "first-look"
        and not (sample and is_first_look(earlier_looks(sample, store, before)))
    ):
        yield receipt, "evidence", "is stated as a first look, which this ledger does not confirm"


def _numbers(sample: CaseSample) -> NDArray[np.uint32]:
    return np.frombuffer(sample.fingerprints, "<u4")


def _reach(sample: CaseSample) -> int:
    """The fingerprint up to which `sample` holds every case."""
    numbers = _numbers(sample)
    return _GREATEST if len(numbers) >= sample.distinct else int(numbers[-1])
