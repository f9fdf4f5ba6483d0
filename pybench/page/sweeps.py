"""Sweeps on the page: declared, run a moment at a time, and recomputed to be shown again."""

from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from pybench.analysis.comparison import on_frontier
from pybench.analysis.plane import Plane, place
from pybench.analysis.plans import DeclaredSweep, Plan
from pybench.analysis.sweep import ArmSummary, Sweep, SweptRun, seeds_not_passed, write_medians
from pybench.decision.experiment import Experiment
from pybench.decision.gauge import Gauge
from pybench.decision.suites import monitoring_suite
from pybench.errors import BenchError, check_count, require
from pybench.formats.result_tables import sweep_csv
from pybench.maths.network import Array
from pybench.maths.recipes import Recipe, Settings
from pybench.maths.strategies.options import OPTIONS, STRENGTH
from pybench.maths.tasks import DEVICES
from pybench.page.jobs import PageJob
from pybench.page.routing import request
from pybench.page.session import Download, Session
from pybench.page.strategy_notes import what_it_keeps
from pybench.record import Record, Time
from pybench.typed_numbers import read_decimals, read_whole, read_wholes
from pybench.units import write_typical_error

STEP_SECONDS = 0.08
"""How long Python works between two chances to cancel."""
FIRST_SEEDS = 32
"""Seeds that train together end together, and Cancel loses those under way. So a small group goes
first. Each group has a fixed cost, so the later ones are as large as they can be.
"""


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


class SweepArm(Record, frozen=True):
    """One setting's summary and its points, of which the first is the plan's first seed."""

    name: str
    summary: ArmSummary
    medians: list[str]
    """The rise and the fall, and on measurements each device's typical error."""
    keeps: str
    not_passed: str
    regression: list[float]
    improvement: list[float]
    median_place: list[float] | None
    """The median of the points, on each axis."""
    on_frontier: bool = False
    """True if no other setting's median is better on both axes."""


class SweepResult(Record, frozen=True):
    sweep: str
    plan: str
    outcome: str
    first_seed: int
    medians: list[str]
    """The headings of each arm's `medians`."""
    arms: list[SweepArm]
    plane: Plane | None
    """None if no run ran."""


@request
def run_sweep(
    session: Session, seeds: str, first_seed: str, strategies: list[str], options: dict[str, str]
) -> PageJob[SweepProgress, None]:
    """Record a plan on the task and update count shown, and then run it.

    `options` has the values to try, as typed, by their field in the plan. One that is left out
    keeps its default.
    """
    values: dict[str, Any] = {
        option.plural: (read_wholes if option.whole else read_decimals)(
            f"A {option.title.lower()}", typed
        )
        for option in OPTIONS
        if (typed := options.get(option.plural, "").strip())
    }
    require(session.why_no_results(session.controls.scenario))
    plan = Plan(
        seeds=read_whole("The number of seeds", seeds),
        first_seed=read_whole("The first seed", first_seed),
        scenario=session.controls.scenario.first_link,
        strategies=tuple(strategies),
        updates=session.controls.updates,
        **values,
    )
    declared, store = DeclaredSweep(plan), session.workspace.store
    store.add(declared)
    sweep = Sweep(plan)
    session.sweep = (declared, sweep)
    try:
        while not sweep.finished:
            yield _progress(declared, sweep)
            if runs := sweep.work_for(STEP_SECONDS, None if sweep.seeds_done else FIRST_SEEDS):
                store.look_at(monitoring_suite(plan.scenario), runs)
                store.add(replace(declared, seeds_done=sweep.seeds_done))
    except GeneratorExit:
        store.add(replace(declared, seeds_done=sweep.seeds_done, cancelled=True))
        raise


@request
def recompute_sweep(session: Session, sweep: str) -> PageJob[SweepProgress, None]:
    """Run again what a declared sweep ran. The runs that were cancelled stay cancelled.

    It records nothing: each of these runs was counted as a look when it first ran.
    """
    declared = session.workspace.store.get(DeclaredSweep, sweep)
    again = Sweep(declared.plan, declared.seeds_done)
    session.sweep = (declared, again)
    while not again.finished:
        yield _progress(declared, again)
        again.work_for(STEP_SECONDS)


@request
def show_sweep(session: Session) -> SweepResult:
    declared, sweep = _open(session)
    plan, scenario = sweep.plan, sweep.plan.scenario
    by_arm, gauge = sweep.runs_by_arm(), sweep.gauge
    standings = [run.standing for runs in by_arm for run in runs if run.standing]
    plane, *places = place(standings, gauge) if standings else (None, [], [])
    across, up = np.array(places, np.float64).reshape(2, len(by_arm), sweep.seeds_done)
    found = zip(sweep.summary(), by_arm, across, up, strict=True)
    arms = [_arm(plan, gauge, summary, runs, x, y) for summary, runs, x, y in found]
    changes = [gauge.label(f"Median {each}") for each in ("rise in old error", "fall in new error")]
    typical = [f"Typical error, {scenario.device_name(device)}" for device in DEVICES]
    if medians := [(at[0], at[1]) for arm in arms if (at := arm.median_place)]:
        unbeaten = zip(arms, on_frontier(medians), strict=True)
        arms = [replace(arm, on_frontier=best) for arm, best in unbeaten]
    return SweepResult(
        declared.id,
        _describe(plan),
        _outcome(session.workspace.store.get(DeclaredSweep, declared.id)),
        plan.first_seed,
        [*changes, *typical * scenario.task.measured],
        arms,
        plane,
    )


@request
def download_sweep(session: Session) -> Download:
    declared, sweep = _open(session)
    return Download(f"sweep-{declared.id[:8]}.csv", sweep_csv(sweep))


@request
def open_swept_run(session: Session, seed: str, arm: int) -> None:
    """Open one point of the sweep as an experiment, unless one already stands at that point."""
    plan, number = _open(session)[1].plan, read_whole("Seed", seed)
    check_count("Seed", number, plan.first_seed, plan.first_seed + plan.seeds - 1)
    check_count("The setting", arm, 0, len(plan.arms) - 1)
    session.select(_experiment_at(session, plan, number, plan.arms[arm]))


@request
def list_sweeps(session: Session, running: str | None = None) -> list[ListedSweep]:
    """`running` is the sweep that this page is running for the first time."""
    return [
        ListedSweep(
            each.id,
            each.time,
            _describe(each.plan),
            "running" if each.id == running else _outcome(each),
            each.seeds_done > 0,
        )
        for each in reversed(session.workspace.store.of(DeclaredSweep))
    ]


def _open(session: Session) -> tuple[DeclaredSweep, Sweep]:
    if session.sweep is None:
        raise BenchError("No sweep is open. Declare one, or open one from the list.")
    return session.sweep


def _progress(declared: DeclaredSweep, sweep: Sweep) -> SweepProgress:
    done = sweep.seeds_done * len(sweep.plan.arms)
    return SweepProgress(declared.id, _describe(sweep.plan), done, sweep.share_done)


def _describe(plan: Plan) -> str:
    return f"{plan.description}; {plan.scenario.title}"


def _outcome(declared: DeclaredSweep) -> str:
    ran = declared.seeds_done * len(declared.plan.arms)
    left = declared.plan.runs - ran
    if not left:
        return "all runs finished"
    if declared.cancelled:
        return f"{ran:,} ran, {left:,} cancelled"
    return f"{ran:,} ran, {left:,} did not (it was stopped, or is running in another tab)"


def _arm(
    plan: Plan, gauge: Gauge, summary: ArmSummary, runs: list[SweptRun], x: Array, y: Array
) -> SweepArm:
    medians, task = [*write_medians(summary, runs, gauge)], plan.scenario.task
    if task.measured:
        errors = asdict(summary.median_scores).values() if summary.median_scores else None
        medians += [write_typical_error(task.y_axis, e) for e in errors] if errors else ["", ""]
    return SweepArm(
        _arm_name(summary.settings, plan),
        summary,
        medians,
        what_it_keeps(summary.settings, summary.work),
        seeds_not_passed(runs),
        x.tolist(),
        y.tolist(),
        [float(np.median(x)), float(np.median(y))] if runs else None,
    )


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
