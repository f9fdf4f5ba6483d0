"""What is stored about the saved models of other tools: receipts, a set-up and its events.

A receipt names its models and its cases by their content, and does not hold them. By itself it can
show only that its verdict follows from its metrics. `pybench.models` recomputes the metrics.
"""

import math
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from pybench.decision.contract_wording import explain_contract
from pybench.decision.contracts import Contract
from pybench.decision.entries import Count, Event, Kept, Released, RolledBack
from pybench.decision.explanation import Evidence, Explanation
from pybench.decision.findings import Finding, differences
from pybench.decision.gate import Group, Judgement, LimitKind, Measured, judge, limits_in
from pybench.errors import BenchError
from pybench.record import Displayed, Entry, Id, Record

TOLERANCE = 1e-5
"""How far, relatively, a metric may differ between two runtimes that compute in float32."""

Digest = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
Tally = Annotated[int, Meta(ge=0, le=10**15)]
Error = Annotated[float, Meta(ge=0, le=1e308)]
FilePath = Annotated[str, Meta(max_length=4_096, pattern=r"^[^\x00]+$")]
Role = Literal["baseline", "candidate"]
ROLES: tuple[Role, Role] = ("baseline", "candidate")


class SavedModel(Record, frozen=True):
    """An ONNX file, or a Python object, which has no digest."""

    label: str
    sha256: Digest | None = None
    size: Tally = 0
    path: FilePath | None = None
    """Where the file was, relative to the record. Only the digest identifies it."""

    def __str__(self) -> str:
        return f"{self.label} ({self.sha256[:12] if self.sha256 else 'no file'})"


class CaseSource(Record, frozen=True):
    """The cases of a receipt, and where they came from."""

    identity: Digest
    label: str
    unit: Literal["line", "row"]
    """What the number of a case counts: a file's lines from 1, or a data frame's rows from 0."""
    path: FilePath | None = None
    reading: dict[str, str | int] = {}  # noqa: RUF012 - msgspec copies it
    """What the user chose about reading the table, such as its sheet."""
    left_out: dict[str, Tally] = {}  # noqa: RUF012
    """How many rows there were of each group that the contract does not measure."""


class WorseCase(Record, frozen=True):
    number: Tally
    target: str | float
    baseline: str | float
    candidate: str | float


class GroupResult(Record, frozen=True, omit_defaults=True):
    """Both models on one group. A metric is None if a prediction was not finite."""

    cases: Count
    baseline: Error | None
    candidate: Error | None
    worse: Tally
    """On how many cases the candidate's error is greater."""
    flips: Tally | None = None
    """With `error-rate`: how many cases went from right to wrong."""
    interval: tuple[float, ...] | None = None
    """The ends of a paired 95% interval for the candidate's metric minus the baseline's."""
    worst: tuple[WorseCase, ...] = ()
    """Some of the cases that got worse: the first flips, or the greatest rises in error."""

    def __post_init__(self) -> None:
        if self.interval is not None and len(self.interval) != 2:
            raise BenchError("An interval has two ends.")


class ConditionResult(Record, frozen=True):
    group: str
    kind: LimitKind
    value: float | None
    limit: float
    passed: bool


class EarlierLooks(Record, frozen=True):
    """What a workspace had shown of a receipt's cases before that receipt."""

    results: Tally
    """How many results were on tables that share cases with it."""
    share: float | None
    """The share of its distinct cases that were in those tables. None if that cannot be told."""


class ModelReceipt(Entry, Displayed, frozen=True, kw_only=True, tag="model-receipt"):
    eligible: bool
    selection: Role
    evidence: Evidence
    contract: Contract
    baseline: SavedModel
    candidate: SavedModel
    cases: CaseSource
    groups: dict[str, GroupResult]
    conditions: tuple[ConditionResult, ...]
    runtime: str
    looks: EarlierLooks | None = None
    """None where no workspace kept a ledger."""

    def __post_init__(self) -> None:
        if self.contract.cases is None or self.groups.keys() != set(self.contract.groups):
            raise BenchError("The receipt does not have the groups and cases of its contract.")
        if any(
            (each.flips is None) == (self.contract.metric == "error-rate")
            for each in self.groups.values()
        ):
            raise BenchError("A group has flips if the metric is error-rate, and only then.")

    def __repr__(self) -> str:
        verdict = f"{self.explain().headline.lower()} under {self.contract.title}"
        return f"<ModelReceipt {self.id}: {self.candidate.label}, {verdict}>"

    def parts(self) -> tuple[object, ...]:
        return ()

    @property
    def judgement(self) -> Judgement:
        return judge_groups(self.contract, self.groups)

    def explain(self) -> Explanation:
        return explain_contract(self.judgement, self.contract.metric)

    def close_calls(self) -> list[Measured]:
        """The conditions whose outcome another runtime's last digits could change."""
        return [
            each
            for each in self.judgement
            if abs(each.value - each.bound) <= TOLERANCE * max(each.before, each.after)
        ]


def judge_groups(contract: Contract, groups: dict[str, GroupResult]) -> Judgement:
    before: dict[Group, float] = {name: _number(each.baseline) for name, each in groups.items()}
    after: dict[Group, float] = {name: _number(each.candidate) for name, each in groups.items()}
    flips: dict[Group, float] = {name: (g.flips or 0) / g.cases for name, g in groups.items()}
    return judge(limits_in(contract), before, after, flips)[0]


def with_verdict(receipt: ModelReceipt) -> ModelReceipt:
    """`receipt` with the verdict that follows from its metrics."""
    judgement = receipt.judgement
    conditions = tuple(
        ConditionResult(
            str(each.limit.group),
            each.limit.kind,
            None if math.isnan(each.value) else each.value,
            each.bound,
            each.passed,
        )
        for each in judgement
    )
    selection: Role = "candidate" if judgement.eligible else "baseline"
    return replace(receipt, eligible=judgement.eligible, selection=selection, conditions=conditions)


def check_arithmetic(receipt: ModelReceipt) -> list[Finding]:
    """Every field of the verdict that does not follow from the stated metrics."""
    return differences(f"model-receipt {receipt.id}", receipt, with_verdict(receipt))


def check_recomputed(stated: ModelReceipt, found: ModelReceipt) -> list[Finding]:
    """Where `stated` differs from a receipt that was made here, under the same contract."""
    name = f"model-receipt {stated.id}"
    findings = differences(name, _subjects(stated), _subjects(found))
    for group, claim in stated.groups.items():
        true = found.groups[group]
        scale = max(true.baseline or 0, true.candidate or 0)
        agreed = {
            "cases": claim.cases == true.cases,
            "baseline": _agree(claim.baseline, true.baseline, true.baseline or 0),
            "candidate": _agree(claim.candidate, true.candidate, true.candidate or 0),
            "flips": claim.flips == true.flips,
            # An end of the interval depends on both metrics and on the spread.
            "interval": all(
                _agree(a, b, 10 * scale)
                for a, b in zip(
                    claim.interval or [None] * 2, true.interval or [None] * 2, strict=True
                )
            ),
        }
        for field in (field for field, same in agreed.items() if not same):
            a, b = getattr(claim, field), getattr(true, field)
            findings += differences(name, a, b, path=f"groups.{group}.{field}", exact=True)
    return list(dict.fromkeys(findings + check_arithmetic(stated)))


def _subjects(receipt: ModelReceipt) -> dict[str, object]:
    return {
        "baseline.sha256": receipt.baseline.sha256,
        "candidate.sha256": receipt.candidate.sha256,
        "cases.identity": receipt.cases.identity,
        "contract": receipt.contract.identity,
        "eligible": receipt.eligible,
    }


def _agree(stated: float | None, true: float | None, scale: float) -> bool:
    if stated is None or true is None:
        return stated is true
    return abs(stated - true) <= TOLERANCE * scale


def _number(metric: float | None) -> float:
    return math.nan if metric is None else metric


class ModelSetup(Entry, frozen=True, tag="model-experiment"):
    """The first baseline and the first contract, declared before any result was shown."""

    baseline: SavedModel
    contract: Contract

    def __post_init__(self) -> None:
        if self.baseline.sha256 is None or self.contract.cases is None:
            raise BenchError("A set-up needs a baseline's digest, and a contract with cases.")


class CaseSample(Entry, frozen=True, tag="case-sample"):
    """The least fingerprints of cases that were looked at. Its ID is the identity of the cases."""

    distinct: Count
    fingerprints: bytes
    """Ascending, as little-endian 32-bit numbers."""

    def __post_init__(self) -> None:
        if not self.fingerprints or len(self.fingerprints) % 4:
            raise BenchError("The fingerprints are not a list of 32-bit numbers.")


class ModelGated(Event, frozen=True, tag="model-gated"):
    """A candidate was measured against the active model, and the result was shown."""

    receipt: Id
    look: Id


class ModelFrozen(Event, frozen=True, tag="model-frozen"):
    """A receipt's selection was made final, so that it can be released."""

    receipt: Id


class ModelContractChanged(Event, frozen=True, tag="model-contract-changed"):
    contract: Contract


ModelEvent = ModelGated | ModelFrozen | ModelContractChanged | Kept | Released | RolledBack
ModelEntry = (
    ModelSetup | ModelReceipt | CaseSample | ModelGated | ModelFrozen | ModelContractChanged
)
