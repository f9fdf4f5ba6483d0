"""The chapter "A real model". It reads the record of an ordinary experiment on saved models."""

from functools import lru_cache
from typing import Literal

import numpy as np

from pybench.decision.contracts import Contract
from pybench.decision.model_records import GroupResult, ModelReceipt
from pybench.formats.contract_files import read_contract
from pybench.importers.grid_choices import PROPOSED
from pybench.models.cases import Cases, ColumnKind
from pybench.models.model_experiment import ModelExperiment
from pybench.models.scoring import columns_of
from pybench.page.guide import StepState
from pybench.page.model_files import subject_of, table_of
from pybench.page.model_form import ModelForm, form_of
from pybench.page.model_runs import GateFiles
from pybench.page.model_view import ModelBench, bench_of
from pybench.page.observations import Observation
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.record import Record

DigitsTopic = Literal["retention", "flips", "verdict"]

_DRAWN = 12
_DARKEST = 16


class Digit(Record, frozen=True):
    pixels: list[float]
    """From 0 for paper to 1 for ink, row by row."""
    label: str
    read_as: str | None = None


class DigitsStep(Record, frozen=True):
    state: StepState
    examples: dict[str, list[Digit]]
    """One of each digit, by scanner."""
    experiment: str | None
    """Where to run the gate. With None, the run declares an experiment."""
    form: ModelForm
    bench: ModelBench | None
    """With this step's result, once there is one."""
    flips: int
    broken: list[Digit]
    """The first digits of the old scanner that went from right to wrong."""


@request
def observe_digits(
    session: Session, step: str, topic: DigitsTopic, files: GateFiles, contract: UploadedFile
) -> DigitsStep:
    terms = read_contract(contract.data)
    cases, identity = _cases(files.cases, terms)
    baseline, candidate = (subject_of(f).model.sha256 for f in (files.baseline, files.candidate))
    newest_first = ModelExperiment.all_in(session.workspace.store)[::-1]
    own = [each for each in newest_first if each.history.setup.contract == terms]
    usable = (each.id for each in own if (each.active.sha256, each.contract) == (baseline, terms))
    results = (
        (each, r)
        for each in own
        for r in reversed(each.receipts)
        if (r.baseline.sha256, r.candidate.sha256) == (baseline, candidate)
        and (r.cases.identity, r.contract) == (identity, terms)
    )
    examples = {group: _examples(cases, terms, group) for group in terms.groups}
    start = examples, next(usable, None), form_of(terms)
    if (found := next(results, None)) is None:
        return DigitsStep(StepState(step, True, False, None, None), *start, None, 0, [])
    experiment, receipt = found
    old = receipt.groups[terms.keep[0].group]
    position = {int(number): at for at, number in enumerate(cases.numbers)}
    broken = [
        _digit(cases, terms, position[each.number], str(each.candidate))
        for each in old.worst[:_DRAWN]
        if each.number in position
    ]
    seen = Observation(_outcome(topic, receipt, old), _numbers(receipt, old, topic))
    state = StepState(step, True, True, seen, None)
    return DigitsStep(state, *start, bench_of(experiment, receipt), old.worse, broken)


def _outcome(topic: DigitsTopic, receipt: ModelReceipt, old: GroupResult) -> str:
    if topic == "verdict":
        return "eligible" if receipt.eligible else "not-eligible"
    if topic == "retention":
        return "kept" if receipt.judgement.retention.passed else "forgets"
    before, after = _wrong(old)
    return "none" if not old.worse else "more" if old.worse > after - before else "same"


def _numbers(receipt: ModelReceipt, old: GroupResult, topic: DigitsTopic) -> list[str]:
    lines = [
        "Errors, {} scanner: {} → {} of {}".format(name, *_wrong(group), group.cases)
        for name, group in receipt.groups.items()
    ]
    if topic == "retention":
        return lines
    before, after = _wrong(old)
    return [lines[0], f"Broken: {old.worse}. Mended: {old.worse - (after - before)}."]


def _wrong(group: GroupResult) -> tuple[int, int]:
    """How many cases the baseline and the candidate get wrong."""
    return round((group.baseline or 0) * group.cases), round((group.candidate or 0) * group.cases)


@lru_cache(maxsize=1)
def _cases(file: UploadedFile, contract: Contract) -> tuple[Cases, str]:
    inputs = columns_of(contract).inputs
    kinds: dict[str, ColumnKind] = dict.fromkeys(inputs, "number")
    reading = table_of(file, inputs, PROPOSED).read(contract, kinds)
    try:
        while True:
            next(reading)
    except StopIteration as end:
        cases, source = end.value
        return cases, source.identity


def _examples(cases: Cases, contract: Contract, group: str) -> list[Digit]:
    own = np.asarray(cases.groups == group)
    firsts = (
        cases.first(own & (cases.targets == each)) for each in sorted(set(cases.targets[own]))
    )
    return [_digit(cases, contract, at) for at in firsts]


def _digit(cases: Cases, contract: Contract, at: int, read_as: str | None = None) -> Digit:
    pixels = [float(cases.inputs[name][at]) / _DARKEST for name in columns_of(contract).inputs]
    return Digit(pixels, str(cases.targets[at]), read_as)
