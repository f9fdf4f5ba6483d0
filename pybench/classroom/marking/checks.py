"""Marking one submission: everything is recomputed from its entries, and none of its code is run.

Marking reports what is altered and what is missing. It never certifies that a history is complete,
because whoever holds a file can cut its end off or rebuild it whole.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from pybench.classroom.marking.copying import Fingerprint, fingerprint
from pybench.classroom.marking.points import Earned, earned_by
from pybench.classroom.marking.retraining import (
    MAX_BASELINES,
    MAX_RETRAINED_UPDATES,
    Retraining,
    retrain,
    split_at_bound,
)
from pybench.classroom.marking.withheld import WithheldResult, measure_shipped
from pybench.classroom.project.assignment import Assignment, Terms, assignment_label
from pybench.classroom.project.learner_ids import learner_key
from pybench.classroom.project.project import Project, is_assigned
from pybench.classroom.project.project_entries import Enrolment
from pybench.classroom.project.requirements import Requirement, requirements
from pybench.classroom.project.submission import Claims, SubmissionHeader, claims_of, project_of
from pybench.decision.entries import Frozen, Setup
from pybench.decision.experiment import Experiment
from pybench.decision.findings import Finding, differences
from pybench.decision.receipts import Receipt
from pybench.decision.rules import RULE, Rule
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import merge
from pybench.formats import documents
from pybench.formats.course_files import SUBMISSION
from pybench.formats.workspace_files import entries_of, load_fields
from pybench.maths.network import same_parameters
from pybench.maths.tasks import Scenario
from pybench.record import Entry, Record
from pybench.studio.status import studio_status
from pybench.wording import plural

REPORT = "pybench-report"
REPORT_MARK = f'<meta name="format" content="{REPORT}">'
"""This text is near the start of every report."""
_PEEK = 1024


class Agreement(Record, frozen=True):
    """Whether the work is on what was assigned. Only the instructor's own file can give "yes"."""

    status: Literal["yes", "no", "own copy only", "no assignment"]
    detail: str


class AssignmentName(Record, frozen=True):
    id: str
    title: str

    @classmethod
    def of(cls, terms: Terms) -> "AssignmentName":
        return cls(terms.id, terms.title)

    @classmethod
    def of_project(cls, project: Project) -> "AssignmentName":
        return cls.of(project.terms) if project.enrolment else SELF_STUDY_CLASS

    @property
    def label(self) -> str:
        return self.title if self == SELF_STUDY_CLASS else assignment_label(self.title, self.id)


SELF_STUDY_CLASS = AssignmentName("self-study", "Self-study project")


class Submission(NamedTuple):
    """A file, opened in a workspace of its own."""

    header: SubmissionHeader
    project: Project
    opened: list[Entry]
    """The entries that the workspace was given, including those that it refused."""
    unopened: list[Entry]
    """The entries of experiments beyond the bound."""
    refused: list[Finding]
    gaps: list[Finding]


class Marking(Record, frozen=True, kw_only=True):
    """The result of marking one submission. The table, the report and the page all show this.

    One is kept for every file of a class, so it holds no workspace and no table of measurements.
    """

    learner: str
    title: str
    made_for: AssignmentName
    """The assignment that the submission states."""
    task: str
    terms: Terms
    """The submission's own copy, without its task and instructions."""
    assignment: Agreement
    baseline: Agreement
    recomputed: Claims
    requirements: list[Requirement]
    checkpoints_frozen: int
    ships: str | None
    first_attempts: dict[str, bool]
    """By the title of each transfer case that was answered, whether it was right."""
    studio: str
    retraining: Retraining
    unopened_experiments: int
    discrepancies: list[Finding]
    """Where the file states something that does not recompute."""
    gaps: list[Finding]
    """Entries that are missing from its histories, and references to them."""
    other_learners: list[str]
    """The other IDs that were enrolled in this workspace. A report never shows them."""
    withheld: WithheldResult | None
    earned: dict[str, Earned]
    fingerprint: Fingerprint
    last_worked: datetime | None
    """By the learner's clock, in this computer's time zone."""

    @property
    def not_as_assigned(self) -> list[str]:
        return [each.detail for each in (self.assignment, self.baseline) if each.status == "no"]

    @property
    def findings(self) -> list[str]:
        """Why the submission needs a look, with the first finding of each sort."""
        found = (self.discrepancies, self.gaps)
        return self.not_as_assigned + [_first_of(findings) for findings in found if findings]

    @property
    def bound_notes(self) -> list[str]:
        """What was left unchecked because a bound was met."""
        notes, runs = [], self.retraining.runs
        if self.retraining.bound_met:
            skipped = sum(status == "not retrained" for status in runs.values())
            notes.append(
                f"The bound of {MAX_RETRAINED_UPDATES:,} training steps was met: "
                f"retraining left out {skipped:,} of {plural(len(runs), 'run')}."
            )
        if left_out := self.unopened_experiments:
            notes.append(
                f"The bound of {MAX_BASELINES} experiments was met: marking left {left_out:,} more "
                "unopened. Their runs are counted, but not checked."
            )
        return notes

    @property
    def notes(self) -> list[str]:
        """What the marker should know, though it needs no look."""
        others = ", ".join(f"“{learner}”" for learner in self.other_learners[:5])
        enrolled = [f"In this workspace an assignment was opened as {others}."] if others else []
        return self.bound_notes + enrolled


def open_submission(data: bytes) -> Submission:
    """An entry that is not valid is refused by itself, and the others are opened."""
    header, entries, invalid = _read(data)
    workspace = Workspace()
    opened, unopened = split_at_bound(entries, header.experiment)
    merged = merge(workspace, opened)
    project, gaps = project_of(header, workspace)
    refused = [*invalid, *merged.refused]
    return Submission(header, project, opened, unopened, refused, merged.gaps + gaps)


def mark_submission(data: bytes, assignment: Assignment | None = None) -> Marking:
    """Mark a file, against the instructor's `assignment` if there is one."""
    submission = open_submission(data)
    header, project = submission.header, submission.project
    entries = submission.opened + submission.unopened
    terms = project.terms if project.enrolment else None
    if assignment:
        seat = assignment.find(header.learner)
        terms = assignment.terms.for_seat(seat) if seat else assignment.terms
    withheld = assignment.withheld if assignment else None
    recomputed, retraining = claims_of(project, submission.unopened), retrain(project)
    baseline = _baseline_agreement(header, project, submission.opened, assignment)
    asked = requirements(project)
    earned = earned_by(project, asked, retraining, terms)
    if baseline.status == "no":
        earned["matched_runs"] = Earned(0, baseline.detail)
    return Marking(
        learner=header.learner,
        title=terms.title if terms else SELF_STUDY_CLASS.title,
        made_for=AssignmentName.of_project(project),
        task=project.terms.task,
        terms=replace(project.terms, scenario=Scenario.named(), instructions=""),
        assignment=_assignment_agreement(header, project.enrolment, assignment),
        baseline=baseline,
        recomputed=recomputed,
        requirements=asked,
        checkpoints_frozen=sum(map(project.has_saved, project.checkpoints)),
        ships=project.decision.ships,
        first_attempts={each.title: each.first.right for each in project.standings if each.first},
        studio=studio_status(project.workspace.store),
        retraining=retraining,
        unopened_experiments=sum(isinstance(entry, Setup) for entry in submission.unopened),
        discrepancies=[
            *submission.refused,
            *retraining.findings,
            *differences("the submission", header.claims, recomputed, path="claims"),
        ],
        gaps=submission.gaps,
        other_learners=_other_learners(header, project.workspace),
        withheld=measure_shipped(project, withheld) if withheld else None,
        earned=earned,
        fingerprint=fingerprint(project, entries),
        last_worked=_last_worked(entries),
    )


def _read(data: bytes) -> tuple[SubmissionHeader, list[Entry], list[Finding]]:
    if REPORT_MARK.encode() in data[:_PEEK]:
        raise BenchError("This is a printable report. Ask for the submission, a .json file.")
    fields = load_fields(data, SUBMISSION, "pybench-workspace")
    if fields["format"] != SUBMISSION:
        raise BenchError(
            "This is a workspace, which names no learner. "
            "The learner can open it on the page and save the submission from the project."
        )
    return documents.convert(fields, SubmissionHeader), *entries_of(fields)


def _assignment_agreement(
    header: SubmissionHeader, enrolment: Enrolment | None, assignment: Assignment | None
) -> Agreement:
    if enrolment is None:
        status: Literal["no", "no assignment"] = "no" if assignment else "no assignment"
        return Agreement(status, "This is self-study: no assignment was opened.")
    if learner_key(enrolment.seat.learner) != learner_key(header.learner):
        return Agreement("no", "The assignment was opened under another learner ID.")
    if assignment is None:
        return Agreement(
            "own copy only", "The assignment was checked only against the submission’s own copy."
        )
    if (seat := assignment.find(header.learner)) is None:
        return Agreement("no", f"“{header.learner}” is not on the instructor’s list.")
    own, terms = enrolment.terms, assignment.terms.for_seat(seat)
    compared: list[tuple[str, object, object, Callable[[Any], str]]] = [
        ("scenario", own.scenario, terms.scenario, _write_task),
        ("rule", own.rule or RULE, terms.rule or RULE, _write_rule),
        ("kind", own.kind, terms.kind, str),
        ("budget", own.budget, terms.budget, str),
        ("list of strategies", own.strategies, terms.strategies, ", ".join),
        ("further work", own.requires, terms.requires, _write_extras),
        ("seed", enrolment.seat.seed, seat.seed, str),
    ]
    apart = [
        f"The {name} is {write(stated)}, but the instructor’s is {write(assigned)}."
        for name, stated, assigned, write in compared
        if stated != assigned
    ]
    if own.id != terms.id:
        apart.insert(0, other_assignment(own.label, terms.label))
    if own.questions != terms.questions:
        apart.append("The brief’s questions are not the instructor’s.")
    if apart:
        return Agreement("no", " ".join(apart))
    return Agreement("yes", "Title, scenario, budget and seed are those of the instructor’s file.")


def other_assignment(stated: str, marked: str) -> str:
    return f"The file is for another assignment: “{stated}”, not “{marked}”."


def _write_task(task: Scenario) -> str:
    return f"{task}" + f" with {task.baseline_updates:,} baseline training steps" * bool(task.data)


def _write_rule(rule: Rule) -> str:
    return rule.title + f" ({rule.identity[:8]})" * bool(rule.contract)


def _write_extras(requires: tuple[str, ...]) -> str:
    return ", ".join(requires).replace("_", " ") or "none"


def _baseline_agreement(
    header: SubmissionHeader, project: Project, entries: list[Entry], assignment: Assignment | None
) -> Agreement:
    experiment, enrolment = project.experiment, project.enrolment
    if assignment:
        seat = assignment.find(header.learner)
        if seat is None:
            return Agreement("no", "The instructor’s file gives this learner no seed.")
        enrolment = Enrolment(assignment.terms, seat)
    if enrolment is None:
        return Agreement("no assignment", "No seed was assigned.")
    seed = enrolment.seat.seed
    if experiment is None:
        return Agreement("no", f"The file holds no baseline that seed {seed} gives.")
    setup = experiment.history.setup
    if not is_assigned(experiment, enrolment):
        origin = "imported" if setup.baseline.imported else f"from seed {setup.seed}"
        return Agreement(
            "no",
            f"The baseline is {origin}, on {setup.scenario}; "
            f"seed {seed} on {enrolment.terms.scenario} was assigned.",
        )
    if stray := _receipt_on_another_baseline(experiment, entries):
        return Agreement("no", f"Receipt {stray} has another baseline than seed {seed} gives.")
    if assignment:
        return Agreement("yes", f"The assigned seed, {seed}, gives this baseline here.")
    return Agreement("own copy only", f"The seed that the file names, {seed}, gives this baseline.")


def _receipt_on_another_baseline(experiment: Experiment, entries: list[Entry]) -> str | None:
    """Searches the file's own entries, because an altered receipt never reaches the workspace."""
    frozen = {event.receipt for event in experiment.history.events if isinstance(event, Frozen)}
    receipts = (entry for entry in entries if isinstance(entry, Receipt) and entry.id in frozen)
    own = experiment.baseline.parameters
    return next((r.id for r in receipts if not same_parameters(r.baseline.parameters, own)), None)


def _other_learners(header: SubmissionHeader, workspace: Workspace) -> list[str]:
    learners = {learner_key(e.seat.learner): e.seat.learner for e in workspace.store.of(Enrolment)}
    return [learner for key, learner in learners.items() if key != learner_key(header.learner)]


def _last_worked(entries: list[Entry]) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):  # no entry, or a year that no clock shows
        return max(entry.time for entry in entries).astimezone().replace(tzinfo=None)
    return None


def _first_of(findings: list[Finding]) -> str:
    first, more = str(findings[0]).rstrip("."), len(findings) - 1
    return f"{first[0].upper()}{first[1:]}" + (f" ({more:,} more in the report)." if more else ".")
