"""Running a plan over every seed. Every planned run is reported."""

import math
import time
from collections.abc import Iterator
from typing import Literal

import numpy as np

from pybench.analysis.plane import Standing, allowed_rise
from pybench.analysis.plans import Plan
from pybench.decision.assessment import Gate
from pybench.decision.explanation import explain
from pybench.decision.gate import Scores
from pybench.decision.gauge import Gauge
from pybench.decision.rules import RULE
from pybench.decision.suites import monitoring_suite
from pybench.maths.batches import Start
from pybench.maths.network import Array, mse
from pybench.maths.recipes import Settings
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import DEVICES
from pybench.maths.training import Trained, adapt_in_pieces, fit_baseline, initial_parameters
from pybench.record import Displayed, Record
from pybench.wording import plural

Status = Literal["finished", "diverged", "cancelled"]

_SEEDS_AT_ONCE = 256
_CASES_AT_ONCE = 64_000  # seeds × rows in one array, which bounds memory and the wait to cancel
_Z_95 = 1.959963984540054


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
    standing: Standing | None = None
    """The two changes with their limits. Under a contract they are in its units, unlike scores."""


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


class Sweep(Displayed):
    """A plan being carried out, some seeds at a time. To cancel it, stop calling `step`.

    With `seeds`, only that many of the plan's seeds are run, as in a sweep that was cancelled.
    """

    def __init__(self, plan: Plan, seeds: int | None = None) -> None:
        self.plan = plan
        self.seeds = plan.seeds if seeds is None else seeds
        self.seeds_done = 0
        self.gauge = Gauge.of(plan.scenario, plan.rule or RULE)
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
        for _ in range(plan.scenario.baseline_updates):
            baseline = fit_baseline(baseline, old, 1)
            yield
        start = Start(plan.scenario, seeds, baseline)
        gate = Gate(self._suite, plan.rule or RULE, baseline)
        for states in adapt_in_pieces(start, self._arms, range(1, plan.updates + 1)):
            self._training = states
            yield
        columns = []
        for arm, trained in zip(self._arms, self._training, strict=True):
            columns.append(list(_swept(arm, seeds, trained, gate, baseline)))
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


def _swept(
    arm: Settings, seeds: range, trained: Trained, gate: Gate, baseline: Array
) -> Iterator[SweptRun]:
    ends = trained.updates.tolist(), trained.diverged.tolist(), gate.judge(trained.parameters)
    squares = _mean_squares(gate, baseline, trained.parameters) if gate.gauge.declared else None
    for at, (seed, made, diverged, judgement) in enumerate(zip(seeds, *ends, strict=True)):
        old, new = judgement[0], judgement[-1]  # a sweep is on the first link, with two devices
        before, after = (
            squares[at]
            if squares
            else (Scores(old.before, new.before), Scores(old.after, new.after))
        )
        yield SweptRun(
            seed,
            arm,
            "diverged" if diverged else "finished",
            made,
            before,
            after,
            old.value,
            new.value,
            judgement.eligible and not diverged,
            Standing(old.value, allowed_rise(judgement, old), new.value, new.bound),
        )


def _mean_squares(gate: Gate, *models: Array) -> list[tuple[Scores, ...]]:
    """For each run, the scores of each of its `models`."""
    errors = ([mse(each, *cases).tolist() for cases in gate.cases.values()] for each in models)
    return list(zip(*(map(Scores, old, new) for old, new in errors), strict=True))


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which stays honest at 0% and at 100%."""
    centre = successes + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4)
    scale = trials + _Z_95**2
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def _median(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.median(known)) if known else None


_MOST_RANGES = 40


def write_medians(summary: ArmSummary, runs: list[SweptRun], gauge: Gauge) -> tuple[str, str]:
    """The median regression and improvement. A lone run's are written as its verdict has them."""
    lone = runs[0] if len(runs) == 1 and not gauge.declared else None
    if lone and (before := lone.baseline) and (after := lone.candidate):
        verdict = explain(before, after)  # the two values are the same under either built-in rule
        return verdict.retention.value, verdict.improvement.value
    if summary.median_regression is None or summary.median_improvement is None:
        return "", ""
    return gauge.write(summary.median_regression), gauge.write(summary.median_improvement)


def seeds_not_passed(runs: list[SweptRun]) -> str:
    """Such as "failed: 3, 17–19; diverged: 5", or "" if every run is eligible."""
    groups = {
        "failed": [run.seed for run in runs if run.status == "finished" and not run.eligible],
        "diverged": [run.seed for run in runs if run.status == "diverged"],
    }
    return "; ".join(f"{name}: {_ranges(seeds)}" for name, seeds in groups.items() if seeds)


def _ranges(seeds: list[int]) -> str:
    ranges: list[list[int]] = []
    for listed, seed in enumerate(seeds):
        if ranges and ranges[-1][1] == seed - 1:
            ranges[-1][1] = seed
        elif len(ranges) < _MOST_RANGES:
            ranges.append([seed, seed])
        else:
            return f"{_ranges(seeds[:listed])} and {len(seeds) - listed:,} more in the CSV file"
    return ", ".join(f"{first}–{last}" if last > first else str(first) for first, last in ranges)
