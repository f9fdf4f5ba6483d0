"""Marking one learner: their brief beside the record that it describes."""

from collections import Counter

from pybench.classroom.marking.checks import Marking
from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.grades import Grades
from pybench.classroom.marking.hand_ins import HandIn
from pybench.classroom.marking.marks import COMMENT, MARKED_BRIEF, PICKED
from pybench.classroom.marking.points import Part, write_points
from pybench.classroom.marking.report.bench_work import (
    checkpoint_table,
    decisions,
    withheld_summary,
)
from pybench.classroom.marking.results import Result
from pybench.classroom.project.brief import (
    BriefSection,
    Figure,
    brief_sections,
    check_figures,
    choice_text,
)
from pybench.classroom.project.project import Project
from pybench.edits import FieldState, Typing
from pybench.evidence.exposure import public_cases
from pybench.page.marking_page import batch_of, rows_to_store
from pybench.page.protocol import SavedRow
from pybench.page.routing import request
from pybench.page.session import Download, Session
from pybench.record import Record
from pybench.wording import plural

_MOST_DECISIONS = 12


class ListedHandIn(Record, frozen=True):
    id: str
    description: str
    readable: bool
    owner: FieldState | None
    """Only if it is for the marker to say whose file this is."""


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
    fields: dict[str, FieldState]
    """By name: each part of the rubric, the comment, the pick and the brief that was marked."""
    findings: list[str]
    brief_changed: bool


class LearnerSheet(Record, frozen=True):
    key: str
    learner: str
    hand_ins: list[ListedHandIn]
    counted: str
    brief: str
    """The digest that confirms the marks for the brief that counts."""
    must_pick: bool
    notes: list[str]
    record: LearnersRecord | None
    marks: LearnerMarks


class SavedMarks(Record, frozen=True):
    rows: list[SavedRow]
    """To be stored."""
    key: str | None
    marks: LearnerMarks | None
    """None if the edit's learner is not in the open class."""


@request
def show_learner(session: Session, key: str) -> LearnerSheet:
    batch = batch_of(session)
    result = batch.result(key)
    counted, marking = result.hand_in, result.marking
    return LearnerSheet(
        key,
        result.learner.name,
        [_listed(batch, result, each) for each in result.learner.hand_ins],
        result.marks.hand_in,
        result.brief,
        not result.account_is_known,
        marking.notes if marking else [],
        _record(marking, counted.open()) if counted and marking else None,
        _marks(result),
    )


@request
def type_mark(session: Session, typing: Typing) -> SavedMarks:
    batch, edit = batch_of(session), typing.as_edit()
    batch.type(edit)
    key = next(iter(batch.keys_of(batch.own([edit]))), None)
    return SavedMarks(rows_to_store(batch), key, _marks(batch.result(key)) if key else None)


@request
def download_report(session: Session, key: str) -> Download:
    return Download(*Grades(batch_of(session)).report(key))


def _listed(batch: MarkingBatch, result: Result, file: HandIn) -> ListedHandIn:
    owner = batch.owner_of(file)
    asks = owner.versions or not result.learner.has_id
    readable = file.marking is not None
    return ListedHandIn(file.reference, file.describe(batch.due), readable, owner if asks else None)


def _marks(result: Result) -> LearnerMarks:
    sheet = result.sheet
    total = f"{write_points(sheet.points) or '–'} of {sheet.possible}"
    total += " so far" * (not sheet.complete and sheet.points is not None)
    names = [*(part.key for part in sheet.parts), COMMENT, PICKED, MARKED_BRIEF]
    fields = {name: result.marks.state(name) for name in names}
    return LearnerMarks(sheet.parts, total, fields, result.findings, result.brief_changed)


def _record(marking: Marking, project: Project) -> LearnersRecord:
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
            f"{plural(marking.recomputed.exposures, 'result')} shown on any set of cases.",
            *decisions(experiment)[-_MOST_DECISIONS:],
        ]
    if project.matched:
        any_eligible = any(row.verdict.eligible for row in project.rows.values())
        facts += project.kind_rules.notes_for_marker(any_eligible=any_eligible)
    if marking.withheld:
        facts.append(withheld_summary(marking.withheld))
    table = checkpoint_table(marking, project) if project.checkpoints else []
    return LearnersRecord(
        choice_text(marking.ships),
        brief_sections(project),
        check_figures(project),
        [list(column) for column in zip(*table, strict=True)],
        facts,
    )
