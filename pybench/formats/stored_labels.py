"""Giving stored receipts the right labels, where the same rows were imported under several."""

from msgspec.structs import replace

from pybench.codec import Decoder, data_in
from pybench.decision.entries import Evaluated, Frozen, Setup
from pybench.decision.receipts import Receipt
from pybench.decision.suites import Suite
from pybench.record import Entry


def with_suite(receipt: Receipt, known: Suite) -> Receipt:
    """An imported suite is stored once, with the labels of the first experiment that met it."""
    ours, theirs = receipt.scenario.table, known.scenario.table
    relabelled = ours and theirs and ours.labels_digest != theirs.labels_digest
    if relabelled and receipt.scenario.data == known.scenario.data:
        known = replace(known, scenario=replace(known.scenario, data=receipt.scenario.data))
    return replace(receipt, suite=known)


class ReceiptLabels:
    """Before version 3 a receipt did not name its labels, so it is given its experiment's."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._on_tables: dict[str, Setup | Receipt] = {}

    def note(self, entry: Entry) -> None:
        if isinstance(entry, Setup | Receipt) and entry.scenario.data:
            self._on_tables[entry.id] = entry
        elif isinstance(entry, Frozen | Evaluated):
            setup, receipt = map(self._on_tables.get, (entry.experiment, entry.receipt))
            table = setup.scenario.table if setup else None
            # An imported suite is shared with other receipts, and stays as it is.
            if table and isinstance(receipt, Receipt) and not receipt.suite.cases:
                for data in data_in(receipt):
                    if data.table and data.identity == table.identity:
                        data.table = self._decoder.table(table.identity, table.labels_digest)
