"""A sweep's plan. It is declared and stored before it runs."""

from itertools import product

from msgspec import UNSET, UnsetType, field
from msgspec.structs import force_setattr, replace

from pybench.decision.rules import RULE, Rule
from pybench.decision.task_rules import Defaults, defaults_of, rule_of, under
from pybench.errors import BenchError, check_count
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import DEFAULT_UPDATES, MAX_UPDATES, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES, strategy_named
from pybench.maths.strategies.options import OPTIONS, STRENGTH, Option
from pybench.maths.tasks import Scenario
from pybench.record import Entry, Record
from pybench.wording import listing, plural

MAX_SEEDS = 10_000
MAX_RUNS = 100_000
MAX_ARMS = 24


class _Usual(int):
    """A default that gives way to the task's own: see `defaults_of`."""


class Plan(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Seeds × strategies, each once for every combination of the options that it takes."""

    seeds: int
    first_seed: int = 1
    scenario: Scenario = Scenario.named()
    strategies: tuple[str, ...] = CORE_STRATEGIES
    capacities: tuple[int, ...] = field(default_factory=lambda: (_Usual(Settings().capacity),))
    replay_frequencies: tuple[int, ...] = (Settings().replay_frequency,)
    updates: int = field(default_factory=lambda: _Usual(DEFAULT_UPDATES))
    strengths: tuple[float, ...] | UnsetType = UNSET
    """By default, each strategy's own."""
    rule: Rule | UnsetType = UNSET
    """By default, the one that the task carries. Unset stands for `RULE`."""

    def __post_init__(self) -> None:
        self._follow_task()
        check_count("The number of seeds", self.seeds, 1, MAX_SEEDS)
        check_count("The first seed", self.first_seed, 0, MAX_SEED - self.seeds + 1)
        check_count("The number of training steps", self.updates, 1, MAX_UPDATES)
        if self.scenario.link > 1:
            raise BenchError("A sweep trains a baseline for each seed, so it runs the first link.")
        force_setattr(self, "strengths", self.strengths or UNSET)
        _check_list("strategies", self.strategies)
        for option in OPTIONS:
            if (values := getattr(self, option.plural)) is not UNSET:
                _check_list(option.plural.replace("_", " "), values)
                for value in values:
                    option.check(value)
        if self.strengths and STRENGTH not in self.options:
            takers = [name for name, each in STRATEGIES.items() if STRENGTH in each.options]
            raise BenchError(f"Strengths are for {listing(takers)}, and the plan has none of them.")
        check_count("The number of settings to compare", len(self.arms), 1, MAX_ARMS)
        check_count("The number of runs", self.runs, 1, MAX_RUNS)

    def _follow_task(self) -> None:
        """Take the rule and the defaults that the task carries."""
        rule = rule_of(self.scenario, self.rule or None)
        force_setattr(self, "rule", rule if self.rule or rule != RULE else UNSET)
        force_setattr(self, "scenario", under(self.scenario, rule))
        self._fill_in(defaults_of(self.scenario))

    def _fill_in(self, usual: Defaults) -> None:
        if isinstance(self.updates, _Usual):
            force_setattr(self, "updates", usual.updates)
        if any(isinstance(capacity, _Usual) for capacity in self.capacities):
            force_setattr(self, "capacities", (usual.settings.capacity,))

    def __str__(self) -> str:
        return f"{self.description}; {self.scenario}"

    @property
    def description(self) -> str:
        """Everything but the task."""
        first, last = self.first_seed, self.first_seed + self.seeds - 1
        seeds = f"Seeds {first}–{last}" if last > first else f"Seed {first}"
        parts = [
            f"{seeds} × {plural(len(self.arms), 'setting')} = {plural(self.runs, 'run')}",
            ", ".join(strategy_named(name).title for name in self.strategies),
        ]
        for option in self.options:
            if values := self.values(option):
                name = option.plural if len(values) > 1 else option.field
                parts.append(f"{name.replace('_', ' ')} {', '.join(f'{v:.12g}' for v in values)}")
        parts.append(plural(self.updates, "training step"))
        return "; ".join([*parts, f"under {self.rule.title}"] if self.rule else parts)

    @property
    def options(self) -> list[Option]:
        """The options that any of the strategies takes."""
        taken = {option for name in self.strategies for option in strategy_named(name).options}
        return [option for option in OPTIONS if option in taken]

    def values(self, option: Option) -> tuple[float, ...]:
        return getattr(self, option.plural) or ()

    @property
    def arms(self) -> list[Settings]:
        """The settings under which each seed runs."""
        arms = []
        for strategy in self.strategies:
            first = Settings(strategy, self.capacities[0], self.replay_frequencies[0])
            varied = {o.field: self.values(o) for o in first.options if self.values(o)}
            for chosen in product(*varied.values()):
                arms.append(replace(first, **dict(zip(varied, chosen, strict=True))))
        return arms

    @property
    def runs(self) -> int:
        return self.seeds * len(self.arms)

    def updates_of(self, settings: Settings) -> int:
        return settings.updates_of(self.updates)


def _check_list(name: str, values: tuple[object, ...]) -> None:
    if not values:
        raise BenchError(f"The plan has no {name}. Choose at least one.")
    if len(values) > MAX_ARMS:
        raise BenchError(f"The plan has {len(values):,} {name}, but room for {MAX_ARMS} settings.")
    if len(set(values)) < len(values):
        raise BenchError(f"The plan lists one of its {name} twice.")


class DeclaredSweep(Entry, frozen=True, tag="sweep"):
    """A plan and how many of its seeds ran. Results are not stored: they are recomputed."""

    plan: Plan
    seeds_done: int = 0
    cancelled: bool | UnsetType = UNSET
    """Without this, an unfinished sweep was interrupted or is still running somewhere."""

    def __post_init__(self) -> None:
        check_count("The number of finished seeds", self.seeds_done, 0, self.plan.seeds)

    def continues(self, earlier: Entry) -> bool:
        return (
            isinstance(earlier, DeclaredSweep)
            and earlier.plan == self.plan
            and (earlier.seeds_done, bool(earlier.cancelled))
            < (self.seeds_done, bool(self.cancelled))
        )
