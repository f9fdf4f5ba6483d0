"""Receipt files."""

from pybench.decision.receipts import Receipt
from pybench.files.documents import read_document, write_document


def read_receipt(data: bytes) -> Receipt:
    """Decode a receipt as it is stated. Only `verify` shows whether it recomputes."""
    return read_document(data, "pybench-receipt", Receipt)


def write_receipt(receipt: Receipt) -> bytes:
    """One file that holds everything needed to check the verdict, and no unspent sealed row."""
    scenario, tables = receipt.suite.scenario, []
    if scenario.data and scenario.data.table:
        spent = [*receipt.assessment.retained, scenario.link] * (
            receipt.suite.version == "sealed-v1"
        )
        tables.append(scenario.data.table.withholding_sealed(but=spent))
    return write_document(receipt, tables)
