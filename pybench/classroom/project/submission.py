"""What a submission says besides its workspace: whose it is, and what the learner's page showed."""

from collections.abc import Sequence

from pybench.classroom.project.decision_fields import stray_decisions
from pybench.classroom.project.learner_ids import check_learner, tidy_learner
from pybench.classroom.project.project import Project
from pybench.classroom.project.transfer import TransferScore, attempt_gaps, transfer_score
from pybench.decision.entries import Event, Run
from pybench.decision.findings import Finding
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.maths.strategies import strategy_named
from pybench.record import Entry, Id, Record


class ClaimedResult(Record, frozen=True):
    old_mse: float
    new_mse: float
    eligible: bool


class Claims(Record, frozen=True):
    """What the learner's page showed. Marking only compares these with recomputed values."""

    checkpoints: dict[str, ClaimedResult]
    matched_settings: bool
    runs: int
    events: int
    exposures: int
    transfer: TransferScore

    def __post_init__(self) -> None:
        for strategy in self.checkpoints:
            strategy_named(strategy)


class SubmissionHeader(Record, frozen=True, kw_only=True):
    learner: str
    experiment: Id | None
    """The project's experiment. With an assignment, the assigned seed takes precedence."""
    claims: Claims

    def __post_init__(self) -> None:
        check_learner(self.learner)


def claims_of(project: Project, unopened: Sequence[Entry] = ()) -> Claims:
    """`unopened` entries are counted with those of the workspace."""
    store = project.workspace.store
    entries = [*store, *unopened]
    return Claims(
        checkpoints={
            strategy: ClaimedResult(row.scores.old_mse, row.scores.new_mse, row.verdict.eligible)
            for strategy, row in project.rows.items()
        },
        matched_settings=project.matched,
        runs=sum(isinstance(entry, Run) for entry in entries),
        events=sum(isinstance(entry, Event) for entry in entries),
        exposures=store.looks.total(),
        transfer=transfer_score(project.standings),
    )


def header_of(project: Project, name: str = "") -> SubmissionHeader:
    """The header of a submission. `name` is used only in self-study, which has no learner ID."""
    learner = project.enrolment.seat.learner if project.enrolment else tidy_learner(name)
    if not learner:
        raise BenchError("Type your name or ID, so that the file says whose work it is.")
    experiment = project.experiment.id if project.experiment else None
    return SubmissionHeader(learner=learner, experiment=experiment, claims=claims_of(project))


def project_of(header: SubmissionHeader, workspace: Workspace) -> tuple[Project, list[Finding]]:
    """The project that a submission is about, and what its header, attempts and decisions lack."""
    named = next((each for each in workspace.experiments if each.id == header.experiment), None)
    project = Project(workspace, named, as_handed_in=True)
    gaps = attempt_gaps(project.standings) + stray_decisions(workspace.store)
    if header.experiment and named is None:
        gaps.append(Finding("the submission", "experiment", "is missing or was refused"))
    return project, gaps
