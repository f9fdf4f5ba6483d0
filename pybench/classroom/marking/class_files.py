"""Sorting the files that a marker drops: what each one is, and which class it belongs to."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from pybench.classroom.marking.checks import AssignmentName, open_submission
from pybench.classroom.marking.intake import assignment_in, assignments_among, files_in, holds_marks
from pybench.classroom.marking.marks_import import assignments_marked
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment
from pybench.importers.archives import Member, is_zip
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import upload_of

Role = Literal["hand-ins", "assignment", "gradebook", "table", "marks"]
"""A "table" was not given as the gradebook, so it is used as that only if the class has none."""

_TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
_SAMPLE = 15  # opening a submission retrains its baselines, so not all are asked


class SortedFile(NamedTuple):
    role: Role
    assignment: AssignmentName | None
    """None if nothing that came with the file names one."""


def sort_files(
    files: list[Member], role: Role | None, classes: list[AssignmentName]
) -> list[SortedFile]:
    """An assignment file, a zip of several submissions or a file of marks names its own class.

    The other files stay together, in the class that most of them name, or else in that of the
    first file that names one. `role` is given if the marker said what the files are. `classes`
    are those that the marker has, with the open one first.
    """
    roles = {at: role or _role(file) for at, file in enumerate(files)}

    def taken_as(wanted: Role) -> dict[int, Member]:
        return {at: files[at] for at in roles if roles[at] == wanted}

    own: dict[int, AssignmentName | None] = {
        at: AssignmentName.of(read_assignment(file.read()).terms)
        for at, file in taken_as("assignment").items()
    }
    expected = [*filter(None, own.values()), *classes[:1]]
    hand_ins = taken_as("hand-ins")
    own |= {at: _class_of_zip(file, expected) for at, file in hand_ins.items()}
    loose = [member for at, file in hand_ins.items() if not own[at] for member in _members(file)]
    shared = _most_named(loose, expected) or next(filter(None, map(own.get, roles)), None)
    known = [*filter(None, [*own.values(), shared]), *classes]
    own |= {at: _class_of_marks(file, known) for at, file in taken_as("marks").items()}
    return [SortedFile(each, own.get(at) or shared) for at, each in roles.items()]


def check_class_file(file: Member, role: Role | None) -> None:
    try:
        if role == "assignment":
            read_assignment(file.read())
        elif role == "gradebook" or (role is None and _is_loose_table(file)):
            Gradebook(file.read())
        else:
            files_in(file)
    except BenchError as error:
        raise BenchError(f"{file.name} was refused. {error}") from None


def _role(file: Member) -> Role:
    if upload_of(file.name) or "/" in file.name:
        return "hand-ins"
    if holds_marks(file):
        return "marks"
    if assignment_in(file):
        return "assignment"
    if _is_loose_table(file):
        with suppress(BenchError):
            Gradebook(file.read())
            return "table"
    return "hand-ins"


def _is_loose_table(file: Member) -> bool:
    loose = not upload_of(file.name) and "/" not in file.name
    return loose and file.name.casefold().endswith(_TABLES) and not holds_marks(file)


def _class_of_zip(file: Member, expected: list[AssignmentName]) -> AssignmentName | None:
    if is_zip(file.name) and not upload_of(file.name):
        members = _members(file)
        if sum(each.name.casefold().endswith(".json") for each in members) > 1:
            return _most_named(members, expected)
    return None


def _class_of_marks(file: Member, known: list[AssignmentName]) -> AssignmentName | None:
    try:
        stated = assignments_marked(file.read())
    except BenchError:  # opening the marks will give the cause
        return None
    return next((each for each in known if each.id in stated), None)


def _members(file: Member) -> list[Member]:
    try:
        return files_in(file)
    except BenchError:  # its row will give the cause
        return []


def _most_named(members: list[Member], expected: list[AssignmentName]) -> AssignmentName | None:
    """The assignment that most submissions are for.

    A tie goes to an assignment file among them, and then to the first that is `expected`.
    """
    named = list(islice(filter(None, map(_named_by, members)), _SAMPLE))
    counts = Counter(each.id for each in named)
    given = [AssignmentName.of(each.terms) for each in assignments_among(members).values()]
    tied = [each for each in expected if counts[each.id]]
    return max([*given, *tied, *named], key=lambda each: counts[each.id], default=None)


def _named_by(member: Member) -> AssignmentName | None:
    try:
        return AssignmentName.of_project(open_submission(member.read()).project)
    except Exception:  # as in marking, no learner's file may stop the class
        return None
