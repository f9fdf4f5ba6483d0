"""Checking a manifest without running the learner's code: alone, or against an earlier one."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from pybench.decision.findings import changed_fields, differences
from pybench.decision.gate import Scores
from pybench.decision.rules import decide
from pybench.decision.suites import measure, monitoring_suite, score
from pybench.maths.training import start_from_seeds
from pybench.record import Record
from pybench.studio.manifest import Manifest, StudioRow
from pybench.wording import plural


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
    """The rows that are missing or extra, or whose scores do not follow from their parameters.

    This cannot show that the parameters came from the learner's code.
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
    old, new = measure(start_from_seeds(plan.scenario, plan.seed_range).baseline, suite)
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


class ManifestComparison(Record, frozen=True):
    reproduced: bool
    summary: str
    notes: list[str]
    """What differs besides the rows: the plan, the code or a version."""
    faults: list[RowFault]


def compare(earlier: Manifest, later: Manifest) -> ManifestComparison:
    """Compare row by row. Numbers agree within 1e-9, since last bits vary by platform."""
    same_plan, same_code = earlier.plan == later.plan, earlier.code_digest == later.code_digest
    notes = [*_changes("The plan's", earlier.plan, later.plan)]
    if not same_code:
        notes.append(f"The code was {earlier.code_digest[:12]}, and is {later.code_digest[:12]}.")
    notes += _changes("The version of", earlier.versions, later.versions)

    faults = [
        replace(fault, detail=f"{fault.detail} in the {name} manifest")
        for name, manifest in (("earlier", earlier), ("later", later))
        for fault in audit(manifest)
        if fault.kind != "differs"
    ]
    rows = {row.key: row for row in earlier.rows}
    pairs = [(rows[row.key], row) for row in later.rows if row.key in rows]
    both_ran = [pair for pair in pairs if all(row.status != "not run" for row in pair)]
    for before, after in both_ran:
        if changed := list(_changes("", before, after)):
            more = f" {len(changed) - 1} more values differ." if len(changed) > 2 else ""
            detail = " ".join(changed[: 1 if more else 2]) + more
            faults.append(RowFault("differs", str(after.key), detail))

    unfinished = sum(not (before.parameters and after.parameters) for before, after in pairs)
    if not same_plan:
        summary = f"Not comparable as a whole: the plans differ. Runs in both: {len(pairs)}."
    elif faults:
        summary = f"Not reproduced. Rows missing, extra or different: {len(faults)}."
        if same_code and any(fault.kind == "differs" for fault in faults):
            summary += (
                " The code is the same, so a draw is unseeded, a library draws differently, "
                "or a manifest was edited."
            )
    elif len(both_ran) < len(pairs):
        summary = (
            f"Not comparable as a whole: a run ended early. Rows that both reached: "
            f"{len(both_ran)} of {len(pairs)}{', and they agree' if both_ran else ''}."
        )
    elif unfinished:
        summary = f"Not reproduced: the rows agree, but {unfinished} of them hold no result."
    elif not same_code:
        summary = "Every row agrees, but the code differs, so this is no repeat."
    else:
        summary = (
            f"Reproduced: the same plan and code gave the same {plural(len(pairs), 'row')}. "
            "That does not show that no other plans were tried."
        )
    reproduced = same_plan and same_code and not faults and not unfinished
    return ManifestComparison(reproduced, summary, notes, faults)


def _changes(subject: str, earlier: object, later: object) -> Iterator[str]:
    for field, was, now in changed_fields(earlier, later):
        yield f"{subject} {field} was {was}, and is {now}.".lstrip()
