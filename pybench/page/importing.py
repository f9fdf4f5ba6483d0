"""Making a task from a user's table. The page sends the files again with every choice.

Which rows are sealed depends on the choice of columns, and the user may try several. So the
preview holds no cell of the table: only counts, and coarse squares in which open rows lie.
"""

import math
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from pybench.analysis.diagnosis import diagnose, limits_in_units
from pybench.errors import BenchError
from pybench.importers.measurements import (
    Columns,
    Reading,
    guess_columns,
    guess_labels,
    read_devices,
)
from pybench.importers.sheets import Sheet, read_sheet
from pybench.maths.network import Array
from pybench.maths.tasks import Axis, Examples, Scenario, Table
from pybench.maths.tasks.table import MAX_DEVICES, DeviceRows
from pybench.page.data_tasks import show_table
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.page.task_picture import Points
from pybench.record import Record

_MOST_LISTED = 24
_SQUARES = 40
"""At least this many across each axis, and at most 2.5 times as many."""


class TableChoices(Record, frozen=True):
    """What the user has decided. Whatever is None or missing is proposed from the files."""

    columns: Columns | None
    order: tuple[str, ...] | None
    names: dict[str, str]
    """Other names for devices, by the names in the files."""
    labels: dict[str, str]
    drop_bad_rows: bool


class PreviewedDevice(Record, frozen=True):
    name: str
    training: Points
    """The middles of the squares that hold a row, and likewise for `monitoring`."""
    monitoring: Points
    counts: list[int]
    """Of its training, monitoring and sealed rows."""


class PreviewedTask(Record, frozen=True):
    x_label: str
    y_label: str
    devices: list[PreviewedDevice]
    limits: str
    diagnosis: list[str]


class TablePreview(Record, frozen=True):
    """As much as could be read. `problem` says what stopped the rest."""

    headings: tuple[str, ...]
    columns: Columns | None
    labels: dict[str, str]
    found: list[str]
    """The devices, unless they are too many to choose from."""
    unusable: str | None
    notes: list[str]
    task: PreviewedTask | None
    problem: str | None


@request
def preview_table(
    session: Session, files: tuple[UploadedFile, ...], choices: TableChoices
) -> TablePreview:
    shown = TablePreview((), None, {}, [], None, [], None, None)
    try:
        sheets = _sheets(files)
        columns = choices.columns or guess_columns(sheets)
        shown = replace(shown, headings=sheets[0].headings, columns=columns)
        shown = replace(shown, labels=guess_labels(sheets, columns))
        reading = _reading(sheets, columns)
        shown = replace(
            shown,
            found=_found(reading),
            unusable=reading.unusable_summary if reading.unusable else None,
            notes=reading.notes,
        )
        return replace(shown, task=_previewed(_table(sheets, columns, choices)))
    except BenchError as error:
        return replace(shown, problem=str(error))


@request
def use_table(session: Session, files: tuple[UploadedFile, ...], choices: TableChoices) -> None:
    sheets = _sheets(files)
    columns = choices.columns or guess_columns(sheets)
    reading = _reading(sheets, columns)
    if reading.unusable and not choices.drop_bad_rows:
        raise BenchError(f"{reading.unusable_summary} Correct them, or agree to leave them out.")
    show_table(session, _table(sheets, columns, choices))
    for cached in (_sheets, _reading, _devices):
        cached.cache_clear()


@lru_cache(maxsize=1)
def _sheets(files: tuple[UploadedFile, ...]) -> tuple[Sheet, ...]:
    if not 1 <= len(files) <= MAX_DEVICES:
        raise BenchError(f"Give one table, or one for each of up to {MAX_DEVICES} devices.")
    return tuple(map(_sheet, files))


def _sheet(file: UploadedFile) -> Sheet:
    try:
        return read_sheet(file.data, file.name)
    except BenchError as error:
        raise BenchError(f"{file.name}: {error}") from None


@lru_cache(maxsize=1)
def _reading(sheets: tuple[Sheet, ...], columns: Columns) -> Reading:
    return read_devices(sheets, columns)


@lru_cache(maxsize=1)
def _devices(
    sheets: tuple[Sheet, ...], columns: Columns, order: tuple[str, ...] | None
) -> list[DeviceRows]:
    return _reading(sheets, columns).split(order or ())


def _table(sheets: tuple[Sheet, ...], columns: Columns, choices: TableChoices) -> Table:
    devices = tuple(
        replace(device, name=name)
        if (name := choices.names.get(device.name, "").strip())
        else device
        for device in _devices(sheets, columns, choices.order)
    )
    typed = {label: text.strip() for label, text in choices.labels.items()}
    wanted = {key: text for key, text in typed.items() if text or key.endswith("unit")}
    return Table(devices=devices, **guess_labels(sheets, columns) | wanted)


def _found(reading: Reading) -> list[str]:
    """Nothing for a column of measurements that was chosen as the devices' by mistake."""
    devices, rows = len(reading.devices), sum(len(each.x) for each in reading.devices.values())
    return list(reading.devices) if devices <= min(_MOST_LISTED, rows / 2) else []


def _previewed(table: Table) -> PreviewedTask:
    task, scenario = table.task, Scenario.of(table)

    def squares(rows: Examples) -> Points:
        x, y = _snapped(task.x_axis, rows.x, 4), _snapped(task.y_axis, rows.y, 2)
        distinct = np.unique(x + 1j * y)
        return Points(distinct.real.tolist(), distinct.imag.tolist())

    devices = [
        PreviewedDevice(
            device.name,
            squares(task.training(number)),
            squares(task.monitoring(number)),
            [len(rows.x) for _, rows in device.held()],
        )
        for number, device in enumerate(table.devices)
    ]
    labels = task.x_axis.label, task.y_axis.label
    return PreviewedTask(*labels, devices, limits_in_units(scenario), diagnose(scenario))


def _snapped(axis: Axis, values: Array, span: float) -> Array:
    """The middles of round steps, in the user's units."""
    widest = span * axis.scale / _SQUARES
    power = 10.0 ** math.floor(math.log10(widest))
    step = max(each * power for each in (0.5, 1, 2, 5) if each * power <= widest)
    middles: Array = (np.floor(axis.to_user(values) / step) + 0.5) * step
    return middles
