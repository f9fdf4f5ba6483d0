"""The training settings that an assignment fixes or limits."""

from pybench.maths.recipes import CONTROL, DEFAULT_UPDATES, Recipe, Settings
from pybench.record import Record
from pybench.wording import listing, plural

MAX_BUDGET = 2_000


class Budget(Record, frozen=True, forbid_unknown_fields=True):
    """The settings that the checkpoints share. Under a constraint, the most that a run may use."""

    updates: int = DEFAULT_UPDATES
    capacity: int = Settings().capacity
    replay_frequency: int = Settings().replay_frequency

    def __post_init__(self) -> None:
        self.settings(CONTROL.strategy)

    def __str__(self) -> str:
        return (
            f"{plural(self.updates, 'training step')}, capacity {self.capacity}, "
            f"replay frequency {self.replay_frequency}"
        )

    @classmethod
    def of(cls, recipe: Recipe) -> "Budget":
        return cls(recipe.updates, recipe.capacity, recipe.replay_frequency)

    @property
    def limits(self) -> str:
        stored = f"at most {plural(self.capacity, 'old example')}"
        limits = [
            f"at most {plural(self.updates, 'training step')}",
            f"{stored if self.capacity else 'no old example'} stored",
        ]
        if self.replay_frequency > 1:
            limits.append(f"a replay frequency of {self.replay_frequency} or more")
        return listing(limits)

    def settings(self, strategy: str) -> Settings:
        return Settings(strategy, self.capacity, self.replay_frequency)
