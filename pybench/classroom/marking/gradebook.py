"""A class's marks as a table: one row for every file, the unreadable ones too."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pybench.classroom.marking.checks import Marking
from pybench.classroom.project.assignment import Assignment, learner_key
from pybench.classroom.project.requirements import CHOICES, Requirement, requirements
from pybench.decision.findings import Finding
from pybench.maths.recipes import CORE_STRATEGIES, Strategy
from pybench.record import Record
from pybench.studio.records import studio_status
from pybench.wording import plural

_NAMED_FILES = 3


class MarkRow(Record, frozen=True, kw_only=True):
    """The columns of the CSV, in order. Of an unreadable file, only the cause is known."""

    learner: str = ""
    file: str
    status: str
    assignment_match: str = ""
    baseline_match: str = ""
    verdict_no_adaptation: str = ""
    verdict_new_only: str = ""
    verdict_replay: str = ""
    discrepancies: int | None = None
    history_gaps: int | None = None
    matched_settings: str = ""
    checkpoints_frozen: int | None = None
    reproduced: str = ""
    runs: int | None = None
    exposures: int | None = None
    decision: str = ""
    decision_checks: str = ""
    brief: str = ""
    transfer_first: int | None = None
    transfer_with_retries: int | None = None
    transfer_cases: int | None = None
    studio_status: str = ""
    notes: str = ""
    report: str = ""
    brief_mark: str = ""
    """Left empty, for the person who reads the brief."""


AT_A_GLANCE: dict[str, Callable[[MarkRow], str]] = {
    "Assignment": lambda row: row.assignment_match,
    "Baseline": lambda row: row.baseline_match,
    "New only": lambda row: row.verdict_new_only,
    "Replay": lambda row: row.verdict_replay,
    "Matched": lambda row: row.matched_settings,
    "Reproduced": lambda row: row.reproduced,
    "Runs, exposures": lambda row: f"{row.runs}, {row.exposures}",
    "Decision": lambda row: row.decision,
    "Its checks": lambda row: row.decision_checks,
    "Brief": lambda row: row.brief,
    "Transfer, first try": lambda row: f"{row.transfer_first} of {row.transfer_cases}",
    "Studio": lambda row: row.studio_status,
}
"""The columns that fit on a screen. The CSV has them all."""


def row_of(file: str, marking: Marking, report: str = "") -> MarkRow:
    project, counts = marking.project, marking.recomputed
    asked = {requirement.key: requirement for requirement in requirements(project)}
    astray = [a.detail for a in (marking.assignment, marking.baseline) if a.status == "no"]
    findings = [_first_of(found) for found in (marking.discrepancies, marking.gaps) if found]
    return MarkRow(
        learner=marking.header.learner,
        file=file,
        status="needs a look" if astray or findings else "marked",
        assignment_match=marking.assignment.status,
        baseline_match=marking.baseline.status,
        verdict_no_adaptation=_verdict(marking, "no-adaptation"),
        verdict_new_only=_verdict(marking, "new-only"),
        verdict_replay=_verdict(marking, "replay"),
        discrepancies=len(marking.discrepancies),
        history_gaps=len(marking.gaps),
        matched_settings="yes" if project.matched else "no",
        checkpoints_frozen=sum(map(project.has_saved, CORE_STRATEGIES)),
        reproduced=reproduced(marking),
        runs=counts.runs,
        exposures=counts.exposures,
        decision=CHOICES[project.decision.ships].lower() if project.decision.ships else "none",
        decision_checks=_decision_checks([asked[key] for key in ("choice", "recorded", "figures")]),
        brief="text present" if asked["brief"].met else "text missing",
        transfer_first=counts.transfer.right_first,
        transfer_with_retries=counts.transfer.right_with_retries,
        transfer_cases=counts.transfer.cases,
        studio_status=studio_status(project.workspace.store),
        notes=" ".join([*astray, *findings, *marking.notes]),
        report=report,
    )


def unreadable_row(file: str, cause: str) -> MarkRow:
    return MarkRow(file=file, status="unreadable", notes=cause)


def reproduced(marking: Marking) -> str:
    """Whether the checkpoints and every other retrained run follow from their recipes."""
    retraining = marking.retraining
    if retraining.findings:
        return "no"
    if not retraining.checkpoints:
        return "no checkpoints"
    return "yes, up to the bound" if retraining.bound_met else "yes"


def finish(rows: Sequence[MarkRow]) -> list[MarkRow]:
    """Sort the rows by learner, the unreadable last, and mark each learner who has several."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        files[learner_key(row.learner)].append(row.file)

    def noted(row: MarkRow) -> MarkRow:
        own = files[learner_key(row.learner)]
        if not row.learner or len(own) == 1:
            return row
        listed = ", ".join(own[:_NAMED_FILES]) + ", …" * (len(own) > _NAMED_FILES)
        note = f"{len(own)} files are from this learner: {listed}."
        return replace(row, status="needs a look", notes=f"{note} {row.notes}".rstrip())

    return sorted(map(noted, rows), key=lambda r: (not r.learner, learner_key(r.learner), r.file))


def absent(rows: Sequence[MarkRow], assignment: Assignment) -> list[str]:
    """The learners on the list of whom no file could be read."""
    present = {learner_key(row.learner) for row in rows}
    return [seat.learner for seat in assignment.seats if learner_key(seat.learner) not in present]


def summary(rows: Sequence[MarkRow], assignment: Assignment | None) -> list[str]:
    """What an instructor should know before reading the table."""
    counts = {s: sum(row.status == s for row in rows) for s in ("needs a look", "unreadable")}
    lines = [
        f"{plural(len(rows), 'file')}: {len(rows) - sum(counts.values()):,} with "
        f"no finding, {counts['needs a look']:,} to look at, {counts['unreadable']:,} unreadable."
    ]
    if assignment is None:
        lines.append(
            "Each assignment was checked only against the submission’s own copy. "
            "Add your assignment file to check seeds and budgets against it."
        )
    elif missing := absent(rows, assignment):
        more = f" and {len(missing) - 20:,} more" if len(missing) > 20 else ""
        lines.append(f"No readable file from: {', '.join(missing[:20])}{more}.")
    return lines


def _first_of(findings: list[Finding]) -> str:
    first, more = str(findings[0]).rstrip("."), len(findings) - 1
    return f"{first[0].upper()}{first[1:]}" + (f" ({more:,} more in the report)." if more else ".")


def _verdict(marking: Marking, strategy: Strategy) -> str:
    row = marking.project.rows.get(strategy)
    return row.verdict.headline.lower() if row else "missing"


def _decision_checks(checks: list[Requirement]) -> str:
    failed = [check.key for check in checks if not check.met]
    return f"not met: {', '.join(failed)}" if failed else "all met"
