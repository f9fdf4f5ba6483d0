"""The columns and the contract for saved models, as the user confirms them. No model is run."""

from contextlib import suppress
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from pybench.decision.contract_wording import describe_contract
from pybench.decision.contracts import (
    CaseColumns,
    Contract,
    Improve,
    Keep,
    Metric,
    number_in,
    read_amount,
    write_amount,
)
from pybench.decision.model_history import ModelHistory
from pybench.decision.model_records import SavedModel
from pybench.decision.versioning import next_version
from pybench.errors import BenchError
from pybench.formats.contract_files import read_contract, write_contract
from pybench.formats.file_names import file_name
from pybench.importers.grid_choices import GridChoice, GridChoices, Unsettled
from pybench.importers.grids import GridKind, read_grid
from pybench.models.drafting import DraftChoices, draft_contract
from pybench.models.model_experiment import ModelExperiment
from pybench.models.scoring import ModelUnderTest, Scoring, columns_of
from pybench.page.jobs import PageJob
from pybench.page.model_files import PAGE_LIMITS, ModelFile, table_of
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record
from pybench.wording import plural

_TOP_ROWS, _TOP_COLUMNS, _TOP_LENGTH, _MAX_COLUMNS = 20, 8, 40, 20_000


class GroupLimits(Record, frozen=True):
    """As typed. Only the limits that belong to `role` count."""

    name: str
    role: Literal["keep", "improve", "both", "none"]
    max_rise: str
    max_flips: str
    ceiling: str
    min_fall: str


class ModelForm(Record, frozen=True):
    """Whatever is empty is proposed from the table."""

    name: str = ""
    metric: Metric | None = None
    group: str = ""
    target: str = ""
    inputs: tuple[str, ...] = ()
    output: str = ""
    classes: tuple[str | int, ...] = ()
    groups: tuple[GroupLimits, ...] = ()
    version: int | None = None
    """What a file states. With None, the bench numbers it."""
    reason: str = ""


class CasesPreview(Record, frozen=True):
    """As much as could be read of a table. `problem` says what stopped the rest."""

    form: ModelForm
    read_as: GridChoices
    sheets: tuple[str, ...] = ()
    top: tuple[list[str], ...] = ()
    """The first rows, each as its line number and its cells."""
    headings: tuple[str, ...] = ()
    problem: str | None = None
    unsettled: GridChoice | None = None


class FormPreview(Record, frozen=True):
    conditions: list[str]
    replaces: str | None
    """What declaring it would change. It then needs a reason."""
    problem: str | None


@request
def preview_cases(
    session: Session, file: UploadedFile, grid: GridChoices, form: ModelForm
) -> PageJob[int, CasesPreview]:
    """It yields how many rows it has read."""
    shown = CasesPreview(form, grid)
    try:
        shown = _with_first_rows(shown, file)
        table = table_of(file, [*filter(None, (form.group, form.target, *form.inputs))], grid)
        shown = replace(shown, headings=tuple(table.headings))
        name = form.name or file.name.rpartition(".")[0][:80] or "model"
        inputs = tuple(filter(None, form.inputs))
        given = DraftChoices(
            "draft", form.group or None, form.target or None, inputs, (), form.metric
        )
        proposal = form_of((yield from draft_contract(table, given)))
    except Unsettled as error:
        sheets = shown.sheets or tuple(error.sheets)
        return replace(shown, sheets=sheets, problem=error.cause, unsettled=error.choice)
    except BenchError as error:
        return replace(shown, problem=str(error))
    named = {each.name for each in form.groups}
    others = [each for each in proposal.groups if each.name not in named]
    filled = replace(
        form,
        name=name,
        metric=proposal.metric,
        group=proposal.group,
        target=proposal.target,
        inputs=form.inputs if form.groups else proposal.inputs,  # named inputs need no list
        groups=(*form.groups, *(replace(each, role="none") if named else each for each in others)),
    )
    return replace(shown, form=filled)


@request
def open_model_contract(session: Session, file: UploadedFile) -> ModelForm:
    contract = read_contract(file.data)
    return replace(form_of(contract), version=contract.version)


@request
def preview_model_form(
    session: Session,
    experiment: str | None,
    form: ModelForm,
    models: tuple[ModelFile, ...],
    headings: tuple[str, ...],
) -> FormPreview:
    """Check the form, and that it fits the baseline and the candidate if both are in `models`."""
    history = experiment_named(session, experiment).history if experiment else None
    try:
        contract = contract_of(form, history)
        if history:
            history.admit(contract, "The reason is asked for below.")
        subjects = [
            ModelUnderTest(SavedModel(each.name, each.sha256), each.signature)
            for each in models
            if each.signature
        ]
        if len(subjects) == 2:
            Scoring(contract, subjects[0], subjects[1], headings)
    except BenchError as error:
        return FormPreview([], None, str(error))
    replaces = None
    if history and contract.identity != history.contract.identity:
        replaces = (
            f"This replaces {history.contract.title}, after "
            f"{plural(len(history.receipts), 'result')}. "
            "Every later receipt will show the change and your reason."
        )
    return FormPreview(describe_contract(contract), replaces, None)


@request
def save_model_contract(session: Session, experiment: str | None, form: ModelForm) -> Download:
    history = experiment_named(session, experiment).history if experiment else None
    contract = contract_of(form, history)
    name = file_name(f"{contract.name} v{contract.version}", ".toml")
    return Download(name, write_contract(contract))


def experiment_named(session: Session, experiment: str) -> ModelExperiment:
    for each in ModelExperiment.all_in(session.workspace.store):
        if each.id == experiment:
            return each
    raise BenchError("This workspace does not hold that experiment.")


def form_of(contract: Contract) -> ModelForm:
    columns, rates = columns_of(contract), contract.metric == "error-rate"
    keeps = {each.group: each for each in contract.keep}
    falls = {each.group: each.min_fall for each in contract.improve}
    groups = []
    for name in contract.groups:
        keep = keeps.get(name) or Keep(name, 0.02 if rates else "5%")
        flips = "" if keep.max_flips is None else f"{100 * number_in(keep.max_flips):.15g}%"
        groups.append(
            GroupLimits(
                name,
                "improve" if name not in keeps else "both" if name in falls else "keep",
                write_amount(keep.max_rise),
                flips,
                "" if keep.ceiling is None else write_amount(keep.ceiling),
                write_amount(falls.get(name, "10%")),
            )
        )
    return ModelForm(
        contract.name,
        contract.metric,
        columns.group,
        columns.target,
        columns.inputs,
        columns.output or "",
        columns.classes,
        tuple(groups),
    )


def contract_of(form: ModelForm, history: ModelHistory | None) -> Contract:
    """A form that was left as it stood is the contract in force. Any other is the next version."""
    if not (form.group and form.target and form.metric):
        raise BenchError("Choose the column of groups and the column of right answers.")
    keep = tuple(_keep(each, form.metric) for each in form.groups if each.role in ("keep", "both"))
    improve = tuple(
        Improve(each.name, read_amount(f"The fall of {each.name}", each.min_fall))
        for each in form.groups
        if each.role in ("improve", "both")
    )
    if not (keep and improve):
        raise BenchError(f"Choose at least one group to {'improve' if keep else 'keep'}.")
    inputs = tuple(filter(None, form.inputs))
    classes = tuple(each for each in form.classes if each != "")
    columns = CaseColumns(form.group, form.target, inputs, form.output or None, classes)
    name = form.name.strip()
    version = form.version or next_version(name, history.contracts if history else [])
    contract = Contract(name, version, form.metric, keep, improve, columns)
    if history and form.version is None:
        unchanged = replace(contract, version=history.contract.version)
        if unchanged.identity == history.contract.identity:
            return unchanged
    return contract


def _keep(typed: GroupLimits, metric: Metric) -> Keep:
    name, has_flips = typed.name, metric == "error-rate" and typed.max_flips.strip()
    rise = read_amount(f"The rise of {name}", typed.max_rise)
    flips = read_amount(f"The flips of {name}", typed.max_flips) if has_flips else None
    ceiling = (
        read_amount(f"The ceiling of {name}", typed.ceiling) if typed.ceiling.strip() else None
    )
    if isinstance(ceiling, str):
        raise BenchError(f"The ceiling of {name} must be a number, not a share.")
    return Keep(name, rise, ceiling, flips)


def _with_first_rows(shown: CasesPreview, file: UploadedFile) -> CasesPreview:
    kind = GridKind("The table", PAGE_LIMITS.bytes, PAGE_LIMITS.rows, _MAX_COLUMNS)
    grid = read_grid(file.data, kind, shown.read_as)
    top = []
    with suppress(BenchError):  # reading the table will name the fault
        for row in islice(grid, _TOP_ROWS):
            top.append([str(row.line), *(cell[:_TOP_LENGTH] for cell in row.cells[:_TOP_COLUMNS])])
    read_as = replace(shown.read_as, sheet=grid.sheet, separator=grid.separator)
    return replace(shown, read_as=read_as, sheets=tuple(grid.sheets), top=tuple(top))
