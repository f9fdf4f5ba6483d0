"""Sweeps on the page: declared, run a step at a time, and recomputed to be shown again."""

import re

from msgspec.structs import replace

from pybench.decision.suites import monitoring_suite
from pybench.errors import BenchError, check_count
from pybench.evidence.sweep import ArmSummary, DeclaredSweep, Plan, Sweep
from pybench.files.tables import sweep_csv
from pybench.maths.recipes import STRATEGY_TITLES, Settings, Strategy
from pybench.page.session import Download, Request, Session
from pybench.record import Record, Time
from pybench.typed_numbers import read_whole


class ListedSweep(Record, frozen=True):
    id: str
    time: Time
    plan: str
    outcome: str


class SweepProgress(Record, frozen=True):
    plan: str
    done: int
    planned: int
    more: bool


class Arm(Record, frozen=True):
    """One setting's summary and its points, of which the first is the plan's first seed."""

    name: str
    summary: ArmSummary
    regression: list[float]
    improvement: list[float]


class SweepResult(Record, frozen=True):
    plan: str
    outcome: str
    first_seed: int
    arms: list[Arm]


class DeclareSweep(Request, frozen=True):
    """Record a plan on the task and update count shown. It runs nothing yet."""

    seeds: str
    first_seed: str
    strategies: list[Strategy]
    capacities: str
    replay_frequencies: str

    def run(self, session: Session) -> SweepProgress:
        controls = session.controls
        plan = Plan(
            seeds=read_whole("The number of seeds", self.seeds),
            first_seed=read_whole("The first seed", self.first_seed),
            scenario=controls.scenario,
            strategies=tuple(self.strategies),
            capacities=_listed("A capacity", self.capacities),
            replay_frequencies=_listed("A replay frequency", self.replay_frequencies),
            updates=controls.updates,
        )
        declared = DeclaredSweep(plan)
        session.workspace.store.add(declared)
        session.sweep = (declared, Sweep(plan))
        return SweepProgress(str(plan), 0, plan.runs, True)


class ReopenSweep(Request, frozen=True):
    """Prepare to recompute a declared sweep, and to finish it if it was cancelled."""

    sweep: str

    def run(self, session: Session) -> SweepProgress:
        declared = session.workspace.store.get(DeclaredSweep, self.sweep)
        session.sweep = (declared, Sweep(declared.plan))
        return SweepProgress(str(declared.plan), 0, declared.plan.runs, True)


class StepSweep(Request, frozen=True):
    def run(self, session: Session) -> SweepProgress:
        declared, sweep = _open(session)
        plan, store = sweep.plan, session.workspace.store
        if runs := sweep.step():
            store.look_at(monitoring_suite(plan.scenario), runs)
            store.add(replace(declared, seeds_done=sweep.seeds_done))
        done = sweep.seeds_done * len(plan.arms)
        return SweepProgress(str(plan), done, plan.runs, done < plan.runs)


class ShowSweep(Request, frozen=True):
    def run(self, session: Session) -> SweepResult:
        _, sweep = _open(session)
        plan, rows, stride = sweep.plan, sweep.rows(), len(sweep.plan.arms)
        arms = [
            Arm(
                _arm_name(summary.settings, plan),
                summary,
                [round(r.regression, 6) for r in rows[i::stride] if r.regression is not None],
                [round(r.improvement, 6) for r in rows[i::stride] if r.improvement is not None],
            )
            for i, summary in enumerate(sweep.summary())
        ]
        return SweepResult(str(plan), _outcome(plan, sweep.seeds_done), plan.first_seed, arms)


class DownloadSweep(Request, frozen=True):
    def run(self, session: Session) -> Download:
        declared, sweep = _open(session)
        return Download(f"sweep-{declared.id[:8]}.csv", sweep_csv(sweep))


class OpenSweptRun(Request, frozen=True):
    """Open one point of the sweep as an experiment of its own."""

    seed: str
    arm: int

    def run(self, session: Session) -> None:
        plan, seed = _open(session)[1].plan, read_whole("Seed", self.seed)
        check_count("Seed", seed, plan.first_seed, plan.first_seed + plan.seeds - 1)
        check_count("The setting", self.arm, 0, len(plan.arms) - 1)
        settings = plan.arms[self.arm]
        experiment = session.workspace.train_baseline(plan.scenario, seed, settings)
        if updates := plan.updates_of(settings):
            experiment.adapt(updates)
        session.select(experiment)


class ListSweeps(Request, frozen=True):
    def run(self, session: Session) -> list[ListedSweep]:
        return [
            ListedSweep(each.id, each.time, str(each.plan), _outcome(each.plan, each.seeds_done))
            for each in reversed(session.workspace.store.of(DeclaredSweep))
        ]


def _open(session: Session) -> tuple[DeclaredSweep, Sweep]:
    if session.sweep is None:
        raise BenchError("No sweep is open. Declare one, or recompute one from the list.")
    return session.sweep


def _listed(name: str, typed: str) -> tuple[int, ...]:
    return tuple(read_whole(name, part) for part in re.split(r"[,;\s]+", typed.strip(",; ")))


def _outcome(plan: Plan, seeds_done: int) -> str:
    cancelled = (plan.seeds - seeds_done) * len(plan.arms)
    return (
        f"{plan.runs - cancelled:,} ran, {cancelled:,} cancelled" if cancelled else "every run ran"
    )


def _arm_name(settings: Settings, plan: Plan) -> str:
    name = STRATEGY_TITLES[settings.strategy]
    if settings.strategy == "replay" and len(plan.capacities) > 1:
        name += f", capacity {settings.capacity}"
    if settings.strategy == "replay" and len(plan.replay_frequencies) > 1:
        name += f", every {settings.replay_frequency}"
    return name
