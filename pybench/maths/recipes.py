"""A recipe is everything that a run depends on, and so also says what the run costs."""

from typing import Literal, get_args

from pybench.errors import BenchError, check_count
from pybench.maths.draws import MAX_SEED
from pybench.maths.network import Parameters, check_parameters
from pybench.maths.tasks import TRAINING_CELLS, Scenario
from pybench.record import Record

Strategy = Literal["no-adaptation", "new-only", "replay"]
CORE_STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
STRATEGY_TITLES = dict(zip(CORE_STRATEGIES, ("No adaptation", "New only", "Replay"), strict=True))

TRAINER = "sgd-v1"
BATCH_SIZE = 16
REPLAY_SLOTS = 8
DEFAULT_SEED = 16
DEFAULT_UPDATES = 200
MAX_UPDATES = 10_000
MAX_CAPACITY = TRAINING_CELLS
MAX_REPLAY_FREQUENCY = 1_000


class Work(Record, frozen=True):
    """What a run cost: examples fitted, counted with repeats, and old examples kept."""

    new_examples: int
    retained_examples: int
    stored_examples: int


class Settings(Record, frozen=True):
    """How to adapt. Capacity and replay frequency are held under every strategy, for matching."""

    strategy: Strategy = "new-only"
    capacity: int = 8
    replay_frequency: int = 1

    def __post_init__(self) -> None:
        if self.strategy not in CORE_STRATEGIES:
            raise BenchError(
                f"Unknown strategy {self.strategy!r}. Known: {', '.join(STRATEGY_TITLES)}."
            )
        check_count("Capacity", self.capacity, 0, MAX_CAPACITY)
        check_count("Replay frequency", self.replay_frequency, 1, MAX_REPLAY_FREQUENCY)

    @property
    def name(self) -> str:
        """The strategy, with the buffer's settings where they matter."""
        buffer = f" (capacity {self.capacity}, replay frequency {self.replay_frequency})"
        return self.strategy + (buffer if self.strategy == "replay" else "")

    @property
    def stored_examples(self) -> int:
        return self.capacity if self.strategy == "replay" else 0

    def work(self, updates: int) -> Work:
        """Replay replaces slots of a batch, so new and retained always sum to 16 an update."""
        replays = updates // self.replay_frequency if self.stored_examples else 0
        retained = replays * REPLAY_SLOTS
        return Work(updates * BATCH_SIZE - retained, retained, self.stored_examples)


CONTROL = Settings("no-adaptation")


class Recipe(Settings, frozen=True, kw_only=True):
    """The settings, task, seed and length of one run. With no updates it yields the baseline."""

    trainer: str = TRAINER
    scenario: Scenario = Scenario.named()
    seed: int = DEFAULT_SEED
    updates: int = DEFAULT_UPDATES
    start: Parameters | None = None
    """An imported baseline to start from; None stands for the baseline trained from the seed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trainer != TRAINER:
            raise BenchError(f"Unknown trainer {self.trainer[:60]!r}. This bench has {TRAINER}.")
        check_count("Seed", self.seed, 0, MAX_SEED)
        check_count("Update count", self.updates, 0, MAX_UPDATES)
        if self.strategy == "no-adaptation" and self.updates:
            raise BenchError(f"A no-adaptation recipe has 0 updates, not {self.updates}.")
        if self.start is not None:
            check_parameters(self.start)

    @property
    def settings(self) -> Settings:
        return Settings(self.strategy, self.capacity, self.replay_frequency)
