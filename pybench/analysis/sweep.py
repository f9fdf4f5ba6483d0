"""Every seed: a plan is declared before it runs, and every planned run is reported."""

import math
import time
from collections.abc import Iterator
from itertools import product
from typing import Literal

import numpy as np
from msgspec import UNSET, UnsetType
from msgspec.structs import force_setattr, replace

from pybench.decision.assessment import Gate
from pybench.decision.gate import RULE, Rule, Scores
from pybench.decision.suites import monitoring_suite
from pybench.errors import BenchError, check_count
from pybench.maths.batches import Start
from pybench.maths.draws import MAX_SEED
from pybench.maths.recipes import DEFAULT_UPDATES, MAX_UPDATES, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES, strategy_named
from pybench.maths.strategies.options import OPTIONS, STRENGTH, Option
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import DEVICES, Scenario
from pybench.maths.training import (
    BASELINE_UPDATES,
    Trained,
    adapt_in_pieces,
    fit_baseline,
    initial_parameters,
)
from pybench.record import Entry, Record
from pybench.wording import listing, plural

Status = Literal["finished", "diverged", "cancelled"]

MAX_SEEDS = 10_000
MAX_RUNS = 100_000
MAX_ARMS = 24
_SEEDS_AT_ONCE = 256
_CASES_AT_ONCE = 64_000  # seeds × rows in one array, which bounds memory and the wait to cancel
_Z_95 = 1.959963984540054


class Plan(Record, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Seeds × strategies, each once for every combination of the options that it takes."""

    seeds: int
    first_seed: int = 1
    scenario: Scenario = Scenario.named()
    strategies: tuple[str, ...] = CORE_STRATEGIES
    capacities: tuple[int, ...] = (Settings().capacity,)
    replay_frequencies: tuple[int, ...] = (Settings().replay_frequency,)
    updates: int = DEFAULT_UPDATES
    strengths: tuple[float, ...] | UnsetType = UNSET
    """By default, each strategy's own."""
    rule: Rule | UnsetType = UNSET
    """By default, `RULE`."""

    def __post_init__(self) -> None:
        check_count("The number of seeds", self.seeds, 1, MAX_SEEDS)
        check_count("The first seed", self.first_seed, 0, MAX_SEED - self.seeds + 1)
        check_count("Update count", self.updates, 1, MAX_UPDATES)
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

    def __str__(self) -> str:
        return f"{self.description}; {self.scenario}"

    @property
    def description(self) -> str:
        """Everything but the task."""
        first, last = self.first_seed, self.first_seed + self.seeds - 1
        seeds = f"Seeds {first}–{last}" if last > first else f"Seed {first}"
        parts = [
            f"{seeds} × {plural(len(self.arms), 'setting')} = {plural(self.runs, 'run')}",
            ", ".join(self.strategies),
        ]
        for option in self.options:
            if values := self.values(option):
                name = option.plural if len(values) > 1 else option.field
                parts.append(f"{name.replace('_', ' ')} {', '.join(f'{v:.12g}' for v in values)}")
        parts.append(plural(self.updates, "update"))
        return "; ".join([*parts, f"under {self.rule.name}"] if self.rule else parts)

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
    median_scores: Scores | None
    """The median of the candidates' errors on each device."""


class Sweep:
    """A plan being carried out, some seeds at a time. To cancel it, stop calling `step`.

    With `seeds`, only that many of the plan's seeds are run, as in a sweep that was cancelled.
    """

    def __init__(self, plan: Plan, seeds: int | None = None) -> None:
        self.plan = plan
        self.seeds = plan.seeds if seeds is None else seeds
        self.seeds_done = 0
        self._arms = plan.arms
        self._done: list[SweptRun] = []
        self._under_way: Iterator[None] | None = None
        self._training: list[Trained] = []
        self._suite = monitoring_suite(plan.scenario)
        parts = (plan.scenario.training_examples, self._suite.examples)
        self._rows = max(len(part(device).x) for part in parts for device in DEVICES)

    def __repr__(self) -> str:
        return f"<Sweep: {plural(len(self._done), 'run')} done of {self.plan}>"

    @property
    def finished(self) -> bool:
        return self.seeds_done >= self.seeds

    @property
    def share_done(self) -> float:
        """From 0 to 1, counting the updates that the seeds under way have made."""
        made = max((int(arm.updates.sum()) for arm in self._training), default=0)
        return (self.seeds_done + made / self.plan.updates) / self.seeds if self.seeds else 1.0

    def run(self) -> "Sweep":
        while not self.finished:
            self.step()
        return self

    def step(self, until: int | None = None) -> int:
        """Run the next seeds under every setting, up to `until` in all. Return how many runs."""
        return self.work_for(math.inf, until)

    def work_for(self, seconds: float, until: int | None = None) -> int:
        """`step`, but it returns after about `seconds`, and carries on when it is called again."""
        deadline, before = time.perf_counter() + seconds, len(self._done)
        self._under_way = self._under_way or self._next_seeds(until)
        for _ in self._under_way:
            if time.perf_counter() >= deadline:
                return 0
        self._under_way = None
        return len(self._done) - before

    def rows(self) -> list[SweptRun]:
        """One row for every planned run, by seed and then by setting."""
        left = range(self.plan.first_seed + self.seeds_done, self.plan.first_seed + self.plan.seeds)
        return self._done + [
            SweptRun(seed, arm, "cancelled") for seed in left for arm in self._arms
        ]

    def runs_by_arm(self) -> list[list[SweptRun]]:
        """The runs that ran, under each of the plan's settings."""
        return [self._done[arm :: len(self._arms)] for arm in range(len(self._arms))]

    def summary(self) -> list[ArmSummary]:
        return list(map(self._summarise, self._arms, self.runs_by_arm()))

    def _next_seeds(self, until: int | None) -> Iterator[None]:
        """Yields after each short piece of work. The settings share each baseline and its draws."""
        plan, first = self.plan, self.plan.first_seed + self.seeds_done
        left = min(self.seeds, self.seeds if until is None else until) - self.seeds_done
        at_once = max(1, min(_SEEDS_AT_ONCE, _CASES_AT_ONCE // self._rows))
        seeds = range(first, first + min(at_once, left))
        if not seeds:
            return
        baseline, old = initial_parameters(seeds), plan.scenario.training_examples("old")
        for _ in range(BASELINE_UPDATES):
            baseline = fit_baseline(baseline, old, 1)
            yield
        start = Start(plan.scenario, seeds, baseline)
        gate = Gate(self._suite, plan.rule or RULE, baseline)
        for states in adapt_in_pieces(start, self._arms, range(1, plan.updates + 1)):
            self._training = states
            yield
        columns = []
        for arm, trained in zip(self._arms, self._training, strict=True):
            columns.append(list(_swept(arm, seeds, trained, gate)))
            yield
        self._done += [run for of_seed in zip(*columns, strict=True) for run in of_seed]
        self.seeds_done += len(seeds)
        self._training = []

    def _summarise(self, arm: Settings, runs: list[SweptRun]) -> ArmSummary:
        eligible = sum(run.eligible for run in runs)
        diverged = sum(run.status == "diverged" for run in runs)
        scores = [run.candidate for run in runs if run.candidate]
        old, new = _median([s.old_mse for s in scores]), _median([s.new_mse for s in scores])
        return ArmSummary(
            settings=arm,
            work=arm.work(self.plan.updates_of(arm), self.plan.scenario),
            planned=self.plan.seeds,
            eligible=eligible,
            failed=len(runs) - eligible - diverged,
            diverged=diverged,
            cancelled=self.plan.seeds - len(runs),
            share=eligible / len(runs) if runs else None,
            interval=wilson_interval(eligible, len(runs)) if runs else None,
            median_regression=_median([run.regression for run in runs]),
            median_improvement=_median([run.improvement for run in runs]),
            median_scores=None if old is None or new is None else Scores(old, new),
        )


def _swept(arm: Settings, seeds: range, trained: Trained, gate: Gate) -> Iterator[SweptRun]:
    ends = trained.updates.tolist(), trained.diverged.tolist(), gate.judge(trained.parameters)
    for seed, made, diverged, judgement in zip(seeds, *ends, strict=True):
        old, new = judgement  # a sweep is on the first link, which has two devices
        yield SweptRun(
            seed,
            arm,
            "diverged" if diverged else "finished",
            made,
            Scores(old.before, new.before),
            Scores(old.after, new.after),
            old.value,
            new.value,
            judgement.eligible and not diverged,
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
