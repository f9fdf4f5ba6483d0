"""Every seed: a plan is declared before it runs, and every planned run is reported."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec.structs import replace

from pybench.decision.gate import Scores, decide
from pybench.decision.suites import measure, monitoring_suite
from pybench.errors import BenchError, check_count
from pybench.maths.draws import MAX_SEED
from pybench.maths.network import Array
from pybench.maths.recipes import (
    CORE_STRATEGIES,
    DEFAULT_UPDATES,
    MAX_UPDATES,
    Settings,
    Strategy,
    Work,
)
from pybench.maths.tasks import Scenario
from pybench.maths.training import Trained, adapt, start_from_seeds
from pybench.record import Entry, Record
from pybench.wording import plural

Status = Literal["finished", "diverged", "cancelled"]

MAX_SEEDS = 10_000
MAX_RUNS = 100_000
MAX_ARMS = 24
_SEEDS_AT_ONCE = 250
_UPDATES_AT_ONCE = 150_000  # run-updates between two chances to report progress or cancel
_Z_95 = 1.959963984540054


class Plan(Record, frozen=True, kw_only=True):
    """Seeds × strategies, with replay once for each capacity and replay frequency."""

    seeds: int
    first_seed: int = 1
    scenario: Scenario = Scenario.named()
    strategies: tuple[Strategy, ...] = CORE_STRATEGIES
    capacities: tuple[int, ...] = (Settings().capacity,)
    replay_frequencies: tuple[int, ...] = (Settings().replay_frequency,)
    updates: int = DEFAULT_UPDATES

    def __post_init__(self) -> None:
        check_count("The number of seeds", self.seeds, 1, MAX_SEEDS)
        check_count("The first seed", self.first_seed, 0, MAX_SEED - self.seeds + 1)
        check_count("Update count", self.updates, 1, MAX_UPDATES)
        for name, values in (
            ("strategies", self.strategies),
            ("capacities", self.capacities),
            ("replay frequencies", self.replay_frequencies),
        ):
            check_count(f"The number of {name}", len(values), 1, MAX_ARMS)
            if len(set(values)) < len(values):
                raise BenchError(f"The plan lists one of its {name} twice.")
        check_count("The number of settings to compare", len(self.arms), 1, MAX_ARMS)
        check_count("The number of runs", self.runs, 1, MAX_RUNS)

    def __str__(self) -> str:
        first, last = self.first_seed, self.first_seed + self.seeds - 1
        seeds = f"Seeds {first}–{last}" if last > first else f"Seed {first}"
        arms, runs = plural(len(self.arms), "setting"), plural(self.runs, "run")
        return f"{seeds} × {arms} = {runs}; {plural(self.updates, 'update')}; {self.scenario}"

    @property
    def arms(self) -> list[Settings]:
        """The settings under which each seed runs. Only replay depends on the buffer."""
        buffers = [(c, k) for c in self.capacities for k in self.replay_frequencies]
        return [
            Settings(strategy, *buffer)
            for strategy in self.strategies
            for buffer in (buffers if Settings(strategy).method.options else buffers[:1])
        ]

    @property
    def runs(self) -> int:
        return self.seeds * len(self.arms)

    def updates_of(self, settings: Settings) -> int:
        return settings.updates_of(self.updates)


class DeclaredSweep(Entry, frozen=True, tag="sweep"):
    """A plan and how many of its seeds ran. Results are not stored: they are recomputed."""

    plan: Plan
    seeds_done: int = 0

    def __post_init__(self) -> None:
        check_count("The number of finished seeds", self.seeds_done, 0, self.plan.seeds)

    def continues(self, earlier: Entry) -> bool:
        return (
            isinstance(earlier, DeclaredSweep)
            and earlier.plan == self.plan
            and earlier.seeds_done < self.seeds_done
        )


class SweptRun(Record, frozen=True, gc=False):
    """One planned run. A cancelled one has no scores; a diverged one has its last valid ones."""

    seed: int
    settings: Settings
    status: Status
    updates: int = 0
    baseline: Scores | None = None
    candidate: Scores | None = None
    regression: float | None = None
    improvement: float | None = None
    eligible: bool = False


class ArmSummary(Record, frozen=True):
    """One setting over all seeds. The share is of the runs that ran, diverged ones included."""

    settings: Settings
    work: Work
    planned: int
    eligible: int
    failed: int
    diverged: int
    cancelled: int
    share: float | None
    interval: tuple[float, ...] | None
    """The low and the high end of the share's 95% interval."""
    median_regression: float | None
    median_improvement: float | None


class Sweep:
    """A plan being carried out, some seeds at a time. To cancel it, stop calling `step`."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.seeds_done = 0
        self._arms = plan.arms
        self._done: list[SweptRun] = []

    def run(self) -> "Sweep":
        while self.seeds_done < self.plan.seeds:
            self.step()
        return self

    def step(self, until: int | None = None) -> int:
        """Run the next seeds under every setting, up to `until` in all. Return how many runs."""
        plan = self.plan
        per_seed = max(1, sum(map(plan.updates_of, self._arms)))
        at_once = max(1, min(_SEEDS_AT_ONCE, _UPDATES_AT_ONCE // per_seed))
        count = min(at_once, (plan.seeds if until is None else until) - self.seeds_done)
        if count <= 0:
            return 0
        first = plan.first_seed + self.seeds_done
        seeds = range(first, first + count)
        start = start_from_seeds(plan.scenario, seeds)
        before = self._scores(start.baseline)
        ends = adapt(start, self._arms, range(1, plan.updates + 1))
        columns = [
            self._rows(arm, seeds, trained, before)
            for arm, trained in zip(self._arms, ends, strict=True)
        ]
        self._done += [run for of_seed in zip(*columns, strict=True) for run in of_seed]
        self.seeds_done += count
        return count * len(self._arms)

    def rows(self) -> list[SweptRun]:
        """One row for every planned run, by seed and then by setting."""
        left = range(self.plan.first_seed + self.seeds_done, self.plan.first_seed + self.plan.seeds)
        return self._done + [
            SweptRun(seed, arm, "cancelled") for seed in left for arm in self._arms
        ]

    def summary(self) -> list[ArmSummary]:
        stride = len(self._arms)
        return [self._summarise(arm, self._done[i::stride]) for i, arm in enumerate(self._arms)]

    def _scores(self, parameters: Array) -> list[Scores]:
        old, new = measure(parameters, monitoring_suite(self.plan.scenario))
        return list(map(Scores, old.tolist(), new.tolist()))

    def _rows(
        self, arm: Settings, seeds: range, trained: Trained, before: list[Scores]
    ) -> Iterator[SweptRun]:
        ends = zip(trained.updates.tolist(), trained.diverged.tolist(), strict=True)
        for seed, baseline, candidate, (made, diverged) in zip(
            seeds, before, self._scores(trained.parameters), ends, strict=True
        ):
            verdict = decide(baseline, candidate)
            run = SweptRun(
                seed,
                arm,
                "finished",
                made,
                baseline,
                candidate,
                verdict.retention.value,
                verdict.improvement.value,
                verdict.eligible,
            )
            yield replace(run, status="diverged", eligible=False) if diverged else run

    def _summarise(self, arm: Settings, runs: list[SweptRun]) -> ArmSummary:
        eligible = sum(run.eligible for run in runs)
        diverged = sum(run.status == "diverged" for run in runs)
        return ArmSummary(
            settings=arm,
            work=arm.work(self.plan.updates_of(arm)),
            planned=self.plan.seeds,
            eligible=eligible,
            failed=len(runs) - eligible - diverged,
            diverged=diverged,
            cancelled=self.plan.seeds - len(runs),
            share=eligible / len(runs) if runs else None,
            interval=wilson_interval(eligible, len(runs)) if runs else None,
            median_regression=_median([run.regression for run in runs]),
            median_improvement=_median([run.improvement for run in runs]),
        )


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which stays honest at 0% and at 100%."""
    centre = successes + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4)
    scale = trials + _Z_95**2
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def _median(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.median(known)) if known else None
