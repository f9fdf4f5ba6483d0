"""What a strategy is. By default it descends the gradient on 16 new examples an update."""

from typing import ClassVar, NamedTuple

from pybench.maths.batches import BATCH_SIZE, Start
from pybench.maths.network import Array, gradient
from pybench.maths.strategies.options import Option, OptionValues
from pybench.maths.tasks import Examples
from pybench.record import Record

LEARNING_RATE = 0.05


class Work(Record, frozen=True):
    """What a run cost: examples fitted, counted with repeats, and what it had to keep."""

    new_examples: int
    retained_examples: int
    stored_examples: int
    generated_examples: int = 0
    stored_parameters: int = 0


class Picture(NamedTuple):
    """What shows a strategy's idea, for the first of its runs."""

    stored: Examples | None = None
    """Old examples in the buffer."""
    generated: Examples | None = None
    """Examples of the latest update whose answers come from the baseline, wholly or in part."""
    pull: Array | None = None
    """How hard each parameter is pulled back to the baseline."""
    frozen: tuple[str, ...] = ()
    """The parameters that cannot move."""


class Strategy:
    """One way to adapt, made for the runs of one `Start`. Arrays lead with an axis of runs."""

    name: ClassVar[str]
    title: ClassVar[str]
    idea: ClassVar[str]
    keeps: ClassVar[str] = "nothing"
    credit: ClassVar[str] = ""
    options: ClassVar[tuple[Option, ...]] = ()
    default_strength: ClassVar[float] = 0.0
    trains: ClassVar[bool] = True

    def __init__(self, settings: OptionValues, start: Start) -> None:
        self.settings, self.start = settings, start
        self.strength = settings.strength or 0.0

    def __repr__(self) -> str:
        return f"<Strategy {self.name}>"

    def batches(self, updates: range) -> Examples:
        """The batch of each of the numbered `updates`. Shape (updates, runs, 16)."""
        return self.start.new_batches(updates)

    def update(self, parameters: Array, x: Array, y: Array, number: int) -> Array:
        """The parameters after update `number`, whose batch is `x` and `y`."""
        return parameters - LEARNING_RATE * gradient(parameters, x, y)

    @classmethod
    def work(cls, settings: OptionValues, updates: int, old_examples: int) -> Work:
        """The cost of `updates`, on a task that has `old_examples` to store."""
        return Work(updates * BATCH_SIZE, 0, 0)

    def picture(self, updates: int) -> Picture:
        return Picture()
