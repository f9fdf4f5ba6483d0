"""A recipe is everything that a run depends on, and so also says what the run costs."""

from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr, replace

from pybench.errors import BenchError, check_count
from pybench.maths.draws import MAX_SEED
from pybench.maths.network import Parameters, check_parameters
from pybench.maths.strategies import strategy_named
from pybench.maths.strategies.new_only import NewOnly
from pybench.maths.strategies.no_adaptation import NoAdaptation
from pybench.maths.strategies.options import CAPACITY, OPTIONS, STRENGTH, Option
from pybench.maths.strategies.strategy import Strategy, Work
from pybench.maths.tasks import Scenario
from pybench.record import Record

TRAINER = "sgd-v1"
DEFAULT_SEED = 16
DEFAULT_UPDATES = 200
MAX_UPDATES = 10_000


class Settings(Record, frozen=True, forbid_unknown_fields=True):
    """How to adapt. Capacity and replay frequency are held under every strategy, for matching."""

    strategy: str = NewOnly.name
    capacity: int = 8
    replay_frequency: int = 1
    strength: float | UnsetType = UNSET
    """Set exactly when the strategy has one: by default, to the strategy's own."""

    def __post_init__(self) -> None:
        if STRENGTH not in self.method.options and self.strength is not UNSET:
            raise BenchError(f"The strategy {self.strategy} takes no strength.")
        for option in OPTIONS:
            if (value := getattr(self, option.field)) is not UNSET:
                option.check(value)
        if STRENGTH in self.method.options:
            strength = self.method.default_strength if self.strength is UNSET else self.strength
            force_setattr(self, "strength", strength + 0.0)

    @property
    def method(self) -> type[Strategy]:
        return strategy_named(self.strategy)

    @property
    def options(self) -> dict[Option, float]:
        """The options that matter under this strategy, with their values."""
        return {option: getattr(self, option.field) for option in self.method.options}

    @property
    def name(self) -> str:
        """The strategy, with the options that matter under it."""
        return self.strategy + self._options_shown

    @property
    def title(self) -> str:
        """`name`, with the strategy's title."""
        return self.method.title + self._options_shown

    @property
    def _options_shown(self) -> str:
        shown = [f"{option.title.lower()} {value:.12g}" for option, value in self.options.items()]
        return f" ({', '.join(shown)})" if shown else ""

    @property
    def stored_examples(self) -> int:
        return self.work(0).stored_examples

    def under(self, strategy: str, strength: float | None = None) -> "Settings":
        """This buffer under `strategy`, which gets `strength` if it takes one.

        A strength means something else to each strategy, so none is carried over to another.
        """
        settings = Settings(strategy, self.capacity, self.replay_frequency)
        if strength is not None and STRENGTH in settings.method.options:
            return replace(settings, strength=strength)
        return replace(settings, strength=self.strength) if strategy == self.strategy else settings

    def work(self, updates: int, scenario: Scenario | None = None) -> Work:
        """A buffer holds less than its capacity if `scenario` has fewer old examples."""
        old = len(scenario.training_examples("old").x) if scenario else CAPACITY.high
        return self.method.work(self, updates, old)

    def updates_of(self, planned: int) -> int:
        """The control is exempt from the update count."""
        return planned if self.method.trains else 0


CONTROL = Settings(NoAdaptation.name)


class Recipe(Settings, frozen=True, kw_only=True):
    """The settings, task, seed and length of one run. With no updates it yields the baseline."""

    trainer: str = TRAINER
    scenario: Scenario = Scenario.named()
    seed: int = DEFAULT_SEED
    updates: int = DEFAULT_UPDATES
    start: Parameters | None = None
    """An imported baseline or an earlier release; None stands for the one that the seed gives."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trainer != TRAINER:
            raise BenchError(f"Unknown trainer {self.trainer[:60]!r}. This bench has {TRAINER}.")
        check_count("Seed", self.seed, 0, MAX_SEED)
        check_count("Update count", self.updates, 0, MAX_UPDATES)
        if self.updates and not self.method.trains:
            raise BenchError(f"A {self.strategy} recipe has 0 updates, not {self.updates}.")
        if self.start is not None:
            check_parameters(self.start)
        elif self.scenario.link > 1:
            raise BenchError("A later link starts from the model in service, not from a seed.")

    @property
    def settings(self) -> Settings:
        return Settings(*(getattr(self, field) for field in Settings.__struct_fields__))

    def work(self, updates: int, scenario: Scenario | None = None) -> Work:
        return super().work(
            updates, scenario or (self.scenario if self.scenario.has_data else None)
        )
