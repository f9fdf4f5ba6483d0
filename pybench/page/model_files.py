"""The files of a gate on saved models. The browser stores them, and sends them when needed.

A workspace names them by content and never holds them, as on the command line.
"""

import hashlib
from collections.abc import Sequence
from typing import Literal

from pybench.errors import BenchError
from pybench.formats.contract_files import read_contract
from pybench.formats.versions import MB
from pybench.importers.grid_choices import GridChoices
from pybench.importers.grids import may_be_table
from pybench.models.case_tables import CaseFile, CaseLimits
from pybench.models.onnx_file import Signature, is_onnx, read_signature
from pybench.models.scoring import ModelUnderTest, columns_of
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.record import Record

MAX_FILE_BYTES = 50 * MB
"""Two models and a table are in Python's memory at once, and WebAssembly has little of it."""
PAGE_LIMITS = CaseLimits(MAX_FILE_BYTES, rows=200_000, cells=15_000_000)

_SAVED_MODELS = (".onnx", ".pkl", ".pickle", ".joblib", ".pt", ".pth", ".h5", ".keras")


class ModelFile(Record, frozen=True):
    name: str
    sha256: str
    size: int
    kind: Literal["model", "table", "contract"]
    signature: Signature | None = None


@request
def inspect_model_file(session: Session, file: UploadedFile) -> ModelFile:
    """A model that its file does not determine is refused here, before it is stored or run."""
    _check_size(file)
    about = file.name, hashlib.sha256(file.data).hexdigest(), len(file.data)
    name = file.name.lower()
    if name.endswith(".toml"):
        columns_of(read_contract(file.data))
        return ModelFile(*about, "contract")
    if name.endswith(_SAVED_MODELS) or is_onnx(file.data):
        return ModelFile(*about, "model", read_signature(file.data))
    if not may_be_table(file.data):
        raise BenchError("It is not an ONNX model, a table of cases or a contract.")
    return ModelFile(*about, "table")


def subject_of(file: UploadedFile) -> ModelUnderTest:
    _check_size(file)
    return ModelUnderTest.of_file(file.data, file.name)


def table_of(file: UploadedFile, expected: Sequence[str], choices: GridChoices) -> CaseFile:
    return CaseFile(file.data, file.name, expected, choices, PAGE_LIMITS)


def _check_size(file: UploadedFile) -> None:
    if len(file.data) > MAX_FILE_BYTES:
        raise BenchError(f"The page takes up to {MAX_FILE_BYTES // MB} MB. Use pybench gate.")
