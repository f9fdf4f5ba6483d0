"""What the page shows of an experiment on saved models, and the actions that run no model."""

import math

from pybench.decision.contract_wording import describe_contract
from pybench.decision.explanation import Explanation
from pybench.decision.gate import LimitKind, Measured
from pybench.decision.model_records import CaseSource, ModelReceipt, Role, SavedModel
from pybench.errors import BenchError
from pybench.formats.file_names import file_name
from pybench.formats.model_receipt_files import write_model_receipt
from pybench.formats.versions import MB
from pybench.models.model_experiment import ModelExperiment
from pybench.models.summary import cautions, evidence_of, summarise, write_answer
from pybench.page.cards import Card
from pybench.page.model_files import MAX_FILE_BYTES, PAGE_LIMITS
from pybench.page.model_form import ModelForm, experiment_named, form_of
from pybench.page.routing import request
from pybench.page.session import Download, Session
from pybench.record import Record
from pybench.wording import plural, write_error

_SHOWN_EVENTS = 100


class ChangeBar(Record, frozen=True):
    """One condition as a picture: `value` may not pass `limit`. A fall is negative."""

    group: str
    kind: LimitKind
    title: str
    value: float | None
    limit: float
    interval: tuple[float, ...] | None
    passed: bool
    value_text: str
    limit_text: str


class CaptionedRows(Record, frozen=True):
    caption: str
    columns: list[str]
    rows: list[list[str]]


class ModelResult(Record, frozen=True):
    receipt: str
    candidate: SavedModel
    card: Card
    cases: CaseSource
    verdict: Explanation
    bars: list[ChangeBar]
    worse: list[CaptionedRows]
    cautions: list[str]
    evidence: str
    why_not_freeze: str | None


class ModelSelection(Record, frozen=True):
    """The last frozen receipt, with what a release needs to run it again."""

    receipt: str
    summary: str
    warnings: list[str]
    sound: bool
    baseline: SavedModel
    candidate: SavedModel
    cases: CaseSource


class ModelBench(Record, frozen=True):
    id: str
    active: SavedModel
    active_card: Card
    active_is: Role
    active_release: str | None
    active_warnings: list[str]
    contract: str
    conditions: list[str]
    form: ModelForm
    result: ModelResult | None
    selection: ModelSelection | None
    why_not_release: str | None
    why_not_roll_back: str | None
    history: CaptionedRows


class ModelExperimentName(Record, frozen=True):
    id: str
    name: str


class ModelsView(Record, frozen=True):
    experiments: list[ModelExperimentName]
    bench: ModelBench | None
    max_file_bytes: int
    limits: str


class ShownModelReceipt(Record, frozen=True):
    verdict: Explanation
    tables: list[CaptionedRows]
    notes: list[str]
    file: Download


@request
def show_models(session: Session, experiment: str | None) -> ModelsView:
    held = ModelExperiment.all_in(session.workspace.store)
    names = [
        ModelExperimentName(
            each.id, f"{number}. {each.contract.name}, from {each.history.setup.baseline.label}"
        )
        for number, each in enumerate(held, 1)
    ]
    shown = next((each for each in held if each.id == experiment), None)
    limits = (
        f"{MAX_FILE_BYTES // MB} MB for each file, {PAGE_LIMITS.rows:,} cases "
        f"and {PAGE_LIMITS.cells:,} cells"
    )
    bench = bench_of(shown, next(reversed(shown.receipts), None)) if shown else None
    return ModelsView(names, bench, MAX_FILE_BYTES, limits)


@request
def show_model_receipt(session: Session, receipt: str) -> ShownModelReceipt:
    found = session.workspace.store.get(ModelReceipt, receipt)
    summary = summarise(found)
    tables = [CaptionedRows(title, rows[0], rows[1:]) for title, rows in summary.tables]
    file = Download(file_name(f"receipt {found.id}", ".json"), write_model_receipt(found))
    return ShownModelReceipt(found.explain(), tables, summary.notes, file)


@request
def freeze_model(session: Session, experiment: str, receipt: str) -> None:
    """It names the result in view, since another tab may have recorded a later one."""
    experiment_named(session, experiment).freeze(receipt)


@request
def roll_back_model(session: Session, experiment: str, release: str | None) -> None:
    """It names the release in view, so that it never withdraws one that another tab has made."""
    found = experiment_named(session, experiment)
    if found.history.released and release != _active_release(found):
        raise BenchError("The active model has changed since. Look at it before you roll back.")
    found.roll_back()


def bench_of(experiment: ModelExperiment, shown: ModelReceipt | None) -> ModelBench:
    history, frozen = experiment.history, experiment.last_receipt
    released = history.released
    origin = "released" if released else "the declared baseline"
    events = [
        [str(event.number), *experiment.narrate(event)]
        for event in reversed(history.events[-_SHOWN_EVENTS:])
    ]
    return ModelBench(
        id=experiment.id,
        active=experiment.active,
        active_card=_card(experiment.active, origin),
        active_is="candidate" if released else "baseline",
        active_release=_active_release(experiment),
        active_warnings=_failures(experiment, experiment.active) if released else [],
        contract=experiment.contract.title,
        conditions=describe_contract(experiment.contract),
        form=form_of(experiment.contract),
        result=_result(experiment, shown) if shown else None,
        selection=_selection(experiment, frozen, shown) if frozen else None,
        why_not_release=_why_not_release(experiment, frozen),
        why_not_roll_back=experiment.why_not_roll_back(),
        history=CaptionedRows("History", ["Step", "What happened", "Detail"], events),
    )


def _active_release(experiment: ModelExperiment) -> str | None:
    return next(reversed(experiment.history.standing), None)


def _why_not_release(experiment: ModelExperiment, frozen: ModelReceipt | None) -> str | None:
    if frozen is None:
        return "Freeze a selection first."
    if not frozen.eligible:
        return "The frozen candidate is not eligible."
    if frozen.candidate.sha256 == experiment.active.sha256:
        return "The frozen candidate is already active."
    return experiment.history.why_not_releasable(frozen)


def _card(model: SavedModel, origin: str) -> Card:
    size = f"{model.size / MB:.1f} MB" if model.size >= MB else f"{model.size / 1000:.1f} kB"
    return Card(model.label, origin, size, model.sha256 or "")


def _failures(experiment: ModelExperiment, model: SavedModel) -> list[str]:
    failed = (r for r in experiment.failures_of(model) if r.baseline.sha256 != model.sha256)
    lines = (f"It failed the gate on {r.cases.label} under {r.contract.title}." for r in failed)
    return list(dict.fromkeys(lines))


def _selection(
    experiment: ModelExperiment, frozen: ModelReceipt, shown: ModelReceipt | None
) -> ModelSelection:
    summary = f"Frozen: {getattr(frozen, frozen.selection).label} is selected."
    warnings = _failures(experiment, frozen.candidate) if frozen.eligible else []
    if shown and shown.id != frozen.id:
        warnings.append("This is not the result in view.")
    files = frozen.baseline, frozen.candidate, frozen.cases
    return ModelSelection(frozen.id, summary, warnings, frozen.eligible, *files)


def _result(experiment: ModelExperiment, receipt: ModelReceipt) -> ModelResult:
    frozen = experiment.last_receipt
    return ModelResult(
        receipt.id,
        receipt.candidate,
        _card(receipt.candidate, f"measured against {receipt.baseline.label}"),
        receipt.cases,
        receipt.explain(),
        [_bar(receipt, each) for each in receipt.judgement],
        _worse_cases(receipt),
        [*cautions(receipt), *receipt.contract.history()],
        f"Cases: {receipt.cases.label}. {evidence_of(receipt)}",
        "This result is frozen." if frozen and frozen.id == receipt.id else None,
    )


def _bar(receipt: ModelReceipt, measured: Measured) -> ChangeBar:
    name, kind = str(measured.limit.group), measured.limit.kind
    group, sign = receipt.groups[name], -1 if kind == "min_fall" else 1
    value, limit = sign * measured.value + 0.0, sign * measured.bound + 0.0
    is_change = kind in ("max_rise", "min_fall")

    def written(number: float) -> str:
        if kind == "max_flips":
            return f"{100 * number:.3g}%"
        return "+" * (is_change and number > 0) + write_error(number)

    flips = f"{group.flips or 0:,} of {group.cases:,} from right to wrong"
    finite = math.isfinite(value)
    return ChangeBar(
        name,
        kind,
        "change in error" if is_change else "error" if kind == "ceiling" else flips,
        value if finite else None,
        limit if math.isfinite(limit) else 0,
        group.interval if is_change else None,
        measured.passed,
        written(value) if finite else "not finite",
        written(limit) if math.isfinite(limit) else "unknown",
    )


def _worse_cases(receipt: ModelReceipt) -> list[CaptionedRows]:
    flips, tables = receipt.contract.metric == "error-rate", []
    columns = [receipt.cases.unit.capitalize(), "Right answer", "Baseline", "Candidate"]
    for name, group in receipt.groups.items():
        caption = f"{name}: {plural(group.worse, 'case')} "
        caption += "went from right to wrong" if flips else "got worse"
        if len(group.worst) < group.worse:
            caption += f" (the {'first' if flips else 'worst'} {len(group.worst)} are listed)"
        rows = [
            [str(each.number), *map(write_answer, (each.target, each.baseline, each.candidate))]
            for each in group.worst
        ]
        if rows:
            tables.append(CaptionedRows(caption, columns, rows))
    return tables
