"""A scenario names a task, and the device that is being adapted to."""

from functools import lru_cache
from typing import Literal

import numpy as np
from msgspec.structs import replace

from pybench.errors import BenchError, check_count, check_range
from pybench.maths.network import Array
from pybench.maths.tasks.built_in import DEFAULT_SCENARIO, SCENARIOS, Definition
from pybench.maths.tasks.table import MAX_DEVICES, TABLE, Table, TableTask, TaskData
from pybench.maths.tasks.task import Examples, Interval, Task
from pybench.record import Record
from pybench.wording import listing

Device = Literal["old", "new"]

DEVICES: tuple[Device, Device] = ("old", "new")
MIN_TASK_FREQUENCY, MAX_TASK_FREQUENCY = 0.1, 10
BASELINE_UPDATES, MAX_BASELINE_UPDATES = 100, 20_000


class Scenario(
    Record, frozen=True, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True
):
    """A built-in task or a table. Another task frequency is another task.

    Link k of a chain adapts to device k. Its old device is the latest one still supported.
    """

    name: str
    task_frequency: float | None = None
    data: TaskData | None = None
    link: int = 1
    ended: tuple[int, ...] = ()
    """The earlier devices that are no longer supported, in ascending order."""
    baseline_updates: int = BASELINE_UPDATES
    """A setting of a user's own task. It changes the baseline, and none of the cases."""

    def __post_init__(self) -> None:
        if self.baseline_updates != BASELINE_UPDATES:
            check_count(
                "The baseline's step count",
                self.baseline_updates,
                1,
                MAX_BASELINE_UPDATES,
            )
            if self.data is None:
                raise BenchError(f"The baseline of {self.name} has {BASELINE_UPDATES} steps.")
        if self.data and self.name != TABLE:
            raise BenchError(f"Only a {TABLE} task refers to a table.")
        if self.data or _definition(self.name).task_frequency is None:
            if self.task_frequency is not None:
                raise BenchError(f"The task {self.name} has no task frequency.")
        elif self.task_frequency is None:
            raise BenchError(f"The task frequency of {self.name} is missing.")
        else:
            limits = MIN_TASK_FREQUENCY, MAX_TASK_FREQUENCY
            check_range("Task frequency", self.task_frequency, *limits)
        if self.link != 1 or self.ended:
            check_count("The link", self.link, 1, self.links if self.has_data else MAX_DEVICES - 1)
            if self.ended != tuple(d for d in range(self.link) if d in self.ended):
                raise BenchError("Support can end only for earlier devices, each named once.")
            if not self.supported:
                raise BenchError("At least one earlier device must stay supported.")

    @classmethod
    def named(cls, name: str = DEFAULT_SCENARIO, task_frequency: float | None = None) -> "Scenario":
        """The built-in task `name`, at its own task frequency unless another is given."""
        default = _definition(name).task_frequency
        return cls(name, default if task_frequency is None else float(task_frequency))

    @classmethod
    def of(cls, table: Table, baseline_updates: int = BASELINE_UPDATES) -> "Scenario":
        return cls(TABLE, data=TaskData(table.identity, table), baseline_updates=baseline_updates)

    def __str__(self) -> str:
        return self._qualified(f"{TABLE} {self.data.identity[:8]}" if self.data else self.name)

    @property
    def title(self) -> str:
        if self.data:
            return self._qualified(self.data.table.title) if self.data.table else str(self)
        return self._qualified(SCENARIOS[self.name].title)

    @property
    def key(self) -> bytes:
        """What sets this scenario apart from every other, for a suite's identity."""
        if table := self.data or self.table:
            key = table.identity.encode()
        else:
            key = self.name.encode() + np.array(self.task_frequency or 0, "<f8").tobytes()
        return key + (bytes([self.link, *self.ended]) if self.link > 1 else b"")

    # The task

    @property
    def has_data(self) -> bool:
        """False only for a claim, such as a checkpoint's, on a table that did not come with it."""
        return self.data is None or self.data.table is not None

    @property
    def task(self) -> Task:
        if self.data is None:
            return _built_in(self.name, self.task_frequency)
        if self.data.table is None:
            raise BenchError(f"The data of {self} is not here. Open or give its task file too.")
        return self.data.table.task

    @property
    def table(self) -> Table | None:
        """The measurements, whether they are a user's or built in."""
        return self.task.table if self.has_data and isinstance(self.task, TableTask) else None

    # The devices of this link

    @property
    def links(self) -> int:
        return len(self.task.names) - 1

    @property
    def first_link(self) -> "Scenario":
        return replace(self, link=1, ended=())

    @property
    def supported(self) -> list[int]:
        """The earlier devices that are still supported."""
        return [device for device in range(self.link) if device not in self.ended]

    def number(self, device: Device) -> int:
        return self.supported[-1] if device == "old" else self.link

    def device_name(self, device: Device) -> str:
        return self.task.names[self.number(device)]

    @property
    def names_devices(self) -> bool:
        """Whether sentences call the devices by name, since "old" and "new" would not do."""
        return self.link > 1 or self.task.measured

    def inputs(self, device: Device) -> Interval:
        """Where a device's inputs lie. The old inputs span every supported device."""
        ends = [end for number in self._trained_as(device) for end in self.task.inputs(number)]
        return min(ends), max(ends)

    def training_examples(self, device: Device) -> Examples:
        """The old examples are those of every supported device, one device after the other."""
        parts = [self.task.training(number) for number in self._trained_as(device)]
        return Examples(*map(np.concatenate, zip(*parts, strict=True)))

    def examples(self, device: Device, x: Array) -> Examples:
        """The true answers at `x`, which a measured task does not have."""
        return Examples(x, self.task.answers(self.number(device), x))

    def _trained_as(self, device: Device) -> list[int]:
        return self.supported if device == "old" else [self.link]

    def _qualified(self, name: str) -> str:
        if self.task_frequency is not None:
            name += f", ω = {self.task_frequency:.12g}"
        if self.link > 1:
            name += f", link {self.link}"
        if self.ended:
            names = [self.task.names[d] if self.has_data else f"device {d + 1}" for d in self.ended]
            name += f" without {listing(names)}"
        return name


@lru_cache(maxsize=64)
def _built_in(name: str, task_frequency: float | None) -> Task:
    make = SCENARIOS[name].make
    return make() if task_frequency is None else make(task_frequency)


def _definition(name: str) -> Definition:
    if name not in SCENARIOS:
        raise BenchError(f"Unknown scenario {name[:60]!r}. Known: {', '.join(SCENARIOS)}.")
    return SCENARIOS[name]
