"""The manifest of a studio run: the plan, the code's digest, the versions and every planned row."""

import platform
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
import numpy as np

from pybench.decision.findings import differences
from pybench.decision.gate import Scores, decide
from pybench.decision.suites import measure, monitoring_suite
from pybench.errors import BenchError, check_count
from pybench.evidence.sweep import Plan
from pybench.maths.network import Parameters, check_parameters
from pybench.maths.recipes import Settings
from pybench.maths.training import fit_baseline, initial_parameters
from pybench.record import Record
from pybench.version import __version__

# The learner's batches are drawn one by one in plain Python, so a plan is smaller than a sweep's.
MAX_RUNS = 300
MAX_PLAN_UPDATES = 60_000
MAX_TEXT = 2_000

Digest = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}$")]
Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]
Name = Annotated[str, msgspec.Meta(max_length=80)]
Key = tuple[int, Settings]


class StudioPlan(Plan, frozen=True, kw_only=True):
    """A sweep's plan, within the studio's bounds."""

    seeds: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("The number of runs", self.runs, 1, MAX_RUNS)
        check_count("The number of updates over all runs", self.all_updates, 0, MAX_PLAN_UPDATES)

    @property
    def all_updates(self) -> int:
        return self.seeds * sum(map(self.updates_of, self.arms))

    @property
    def planned(self) -> list[Key]:
        """Every run, by seed and then by setting."""
        seeds = range(self.first_seed, self.first_seed + self.seeds)
        return [(seed, arm) for seed in seeds for arm in self.arms]


class Versions(Record, frozen=True):
    pybench: Name
    python: Name
    numpy: Name
    platform: Name

    @classmethod
    def here(cls) -> "Versions":
        return cls(__version__, platform.python_version(), np.__version__, sys.platform)


class StudioRow(Record, frozen=True):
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

    def __post_init__(self) -> None:
        if self.parameters is not None:
            check_parameters(self.parameters)
        if self.status in ("finished", "diverged") and self.parameters is None:
            raise BenchError(f"The row of {describe(self.key)} ran, but holds no parameters.")

    @property
    def key(self) -> Key:
        return self.seed, self.settings


class Manifest(Record, frozen=True, kw_only=True):
    format: Literal["pybench-studio-manifest"] = "pybench-studio-manifest"
    version: Literal[1] = 1
    plan: StudioPlan
    code_digest: Digest
    versions: Versions
    rows: Annotated[tuple[StudioRow, ...], msgspec.Meta(max_length=2 * MAX_RUNS)]

    @property
    def ran(self) -> int:
        """How many of the planned runs have a row with a result."""
        return len({row.key for row in self.rows if row.parameters} & set(self.plan.planned))


class RowFault(Record, frozen=True):
    kind: Literal["missing", "extra", "differs"]
    run: str
    detail: str

    def __str__(self) -> str:
        return f"{self.run}: {self.detail}"


class Tally(Record, frozen=True):
    """One setting over all its planned seeds, those without a result included."""

    setting: str
    planned: int
    eligible: int
    without_result: int


def tally(manifest: Manifest) -> list[Tally]:
    plan, rows = manifest.plan, {row.key: row for row in manifest.rows}
    ran = [rows[key] for key in plan.planned if key in rows and rows[key].parameters]
    return [
        Tally(
            arm.name,
            plan.seeds,
            sum(row.eligible for row in ran if row.settings == arm),
            plan.seeds - sum(row.settings == arm for row in ran),
        )
        for arm in plan.arms
    ]


def describe(key: Key) -> str:
    return f"seed {key[0]}, {key[1].name}"


def audit(manifest: Manifest) -> list[RowFault]:
    """What one manifest shows by itself, with none of the learner's code run.

    Its rows must be its plan's, once each, and their scores and verdicts must follow from their
    parameters. That cannot show that the parameters came from the code.
    """
    return [*_coverage(manifest), *_recomputed(manifest)]


def audit_summary(manifest: Manifest, faults: list[RowFault]) -> str:
    if faults:
        return (
            f"Not confirmed. Rows that are missing, extra, or not what the bench computes: "
            f"{len(faults)}. Either the code has a mistake or the file was edited."
        )
    if not manifest.ran:
        return f"All {manifest.plan.runs} planned runs have a row, but none holds a result."
    return (
        f"All {manifest.plan.runs} planned runs have a row, and the {manifest.ran} with a result "
        "recompute from their parameters. That does not show that the code trained them."
    )


def _coverage(manifest: Manifest) -> Iterator[RowFault]:
    planned, held = Counter(manifest.plan.planned), Counter(row.key for row in manifest.rows)
    for key in planned - held:
        yield RowFault("missing", describe(key), "planned, but it has no row")
    for key in held - planned:
        detail = f"planned once, but it has {held[key]} rows" if key in planned else "not planned"
        yield RowFault("extra", describe(key), detail)


def _recomputed(manifest: Manifest) -> Iterator[RowFault]:
    plan, planned = manifest.plan, set(manifest.plan.planned)
    suite = monitoring_suite(plan.scenario)
    starts = initial_parameters(range(plan.first_seed, plan.first_seed + plan.seeds))
    old, new = measure(fit_baseline(starts, plan.scenario.training_examples("old")), suite)
    for row in manifest.rows:
        if row.key not in planned:
            continue
        expected = StudioRow(row.seed, row.settings, "not run")
        if row.parameters is not None:
            index = row.seed - plan.first_seed
            baseline = Scores(float(old[index]), float(new[index]))
            candidate = Scores(*map(float, measure(row.parameters, suite)))
            finished = row.status == "finished"
            updates = plan.updates_of(row.settings) if finished else row.updates
            work = row.settings.work(updates)
            expected = msgspec.structs.replace(
                row,
                updates=updates,
                new_examples=work.new_examples,
                retained_examples=work.retained_examples,
                baseline=baseline,
                candidate=candidate,
                eligible=finished and decide(baseline, candidate).eligible,
            )
        expected = msgspec.structs.replace(expected, status=row.status, note=row.note)
        if found := differences("", row, expected):
            yield RowFault("differs", describe(row.key), f"{found[0].field} {found[0].problem}")
