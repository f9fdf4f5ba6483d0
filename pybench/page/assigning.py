"""Making an assignment. It does not touch the instructor's workspace."""

from pybench.classroom.project.assignment import DEFAULT_TITLE, Budget, Seat, Terms
from pybench.errors import BenchError
from pybench.files.names import file_name
from pybench.maths.tasks import Scenario
from pybench.page.session import Download, Request, Session, Upload
from pybench.record import Record
from pybench.typed_numbers import read_decimal, read_whole
from pybench.wording import plural


class AssignmentForm(Record, frozen=True):
    """As typed. An empty task frequency stands for the scenario's own."""

    title: str = DEFAULT_TITLE
    scenario: str = Scenario.named().name
    task_frequency: str = ""
    updates: str = str(Budget().updates)
    capacity: str = str(Budget().capacity)
    replay_frequency: str = str(Budget().replay_frequency)
    learners: str = ""
    column: str = ""

    def terms(self) -> Terms:
        typed = self.task_frequency.strip()
        frequency = read_decimal("Task frequency", typed) if typed else None
        budget = Budget(
            read_whole("Update count", self.updates),
            read_whole("Capacity", self.capacity),
            read_whole("Replay frequency", self.replay_frequency),
        )
        return Terms(self.title.strip(), Scenario.named(self.scenario, frequency), budget)


class FoundLearners(Record, frozen=True):
    learners: list[str]
    note: str
    """Where they were found, or why none were."""


class MadeAssignment(Record, frozen=True):
    summary: str
    seats: tuple[Seat, ...]
    file: Download


class SeedProgress(Record, frozen=True):
    seated: int
    learners: int
    made: MadeAssignment | None


class BlankAssignmentForm(Request, frozen=True):
    def run(self, session: Session) -> AssignmentForm:
        return AssignmentForm()


class ReadClassFile(Request, frozen=True):
    """A saved class list as text, for the instructor to see and correct."""

    file: Upload

    def run(self, session: Session) -> str:
        from pybench.files.class_lists import class_list_text

        return class_list_text(self.file.data)


class ShowClassList(Request, frozen=True):
    """The IDs that the list gives, for the instructor to check before any file is made."""

    learners: str
    column: str

    def run(self, session: Session) -> FoundLearners:
        from pybench.files.class_lists import read_class_list

        try:
            listed = read_class_list(self.learners.encode(), self.column)
        except BenchError as error:
            return FoundLearners([], str(error))
        found = f"{plural(len(listed.learners), 'ID')} found in {listed.source}."
        return FoundLearners(listed.learners, " ".join([found, *listed.notes]))


class BeginAssignment(Request, frozen=True):
    form: AssignmentForm

    def run(self, session: Session) -> None:
        from pybench.classroom.project.seeds import SeedSearch
        from pybench.files.class_lists import read_class_list

        listed = read_class_list(self.form.learners.encode(), self.form.column)
        session.search = SeedSearch(self.form.terms(), listed.learners)


class StepAssignment(Request, frozen=True):
    def run(self, session: Session) -> SeedProgress:
        from pybench.files.assignments import write_assignment

        search, made = session.search, None
        if search is None:
            raise BenchError("No assignment is being made.")
        search.step()
        if search.done:
            assignment = search.run()
            name = file_name(f"{search.terms.title} assignment", ".json")
            file = Download(name, write_assignment(assignment))
            made = MadeAssignment(search.promise, assignment.seats, file)
        return SeedProgress(len(search.seats), len(search.learners), made)
