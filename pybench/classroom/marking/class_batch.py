"""A class that is being marked. Files are read one at a time, and little is kept of each."""

from collections import Counter, deque
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from pybench.classroom.marking.checks import AssignmentName, Marking
from pybench.classroom.marking.directory import Directory
from pybench.classroom.marking.hand_ins import HandIn, hand_in, referred_to
from pybench.classroom.marking.intake import assignments_among, without_bookkeeping
from pybench.classroom.marking.learners import Learner, sort_by_learner
from pybench.classroom.marking.marks import (
    COMMENT,
    MARKED_BRIEF,
    NOT_POINTS,
    OWNER,
    PICKED,
    MarkField,
    Marks,
    by_learner,
)
from pybench.classroom.marking.marks_files import is_for
from pybench.classroom.marking.points import WHOLE_BRIEF
from pybench.classroom.marking.results import Result
from pybench.classroom.project.assignment import Assignment, Terms
from pybench.classroom.project.project_entries import MAX_TYPED
from pybench.classroom.project.rubric import usual_criterion
from pybench.decision.store import Store
from pybench.edits import Edit, FieldState
from pybench.errors import BenchError, check_length
from pybench.importers.archives import MAX_FILES, Member
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import uploads_among
from pybench.wording import listing

MAX_COMMENT = 20_000
_CACHED = ("_hand_ins", "directory", "learners", "name", "terms", "edits", "_edits_by_learner")


class MarkingBatch:
    def __init__(
        self,
        assignment: Assignment | None = None,
        store: Store | None = None,
        id: str | None = None,
    ) -> None:
        """`id` fixes which assignment this is. Without it, the files decide."""
        self._id = id
        self.assignment = assignment
        self.assignment_file = ""
        self.gradebook: Gradebook | None = None
        self.gradebook_file = ""
        self.unused_tables: list[str] = []
        """The tables that came after the gradebook, and were not given as one."""
        self.due: datetime | None = None
        self.store = Store() if store is None else store
        """Every edit to a mark, including those for other assignments."""
        self.offered: list[Member] = []
        """Files that wait to be sorted into this class or another."""
        self._waiting: deque[Member | HandIn] = deque()
        self._marked: dict[str, HandIn] = {}

    # Taking files in

    def add(self, files: list[Member]) -> None:
        """Queue a folder's files. An assignment at its top is used, unless there is one already."""
        found = assignments_among(files)
        found = {name: each for name, each in found.items() if self._id in (None, each.id)}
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

        The instructor's own copy is not replaced by the learners' copy, nor by one from before
        some learners were added.
        """
        if (held := self.assignment) and held.is_own_copy:
            is_earlier = assignment.terms == held.terms and set(assignment.seats) < set(held.seats)
            if is_earlier or not assignment.is_own_copy:
                return
        self.assignment, self.assignment_file = assignment, file
        self._waiting.extendleft(self._marked.values())
        self._marked.clear()
        self._clear_cache()

    def _is_a_copy(self, other: Assignment) -> bool:
        return (
            self.assignment is not None and other.for_learners() == self.assignment.for_learners()
        )

    def use_gradebook(self, gradebook: Gradebook, file: str = "") -> None:
        self.gradebook, self.gradebook_file, self.unused_tables = gradebook, file, []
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
    def _hand_ins(self) -> list[HandIn]:
        """The marked files, each with the upload that the class as a whole shows it to be."""
        export, marked = self.gradebook and self.gradebook.export, self._marked.values()
        paths = (each.file.name for each in marked)
        uploads = uploads_among(paths, lambda account: bool(export and export.lists(account)))
        return [each._replace(upload=uploads.get(each.file.name)) for each in marked]

    @cached_property
    def directory(self) -> Directory:
        hand_ins = self._hand_ins
        return Directory(
            [*self._listed, *(each.marking.learner for each in hand_ins if each.marking)],
            (each.upload.uploader for each in hand_ins if each.upload),
            self.gradebook,
        )

    @cached_property
    def learners(self) -> dict[str, Learner]:
        """By their key, in the order of the table."""
        hand_ins = self._hand_ins
        chosen = {MarkField.of(edit) for edit in self.edits if MarkField.of(edit).name == OWNER}
        files = (referred_to(field.hand_in, hand_ins) for field in chosen)
        owners = {each.id: self.owner_of(each).value for each in files if each}
        found = sort_by_learner(hand_ins, self._listed, self.directory, owners)
        return {learner.key: learner for learner in found}

    @cached_property
    def name(self) -> AssignmentName:
        """That of the instructor's file, or without it the one that most submissions state."""
        if self.assignment:
            return AssignmentName.of(self.assignment.terms)
        stated = Counter(each.made_for for each in self._markings)
        return max(stated, key=stated.__getitem__, default=AssignmentName(self._id or "", ""))

    @property
    def title(self) -> str:
        return self.name.title

    @cached_property
    def terms(self) -> Terms:
        """The assignment's terms, or without it those with the most common rubric."""
        if self.assignment:
            return self.assignment.terms
        stated = [each.terms for each in self._markings if each.made_for.id == self.name.id]
        rubrics = Counter(terms.rubric for terms in stated)
        return max(stated, key=lambda terms: rubrics[terms.rubric], default=Terms())

    @property
    def notes(self) -> list[str]:
        """What to know of the assignment before reading the marks."""
        notes = []
        if absent := self.without_row(self.edits):
            notes.append(f"Marks are kept for {listing(absent)}, with no row in this class.")
        if self.assignment and self.assignment.withheld:
            notes.append("Each shipped model was measured on the withheld cases, for no points.")
        elif self.terms.withholds:
            notes.append("Only your own copy of the assignment has the withheld cases. Add that.")
        return notes

    def results(self) -> list[Result]:
        return [self.result(key) for key in self.learners]

    def result(self, key: str) -> Result:
        if key not in self.learners:
            raise BenchError("That learner is not in the class that is being marked.")
        edits = self._edits_by_learner.get(key, [])
        return Result.of(self.learners[key], edits, self.name, self.terms, self.due)

    # What the marker types

    @cached_property
    def edits(self) -> list[Edit]:
        """Those for this assignment."""
        return self.own(self.store.of(Edit))

    def own(self, edits: list[Edit]) -> list[Edit]:
        tasks = (each.task for each in self._markings if each.made_for.id == self.name.id)
        task = self.assignment.terms.task if self.assignment else next(tasks, "")
        return [edit for edit in edits if is_for(edit, self.name.id, task)]

    def keys_of(self, edits: list[Edit]) -> list[str]:
        """The rows that these edits are in."""
        return list(by_learner(edits, list(self.learners.values()))[0])

    def without_row(self, edits: list[Edit]) -> list[str]:
        """Whom these edits are for, of those who are not in the class."""
        _, left = by_learner(edits, list(self.learners.values()))
        return sorted({MarkField.of(edit).seat or "an unnamed file" for edit in left})

    def owner_of(self, file: HandIn) -> FieldState:
        """The field in which the marker says whose file this is."""
        chosen = (edit for edit in self.edits if MarkField.of(edit).name == OWNER)
        own = [edit for edit in chosen if referred_to(MarkField.of(edit).hand_in, [file])]
        return Marks(self.name.id, "", file.reference, own).state(OWNER)

    def hold(self, edits: Iterable[Edit], *, saved: bool = False) -> None:
        """Merge edits that were made elsewhere."""
        names = {MarkField.of(edit).name for edit in edits if self.store.add(edit, saved=saved)}
        self._clear_cache("edits", "_edits_by_learner", *["learners"] * (OWNER in names))

    def type(self, edit: Edit) -> None:
        """Record a marker's edit, and with a mark, which brief they had before them."""
        name = MarkField.of(edit).name
        if name == COMMENT:
            check_length("The comment", edit.value or "", MAX_COMMENT)
        elif name not in NOT_POINTS:
            check_length("A mark", edit.value or "", MAX_TYPED)
        self.hold([edit])
        for result in map(self.result, self.keys_of(self.own([edit]))):
            is_section = name not in (*NOT_POINTS, WHOLE_BRIEF) and usual_criterion(name).in_brief
            whole, read = (result.marks.state(each) for each in (WHOLE_BRIEF, MARKED_BRIEF))
            if is_section and "" not in whole.values:
                # A mark for the whole brief would hide this one. If there is one, it is a conflict.
                self.hold([Edit(whole.field, "")])
            is_first = name not in (PICKED, OWNER) and not read.values
            if (is_section or name == WHOLE_BRIEF or is_first) and read.values != [result.brief]:
                self.hold([read.edit(result.brief)])

    def pick_file(self, name: str) -> None:
        """Let the hand-in with this path, or this end of a path, count in place of the latest."""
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
        ((key, file),) = found
        self.hold([self.result(key).marks.state(PICKED).edit(file.reference)])

    @cached_property
    def _edits_by_learner(self) -> dict[str, list[Edit]]:
        return by_learner(self.edits, list(self.learners.values()))[0]

    @property
    def _markings(self) -> list[Marking]:
        """Those that may tell which assignment this is."""
        markings = (each.marking for each in self._marked.values() if each.marking)
        return [each for each in markings if self._id in (None, each.made_for.id)]

    @property
    def _listed(self) -> list[str]:
        return self.assignment.learners if self.assignment else []

    def _clear_cache(self, *names: str) -> None:
        for cached in names or _CACHED:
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
