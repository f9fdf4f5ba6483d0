"""The learner's project: the assignment, the checklist, the decision, transfer cases, hand-in."""

from pybench.classroom.project.assignment import Terms, learner_key
from pybench.classroom.project.drafts import other_drafts, save_draft
from pybench.classroom.project.entries import MAX_VARIANT, Decision, DecisionDraft
from pybench.classroom.project.figures import Figure, check_figures
from pybench.classroom.project.ownership import is_another_learner
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirements import (
    BRIEF_PROMPTS,
    CHOICES,
    Requirement,
    complete,
    requirements,
)
from pybench.classroom.project.transfer import practice
from pybench.classroom.project.transfer.questions import Question
from pybench.decision.experiment import Experiment
from pybench.errors import BenchError
from pybench.evidence.comparison import Comparison
from pybench.files.names import file_name
from pybench.maths.recipes import Strategy
from pybench.page.session import Download, Request, Session, Upload
from pybench.page.workspaces import Elsewhere, Stored, place_of
from pybench.record import Record
from pybench.studio.records import studio_status

_MOST_DRAFTS = 10


class AssignmentTerms(Record, frozen=True):
    title: str
    task: str
    budget: str

    @classmethod
    def of(cls, terms: Terms) -> "AssignmentTerms":
        return cls(terms.title, terms.scenario.title, str(terms.budget))


class Enrolled(Record, frozen=True):
    terms: AssignmentTerms
    learner: str
    seed: int


class TransferResult(Record, frozen=True):
    question: Question
    given: str
    right: bool
    answer: str
    explanation: str


class TransferItem(Record, frozen=True):
    kind: str
    title: str
    state: str
    right: bool | None
    """Whether any attempt was right; None before the first."""
    last: TransferResult | None
    variant: int
    question: Question
    """The case that is open: the first, or a fresh one to retry."""


class ProjectView(Record, frozen=True):
    key: str
    enrolled: Enrolled | None
    budget: str
    elsewhere: bool
    """Whether the bench shows an experiment other than the project's."""
    requirements: list[Requirement]
    progress: str
    comparison: Comparison
    choices: dict[Strategy, str]
    prompts: dict[str, str]
    draft: str | None
    decision: Decision
    figures: list[Figure]
    other_drafts: list[DecisionDraft]
    transfer: list[TransferItem]
    studio: str


class ShowProject(Request, frozen=True):
    def run(self, session: Session) -> ProjectView:
        project, store = _project(session), session.workspace.store
        asked, enrolled = requirements(project), None
        if enrolment := project.enrolment:
            seat = enrolment.seat
            enrolled = Enrolled(AssignmentTerms.of(enrolment.terms), seat.learner, seat.seed)
        return ProjectView(
            key=project.key,
            enrolled=enrolled,
            budget=str(project.budget),
            elsewhere=project.experiment not in (None, session.current),
            requirements=asked,
            progress=f"{sum(r.met for r in asked)} of {len(asked)} done",
            comparison=project.comparison,
            choices=CHOICES,
            prompts=BRIEF_PROMPTS,
            draft=project.drafts[0].id if project.drafts else None,
            decision=project.decision,
            figures=check_figures(project),
            other_drafts=other_drafts(store, project.key)[:_MOST_DRAFTS],
            transfer=[_item(project.transfer_seed, standing) for standing in project.standings],
            studio=studio_status(store),
        )


class ReadAssignment(Request, frozen=True):
    """What a file assigns, before the learner says who they are. It changes nothing."""

    file: Upload

    def run(self, session: Session) -> AssignmentTerms:
        from pybench.files.assignments import read_assignment

        return AssignmentTerms.of(read_assignment(self.file.data).terms)


class FindWorkspace(Request, frozen=True):
    """Where this learner starts an assignment: None for here. It changes nothing."""

    file: Upload
    learner: str
    stored: list[Stored]

    def run(self, session: Session) -> Elsewhere | None:
        from pybench.files.assignments import read_assignment

        learner = read_assignment(self.file.data).seat(self.learner).learner
        if not is_another_learner(session.workspace, learner):
            return None
        named = (each for each in self.stored if learner_key(each.owner) == learner_key(learner))
        return Elsewhere(next((each.key for each in named), None))


class OpenAssignment(Request, frozen=True):
    file: Upload
    learner: str

    def run(self, session: Session) -> str:
        """Answers the learner's ID as the instructor listed it."""
        from pybench.files.assignments import read_assignment

        assignment = read_assignment(self.file.data)
        learner = assignment.seat(self.learner).learner
        if is_another_learner(session.workspace, learner):
            raise BenchError("This workspace is another learner’s. Start one of your own.")
        _show(session, enrol(session.workspace, assignment, learner))
        return learner


class CompleteRequirement(Request, frozen=True):
    key: str

    def run(self, session: Session) -> None:
        session.pause()
        project, chosen = _project(session), session.controls
        if project.enrolment or project.experiment:
            _show(session, complete(project, self.key))
        else:  # self-study begins on the task and seed that the controls show
            train = session.workspace.train_baseline
            session.select(train(chosen.scenario, chosen.seed, chosen.settings))


class SelectProjectExperiment(Request, frozen=True):
    def run(self, session: Session) -> None:
        if (experiment := _project(session).experiment) is None:
            raise BenchError("The project has no baseline yet.")
        _show(session, experiment)


class SaveDecision(Request, frozen=True):
    """Save what is typed as the next state of the draft `edited`. Answers this page's draft."""

    project: str
    decision: Decision
    edited: str | None
    own: bool

    def run(self, session: Session) -> str:
        store = session.workspace.store
        return save_draft(store, self.project, self.decision, self.edited, own=self.own).id


class AnswerTransfer(Request, frozen=True):
    kind: str
    variant: int
    typed: str

    def run(self, session: Session) -> None:
        seed = _project(session).transfer_seed
        practice.answer(session.workspace.store, seed, self.kind, self.variant, self.typed)


class DownloadSubmission(Request, frozen=True):
    name: str

    def run(self, session: Session) -> Download:
        data, stem = _submission(session, self.name)
        return Download(file_name(f"{stem} submission", ".json"), data)


class DownloadOwnReport(Request, frozen=True):
    """The report that marking would write on the submission as it stands."""

    name: str

    def run(self, session: Session) -> Download:
        from pybench.classroom.marking.checks import mark_submission
        from pybench.classroom.marking.report import write_report

        data, stem = _submission(session, self.name)
        return Download(file_name(f"{stem} report", ".html"), write_report(mark_submission(data)))


def _project(session: Session) -> Project:
    return Project(session.workspace, session.current)


def _show(session: Session, experiment: Experiment) -> None:
    """Put the project's experiment on the bench, with the project's update count."""
    session.select(experiment)
    session.set_updates(_project(session).budget.updates)


def _submission(session: Session, name: str) -> tuple[bytes, str]:
    from pybench.files.submissions import write_submission

    session.pause()
    project = _project(session)
    enrolment = project.enrolment
    stem = f"{enrolment.seat.learner} {enrolment.terms.title}" if enrolment else name
    return write_submission(project, name, place_of(session)), stem


def _result(marked: practice.Marked) -> TransferResult:
    case = marked.case
    given, answer = case.in_words(marked.typed), case.in_words(case.answer)
    return TransferResult(case.question, given, marked.right, answer, case.explanation)


def _item(seed: int, standing: practice.Standing) -> TransferItem:
    attempts = standing.attempts
    right = any(marked.right for marked in attempts) if attempts else None
    state = {None: "not answered", False: "not right yet", True: "right on a retry"}[right]
    if standing.first and standing.first.right:
        state = "right first time"
    variant = min(standing.next_variant, MAX_VARIANT)
    return TransferItem(
        standing.kind,
        standing.title,
        state,
        right,
        _result(attempts[-1]) if attempts else None,
        variant,
        practice.generate(seed, standing.kind, variant).question,
    )
