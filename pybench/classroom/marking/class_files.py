"""Sorting the files that a marker drops: what each one is, and which class it belongs to."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from pybench.classroom.marking.checks import AssignmentName, open_submission
from pybench.classroom.marking.intake import assignment_in, assignments_among, files_in, holds_marks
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


def sort_files(files: list[Member], role: Role | None) -> list[SortedFile]:
    """An assignment file, or a zip of several submissions, names its own class.

    The other files stay together, in the class that most of them name, or else in that of the
    first file that names one. `role` is given if the marker said what the files are.
    """
    roles = [role or _role(file) for file in files]
    own = [_own_class(file, each) for file, each in zip(files, roles, strict=True)]
    loose = [
        f for f, r, name in zip(files, roles, own, strict=True) if r == "hand-ins" and not name
    ]
    members = [member for file in loose for member in _members(file)]
    shared = _most_named(members) or next(filter(None, own), None)
    return [SortedFile(each, name or shared) for each, name in zip(roles, own, strict=True)]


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


def _own_class(file: Member, role: Role) -> AssignmentName | None:
    if role == "assignment":
        return AssignmentName.of(read_assignment(file.read()).terms)
    if role == "hand-ins" and is_zip(file.name) and not upload_of(file.name):
        members = _members(file)
        if sum(each.name.casefold().endswith(".json") for each in members) > 1:
            return _most_named(members)
    return None


def _members(file: Member) -> list[Member]:
    try:
        return files_in(file)
    except BenchError:  # its row will give the cause
        return []


def _most_named(members: list[Member]) -> AssignmentName | None:
    """The assignment that most submissions are for, or else that of an assignment file."""
    named = list(islice(filter(None, map(_named_by, members)), _SAMPLE))
    counts = Counter(each.id for each in named)
    given = [AssignmentName.of(each.terms) for each in assignments_among(members).values()]
    return max([*given, *named], key=lambda each: counts[each.id], default=None)


def _named_by(member: Member) -> AssignmentName | None:
    try:
        return AssignmentName.of_project(open_submission(member.read()).project)
    except Exception:  # as in marking, no learner's file may stop the class
        return None
