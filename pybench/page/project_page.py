"""The learner's project: the assignment, the checklist, the decision, transfer cases, hand-in."""

from pybench.analysis.comparison import Comparison
from pybench.classroom.project import transfer
from pybench.classroom.project.assignment import Terms
from pybench.classroom.project.brief import (
    BriefSection,
    Figure,
    brief_sections,
    check_figures,
    choices,
)
from pybench.classroom.project.decision_fields import SHIPS, decision_edits
from pybench.classroom.project.enrolments import open_enrolments, other_enrolments
from pybench.classroom.project.owners import Owner
from pybench.classroom.project.project import Project, enrol, take_up
from pybench.classroom.project.project_entries import MAX_VARIANT, Enrolment
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.requirements import Requirement, extra_requirement, requirements
from pybench.classroom.project.transfer_questions import Question
from pybench.decision.experiment import Experiment
from pybench.edits import FieldState
from pybench.errors import BenchError
from pybench.evidence.exposure import public_cases
from pybench.formats.file_names import file_name
from pybench.maths.strategies import strategy_named
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.page.strategy_notes import what_it_keeps
from pybench.page.whose_work import Elsewhere, Stored, Unclear, find_home
from pybench.page.workspaces import place_of
from pybench.record import Record, Time
from pybench.studio.status import studio_status
from pybench.wording import listing


class ProjectWords(Record, frozen=True):
    aim: str
    runs_title: str
    runs: str
    evidence: str


class AssignmentTerms(Record, frozen=True):
    title: str
    task: str
    budget: str
    instructions: str

    @classmethod
    def of(cls, terms: Terms, budget: str) -> "AssignmentTerms":
        return cls(terms.label, terms.scenario.title, budget, terms.instructions)


class Offer(Record, frozen=True):
    terms: AssignmentTerms
    instructors_copy: bool


class OtherAssignment(Record, frozen=True):
    id: str
    terms: AssignmentTerms
    seed: int
    opened: Time


class EarlierText(Record, frozen=True):
    """Text that was replaced, or that was written in another project."""

    title: str
    text: str
    name: str | None
    """The field that it can be put into, if this project has one of that name."""


class Enrolled(Record, frozen=True):
    id: str
    terms: AssignmentTerms
    learner: str
    seed: int
    rubric: list[tuple[str, int, str]]
    """The title, points and full-marks description of each part."""
    others: list[OtherAssignment]
    in_conflict: bool
    """Whether another copy of the workspace had one of the others open."""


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
    words: ProjectWords
    elsewhere: bool
    """Whether the bench shows an experiment other than the project's."""
    requirements: list[Requirement]
    progress: str
    comparison: Comparison
    metric: str
    keeps: list[str]
    """What each compared run keeps, if any keeps something other than examples."""
    excesses: list[str]
    """For each compared run, what it has beyond the assignment's limits, if there are any."""
    choices: dict[str, str]
    sections: list[BriefSection]
    ships: FieldState
    figures: list[Figure]
    earlier_texts: list[EarlierText]
    transfer: list[TransferItem]
    studio: str | None
    """None if the assignment neither marks nor requires it."""


@request
def show_project(session: Session) -> ProjectView:
    project, store = _project(session), session.workspace.store
    terms, kind, asked, enrolled = project.terms, project.kind_rules, requirements(project), None
    if enrolment := project.enrolment:
        seat, shown = enrolment.seat, AssignmentTerms.of(terms, kind.budget_text)
        rubric = [(part.title, weight, part.full) for _, part, weight in terms.marked_parts]
        others = [_other(each) for each in other_enrolments(store)]
        doubled = len(open_enrolments(store)) > 1
        enrolled = Enrolled(enrolment.id, shown, seat.learner, seat.seed, rubric, others, doubled)
        if terms.rubric.studio and "studio" not in terms.requires:  # it earns points all the same
            asked.append(extra_requirement(project, "studio"))
    sections, figures = brief_sections(project), check_figures(project)
    has_studio = terms.rubric.studio or "studio" in terms.requires
    cases = project.standings if terms.rubric.transfer else []
    return ProjectView(
        key=project.key,
        enrolled=enrolled,
        words=_words(project),
        elsewhere=project.experiment not in (None, session.current),
        requirements=asked,
        progress=f"{sum(r.met for r in asked)} of {len(asked)} done",
        comparison=project.comparison,
        metric=project.gauge.label(project.gauge.name),
        keeps=_keeps(project),
        excesses=[listing(kind.excesses(each.recipe)) for each in project.checkpoints.values()],
        choices=choices(project),
        sections=sections,
        ships=project.decision[SHIPS],
        figures=figures,
        earlier_texts=_earlier_texts(project, sections, figures),
        transfer=[_item(project.transfer_seed, standing) for standing in cases],
        studio=studio_status(store) if has_studio else None,
    )


@request
def preview_assignment(session: Session, file: UploadedFile) -> Offer:
    """What a file assigns, before the learner says who they are. It changes nothing."""
    from pybench.formats.course_files import read_assignment

    assignment = read_assignment(file.data, session.tables)
    terms = AssignmentTerms.of(assignment.terms, assignment.terms.kind_rules.class_budget_text)
    return Offer(terms, assignment.is_private)


@request
def find_workspace(
    session: Session, file: UploadedFile, learner: str, stored: list[Stored]
) -> Elsewhere | Unclear | None:
    """Where this learner starts an assignment: None for here. It changes nothing."""
    from pybench.formats.course_files import read_assignment

    learner = read_assignment(file.data, session.tables).seat(learner).learner
    return find_home(Owner(learner), session.workspace, stored)


@request
def open_assignment(session: Session, file: UploadedFile, learner: str) -> str:
    """Answers the learner's ID as the instructor listed it."""
    from pybench.formats.course_files import read_assignment

    assignment = read_assignment(file.data, session.tables)
    learner = assignment.seat(learner).learner
    if Owner.of(session.workspace).relation(Owner(learner)) == "classmate":
        raise BenchError("This workspace is another learner’s. Start one of your own.")
    _show(session, enrol(session.workspace, assignment, learner))
    return learner


@request
def return_to_assignment(session: Session, enrolment: str) -> None:
    session.pause()
    _show(session, take_up(session.workspace, session.workspace.store.get(Enrolment, enrolment)))


@request
def complete_requirement(session: Session, key: str) -> None:
    session.pause()
    project, chosen = _project(session), session.controls
    if project.enrolment or project.experiment:
        _show(session, complete(project, key))
    else:  # self-study begins on the task and seed that the controls show
        train, rule = session.workspace.train_baseline, session.rule_for(chosen.scenario)
        session.select(train(chosen.scenario, chosen.seed, chosen.settings, rule))


@request
def select_project_experiment(session: Session) -> None:
    if (experiment := _project(session).experiment) is None:
        raise BenchError("The project has no baseline yet.")
    _show(session, experiment)


@request
def answer_transfer(session: Session, kind: str, variant: int, typed: str) -> None:
    project, store = _project(session), session.workspace.store
    transfer.answer(store, project.transfer_seed, kind, variant, typed, project.attempts_of)


@request
def download_submission(session: Session, name: str) -> Download:
    data, stem = _submission(session, name)
    return Download(file_name(f"{stem} submission", ".json"), data)


@request
def download_own_report(session: Session, name: str) -> Download:
    """The report that marking would write on the submission as it stands."""
    from pybench.classroom.marking.report import write_own_report

    data, stem = _submission(session, name)
    return Download(file_name(f"{stem} report", ".html"), write_own_report(data))


def _project(session: Session) -> Project:
    return Project(session.workspace, session.current)


def _words(project: Project) -> ProjectWords:
    terms, kind = project.terms, project.kind_rules
    scenario = project.experiment.scenario if project.experiment else terms.scenario
    evidence = f"Development evidence, recomputed on {public_cases(scenario.task)}."
    if terms.withholds:
        evidence += " Marking will also measure your choice on withheld cases, for no points."
    others = listing([strategy_named(name).title for name in sorted(project.other_strategies)])
    uncounted = others and f" Your runs of {others} stay in the record, but do not count here."
    return ProjectWords(kind.aim, kind.runs_title, kind.runs_wanted + uncounted, evidence)


def _other(enrolment: Enrolment) -> OtherAssignment:
    terms = AssignmentTerms.of(enrolment.terms, enrolment.terms.kind_rules.budget_text)
    return OtherAssignment(enrolment.id, terms, enrolment.seat.seed, enrolment.time)


def _earlier_texts(
    project: Project, sections: list[BriefSection], figures: list[Figure]
) -> list[EarlierText]:
    titles = {s.key: s.title for s in sections} | {f.name: f.label for f in figures}
    edits = reversed(decision_edits(project.workspace.store))
    typed = dict.fromkeys((edit.field[-1], edit.value or "") for edit in edits)
    standing = {name: project.decision[name].values for name in titles}
    return [
        EarlierText(titles.get(name, "Another section"), text, name if name in titles else None)
        for name, text in typed
        if name != SHIPS and text.strip() and text not in standing.get(name, ())
    ]


def _keeps(project: Project) -> list[str]:
    works = [(c.recipe, c.recipe.work(c.recipe.updates)) for c in project.checkpoints.values()]
    shown = any(work.stored_parameters for _, work in works)
    return [what_it_keeps(recipe, work) for recipe, work in works] if shown else []


def _show(session: Session, experiment: Experiment) -> None:
    """Put the project's experiment on the bench, with the project's update count."""
    session.select(experiment)
    session.set_updates(_project(session).budget.updates)


def _submission(session: Session, name: str) -> tuple[bytes, str]:
    from pybench.formats.course_files import write_submission

    session.pause()
    project = _project(session)
    enrolment = project.enrolment
    stem = f"{enrolment.seat.learner} {enrolment.terms.label}" if enrolment else name
    return write_submission(project, name, place_of(session)), stem


def _result(marked: transfer.MarkedAttempt) -> TransferResult:
    case = marked.case
    given, answer = case.in_words(marked.typed), case.in_words(case.answer)
    return TransferResult(case.question, given, marked.right, answer, case.explanation)


def _item(seed: int, standing: transfer.CaseAttempts) -> TransferItem:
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
        transfer.generate(seed, standing.kind, variant).question,
    )
