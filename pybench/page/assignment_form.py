"""Making an assignment. It does not touch the instructor's workspace."""

from contextlib import suppress

from msgspec import field
from msgspec.structs import replace

from pybench.classroom.project.assignment import (
    DEFAULT_TITLE,
    MAX_QUESTIONS,
    Assignment,
    Extra,
    Kind,
)
from pybench.classroom.project.assignment_choices import Choices, check_own_copy, usual_weights
from pybench.classroom.project.assignment_kinds import KINDS, StandardKind
from pybench.classroom.project.requirements import SWEEP_SEEDS
from pybench.decision.declaring import usual_task
from pybench.errors import BenchError, require
from pybench.formats.file_names import file_name
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import Scenario
from pybench.page.controls import task_called
from pybench.page.jobs import PageJob
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record
from pybench.typed_numbers import read_decimal, read_whole
from pybench.wording import plural

_EXTRAS: dict[Extra, str] = {
    "sweep": f"A sweep of {SWEEP_SEEDS} seeds",
    "first_look": "A first look at a test set",
    "studio": "The studio",
}
_BUDGET = StandardKind.budget_labels


class AssignmentForm(Record, frozen=True):
    """As typed. A field that is empty or missing takes the default of the task or the kind."""

    title: str = DEFAULT_TITLE
    scenario: str = Scenario.named().name
    task_frequency: str = ""
    updates: str | None = None
    capacity: str | None = None
    replay_frequency: str | None = None
    learners: str = ""
    column: str = ""
    kind: Kind = "standard"
    strategies: list[str] | None = None
    instructions: str = ""
    questions: list[str] = field(default_factory=list)
    requires: list[Extra] = field(default_factory=list)
    weights: dict[str, str] = field(default_factory=dict)
    withhold: bool = False

    @property
    def usual_weights(self) -> dict[str, int]:
        """The parts that can have a weight, each with its usual one."""
        usual = usual_weights(self.requires, len(self.questions))
        return {key: weight for key, weight in usual.items() if weight}

    @classmethod
    def of(cls, own: Assignment) -> "AssignmentForm":
        """The form that corrects an assignment. Its list is empty: it is for learners to add."""
        terms = own.terms
        return cls(
            title=terms.title,
            scenario="",
            updates=str(terms.budget.updates),
            capacity=str(terms.budget.capacity),
            replay_frequency=str(terms.budget.replay_frequency),
            kind=terms.kind,
            strategies=list(terms.strategies),
            instructions=terms.instructions,
            questions=list(terms.questions),
            requires=list(terms.requires),
            weights={
                key: str(terms.rubric.weights[key])
                for key, usual in usual_weights(terms.requires, len(terms.questions)).items()
                if usual
            },
            withhold=terms.withholds,
        )

    def task(self, session: Session) -> Scenario | None:
        """The chosen task, with the contract and the baseline that it has on the bench."""
        if not self.scenario:
            return None
        return usual_task(session.workspace.store, task_called(self.scenario, session.tables))

    def choices(self, session: Session) -> Choices:
        if scenario := self.task(session):
            require(session.why_no_results(scenario))
        if scenario and (frequency := self.task_frequency.strip()):
            scenario = replace(scenario, task_frequency=read_decimal("Task frequency", frequency))
        typed = {name: getattr(self, name) for name in _BUDGET}
        return Choices(
            self.title,
            scenario,
            self.kind,
            {k: read_whole(_BUDGET[k], text) for k, text in typed.items() if text is not None},
            self.strategies,
            self.instructions,
            self.questions,
            self.requires,
            self.typed_weights(),
            self.withhold,
        )

    def typed_weights(self) -> dict[str, int]:
        typed = {key: self.weights[key] for key in self.usual_weights if key in self.weights}
        criterion = KINDS[self.kind].criterion
        return {k: read_whole(f"The weight of “{criterion(k).title}”", typed[k]) for k in typed}


class FormField(Record, frozen=True):
    key: str
    label: str
    usual: str


class FormHelp(Record, frozen=True):
    """What the form offers, given what it holds."""

    kinds: dict[str, str]
    about: str
    kind_note: str
    """Shown in place of the task's lesson, if the seeds are not chosen for that."""
    budget: list[FormField]
    strategies: dict[str, str]
    usual_strategies: list[str]
    extras: dict[Extra, str]
    weights: list[FormField]
    total: str
    most_questions: int


class FoundLearners(Record, frozen=True):
    learners: list[str]
    note: str
    """Where they were found, or why none were."""


class MadeAssignment(Record, frozen=True):
    summary: str
    table: list[list[str]]
    """Headings, and then a row for each learner."""
    file: Download
    own_copy: Download


class OpenedAssignment(Record, frozen=True):
    form: AssignmentForm
    summary: str


class SeedProgress(Record, frozen=True):
    seated: int
    learners: int


@request
def blank_assignment_form(session: Session) -> AssignmentForm:
    return AssignmentForm()


@request
def describe_assignment_form(session: Session, form: AssignmentForm) -> FormHelp:
    kind = KINDS[form.kind]
    budget = kind.usual_budget
    with suppress(BenchError):  # making the assignment will say that its table is not here
        budget = kind.usual_budget_on(form.task(session) or Scenario.named())
    try:
        weights = form.usual_weights | form.typed_weights()
        total = f"{plural(sum(weights.values()), 'point')} in all."
    except BenchError as error:
        total = str(error)
    return FormHelp(
        {key: each.title for key, each in KINDS.items()},
        kind.about,
        "" if kind.shows_lesson else f"Kind: {kind.title}.",
        [
            FormField(key, label, str(getattr(budget, key)))
            for key, label in kind.budget_labels.items()
        ],
        {name: method.title for name, method in STRATEGIES.items() if method.trains},
        list(kind.usual_strategies),
        _EXTRAS,
        [
            FormField(key, kind.criterion(key).title, str(weight))
            for key, weight in form.usual_weights.items()
        ],
        total,
        MAX_QUESTIONS,
    )


@request
def read_class_file(session: Session, file: UploadedFile) -> str:
    """A saved class list as text, for the instructor to see and correct."""
    from pybench.importers.class_lists import class_list_text

    return class_list_text(file.data)


@request
def show_class_list(session: Session, learners: str, column: str) -> FoundLearners:
    """The IDs that the list gives, for the instructor to check before any file is made."""
    from pybench.importers.class_lists import read_class_list

    try:
        listed = read_class_list(learners.encode(), column)
    except BenchError as error:
        return FoundLearners([], str(error))
    found = f"{plural(len(listed.learners), 'ID')} found in {listed.source}."
    return FoundLearners(listed.learners, " ".join([found, *listed.notes]))


@request
def open_own_copy(session: Session, file: UploadedFile) -> OpenedAssignment:
    from pybench.formats.course_files import read_assignment

    own = read_assignment(file.data)
    check_own_copy(own)
    summary = (
        f"You are correcting “{own.terms.label}”, on {own.terms.scenario.title}. "
        f"The {plural(len(own.seats), 'seed')} in it will stay"
        + ", and so will the withheld cases"
        * own.terms.withholds
    )
    return OpenedAssignment(AssignmentForm.of(own), f"{summary}.")


@request
def make_assignment(
    session: Session, form: AssignmentForm, own_copy: UploadedFile | None = None
) -> PageJob[SeedProgress, MadeAssignment]:
    """With `own_copy`, this corrects that assignment and adds any new learners to it."""
    from pybench.formats.course_files import read_assignment, write_assignment
    from pybench.importers.class_lists import read_class_list

    earlier = read_assignment(own_copy.data) if own_copy else None
    learners = []
    if form.learners.strip() or not earlier:
        learners = read_class_list(form.learners.encode(), form.column).learners
    search = form.choices(session).search(learners, earlier)
    yield SeedProgress(0, len(search.learners))
    while not search.done:
        search.step()
        yield SeedProgress(len(search.seats), len(search.learners))
    own = search.run()
    return MadeAssignment(
        search.promise,
        search.table,
        Download(
            file_name(f"{own.terms.label} assignment", ".json"),
            write_assignment(own.for_learners()),
        ),
        Download(file_name(f"instructor only {own.terms.label}", ".json"), write_assignment(own)),
    )
