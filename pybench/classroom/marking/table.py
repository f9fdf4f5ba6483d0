"""The table of marks: its columns, and those that one submission fills by itself."""

from typing import Literal

from pybench.classroom.marking.checks import Marking
from pybench.classroom.marking.sections import choice_of
from pybench.classroom.project.requirements import Requirement, requirements
from pybench.decision.findings import Finding
from pybench.maths.strategies import CORE_STRATEGIES
from pybench.record import Record
from pybench.studio.status import studio_status

FORMAT = "pybench-marks"

Status = Literal["marked", "needs a look", "unreadable", "not handed in"]


class MarkRow(Record, frozen=True, kw_only=True):
    """The columns of the CSV, in order. Scripts read them by name, so none is ever removed."""

    learner: str = ""
    file: str = ""
    status: Status = "not handed in"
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
    points: str = ""
    """So far: the brief counts once it is marked."""
    points_possible: int | None = None
    points_lost: str = ""
    comment: str = ""
    handed_in: str = ""
    late: str = ""
    other_files: str = ""
    other_verdicts: str = ""
    withheld_verdict: str = ""
    withheld_old_mse: str = ""
    withheld_new_mse: str = ""
    title: str = ""
    marked_brief: str = ""
    picked: str = ""
    format: str = FORMAT
    version: int = 1


def row_of(file: str, marking: Marking) -> MarkRow:
    project, counts = marking.project, marking.recomputed
    asked = {requirement.key: requirement for requirement in requirements(project)}
    findings, withheld = findings_of(marking), marking.withheld
    control, new_only, replay = (_verdict(marking, strategy) for strategy in CORE_STRATEGIES)
    others = (name for name in project.rows if name not in CORE_STRATEGIES)
    withheld_old, withheld_new = withheld.errors if withheld else ("", "")
    return MarkRow(
        learner=marking.header.learner,
        file=file,
        status="needs a look" if findings else "marked",
        assignment_match=marking.assignment.status,
        baseline_match=marking.baseline.status,
        verdict_no_adaptation=control,
        verdict_new_only=new_only,
        verdict_replay=replay,
        discrepancies=len(marking.discrepancies),
        history_gaps=len(marking.gaps),
        matched_settings="yes" if project.matched else "no",
        checkpoints_frozen=sum(map(project.has_saved, project.checkpoints)),
        reproduced=reproduced(marking),
        runs=counts.runs,
        exposures=counts.exposures,
        decision=choice_of(project),
        decision_checks=_decision_checks([asked[key] for key in ("choice", "recorded", "figures")]),
        brief="text present" if asked["brief"].met else "text missing",
        transfer_first=counts.transfer.right_first,
        transfer_with_retries=counts.transfer.right_with_retries,
        transfer_cases=counts.transfer.cases,
        studio_status=studio_status(project.workspace.store),
        notes=" ".join([*findings, *marking.notes, *marking.on_classmates]),
        other_verdicts="; ".join(f"{name}: {_verdict(marking, name)}" for name in others),
        withheld_verdict=withheld.verdict if withheld else "",
        withheld_old_mse=withheld_old,
        withheld_new_mse=withheld_new,
    )


def findings_of(marking: Marking) -> list[str]:
    """Why the submission needs a look, with the first finding of each sort."""
    found = (marking.discrepancies, marking.gaps)
    return marking.astray + [_first_of(findings) for findings in found if findings]


def reproduced(marking: Marking) -> str:
    """Whether the checkpoints and every other retrained run follow from their recipes."""
    retraining = marking.retraining
    if retraining.findings:
        return "no"
    if not retraining.checkpoints:
        return "no checkpoints"
    return "yes, up to the bound" if retraining.bound_met else "yes"


def _first_of(findings: list[Finding]) -> str:
    first, more = str(findings[0]).rstrip("."), len(findings) - 1
    return f"{first[0].upper()}{first[1:]}" + (f" ({more:,} more in the report)." if more else ".")


def _verdict(marking: Marking, strategy: str) -> str:
    """Empty for a strategy that was neither run nor asked for."""
    if row := marking.project.rows.get(strategy):
        return row.verdict.headline.lower()
    return "missing" * (strategy in marking.project.terms.required_strategies)


def _decision_checks(checks: list[Requirement]) -> str:
    failed = [check.key for check in checks if not check.met]
    return f"not met: {', '.join(failed)}" if failed else "all met"
