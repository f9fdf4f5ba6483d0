"""Marking one submission: everything is recomputed from its entries, and none of its code is run.

Marking reports what is altered and what is missing. It never certifies that a history is complete,
because whoever holds a file can cut its end off or rebuild it whole.
"""

from typing import Literal, NamedTuple

from pybench.classroom.marking.retraining import (
    MAX_BASELINES,
    MAX_RETRAINED_UPDATES,
    Retraining,
    retrain,
    split_at_bound,
)
from pybench.classroom.marking.withheld import WithheldResult, measure_shipped
from pybench.classroom.project.assignment import Assignment, Terms, learner_key
from pybench.classroom.project.entries import Enrolment
from pybench.classroom.project.project import Project, is_assigned
from pybench.classroom.project.submission import Claims, SubmissionHeader, claims_of, project_of
from pybench.decision.entries import Frozen, Setup
from pybench.decision.experiment import Experiment
from pybench.decision.findings import Finding, differences
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import merge
from pybench.formats import documents
from pybench.formats.course_files import SUBMISSION
from pybench.formats.workspace_files import entries_of, load_fields
from pybench.maths.network import same_parameters
from pybench.record import Entry, Record
from pybench.wording import plural

REPORT_MARK = '<meta name="format" content="pybench-report">'
"""Stands near the start of every report."""
_PEEK = 1024


class Agreement(Record, frozen=True):
    """Whether the work is on what was assigned. Only the instructor's own file can give "yes"."""

    status: Literal["yes", "no", "own copy only", "no assignment"]
    detail: str


class Marking(NamedTuple):
    header: SubmissionHeader
    entries: list[Entry]
    """As the file holds them, those that were refused or left unopened too."""
    project: Project
    terms: Terms | None
    """The instructor's, or without their file the submission's own copy."""
    recomputed: Claims
    assignment: Agreement
    baseline: Agreement
    retraining: Retraining
    discrepancies: list[Finding]
    """Where the file states something that does not recompute."""
    gaps: list[Finding]
    """What is missing from its histories, or refers to something that is."""
    notes: list[str]
    on_classmates: list[str]
    """Notes that name other learners, and so stay out of the report."""
    withheld: WithheldResult | None
    """The shipped model on cases that the instructor withheld. It is feedback, with no points."""

    @property
    def title(self) -> str:
        return self.terms.title if self.terms else "Self-study project"

    @property
    def astray(self) -> list[str]:
        """How the work is not what was assigned."""
        return [each.detail for each in (self.assignment, self.baseline) if each.status == "no"]


def mark_submission(
    data: bytes, assignment: Assignment | None = None, retraining: Retraining | None = None
) -> Marking:
    """Mark a file in a workspace of its own, against the instructor's `assignment` if any.

    An entry that is not valid is a discrepancy, and stops nothing. `retraining` is what an earlier
    marking of the same file found.
    """
    header, entries, invalid = _read(data)
    workspace = Workspace()
    opened, unopened = split_at_bound(entries, header.experiment)
    merged = merge(workspace, opened)
    project, gaps = project_of(header, workspace)
    recomputed, retraining = claims_of(project, unopened), retraining or retrain(project)
    terms = project.terms if project.enrolment else None
    if assignment:
        seat = assignment.find(header.learner)
        terms = assignment.terms.for_seat(seat) if seat else assignment.terms
    withheld = assignment.withheld if assignment else None
    return Marking(
        header,
        entries,
        project,
        terms,
        recomputed,
        _assignment_agreement(header, project.enrolment, assignment),
        _baseline_agreement(header, project, opened, assignment),
        retraining,
        [
            *invalid,
            *merged.refused,
            *retraining.findings,
            *differences("the submission", header.claims, recomputed, path="claims"),
        ],
        merged.gaps + gaps,
        _bounds_met(retraining, sum(isinstance(entry, Setup) for entry in unopened)),
        _other_learners(header, workspace),
        measure_shipped(project, withheld) if withheld else None,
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
    apart = [
        f"The {name} is {stated}, but the instructor’s is {assigned}."
        for name, stated, assigned in (
            ("title", f"“{own.title}”", f"“{terms.title}”"),
            ("scenario", own.scenario, terms.scenario),
            ("kind", own.kind, terms.kind),
            ("budget", own.budget, terms.budget),
            ("list of strategies", ", ".join(own.strategies), ", ".join(terms.strategies)),
            ("further work", _further(own), _further(terms)),
            ("seed", enrolment.seat.seed, seat.seed),
        )
        if learner_key(str(stated)) != learner_key(str(assigned))
    ]
    if own.questions != terms.questions:
        apart.append("The brief’s questions are not the instructor’s.")
    if apart:
        return Agreement("no", " ".join(apart))
    return Agreement("yes", "Title, scenario, budget and seed are those of the instructor’s file.")


def _further(terms: Terms) -> str:
    return ", ".join(terms.requires).replace("_", " ") or "none"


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


def _bounds_met(retraining: Retraining, left_out: int) -> list[str]:
    notes = []
    if retraining.bound_met:
        skipped = sum(status == "not retrained" for status in retraining.runs.values())
        notes.append(
            f"The bound of {MAX_RETRAINED_UPDATES:,} retrained updates was met: "
            f"retraining left out {skipped:,} of {plural(len(retraining.runs), 'run')}."
        )
    if left_out:
        notes.append(
            f"The bound of {MAX_BASELINES} experiments was met: marking left {left_out:,} more "
            "unopened. Their runs are counted, but not checked."
        )
    return notes


def _other_learners(header: SubmissionHeader, workspace: Workspace) -> list[str]:
    learners = {learner_key(e.seat.learner): e.seat.learner for e in workspace.store.of(Enrolment)}
    learners.pop(learner_key(header.learner), None)
    others = ", ".join(f"“{learner}”" for learner in list(learners.values())[:5])
    return [f"In this workspace an assignment was opened as {others}."] if learners else []
