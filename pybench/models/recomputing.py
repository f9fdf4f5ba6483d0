"""Finding the files of a receipt by their content, and running them again."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from pybench.decision.findings import Finding
from pybench.decision.model_records import (
    ROLES,
    ModelReceipt,
    SavedModel,
    check_arithmetic,
    check_recomputed,
)
from pybench.errors import BenchError
from pybench.importers.grid_choices import GridChoices
from pybench.models.measuring import is_path, load_model, measure_models, open_cases
from pybench.record import Record


class Recomputation(Record, frozen=True):
    """If anything is `missing`, only the arithmetic from the stated metrics was checked."""

    findings: list[Finding]
    missing: list[str]
    recomputed: ModelReceipt | None = None

    @property
    def confirmed(self) -> bool:
        return not (self.findings or self.missing)


def verify_models(
    receipt: ModelReceipt, files: Sequence[Any] = (), folder: str | Path = "."
) -> Recomputation:
    """Run a receipt's models on its cases again, and compare.

    Its paths are taken from `folder`. `files` are further files or folders, or a data frame.
    """
    folder, missing = Path(folder), []
    files = [each for given in files for each in _within(given, receipt)]
    found = {role: find_model(getattr(receipt, role), folder, files) for role in ROLES}
    for role, path in found.items():
        if path is None:
            missing.append(f"the {role}, {getattr(receipt, role)}")
    tables = [each for each in files if not (is_path(each) and is_model_path(Path(each)))]
    tables = [each for each in tables if not is_path(each) or Path(each) not in found.values()]
    tables += list(_places(receipt.cases.path, folder))
    cases = f"the cases, {receipt.cases.label} ({receipt.cases.identity[:12]})"
    if missing or not tables:
        return Recomputation(check_arithmetic(receipt), missing + [cases] * (not tables))
    baseline, candidate = (load_model(path, folder) for path in found.values())
    why = ""
    for given in tables:
        try:
            choices = msgspec.convert(receipt.cases.reading, GridChoices)
            table = open_cases(given, receipt.contract, folder, choices)
            fresh, _ = measure_models(baseline, candidate, receipt.contract, table)
        except (BenchError, msgspec.ValidationError) as error:
            why = why or str(error).rstrip(".")
            continue
        if fresh.cases.identity == receipt.cases.identity:
            return Recomputation(check_recomputed(receipt, fresh), [], fresh)
        why = why or f"{table.label} holds other cases"
    return Recomputation(check_arithmetic(receipt), [f"{cases}: {why}"])


def find_model(model: SavedModel, folder: Path, files: Sequence[Any] = ()) -> Path | None:
    """A file with `model`'s digest: where it was, among `files`, or renamed in the same folder."""
    if model.sha256 is None or model.path is None:
        return None
    given = [Path(each) for each in files if is_path(each)]
    beside = sorted((folder / model.path).parent.glob("*.onnx"))
    for path in (*_places(model.path, folder), *given, *beside):
        if path.is_file() and path.stat().st_size == model.size and digest_of(path) == model.sha256:
            return path
    return None


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_model_path(path: Path) -> bool:
    return path.suffix.lower() == ".onnx"


def _within(given: Any, receipt: ModelReceipt) -> list[Any]:
    """A folder stands for its models, and for its file that has the name of the cases."""
    if not (is_path(given) and Path(given).is_dir()):
        return [given]
    files = sorted(path for path in Path(given).iterdir() if path.is_file())
    return [path for path in files if is_model_path(path) or path.name == receipt.cases.label]


def _places(recorded: str | None, folder: Path) -> Iterator[Path]:
    """The files that `recorded` may mean. A receipt is often saved away from where it was made."""
    if recorded:
        paths = (folder / recorded, Path(recorded), folder / Path(recorded).name)
        yield from {path.resolve(): path for path in paths if path.is_file()}.values()
