"""The receipt of a gate on saved models, as a file."""

from pybench.decision.model_records import ModelReceipt
from pybench.formats import documents

MODEL_RECEIPT = "pybench-model-receipt"


def read_model_receipt(data: bytes) -> ModelReceipt:
    """Decode a receipt as it is stated. Only `verify_models` shows whether it recomputes."""
    return documents.read_document(data, MODEL_RECEIPT, ModelReceipt)


def write_model_receipt(receipt: ModelReceipt) -> bytes:
    return documents.write_document(MODEL_RECEIPT, receipt)
