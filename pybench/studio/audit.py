"""What one manifest shows by itself, with none of the learner's code run."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from pybench.decision.findings import differences
from pybench.decision.gate import Scores, decide
from pybench.decision.suites import measure, monitoring_suite, score
from pybench.maths.training import start_from_seeds
from pybench.record import Record
from pybench.studio.manifest import Manifest, StudioRow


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
            sum(row.eligible for row in ran if row.key.arm == arm),
            plan.seeds - sum(row.key.arm == arm for row in ran),
        )
        for arm in plan.studio_arms
    ]


def audit(manifest: Manifest) -> list[RowFault]:
    """The rows must be the plan's, once each, and their scores and verdicts must follow from
    their parameters. That cannot show that the parameters came from the code.
    """
    return [*_coverage(manifest), *_recomputed(manifest)]


def audit_summary(manifest: Manifest, faults: list[RowFault]) -> str:
    if faults:
        return (
            f"Not confirmed. Rows that are missing, extra, or not what the bench computes: "
            f"{len(faults)}. Either the code has a mistake or the file was edited."
        )
    covered = f"Every planned run has a row ({manifest.plan.runs} in all)"
    if not manifest.ran:
        return f"{covered}, but none holds a result."
    return (
        f"{covered}, and each result ({manifest.ran} in all) recomputes from its parameters. "
        "That does not show that the code trained them."
    )


def _coverage(manifest: Manifest) -> Iterator[RowFault]:
    planned, held = Counter(manifest.plan.planned), Counter(row.key for row in manifest.rows)
    for key in planned - held:
        yield RowFault("missing", str(key), "planned, but it has no row")
    for key in held - planned:
        detail = f"planned once, but it has {held[key]} rows" if key in planned else "not planned"
        yield RowFault("extra", str(key), detail)


def _recomputed(manifest: Manifest) -> Iterator[RowFault]:
    plan, planned = manifest.plan, set(manifest.plan.planned)
    suite = monitoring_suite(plan.scenario)
    seeds = range(plan.first_seed, plan.first_seed + plan.seeds)
    old, new = measure(start_from_seeds(plan.scenario, seeds).baseline, suite)
    for row in manifest.rows:
        if row.key not in planned:
            continue
        expected = StudioRow.not_run(row.key)
        if row.parameters is not None:
            index = row.seed - plan.first_seed
            baseline = Scores(float(old[index]), float(new[index]))
            candidate = score(row.parameters, suite)
            finished = row.status == "finished"
            updates = plan.updates_of(row.settings) if finished else row.updates
            work = row.settings.work(updates, plan.scenario)
            expected = replace(
                row,
                updates=updates,
                new_examples=work.new_examples,
                retained_examples=work.retained_examples,
                generated_examples=work.generated_examples or UNSET,
                baseline=baseline,
                candidate=candidate,
                eligible=finished and decide(baseline, candidate).eligible,
            )
        expected = replace(expected, status=row.status, note=row.note)
        if found := differences("", row, expected):
            yield RowFault("differs", str(row.key), f"{found[0].field} {found[0].problem}")
