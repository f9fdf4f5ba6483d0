"""A class that is being marked. Files are read one at a time, and little is kept of each."""

from collections import Counter, deque
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from pybench.classroom.marking.directory import Directory
from pybench.classroom.marking.hand_ins import HandIn, hand_in
from pybench.classroom.marking.intake import assignments_among, without_bookkeeping
from pybench.classroom.marking.learners import Learner, sort_by_learner
from pybench.classroom.marking.marks import Marks
from pybench.classroom.marking.results import Result
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.learner_ids import learner_key
from pybench.errors import BenchError
from pybench.importers.archives import MAX_FILES, Member
from pybench.importers.gradebooks import Gradebook
from pybench.record import now
from pybench.wording import listing


class MarkingBatch:
    def __init__(self, assignment: Assignment | None = None) -> None:
        self.assignment = assignment
        self.assignment_file = ""
        self.gradebook: Gradebook | None = None
        self.due: datetime | None = None
        self.marks: dict[str, Marks] = {}
        """By their ID. Marks of other assignments are held too."""
        self._waiting: deque[Member | HandIn] = deque()
        self._marked: dict[str, HandIn] = {}

    # Taking files in

    def add(self, files: list[Member]) -> None:
        """Queue a folder's files. An assignment at its top is used, unless there is one already."""
        found = assignments_among(files)
        if self.assignment is None and found:
            names = {each.for_learners(): name for name, each in reversed(found.items())}
            if len(names) > 1:
                raise BenchError(
                    f"There are several assignments ({', '.join(sorted(names.values())[:5])}). "
                    "Give your own apart from the rest."
                )
            name = names.popitem()[1]
            self.use_assignment(found[name], name)
        used = [name for name, assignment in found.items() if self._is_a_copy(assignment)]
        for name in used:
            if self.assignment and not self.assignment.is_own_copy and found[name].is_own_copy:
                self.use_assignment(found[name], name)
        files = without_bookkeeping([file for file in files if file.name not in used])
        if self.files + len(files) > MAX_FILES:
            raise BenchError(f"There are more files than the limit of {MAX_FILES:,}.")
        self._waiting += files

    def use_assignment(self, assignment: Assignment, file: str) -> None:
        """Check against `assignment` from now on, also the files that were marked already.

        The learners' copy does not take the place of the instructor's own.
        """
        if self._is_a_copy(assignment) and not assignment.is_own_copy:
            return
        self.assignment, self.assignment_file = assignment, file
        self._waiting.extendleft(self._marked.values())
        self._marked.clear()
        self._clear_cache()

    def check_same_class(self, assignment: Assignment, file: str) -> None:
        """Refuse the next assignment while the hand-ins of an earlier one are held."""
        stated = {learner_key(each.marking.title) for each in self._marked.values() if each.marking}
        if learner_key(self.title) in stated - {""} and (
            learner_key(title := assignment.terms.title) not in stated
        ):
            raise BenchError(
                f"{file} is “{title}”, but the hand-ins here are for “{self.title}”. "
                "Start again to mark another assignment. Your marks are kept."
            )

    def _is_a_copy(self, other: Assignment) -> bool:
        return (
            self.assignment is not None and other.for_learners() == self.assignment.for_learners()
        )

    def use_gradebook(self, gradebook: Gradebook) -> None:
        self.gradebook = gradebook
        self._clear_cache()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def files(self) -> int:
        return len(self._marked) + len(self._waiting)

    def mark_next(self) -> None:
        """Mark one file. One that is held already, from an earlier download, is passed over."""
        file = self._waiting.popleft()
        handed = file if isinstance(file, HandIn) else hand_in(file)
        if handed.id not in self._marked:
            self._marked[handed.id] = handed.marked(self.assignment)
            self._clear_cache()

    # The class

    @cached_property
    def directory(self) -> Directory:
        hand_ins = self._marked.values()
        return Directory(
            [*self._listed, *(each.marking.learner for each in hand_ins if each.marking)],
            (each.upload.uploader for each in hand_ins if each.upload),
            self.gradebook,
        )

    @cached_property
    def learners(self) -> dict[str, Learner]:
        """By their key, in the order of the table."""
        found = sort_by_learner(list(self._marked.values()), self._listed, self.directory)
        return {learner.key: learner for learner in found}

    @cached_property
    def title(self) -> str:
        """The assignment's, or without it the one that most submissions state."""
        if self.assignment:
            return self.assignment.terms.title
        stated = Counter(each.marking.title for each in self._marked.values() if each.marking)
        return max(stated, key=stated.__getitem__, default="")

    @cached_property
    def terms(self) -> Terms:
        """The assignment's terms, or without it those with the most common rubric."""
        if self.assignment:
            return self.assignment.terms
        stated = [each.marking.terms for each in self._marked.values() if each.marking]
        rubrics = Counter(terms.rubric for terms in stated)
        return max(stated, key=lambda terms: rubrics[terms.rubric], default=Terms())

    @property
    def notes(self) -> list[str]:
        """What to know of the assignment before reading the marks."""
        if self.assignment and self.assignment.withheld:
            return ["Each shipped model was measured on the withheld cases, for no points."]
        missing = "The withheld cases are only in your own copy of the assignment. Add that copy."
        return [missing] * self.terms.withholds

    def results(self) -> list[Result]:
        return [self.result(key) for key in self.learners]

    def result(self, key: str) -> Result:
        if key not in self.learners:
            raise BenchError("That learner is not in the class that is being marked.")
        learner = self.learners[key]
        latest = learner.counted()
        own = (
            latest.marking.title
            if latest and latest.marking and not self.assignment
            else self.title
        )
        blank = Marks(title=own, learner=learner.name or key)
        return Result.of(learner, self.marks.get(blank.id, blank), self.terms, self.due)

    # What the marker types

    def hold(self, marks: Iterable[Marks]) -> None:
        self.marks |= {each.id: each for each in marks}

    def type_marks(self, key: str, points: dict[str, str], comment: str) -> Marks:
        """If the brief's points change, also record which brief they are for."""
        before = self.result(key)
        marks = replace(before.marks, points=points, comment=comment, time=now())
        self.hold([marks])
        if self.result(key).sheet.brief != before.sheet.brief:
            return self.confirm_brief(key)
        return marks

    def confirm_brief(self, key: str) -> Marks:
        """Record that the marks are for the brief that counts now."""
        result = self.result(key)
        brief = result.marking.fingerprint.brief if result.marking else ""
        self.hold([marks := replace(result.marks, brief=brief, time=now())])
        return marks

    def pick(self, key: str, hand_in_id: str) -> Marks:
        """Let another hand-in count than the latest. An empty ID returns to the latest."""
        self.hold([marks := replace(self.result(key).marks, counts=hand_in_id, time=now())])
        return marks

    def pick_file(self, name: str) -> None:
        """`pick` by a file's path, or by the end of it."""
        found = [
            (key, each)
            for key, learner in self.learners.items()
            for each in learner.hand_ins
            if each.marking and f"/{each.file.name}".endswith(f"/{name}")
        ]
        if len(found) != 1:
            paths = listing([each.file.name for _, each in found[:5]])
            cause = f"it could be {paths}" if found else "no readable hand-in has that name"
            raise BenchError(f"Cannot count {name}: {cause}.")
        self.pick(found[0][0], found[0][1].id)

    @property
    def _listed(self) -> list[str]:
        return self.assignment.learners if self.assignment else []

    def _clear_cache(self) -> None:
        for cached in ("directory", "learners", "title", "terms"):
            vars(self).pop(cached, None)


def read_due(typed: str) -> datetime | None:
    """A deadline in this computer's time zone. A date alone means the end of that day."""
    if not (text := typed.strip()):
        return None
    try:
        due = datetime.fromisoformat(text if ":" in text else f"{text} 23:59:59")
        return due.astimezone().replace(tzinfo=None) if due.tzinfo else due
    except (ValueError, OverflowError):
        raise BenchError(f"The deadline is {text[:40]!r}. Type it as 2027-03-01 17:00.") from None
