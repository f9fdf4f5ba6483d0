"""The gate for saved models, and the workspace file that keeps its record between jobs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from pybench.decision.contracts import Contract
from pybench.decision.findings import Finding
from pybench.decision.model_records import ROLES, ModelReceipt, SavedModel
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.formats.contract_files import MAX_CONTRACT_BYTES, read_contract
from pybench.formats.disk import locked, naming, read_file, replace_file
from pybench.formats.documents import format_of
from pybench.formats.versions import misplaced
from pybench.formats.workspace_files import open_workspace, read_workspace_file, write_workspace
from pybench.importers.grid_choices import PROPOSED, GridChoices
from pybench.models.measuring import load_model, measure_models, open_cases
from pybench.models.model_experiment import ModelExperiment
from pybench.models.recomputing import verify_models
from pybench.wording import listing, quote


class ModelWorkspace:
    """A workspace file. Every action reads it afresh, and changes it under a lock.

    `experiment` is an ID, and is needed only if the file holds several experiments on models.
    """

    def __init__(self, path: str | Path, experiment: str | None = None) -> None:
        self.path = Path(path)
        self.folder = self.path.resolve().parent
        self._wanted = experiment
        self.gaps: list[Finding] = []
        """What was missing from the file's histories when it was last read."""

    def __repr__(self) -> str:
        return f"<ModelWorkspace {self.path}>"

    def read(self) -> ModelExperiment:
        """The experiment as it now stands. Changing what is returned does not change the file."""
        return self._existing(self._open())

    def gate(
        self,
        baseline: Any,
        candidate: Any,
        contract: Contract | str | Path,
        cases: Any,
        *,
        reason: str = "",
        choices: GridChoices = PROPOSED,
    ) -> ModelReceipt:
        """`gate_models`, on the record. The first call declares the baseline and the contract."""
        contract = _contract(contract)
        models = load_model(baseline, self.folder), load_model(candidate, self.folder)
        for role, (subject, _) in zip(ROLES, models, strict=True):
            if subject.model.sha256 is None:
                raise BenchError(
                    f"A workspace knows a model by its file. Save the {role} as ONNX first."
                )
        # Refuse before the long part. Another job may write meanwhile, so this is asked again.
        self._declared(self._open(new=True), models[0].subject.model, contract, reason)
        table = open_cases(cases, contract, self.folder, choices)
        receipt, sample = measure_models(*models, contract, table)
        with self._changing(new=True) as workspace:
            experiment = self._declared(workspace, receipt.baseline, contract, reason)
            experiment.record(receipt, sample)
            return experiment.freeze()

    def release(
        self, receipt: ModelReceipt | str | None = None, files: Sequence[Any] = ()
    ) -> ModelReceipt:
        """Run a receipt's files again and make its candidate active: by default the last one's."""
        experiment = self.read()
        stated = _receipt(experiment, receipt.id if isinstance(receipt, ModelReceipt) else receipt)
        experiment.check_releasable(stated)
        checked = verify_models(stated, files, self.folder)
        if checked.recomputed is None:
            raise BenchError(
                f"A release is recomputed from its files. Not found: {'; '.join(checked.missing)}. "
                "Give what is missing with --files, or in Python with release(files=[...])."
            )
        with self._changing() as workspace:
            self._existing(workspace).release(stated, checked.recomputed)
        return stated

    def roll_back(self) -> SavedModel:
        """Withdraw the last release, and return the model that is active again."""
        with self._changing() as workspace:
            experiment = self._existing(workspace)
            experiment.roll_back()
        return experiment.active

    def _declared(
        self, workspace: Workspace, baseline: SavedModel, contract: Contract, reason: str
    ) -> ModelExperiment:
        if not (self._wanted or ModelExperiment.all_in(workspace.store)):
            return ModelExperiment.declare(workspace.store, baseline, contract)
        experiment = self._existing(workspace)
        experiment.check_baseline(baseline)
        experiment.use_contract(contract, reason)
        return experiment

    def _existing(self, workspace: Workspace) -> ModelExperiment:
        held = ModelExperiment.all_in(workspace.store)
        found = [each for each in held if self._wanted in (None, each.id)]
        if not held:
            raise BenchError(f"{self.path} holds no saved models. Run the gate with it first.")
        if len(found) != 1:
            fault = "several experiments" if found else f"no experiment {quote(self._wanted)}"
            listed = listing([f"{e.id} ({e.contract.name}, {e.active.label} active)" for e in held])
            raise BenchError(f"{self.path} holds {fault}. Choose an experiment: {listed}.")
        return found[0]

    def _open(self, *, new: bool = False) -> Workspace:
        return self._parsed(self._bytes(new))

    def _bytes(self, new: bool) -> bytes | None:
        return None if new and not self.path.exists() else read_file(self.path)

    def _parsed(self, data: bytes | None) -> Workspace:
        workspace = Workspace()
        if data is not None:
            with naming(self.path):
                merged = open_workspace(data, workspace)
                if merged.refused:  # writing the rest back would delete these entries
                    raise BenchError(f"An entry is damaged or was altered. {merged.refused[0]}")
            self.gaps = merged.gaps
        return workspace

    @contextmanager
    def _changing(self, *, new: bool = False) -> Iterator[Workspace]:
        """The workspace, which is written back unless the block raises."""
        if not new:
            read_file(self.path)  # so that a mistyped path gets no lock or folder
        with locked(self.path):
            data = self._bytes(new)
            workspace = self._parsed(data)
            if data is not None and format_of(data) == "pybench-submission":
                raise misplaced("pybench-submission", "pybench-workspace")
            yield workspace
            place = None if data is None else read_workspace_file(data).place
            replace_file(self.path, write_workspace(workspace, place))


def gate_models(
    baseline: Any,
    candidate: Any,
    contract: Contract | str | Path,
    cases: Any,
    *,
    choices: GridChoices = PROPOSED,
) -> ModelReceipt:
    """Run two models on the cases, and apply the contract. No score is ever taken from outside.

    A model is the path of an ONNX file, a fitted estimator or a function. `cases` is the path of a
    table, or a data frame. To keep a record, use `ModelWorkspace.gate`.
    """
    contract, folder = _contract(contract), Path()
    models = load_model(baseline, folder), load_model(candidate, folder)
    return measure_models(*models, contract, open_cases(cases, contract, folder, choices))[0]


def _contract(given: Contract | str | Path) -> Contract:
    """The contract without any account of changes, which only a workspace can give."""
    if isinstance(given, Contract):
        return replace(given, changes=())
    data = read_file(Path(given), MAX_CONTRACT_BYTES)
    with naming(given):
        return read_contract(data)


def _receipt(experiment: ModelExperiment, receipt_id: str | None) -> ModelReceipt:
    if receipt_id is None and experiment.last_receipt:
        return experiment.last_receipt
    if receipt_id is None or receipt_id not in experiment.history.receipts:
        named = f"receipt {quote(receipt_id)}" if receipt_id else "frozen receipt"
        raise BenchError(f"This experiment has no {named}.")
    return experiment.history.receipts[receipt_id]
