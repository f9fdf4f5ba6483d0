"""What every task supplies. Devices are numbered from 0, and values are in the network's units."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybench.errors import BenchError
from pybench.maths.network import Array
from pybench.record import Record

Interval = tuple[float, float]


class Examples(NamedTuple):
    """Inputs and the answers that a device gives to them."""

    x: Array
    y: Array

    def at(self, picks: NDArray[np.intp]) -> "Examples":
        return Examples(self.x[picks], self.y[picks])

    def frozen(self) -> "Examples":
        """These examples made read-only, for a cache that hands them to every caller."""
        for array in self:
            array.setflags(write=False)
        return self


class Axis(Record, frozen=True):
    """A quantity as its user knows it: their value = `centre` + `scale` × the network's."""

    name: str
    unit: str = ""
    centre: float = 0.0
    scale: float = 1.0

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def to_user(self, values: ArrayLike) -> Array:
        return self.centre + self.scale * np.asarray(values, np.float64)

    def to_network(self, values: ArrayLike) -> Array:
        return (np.asarray(values, np.float64) - self.centre) / self.scale

    def typical_error(self, mse: float) -> float:
        """The root of a mean squared error, in the user's units."""
        return float(self.scale * np.sqrt(mse))


class Task(ABC):
    names: tuple[str, ...]
    """The devices, in the order in which the model meets them."""
    x_axis = Axis("x")
    y_axis = Axis("y")
    measured = False
    """Whether the cases are measurements: a sample, with no known curve and no fresh cases."""

    def __repr__(self) -> str:
        return f"<Task of {', '.join(self.names)}: {self.y_axis.label} by {self.x_axis.label}>"

    @abstractmethod
    def inputs(self, device: int) -> Interval: ...

    @abstractmethod
    def training(self, device: int) -> Examples: ...

    @abstractmethod
    def monitoring(self, device: int) -> Examples:
        """The public suite, in ascending order of x."""

    def describe(self, device: int) -> str:
        """What the device answers, for a legend."""
        return self.names[device]

    def answers(self, device: int, x: Array) -> Array:
        """The device's true answers at any inputs."""
        raise BenchError("Measurements give no answers at other inputs. Use the sealed rows.")

    def sealed(self, device: int) -> Examples:
        """Cases that are set aside until an evaluation is declared, in ascending order of x."""
        raise BenchError("Only a task from data has sealed rows. Draw a fresh test set.")
