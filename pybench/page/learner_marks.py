"""Marking one learner: their brief beside the record that it describes."""

from collections import Counter

from pybench.classroom.marking.batch import MarkingBatch
from pybench.classroom.marking.checks import Marking
from pybench.classroom.marking.grades import Grades
from pybench.classroom.marking.marks import Marks
from pybench.classroom.marking.points import Part, write_points
from pybench.classroom.marking.report.evidence import acts, checkpoint_table
from pybench.classroom.marking.results import Result
from pybench.classroom.marking.sections import brief_sections, choice_of
from pybench.classroom.project.brief import BriefSection
from pybench.classroom.project.figures import Figure, check_figures
from pybench.evidence.exposure import public_cases
from pybench.page.marking_page import batch_of, row_to_store
from pybench.page.protocol import SavedRow
from pybench.page.routing import request
from pybench.page.session import Download, Session
from pybench.record import Record
from pybench.wording import plural

_MOST_ACTS = 12


class ListedHandIn(Record, frozen=True):
    id: str
    description: str
    readable: bool


class LearnersRecord(Record, frozen=True):
    choice: str
    brief: list[BriefSection]
    figures: list[Figure]
    checkpoints: list[list[str]]
    """A row of strategies, and then a row for each measure."""
    facts: list[str]


class LearnerMarks(Record, frozen=True):
    """All that typing can change."""

    rubric: list[Part]
    total: str
    comment: str
    findings: list[str]
    brief_changed: bool


class LearnerSheet(Record, frozen=True):
    key: str
    learner: str
    hand_ins: list[ListedHandIn]
    counted: str
    must_pick: bool
    notes: list[str]
    record: LearnersRecord | None
    marks: LearnerMarks


class SavedMarks(Record, frozen=True):
    row: SavedRow
    """To be stored."""
    marks: LearnerMarks


@request
def show_learner(session: Session, key: str) -> LearnerSheet:
    batch = batch_of(session)
    result = batch.result(key)
    counted, work = result.hand_in, result.work
    return LearnerSheet(
        key,
        result.learner.name,
        [
            ListedHandIn(each.id, each.describe(batch.due), each.work is not None)
            for each in result.learner.hand_ins
        ],
        counted.id if counted else "",
        not result.account_is_known,
        work.notes if work else [],
        _record(counted.open(batch.assignment)) if counted and work else None,
        _marks(result),
    )


@request
def type_marks(session: Session, key: str, points: dict[str, str], comment: str) -> SavedMarks:
    batch = batch_of(session)
    return _saved(batch, key, batch.type_marks(key, points, comment))


@request
def pick_hand_in(session: Session, key: str, hand_in: str) -> SavedMarks:
    batch = batch_of(session)
    return _saved(batch, key, batch.pick(key, hand_in))


@request
def confirm_marks(session: Session, key: str) -> SavedMarks:
    batch = batch_of(session)
    return _saved(batch, key, batch.confirm_brief(key))


@request
def download_report(session: Session, key: str) -> Download:
    return Download(*Grades(batch_of(session)).report(key))


def _saved(batch: MarkingBatch, key: str, marks: Marks) -> SavedMarks:
    return SavedMarks(row_to_store(marks), _marks(batch.result(key)))


def _marks(result: Result) -> LearnerMarks:
    sheet = result.sheet
    total = f"{write_points(sheet.points) or '–'} of {sheet.possible}"
    total += " so far" * (not sheet.complete and sheet.points is not None)
    return LearnerMarks(
        sheet.parts, total, result.marks.comment, result.findings, result.brief_changed
    )


def _record(marking: Marking) -> LearnersRecord:
    project = marking.project
    experiment, facts = project.experiment, []
    if experiment:
        runs = Counter(
            experiment.assess(run.model.parameters).verdict.eligible for run in experiment.runs
        )
        facts = [
            f"{experiment.scenario.title}, seed {experiment.history.setup.seed}: "
            f"{plural(runs.total(), 'run')}, of which {runs[False]:,} not eligible.",
            f"The figures above are from {public_cases(experiment.scenario.task)}, so they are "
            "development evidence. "
            f"{plural(marking.recomputed.exposures, 'result')} shown on any suite.",
            *acts(experiment)[-_MOST_ACTS:],
        ]
    if project.terms.kind == "mixed" and project.matched:
        eligible = any(row.verdict.eligible for row in project.rows.values())
        right = "releasing" if eligible else "keeping the baseline"
        facts.append(f"This learner’s situation is one in which {right} is right.")
    if marking.withheld:
        facts.append(marking.withheld.summary)
    table = checkpoint_table(marking) if project.checkpoints else []
    return LearnersRecord(
        choice_of(project),
        brief_sections(project),
        check_figures(project),
        [list(column) for column in zip(*table, strict=True)],
        facts,
    )
