"""Gating and releasing saved models, which the page runs in a worker of their own.

Each job yields what to feed a model and is sent its outputs. It records nothing before its last
step, so a job that is refused or stopped leaves the workspace as it was.
"""

from collections.abc import Generator
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from pybench.decision.contracts import Contract
from pybench.decision.model_records import CaseSample, ModelReceipt, Role
from pybench.errors import BenchError
from pybench.formats.disk import naming
from pybench.importers.grid_choices import GridChoices
from pybench.models.model_experiment import ModelExperiment
from pybench.models.scoring import ModelBatch, Scoring, columns_of
from pybench.page.jobs import JobStep
from pybench.page.model_files import subject_of, table_of
from pybench.page.model_form import ModelForm, contract_of, experiment_named
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.record import Record

R = TypeVar("R")

_READING_SHARE = 0.5
"""The part of the progress bar that stands for reading the table."""


class FeedTensor(Record, frozen=True):
    type: str
    """A NumPy type, or "string". onnxruntime has the same names."""
    shape: tuple[int, ...]
    data: bytes
    """Numbers, in little-endian order."""
    texts: list[str]

    @classmethod
    def of(cls, array: NDArray[Any]) -> "FeedTensor":
        if array.dtype == object:
            return cls("string", array.shape, b"", array.ravel().tolist())
        return cls(array.dtype.name, array.shape, array.tobytes(), [])

    def array(self) -> NDArray[Any]:
        if self.type == "string":
            return np.array(self.texts, object).reshape(self.shape)
        return np.frombuffer(self.data, self.type).reshape(self.shape)


class FeedBatch(Record, frozen=True):
    """Run the model of `role` on each of `feeds`, and send back its `output` for each."""

    role: Role
    feeds: list[dict[str, FeedTensor]]
    output: str


class RunProgress(Record, frozen=True):
    share: float
    batch: FeedBatch | None = None


class BatchOutputs(Record, frozen=True):
    outputs: list[FeedTensor]
    failure: str | None
    """What the runtime said, if it could not load or run the model."""


class GateFiles(Record, frozen=True):
    baseline: UploadedFile
    candidate: UploadedFile
    cases: UploadedFile


class Gated(Record, frozen=True):
    experiment: str
    receipt: str


ModelJob = Generator[RunProgress, BatchOutputs, R]


@request
def gate_model_files(
    session: Session,
    experiment: str | None,
    files: GateFiles,
    grid: GridChoices,
    form: ModelForm | None,
    runtime: str,
) -> ModelJob[Gated]:
    """Without `experiment`, declare a new one. Without `form`, use the contract in force."""
    known = experiment_named(session, experiment) if experiment else None
    history, reason = known.history if known else None, form.reason if form else ""
    if history and form is None:
        contract = history.contract
    else:
        contract = contract_of(form or ModelForm(), history)
    if known:
        known.check_baseline(subject_of(files.baseline).model)
        known.history.admit(contract, reason)
    receipt, sample = yield from _measure(session, files, grid, contract, runtime)
    if experiment:
        target = experiment_named(session, experiment)  # another tab may have acted meanwhile
        target.check_baseline(receipt.baseline)
        target.use_contract(contract, reason)
    else:
        target = ModelExperiment.declare(session.workspace.store, receipt.baseline, contract)
    return Gated(target.id, target.record(receipt, sample).id)


@request
def release_model(
    session: Session, experiment: str, receipt: str, files: GateFiles, runtime: str
) -> ModelJob[None]:
    """Run the receipt's files again, and release its candidate if they give the same result."""
    stated = session.workspace.store.get(ModelReceipt, receipt)
    experiment_named(session, experiment).check_releasable(stated)
    grid = msgspec.convert(stated.cases.reading, GridChoices)
    found, _ = yield from _measure(session, files, grid, stated.contract, runtime)
    if found.cases.identity != stated.cases.identity:
        raise BenchError(
            f"{files.cases.name} holds other cases than the receipt’s. "
            f"Add {stated.cases.label} as it was then."
        )
    experiment_named(session, experiment).release(stated, found)


@request
def send_model_outputs(session: Session, job: str, answer: BatchOutputs) -> JobStep:
    """The next step of either job."""
    return session.jobs.step(job, answer)


def _measure(
    session: Session, files: GateFiles, grid: GridChoices, contract: Contract, runtime: str
) -> ModelJob[tuple[ModelReceipt, CaseSample]]:
    workspace, columns = session.workspace, columns_of(contract)
    subjects = subject_of(files.baseline), subject_of(files.candidate)
    with naming(files.cases.name):
        table = table_of(files.cases, [columns.group, columns.target, *columns.inputs], grid)
    scoring = Scoring(contract, *subjects, table.headings)
    reading = table.read(contract, scoring.kinds)
    try:
        while True:
            with naming(files.cases.name):
                rows = next(reading)
            yield RunProgress(_READING_SHARE * rows / max(rows, table.length, 1))
    except StopIteration as end:
        cases, source = end.value
    batches = scoring.batches(cases, source, runtime)
    try:
        batch = next(batches)
        while True:
            share = _READING_SHARE + (1 - _READING_SHARE) * batch.done / (2 * len(cases))
            answer = yield RunProgress(share, _for_page(batch))
            if answer.failure is not None:
                with scoring.blaming(batch.role):
                    said = " ".join(answer.failure.split())[:400]
                    raise BenchError(f"The page’s onnxruntime cannot run it: {said}")
            batch = batches.send([each.array() for each in answer.outputs])
    except StopIteration as end:
        result: tuple[ModelReceipt, CaseSample] = end.value
    if session.workspace is not workspace:
        raise BenchError("Another workspace was opened meanwhile. Run it again.")
    return result


def _for_page(batch: ModelBatch) -> FeedBatch:
    feeds = [{name: FeedTensor.of(array) for name, array in feed.items()} for feed in batch.feeds]
    return FeedBatch(batch.role, feeds, batch.output)
