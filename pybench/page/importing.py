"""Making a task from a user's tables. The page sends the files again with every choice.

Which rows are sealed depends on the choices, and the user may try several. So the preview holds no
measured value: only headings, the names of devices, counts, and cells without their digits.
"""

from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from pybench.errors import BenchError
from pybench.importers.cell_kinds import masked
from pybench.importers.grid_choices import PROPOSED, GridChoice, GridChoices, Unsettled
from pybench.importers.grids import Grid, read_grid
from pybench.importers.measurements import Columns, Reading, Source, name_key
from pybench.importers.proposals import propose_columns, propose_labels
from pybench.importers.sheets import MEASUREMENTS, Sheet
from pybench.maths.tasks import DEVICES, Table
from pybench.maths.tasks.table import MAX_DEVICES
from pybench.page.data_tasks import show_table
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.record import Record

_MOST_LISTED = 24
_TOP_ROWS, _TOP_COLUMNS, _TOP_LENGTH = 40, 12, 40
_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")


class SourceChoices(Record, frozen=True):
    file: int
    """Its place among the files. One file may serve several devices."""
    grid: GridChoices = PROPOSED
    columns: Columns | None = None


class TableChoices(Record, frozen=True):
    """What the user has decided. Whatever is None or missing is proposed from the files."""

    sources: tuple[SourceChoices, ...] = ()
    order: tuple[str, ...] | None = None
    names: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)
    """Other names for devices, by the names in the files."""
    labels: dict[str, str] = {}  # noqa: RUF012
    answers: dict[str, Literal["drop", "keep"]] = {}  # noqa: RUF012
    """By the text of each question, so that no answer outlives what it was given for."""


class ImportQuestion(Record, frozen=True):
    text: str
    about: Literal["unusable", "doubtful", "x", "y"]
    """Rows that can only be dropped, rows that can also be kept, or headings that differ."""


class PreviewedSource(Record, frozen=True):
    """As much as could be read of one table."""

    sheets: list[str]
    read_as: GridChoices
    top: list[list[str]]
    """The first rows, each as its line number and its cells."""
    headings: list[str]
    columns: Columns | None
    problem: str | None
    unsettled: GridChoice | None


class PreviewedDevice(Record, frozen=True):
    name: str
    counts: list[int]
    """Of its training, monitoring and sealed rows."""


class TablePreview(Record, frozen=True):
    """As much as could be read. `problem`, here or in a source, says what stopped the rest."""

    sources: list[PreviewedSource]
    labels: dict[str, str]
    found: list[str]
    """The devices, unless they are too many to choose from."""
    could_be_suite: bool
    questions: list[ImportQuestion]
    notes: list[str]
    devices: list[PreviewedDevice]
    problem: str | None


@request
def preview_table(
    session: Session, files: tuple[UploadedFile, ...], choices: TableChoices
) -> TablePreview:
    previewed, sources = _sources(files, choices.sources)
    shown = TablePreview(previewed, {}, [], False, [], [], [], None)
    if len(sources) < len(previewed):
        return shown
    try:
        shown = replace(shown, labels=propose_labels(sources))
        reading = _reading(sources)
        roles = {*map(name_key, reading.devices)} == {*DEVICES}
        shown = replace(shown, found=_found(reading), could_be_suite=roles and len(sources) == 1)
        if shown.found or len(reading.devices) <= MAX_DEVICES:
            shown = replace(shown, questions=_questions(reading, choices), notes=reading.notes)
        devices = _table(reading, choices).devices
        counts = [PreviewedDevice(d.name, [len(rows.x) for _, rows in d.held()]) for d in devices]
        return replace(shown, devices=counts)
    except BenchError as error:
        return replace(shown, problem=str(error))


@request
def use_table(session: Session, files: tuple[UploadedFile, ...], choices: TableChoices) -> None:
    show_table(session, settled_table(files, choices))
    for cached in (_grid, _sheet, _sources, _reading):
        cached.cache_clear()


def settled_table(files: tuple[UploadedFile, ...], choices: TableChoices) -> Table:
    """The table, once the user has answered every question about it."""
    previewed, sources = _sources(files, choices.sources)
    if problem := next((each.problem for each in previewed if each.problem), None):
        raise BenchError(problem)
    reading = _reading(sources)
    for question in _questions(reading, choices):
        if question.text not in choices.answers:
            raise BenchError(f"{question.text} Settle this first.")
    return _table(reading, choices)


@lru_cache(maxsize=MAX_DEVICES)
def _grid(file: UploadedFile, choices: GridChoices) -> Grid:
    return read_grid(file.data, MEASUREMENTS, choices)


@lru_cache(maxsize=MAX_DEVICES)
def _sheet(grid: Grid, name: str) -> Sheet:
    return Sheet(grid, name)


@lru_cache(maxsize=1)
def _reading(sources: tuple[Source, ...]) -> Reading:
    return Reading(sources)


@lru_cache(maxsize=1)
def _sources(
    files: tuple[UploadedFile, ...], chosen: tuple[SourceChoices, ...]
) -> tuple[list[PreviewedSource], tuple[Source, ...]]:
    """What to show of each source, and those that could be read."""
    chosen = chosen or tuple(map(SourceChoices, range(len(files))))
    if not 1 <= len(chosen) <= MAX_DEVICES or any(c.file not in range(len(files)) for c in chosen):
        raise BenchError(f"Give one table, or one for each of up to {MAX_DEVICES} devices.")
    previewed: list[PreviewedSource] = []
    sources: list[Source] = []
    for each in chosen:
        file = files[each.file]
        shown = PreviewedSource([], each.grid, [], [], None, None, None)
        try:
            grid = _grid(file, each.grid)
            read_as = replace(each.grid, sheet=grid.sheet, separator=grid.separator)
            shown = replace(shown, sheets=list(grid.sheets), read_as=read_as, top=_top(grid))
            sheet = _sheet(grid, file.name)
            like = each.columns or (sources[0].columns if sources else None)
            columns = propose_columns(sheet, alone=len(chosen) == 1, like=like)
            read_as = replace(read_as, heading_row=sheet.heading_row)
            shown = replace(shown, read_as=read_as, headings=list(sheet.headings), columns=columns)
            texts = [sheet.cells(sheet.column(column)) for column in (columns.x, columns.y)]
            mark = grid.decimal_mark(sheet.rows, texts)
            shown = replace(shown, read_as=replace(read_as, decimal=mark))
            sources.append(Source(sheet, columns))
        except Unsettled as error:
            sheets = shown.sheets or list(error.sheets)
            shown = replace(shown, sheets=sheets, problem=error.cause, unsettled=error.choice)
        except BenchError as error:
            shown = replace(shown, problem=str(error))
        previewed.append(shown)
    return previewed, tuple(sources)


def _top(grid: Grid) -> list[list[str]]:
    return [
        [str(row.line), *(masked(cell[:_TOP_LENGTH]) for cell in row.cells[:_TOP_COLUMNS])]
        for row in grid.rows[:_TOP_ROWS]
    ]


def _questions(reading: Reading, choices: TableChoices) -> list[ImportQuestion]:
    differences = ((reading.difference(axis), axis) for axis in _AXES)
    return [ImportQuestion(text, axis) for text, axis in differences if text] + [
        ImportQuestion(str(named), "doubtful" if named.can_keep else "unusable")
        for named in reading.named_rows(choices.order or ())
    ]


def _table(reading: Reading, choices: TableChoices) -> Table:
    """Rows count as dropped until the user keeps them."""
    order = choices.order or ()
    named = (n for n in reading.named_rows(order) if choices.answers.get(str(n)) != "keep")
    devices = tuple(
        replace(device, name=name)
        if (name := choices.names.get(device.name, "").strip())
        else device
        for device in reading.split(order, {row for each in named for row in each.rows})
    )
    typed = {label: text.strip() for label, text in choices.labels.items()}
    wanted = {key: text for key, text in typed.items() if text or key.endswith("unit")}
    return Table(devices=devices, **propose_labels(reading.sources) | wanted)


def _found(reading: Reading) -> list[str]:
    """Nothing for a column of measurements that was chosen as the devices' by mistake."""
    rows = sum(map(len, reading.devices.values()))
    return list(reading.devices) if len(reading.devices) <= min(_MOST_LISTED, rows / 2) else []
