"""A task from measurements (`table-v1`): each device's rows, in three parts."""

import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from msgspec import json
from msgspec.structs import replace
from numpy.typing import ArrayLike

from pybench.errors import BenchError, check_count, check_length
from pybench.maths.network import Array
from pybench.maths.tasks.task import Axis, Examples, Interval, Task
from pybench.record import Record
from pybench.wording import plural

Part = Literal["training", "monitoring", "sealed"]

TABLE = "table-v1"
PARTS: tuple[Part, ...] = get_args(Part)
LABELS = ("title", "x_name", "x_unit", "y_name", "y_unit", "credit")
MAX_DEVICES = 6
MAX_ROWS = 20_000
MIN_DISTINCT_X = 8
MAX_NAME = 120
MAX_CREDIT = 1_000
MAX_VALUE = 1e100
MAX_SCALED = 1e6  # keeps every squared error finite and printable
_PART_BY_RANK = np.array(["training", "monitoring", "training", "sealed"])


class Rows(Record, frozen=True, forbid_unknown_fields=True):
    """Measurements in the user's units. Their order does not count."""

    x: tuple[float, ...]
    y: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y):
            raise BenchError(
                f"Found {plural(len(self.x), 'value')} of x, but {len(self.y):,} of y."
            )
        if not (np.abs(np.array([self.x, self.y], np.float64)) <= MAX_VALUE).all():
            raise BenchError(f"Every x and y must be finite, and at most {MAX_VALUE:g} in size.")

    def in_order(self) -> Examples:
        x, y = np.array([self.x, self.y], np.float64) + 0.0  # + 0.0 folds −0 into 0
        order = np.lexsort((y, x))
        return Examples(x[order], y[order])

    def digest(self) -> str:
        return hashlib.sha256(np.array(self.in_order(), "<f8").tobytes()).hexdigest()


class DeviceRows(Record, frozen=True, forbid_unknown_fields=True):
    name: str
    training: Rows
    monitoring: Rows
    sealed: Rows | str
    """The rows, or only their digest where they are withheld."""

    def __post_init__(self) -> None:
        check_length("A device's name", self.name, MAX_NAME)
        if not self.name.strip():
            raise BenchError("A device has no name.")
        for part, rows in self.held():
            if not rows.x:
                raise BenchError(f"Device “{self.name}” has no {part} row.")
        distinct = len({x for _, rows in self.held() for x in rows.x})
        if distinct < MIN_DISTINCT_X and isinstance(self.sealed, Rows):
            raise _too_few(self.name, distinct)

    @classmethod
    def split(
        cls, name: str, x: ArrayLike, y: ArrayLike, parts: Sequence[Part] | None = None
    ) -> "DeviceRows":
        """Share out a device's rows as `parts` says, or else by the rank of their x.

        The distinct x are numbered from 0: even numbers train, 1, 5, 9… monitor, and 3, 7, 11…
        are sealed. So equal x never straddle two parts.
        """
        x, y = (_real(values, name) for values in (x, y))
        if x.ndim != 1 or x.shape != y.shape or (parts is not None and len(parts) != len(x)):
            raise BenchError(f"The columns of device “{name}” must be flat and equally long.")
        check_count("The number of rows", len(x), 0, MAX_ROWS)
        distinct, rank = np.unique(x, return_inverse=True)
        if len(distinct) < MIN_DISTINCT_X:
            raise _too_few(name, len(distinct))
        if unknown := set(() if parts is None else parts) - set(PARTS):
            raise BenchError(f"“{min(unknown)}” is no part. The parts are {', '.join(PARTS)}.")
        part_of = _PART_BY_RANK[rank % 4] if parts is None else np.array(parts)
        order = np.lexsort((y, x))
        chosen = (order[part_of[order] == part] for part in PARTS)
        return cls(name, *(Rows(tuple(x[i].tolist()), tuple(y[i].tolist())) for i in chosen))

    def held(self) -> Iterator[tuple[Part, Rows]]:
        """The parts whose rows are here."""
        for part in PARTS:
            if isinstance(rows := getattr(self, part), Rows):
                yield part, rows

    @property
    def sealed_digest(self) -> str:
        return self.sealed if isinstance(self.sealed, str) else self.sealed.digest()


class Table(Record, frozen=True, kw_only=True, dict=True, forbid_unknown_fields=True):
    """The devices in order. Everything else here is a label, and no part of the identity."""

    title: str = "My data"
    x_name: str = "x"
    x_unit: str = ""
    y_name: str = "y"
    y_unit: str = ""
    credit: str = ""
    devices: tuple[DeviceRows, ...]

    def __post_init__(self) -> None:
        for label in (self.title, self.x_name, self.x_unit, self.y_name, self.y_unit):
            check_length("A title, name or unit", label, MAX_NAME)
        check_length("The credit", self.credit, MAX_CREDIT)
        check_count("The number of devices", len(self.devices), 2, MAX_DEVICES)
        check_count("The number of rows", self.row_count, 1, MAX_ROWS)
        if len({device.name for device in self.devices}) < len(self.devices):
            raise BenchError("Two devices have the same name.")
        _ = self.task  # refuses what cannot be scaled

    def __repr__(self) -> str:
        names = [device.name for device in self.devices]
        return f"<Table {self.title!r}: {self.row_count:,} rows of {names}>"

    def parts(self) -> tuple[object, ...]:
        return ()

    @property
    def row_count(self) -> int:
        return sum(len(rows.x) for device in self.devices for _, rows in device.held())

    @cached_property
    def identity(self) -> str:
        """A hash of each part's digest, so that withholding the sealed rows leaves it the same."""
        digests = [
            (device.training.digest(), device.monitoring.digest(), device.sealed_digest)
            for device in self.devices
        ]
        return hashlib.sha256(" ".join([TABLE, *map(",".join, digests)]).encode()).hexdigest()

    @cached_property
    def content_digest(self) -> str:
        """Unlike the identity, this changes with a label or a withheld row."""
        return hashlib.sha256(json.encode(self)).hexdigest()

    @cached_property
    def labels_digest(self) -> str:
        """Tells apart two imports of the same rows. A correction does not change it."""
        table = self.as_imported
        labels = [getattr(table, name) for name in LABELS], table.task.names
        return hashlib.sha256(json.encode(labels)).hexdigest()[:16]

    def is_edit_of(self, other: "Table") -> bool:
        """True if the tables have the same devices in order, each with mostly the same rows."""
        return len(self.devices) == len(other.devices) and all(
            2 * len(ours & theirs) > min(len(ours), len(theirs))
            for ours, theirs in zip(self._row_sets, other._row_sets, strict=True)
        )

    @cached_property
    def _row_sets(self) -> list[set[tuple[float, float]]]:
        return [
            {row for _, rows in device.held() for row in zip(rows.x, rows.y, strict=True)}
            for device in self.devices
        ]

    @property
    def as_imported(self) -> "Table":
        """This table without its corrections, which is how a workspace stores it."""
        table: Table = self.__dict__.get("imported", self)
        return table

    def corrected(self, labels: Mapping[str, str]) -> "Table":
        """The table as it was imported, but with these labels."""
        if not labels:
            return self.as_imported
        table = replace(self.as_imported, **labels)
        table.__dict__["imported"] = self.as_imported
        return table

    @cached_property
    def task(self) -> Task:
        return TableTask(self)

    def withholding_sealed(self, but: Container[int] = ()) -> "Table":
        """The same task with no sealed rows, except those of the devices in `but`."""
        devices = (
            device if number in but else replace(device, sealed=device.sealed_digest)
            for number, device in enumerate(self.devices)
        )
        return replace(self, devices=tuple(devices))


class TaskData:
    """Which table a scenario is on. `table` is None if only its identity is known.

    That happens in a claim, such as a checkpoint's, and a claim never equals the real thing.
    `rule` is what the task is judged under by default: see `decision.task_rules`. Like a label,
    it is neither compared nor written here.
    """

    __slots__ = ("identity", "rule", "table")

    def __init__(self, identity: str, table: Table | None, rule: object = None) -> None:
        self.identity, self.table, self.rule = identity, table, rule

    def __repr__(self) -> str:
        return f"<TaskData {self.identity[:8]}{'' if self.table else ', without its rows'}>"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, TaskData)
            and self.identity == other.identity
            and (self.table is None) == (other.table is None)
        )

    def __hash__(self) -> int:
        return hash(self.identity)


class TableTask(Task):
    """A table scaled to x in [−2, 2] and y in [−1, 1], by all devices' training rows alone."""

    measured = True

    def __init__(self, table: Table) -> None:
        self.table = table
        self.names = tuple(device.name for device in table.devices)
        training = [device.training for device in table.devices]
        self.x_axis = _axis(table.x_name, table.x_unit, [x for r in training for x in r.x], 2)
        self.y_axis = _axis(table.y_name, table.y_unit, [y for r in training for y in r.y], 1)
        self._parts = [
            {part: self._scaled(rows) for part, rows in device.held()} for device in table.devices
        ]

    def inputs(self, device: int) -> Interval:
        x = self.training(device).x
        return float(x[0]), float(x[-1])

    def training(self, device: int) -> Examples:
        return self._parts[device]["training"]

    def monitoring(self, device: int) -> Examples:
        return self._parts[device]["monitoring"]

    def sealed(self, device: int) -> Examples:
        if "sealed" not in self._parts[device]:
            raise BenchError("This copy of the task does not hold its sealed rows.")
        return self._parts[device]["sealed"]

    def _scaled(self, rows: Rows) -> Examples:
        x, y = rows.in_order()
        with np.errstate(over="ignore"):
            scaled = Examples(self.x_axis.to_network(x), self.y_axis.to_network(y))
        for axis, values in zip((self.x_axis, self.y_axis), scaled, strict=True):
            if np.abs(values).max() > MAX_SCALED:
                raise BenchError(
                    f"A value of “{axis.name}” lies far outside the training rows' range. "
                    "Look for a typing error, or a code that stands for a missing value."
                )
        return scaled.frozen()


def _axis(name: str, unit: str, values: list[float], reach: float) -> Axis:
    low, high = min(values), max(values)
    scale = (high - low) / (2 * reach)
    if scale == 0:
        raise BenchError(f"“{name}” is {low:g} in every training row: a constant has no scale.")
    if scale < 1 / MAX_VALUE:
        raise BenchError(f"The values of “{name}” span only {high - low:g}. Use a smaller unit.")
    return Axis(name, unit, (low + high) / 2, scale)


def _real(values: ArrayLike, device: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:  # ragged lists
        array = np.array(None)
    if array.dtype.kind not in "fiu" or not np.isfinite(array).all():
        raise BenchError(f"Every x and y of device “{device}” must be a finite real number.")
    return array.astype(np.float64)


def _too_few(name: str, distinct: int) -> BenchError:
    return BenchError(
        f"Device “{name}” has too few distinct x: {distinct}, where a task needs {MIN_DISTINCT_X}."
    )
