"""Measuring two models under a contract, without running them.

`Scoring.batches` yields what to feed and is sent the outputs, so the caller can run a model at
once or in another worker.
"""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybench.decision.contracts import CaseColumns, Contract
from pybench.decision.model_records import (
    ROLES,
    TOLERANCE,
    CaseSample,
    CaseSource,
    ModelReceipt,
    Role,
    SavedModel,
    with_verdict,
)
from pybench.errors import BenchError
from pybench.evidence.model_evidence import sample_of
from pybench.models.cases import Cases
from pybench.models.feeds import Feed, Feeder, check_same_inputs, check_same_width
from pybench.models.metrics import Answers, answers_from, group_results
from pybench.models.onnx_file import Signature, read_signature
from pybench.wording import listing, quote

_VALUES_AT_ONCE = 262_144
_CASES_AT_ONCE = 8_192
_RUNS_AT_ONCE = 256


class ModelUnderTest(NamedTuple):
    """A model to measure: what identifies it, and what it takes and gives."""

    model: SavedModel
    signature: Signature

    @classmethod
    def of_file(cls, data: bytes, name: str, path: str | None = None) -> "ModelUnderTest":
        signature = read_signature(data)
        model = SavedModel(name, hashlib.sha256(data).hexdigest(), len(data), path or name)
        return cls(model, signature)


class ModelBatch(NamedTuple):
    """Run the model of `role` on each of `feeds`, and send back its `output` for each."""

    role: Role
    feeds: list[Feed]
    output: str
    done: int
    """How many predictions have been made so far, of two for each case."""


Outputs = Sequence[NDArray[Any]]


def columns_of(contract: Contract) -> CaseColumns:
    if contract.cases is None:
        raise BenchError(
            "The contract has no [cases] table, which names the group, target and inputs. "
            "pybench contract drafts one."
        )
    return contract.cases


class Scoring:
    """Two models that fit a contract and a table's headings. Others are refused here."""

    def __init__(
        self,
        contract: Contract,
        baseline: ModelUnderTest,
        candidate: ModelUnderTest,
        headings: Sequence[str],
    ) -> None:
        columns = columns_of(contract)
        self.contract = contract
        self._subjects: dict[Role, ModelUnderTest] = {"baseline": baseline, "candidate": candidate}
        self._feeders: dict[Role, Feeder] = {}
        self._outputs: dict[Role, str] = {}
        check_same_width(baseline.signature, candidate.signature)
        for role, (model, signature) in self._subjects.items():
            with self.blaming(role):
                others = [name for name in headings if name != columns.target]
                self._feeders[role] = Feeder(signature, columns.inputs, others)
                wanted = columns.output if model.sha256 else None  # an object has one output
                self._outputs[role] = _output(signature, wanted)
        self.kinds = check_same_inputs(*self._feeders.values())
        """The columns that the models take, and how to read each."""

    @contextmanager
    def blaming(self, role: Role) -> Iterator[None]:
        """Name the model in a refusal."""
        try:
            yield
        except BenchError as error:
            named = f"The {role}, {self._subjects[role].model.label}"
            raise BenchError(f"{named}: {error}") from error.__cause__

    def batches(
        self, cases: Cases, source: CaseSource, runtime: str
    ) -> Generator[ModelBatch, Outputs, tuple[ModelReceipt, CaseSample]]:
        """Give a receipt, which is not stored, and what a ledger keeps of its cases."""
        for role in ROLES:
            with self.blaming(role):
                self._feeders[role].check(cases)
        answers: dict[Role, Answers] = {}
        for number, role in enumerate(ROLES):
            with self.blaming(role):
                outputs = yield from self._predict(role, cases, number * len(cases))
                answers[role] = answers_from(outputs, cases, self.contract)
        unjudged = ModelReceipt(
            eligible=False,
            selection="baseline",
            evidence="development",
            contract=self.contract,
            baseline=self._subjects["baseline"].model,
            candidate=self._subjects["candidate"].model,
            cases=source,
            groups=group_results(answers, cases, self.contract),
            conditions=(),
            runtime=runtime,
        )
        return with_verdict(unjudged), sample_of(source.identity, cases.fingerprints())

    def _predict(
        self, role: Role, cases: Cases, done: int
    ) -> Generator[ModelBatch, Outputs, NDArray[Any]]:
        feeder = self._feeders[role]
        size = max(1, min(_CASES_AT_ONCE, _VALUES_AT_ONCE // len(self.kinds)))
        if feeder.batch:
            size = feeder.batch * max(1, min(_RUNS_AT_ONCE, size // feeder.batch))
        spans = [range(at, min(at + size, len(cases))) for at in range(0, len(cases), size)]
        parts: list[NDArray[Any]] = []
        for rows in (*spans, spans[0]):  # the first batch is run again
            feeds = feeder.feeds(cases.inputs, rows)
            made = min(len(parts) * size, len(cases))
            outputs = yield ModelBatch(role, feeds, self._outputs[role], done + made)
            parts.append(feeder.by_case(outputs, len(rows)))
        if not _same(parts[0], parts.pop()):
            raise BenchError(
                "It answered differently when it was given the same cases twice. "
                "Turn off its dropout or sampling."
            )
        if len({part.shape[1] for part in parts}) > 1:
            raise BenchError("The size of its output changes from case to case.")
        return np.concatenate(parts)


def _output(signature: Signature, wanted: str | None) -> str:
    found = next((port for port in signature.outputs if wanted in (None, port.name)), None)
    usable = listing([quote(port.name) for port in signature.outputs if port.type]) or "none"
    if found is None:
        raise BenchError(f"It has no output {quote(wanted)}. It has {usable}.")
    if found.type is None:
        raise BenchError(
            f"Its output {quote(found.name)} is not an array. Those that are: {usable}. "
            'In skl2onnx, options={"zipmap": False} gives scores as an array.'
        )
    return found.name


def _same(one: NDArray[Any], other: NDArray[Any]) -> bool:
    """Threads may add in another order, so numbers may differ in their last digits."""
    if one.shape != other.shape:
        return False
    if one.dtype.kind != "f" or other.dtype.kind != "f":
        return bool(np.array_equal(one.astype(str), other.astype(str)))
    scale = float(np.abs(one[np.isfinite(one)]).mean()) if np.isfinite(one).any() else 0.0
    return bool(np.allclose(one, other, TOLERANCE, TOLERANCE * scale, equal_nan=True))
