"""The manifest of a studio run: the plan, the code's digest, the versions and every planned row."""

import platform
import sys
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr

from pybench.analysis.plans import Plan
from pybench.codec import tables_of
from pybench.decision.gate import Scores
from pybench.decision.rules import RULE
from pybench.decision.task_rules import LESSON_DEFAULTS, under
from pybench.errors import BenchError, check_count
from pybench.maths.network import Parameters, check_parameters
from pybench.maths.recipes import MAX_UPDATES, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.tasks import Table
from pybench.record import Record
from pybench.version import __version__

# The learner's batches are drawn one by one in plain Python, so a plan is smaller than a sweep's.
MAX_RUNS = 300
MAX_PLAN_UPDATES = 60_000
MAX_TEXT = 2_000
_SMALLEST: dict[str, Any] = {"seeds": 1, "updates": 1}

Digest = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}$")]
Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]
Name = Annotated[str, msgspec.Meta(max_length=80)]

OWN_STEP_BATCHES = tuple(name for name in CORE_STRATEGIES if STRATEGIES[name].trains)


class StudioArm(NamedTuple):
    """A built-in strategy, or the learner's own step on that strategy's batches."""

    settings: Settings
    own_step: bool = False

    @property
    def name(self) -> str:
        name = self.settings.name
        return f"your step on the batches of {name}" if self.own_step else name


class PlannedRun(NamedTuple):
    seed: int
    arm: StudioArm

    def __str__(self) -> str:
        return f"seed {self.seed}, {self.arm.name}"


class StudioPlan(Plan, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A sweep's plan, within the studio's bounds."""

    seeds: int = 5
    own_step: str | UnsetType = UNSET
    """If the learner's update step runs too: the strategy whose batches it gets."""

    def __post_init__(self) -> None:
        if self.own_step is not UNSET and self.own_step not in OWN_STEP_BATCHES:
            choices = " or ".join(OWN_STEP_BATCHES)
            raise BenchError(
                f"Your step runs on the batches of {choices}, not {self.own_step[:60]!r}."
            )
        if self.rule is not UNSET:
            raise BenchError("A studio plan takes no rule: the learner's own gate judges it.")
        self._follow_task()
        # The settings are checked first, because the limits on updates and seeds depend on them.
        Plan(**{name: getattr(self, name) for name in Plan.__struct_fields__} | _SMALLEST)
        trained = max(1, sum(arm.method.trains for arm in self.arms))
        most_updates = min(MAX_UPDATES, MAX_PLAN_UPDATES // trained)
        try:
            check_count("The number of training steps", self.updates, 1, most_updates)
            most_seeds = MAX_PLAN_UPDATES // max(1, sum(map(self.updates_of, self.arms)))
            most_seeds = min(most_seeds, MAX_RUNS // len(self.arms))
            check_count("The number of seeds", self.seeds, 1, most_seeds)
        except BenchError as error:
            bounds = f"{MAX_RUNS} runs and {MAX_PLAN_UPDATES:,} training steps in all"
            raise BenchError(f"{error} A studio plan holds at most {bounds}.") from None
        super().__post_init__()

    def _follow_task(self) -> None:
        """The learner's gate has the lesson's limits on any task, so its defaults apply too."""
        force_setattr(self, "scenario", under(self.scenario, RULE))
        self._fill_in(LESSON_DEFAULTS)

    @property
    def studio_arms(self) -> list[StudioArm]:
        arms = [StudioArm(settings) for settings in super().arms]
        if self.own_step is not UNSET:
            settings = Settings(self.own_step, self.capacities[0], self.replay_frequencies[0])
            arms.append(StudioArm(settings, own_step=True))
        return arms

    @property
    def arms(self) -> list[Settings]:
        return [arm.settings for arm in self.studio_arms]

    @property
    def all_updates(self) -> int:
        return self.seeds * sum(map(self.updates_of, self.arms))

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    @property
    def planned(self) -> list[PlannedRun]:
        """Every run, by seed and then by setting."""
        arms = self.studio_arms
        return [PlannedRun(seed, arm) for seed in self.seed_range for arm in arms]


class Versions(Record, frozen=True):
    pybench: Name
    python: Name
    numpy: Name
    platform: Name

    @classmethod
    def here(cls) -> "Versions":
        return cls(__version__, platform.python_version(), np.__version__, sys.platform)


class StudioRow(Record, frozen=True, forbid_unknown_fields=True):
    """One planned run. Its scores and verdict are those that the learner's code gave."""

    seed: int
    settings: Settings
    status: Literal["finished", "diverged", "error", "not run"]
    updates: int = 0
    new_examples: int = 0
    retained_examples: int = 0
    baseline: Scores | None = None
    candidate: Scores | None = None
    eligible: bool = False
    parameters: Parameters | None = None
    """The candidate's, so that the scores can be recomputed without running the code."""
    note: Text = ""
    own_step: Literal[True] | UnsetType = UNSET
    generated_examples: int | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.parameters is not None:
            check_parameters(self.parameters)
        if self.status in ("finished", "diverged") and self.parameters is None:
            raise BenchError(f"The row of {self.key} ran, but holds no parameters.")

    @classmethod
    def not_run(cls, key: PlannedRun) -> "StudioRow":
        return cls(key.seed, key.arm.settings, "not run", own_step=key.arm.own_step or UNSET)

    @property
    def key(self) -> PlannedRun:
        return PlannedRun(self.seed, StudioArm(self.settings, self.own_step is not UNSET))


class Manifest(Record, frozen=True, kw_only=True):
    plan: StudioPlan
    code_digest: Digest
    versions: Versions
    rows: Annotated[tuple[StudioRow, ...], msgspec.Meta(max_length=2 * MAX_RUNS)]

    @property
    def ran(self) -> int:
        """How many of the planned runs have a row with a result."""
        return len({row.key for row in self.rows if row.parameters} & set(self.plan.planned))


def public_tables(plan: StudioPlan | None) -> tuple[Table, ...]:
    """The data that a plan needs. Neither the learner's code nor a manifest gets a sealed row."""
    return tuple(table.withholding_sealed() for table in tables_of(plan))
