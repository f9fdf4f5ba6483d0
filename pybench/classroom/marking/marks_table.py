"""The table of marks: its columns, and how a result is written into them."""

import json
from datetime import datetime

from msgspec.structs import replace

from pybench.classroom.marking.checks import Marking
from pybench.classroom.marking.hand_ins import HandIn
from pybench.classroom.marking.marks import COMMENT, MARKED_BRIEF, PICKED
from pybench.classroom.marking.points import WHOLE_BRIEF, write_points
from pybench.classroom.marking.results import Result, Status
from pybench.classroom.marking.retraining import Retraining
from pybench.classroom.project.brief import choice_text
from pybench.formats.versions import FORMATS
from pybench.maths.strategies import CORE_STRATEGIES
from pybench.record import Record
from pybench.wording import write_number

MARKS_TABLE = "pybench-marks"
DIGEST_PREFIX = "digest "
"""Written before a digest, since a spreadsheet would take some digests for numbers."""
_MOST_LISTED = 10
_OWN_COLUMNS = (COMMENT, MARKED_BRIEF, PICKED)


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
    """The points so far. Those for the brief are added once it is marked."""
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
    assignment: str = ""
    hand_in: str = ""
    typed_marks: str = ""
    """JSON: by part of the rubric, what was typed on the page, with each version of a conflict."""
    format: str = MARKS_TABLE
    version: int = FORMATS[MARKS_TABLE].version


def result_row(result: Result, report: str) -> MarkRow:
    """A learner's row. `report` is the file name of their report."""
    counted, sheet, marks = result.hand_in, result.sheet, result.marks
    others = [each.describe(result.due) for each in result.not_counted]
    listed = others[-_MOST_LISTED:]
    if len(others) > len(listed):
        listed.append(f"and {len(others) - len(listed):,} more")
    typed = {name: own for name, own in marks.versions.items() if name not in _OWN_COLUMNS}
    if any(typed.get(WHOLE_BRIEF, [])) and len(typed[WHOLE_BRIEF]) == 1:
        del typed[WHOLE_BRIEF]  # it is `brief_mark`
    return replace(
        _file_row(counted, result.due) if counted else MarkRow(),
        learner=result.learner.name,
        status=result.status,
        notes=" ".join(result.findings + result.notes),
        report=report,
        brief_mark=write_points(sheet.brief.mark),
        points=write_points(sheet.points),
        points_possible=sheet.possible,
        points_lost=" ".join(sheet.losses),
        comment=marks.comment,
        other_files="; ".join(listed),
        title=result.assignment.title,
        marked_brief=_digest(result.marked_brief * bool(result.marking or marks.typed)),
        picked=_digest(marks.hand_in * result.is_picked),
        assignment=_digest(marks.assignment),
        typed_marks=json.dumps(typed) if typed else "",
    )


def not_counted_rows(result: Result) -> list[MarkRow]:
    """A row for each other file. It has no points, so a column's sum counts a learner once."""
    counted = result.hand_in.file.name if result.hand_in else ""
    return [
        replace(
            row,
            learner=result.learner.name,
            title=result.assignment.title,
            assignment=_digest(result.assignment.id),
            notes=f"Not counted: {counted} is. {row.notes}".strip(),
        )
        for row in (_file_row(each, result.due) for each in result.not_counted)
    ]


def submission_row(marking: Marking) -> MarkRow:
    """The columns that one submission fills by itself."""
    met = {requirement.key: requirement.met for requirement in marking.requirements}
    unmet = [key for key in ("choice", "recorded", "figures") if not met[key]]
    claims, withheld = marking.recomputed, marking.withheld
    control, new_only, replay = (_verdict(marking, strategy) for strategy in CORE_STRATEGIES)
    others = (name for name in claims.checkpoints if name not in CORE_STRATEGIES)
    return MarkRow(
        learner=marking.learner,
        status="needs a look" if marking.findings else "marked",
        assignment_match=marking.assignment.status,
        baseline_match=marking.baseline.status,
        verdict_no_adaptation=control,
        verdict_new_only=new_only,
        verdict_replay=replay,
        discrepancies=len(marking.discrepancies),
        history_gaps=len(marking.gaps),
        matched_settings="yes" if claims.matched_settings else "no",
        checkpoints_frozen=marking.checkpoints_frozen,
        reproduced=write_reproduced(marking.retraining),
        runs=claims.runs,
        exposures=claims.exposures,
        decision=choice_text(marking.ships),
        decision_checks=f"not met: {', '.join(unmet)}" if unmet else "all met",
        brief="text present" if met["brief"] else "text missing",
        transfer_first=claims.transfer.right_first,
        transfer_with_retries=claims.transfer.right_with_retries,
        transfer_cases=claims.transfer.cases,
        studio_status=marking.studio,
        notes=" ".join(marking.findings + marking.notes),
        other_verdicts="; ".join(f"{name}: {_verdict(marking, name)}" for name in others),
        withheld_verdict=withheld.verdict if withheld else "",
        withheld_old_mse=write_number(withheld.scores.old_mse) if withheld else "",
        withheld_new_mse=write_number(withheld.scores.new_mse) if withheld else "",
    )


def write_reproduced(retraining: Retraining) -> str:
    if retraining.reproduced:
        return "yes, up to the bound" if retraining.bound_met else "yes"
    return "no checkpoints" if retraining.reproduced is None else "no"


def _file_row(hand_in: HandIn, due: datetime | None) -> MarkRow:
    marking = hand_in.marking
    row = submission_row(marking) if marking else MarkRow(status="unreadable", notes=hand_in.cause)
    return replace(
        row,
        file=hand_in.file.name,
        hand_in=_digest(hand_in.reference),
        handed_in=hand_in.when,
        late=_late(hand_in, due),
    )


def _digest(digest: str) -> str:
    return DIGEST_PREFIX + digest if digest else ""


def _late(hand_in: HandIn, due: datetime | None) -> str:
    """Empty if it is not known."""
    if (late := hand_in.late_by_platform(due)) is not None:
        return "yes" if late else "no"
    return "yes, by the learner’s clock" if hand_in.is_late(due) else ""


def _verdict(marking: Marking, strategy: str) -> str:
    """Empty for a strategy that was neither run nor asked for."""
    if checkpoint := marking.recomputed.checkpoints.get(strategy):
        return "eligible" if checkpoint.eligible else "not eligible"
    return "missing" if strategy in marking.terms.kind_rules.required_strategies else ""
