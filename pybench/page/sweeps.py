"""Sweeps on the page: declared, run a moment at a time, and recomputed to be shown again."""

from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from pybench.analysis.sweep import ArmSummary, DeclaredSweep, Plan, Sweep, SweptRun
from pybench.analysis.sweep_text import seeds_not_passed, write_medians
from pybench.decision.experiment import Experiment
from pybench.decision.suites import monitoring_suite
from pybench.errors import BenchError, check_count
from pybench.formats.result_tables import sweep_csv
from pybench.maths.recipes import Recipe, Settings
from pybench.maths.strategies.options import OPTIONS, STRENGTH
from pybench.maths.tasks import DEVICES
from pybench.page.frontier import FrontierPoint, frontier
from pybench.page.session import Download, Request, Session
from pybench.page.strategies import what_it_keeps
from pybench.record import Record, Time
from pybench.typed_numbers import read_decimals, read_whole, read_wholes
from pybench.units import write_typical_error

STEP_SECONDS = 0.08
"""How long Python works between two chances to cancel."""


class ListedSweep(Record, frozen=True):
    id: str
    time: Time
    plan: str
    outcome: str
    has_results: bool


class SweepProgress(Record, frozen=True):
    sweep: str
    plan: str
    done: int
    """The runs that are finished."""
    share: float
    more: bool


class Arm(Record, frozen=True):
    """One setting's summary and its points, of which the first is the plan's first seed."""

    name: str
    summary: ArmSummary
    medians: list[str]
    """Regression and improvement, and on measurements each device's typical error."""
    keeps: str
    not_passed: str
    regression: list[float]
    improvement: list[float]


class SweepResult(Record, frozen=True):
    plan: str
    outcome: str
    first_seed: int
    medians: list[str]
    """The headings of each arm's `medians`."""
    arms: list[Arm]
    points: list[FrontierPoint]


class DeclareSweep(Request, frozen=True):
    """Record a plan on the task and update count shown. It runs nothing yet."""

    seeds: str
    first_seed: str
    strategies: list[str]
    options: dict[str, str]
    """The values to try, as typed, by their field in the plan. One left out keeps its default."""

    def run(self, session: Session) -> SweepProgress:
        values: dict[str, Any] = {
            option.plural: (read_wholes if option.whole else read_decimals)(
                f"A {option.title.lower()}", typed
            )
            for option in OPTIONS
            if (typed := self.options.get(option.plural, "").strip())
        }
        plan = Plan(
            seeds=read_whole("The number of seeds", self.seeds),
            first_seed=read_whole("The first seed", self.first_seed),
            scenario=session.controls.scenario.first_link,
            strategies=tuple(self.strategies),
            updates=session.controls.updates,
            **values,
        )
        declared = DeclaredSweep(plan)
        session.workspace.store.add(declared)
        session.sweep = (declared, Sweep(plan))
        return _progress(session)


class ReopenSweep(Request, frozen=True):
    """Prepare to recompute the runs that a declared sweep made. What was cancelled stays so."""

    sweep: str

    def run(self, session: Session) -> SweepProgress:
        declared = session.workspace.store.get(DeclaredSweep, self.sweep)
        session.sweep = (declared, Sweep(declared.plan, declared.seeds_done))
        return _progress(session)


class StepSweep(Request, frozen=True):
    def run(self, session: Session) -> SweepProgress:
        declared, sweep = _open(session)
        if runs := sweep.work_for(STEP_SECONDS):
            store = session.workspace.store
            store.look_at(monitoring_suite(sweep.plan.scenario), runs)
            store.add(replace(declared, seeds_done=sweep.seeds_done))
        return _progress(session)


class CancelSweep(Request, frozen=True):
    def run(self, session: Session) -> None:
        declared, sweep = _open(session)
        if sweep.seeds == declared.plan.seeds > sweep.seeds_done:
            cancelled = replace(declared, seeds_done=sweep.seeds_done, cancelled=True)
            session.workspace.store.add(cancelled)


class ShowSweep(Request, frozen=True):
    def run(self, session: Session) -> SweepResult:
        declared, sweep = _open(session)
        plan, scenario = sweep.plan, sweep.plan.scenario
        found = zip(sweep.summary(), sweep.runs_by_arm(), strict=True)
        arms = [_arm(plan, summary, runs) for summary, runs in found]
        typical = [f"Typical error, {scenario.device_name(device)}" for device in DEVICES]
        medians = [
            (arm.name, summary.settings.strategy, regression, improvement)
            for arm in arms
            if (regression := (summary := arm.summary).median_regression) is not None
            and (improvement := summary.median_improvement) is not None
        ]
        return SweepResult(
            _describe(plan),
            _outcome(session.workspace.store.get(DeclaredSweep, declared.id)),
            plan.first_seed,
            ["Median regression", "Median improvement", *typical * scenario.task.measured],
            arms,
            frontier(medians),
        )


class DownloadSweep(Request, frozen=True):
    def run(self, session: Session) -> Download:
        declared, sweep = _open(session)
        return Download(f"sweep-{declared.id[:8]}.csv", sweep_csv(sweep))


class OpenSweptRun(Request, frozen=True):
    """Open one point of the sweep as an experiment, unless one already stands at that point."""

    seed: str
    arm: int

    def run(self, session: Session) -> None:
        plan, seed = _open(session)[1].plan, read_whole("Seed", self.seed)
        check_count("Seed", seed, plan.first_seed, plan.first_seed + plan.seeds - 1)
        check_count("The setting", self.arm, 0, len(plan.arms) - 1)
        session.select(_experiment_at(session, plan, seed, plan.arms[self.arm]))


class ListSweeps(Request, frozen=True):
    running: str | None = None
    """The sweep that this page is running for the first time."""

    def run(self, session: Session) -> list[ListedSweep]:
        return [
            ListedSweep(
                each.id,
                each.time,
                _describe(each.plan),
                "running" if each.id == self.running else _outcome(each),
                each.seeds_done > 0,
            )
            for each in reversed(session.workspace.store.of(DeclaredSweep))
        ]


def _open(session: Session) -> tuple[DeclaredSweep, Sweep]:
    if session.sweep is None:
        raise BenchError("No sweep is open. Declare one, or recompute one from the list.")
    return session.sweep


def _progress(session: Session) -> SweepProgress:
    declared, sweep = _open(session)
    done, more = sweep.seeds_done * len(sweep.plan.arms), not sweep.finished
    return SweepProgress(declared.id, _describe(sweep.plan), done, sweep.share_done, more)


def _describe(plan: Plan) -> str:
    return f"{plan.description}; {plan.scenario.title}"


def _outcome(declared: DeclaredSweep) -> str:
    ran = declared.seeds_done * len(declared.plan.arms)
    left = declared.plan.runs - ran
    if not left:
        return "every run ran"
    if declared.cancelled:
        return f"{ran:,} ran, {left:,} cancelled"
    return f"{ran:,} ran, {left:,} did not (it was stopped, or is running in another tab)"


def _arm(plan: Plan, summary: ArmSummary, runs: list[SweptRun]) -> Arm:
    medians, task = [*write_medians(summary, runs)], plan.scenario.task
    if task.measured:
        errors = asdict(summary.median_scores).values() if summary.median_scores else None
        medians += [write_typical_error(task.y_axis, e) for e in errors] if errors else ["", ""]
    return Arm(
        _arm_name(summary.settings, plan),
        summary,
        medians,
        what_it_keeps(summary.settings, summary.work),
        seeds_not_passed(runs),
        _rounded([run.regression for run in runs]),
        _rounded([run.improvement for run in runs]),
    )


def _rounded(values: list[float | None]) -> list[float]:
    rounded: list[float] = np.round(np.array(values, np.float64), 6).tolist()
    return rounded


def _arm_name(settings: Settings, plan: Plan) -> str:
    """The strategy, with its strength and with any other option that the plan varies."""
    shown = [
        f"{option.title.lower()} {value:.12g}"
        for option, value in settings.options.items()
        if option is STRENGTH or len(plan.values(option)) > 1
    ]
    return ", ".join([settings.method.title, *shown])


def _experiment_at(session: Session, plan: Plan, seed: int, settings: Settings) -> Experiment:
    updates = plan.updates_of(settings)
    recipe = Recipe(**asdict(settings), scenario=plan.scenario, seed=seed, updates=updates)
    rule = session.rule_for(plan.scenario)
    for experiment in reversed(session.workspace.experiments):
        setup = experiment.history.setup
        if (setup.seed, setup.rule) == (seed, rule) and experiment.candidate.own_recipe == recipe:
            return experiment
    experiment = session.workspace.train_baseline(plan.scenario, seed, settings, rule)
    if updates:
        experiment.adapt(updates)
    return experiment
