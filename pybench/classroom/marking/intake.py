"""Which of the files that an instructor gives are hand-ins."""

from contextlib import suppress
from itertools import takewhile

from pybench.classroom.marking.checks import REPORT_MARK
from pybench.classroom.marking.marks_files import MARKS_FILE
from pybench.classroom.marking.marks_table import MARKS_TABLE
from pybench.classroom.project.assignment import Assignment
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment
from pybench.formats.documents import as_text
from pybench.importers.archives import Member, is_zip, members_of
from pybench.importers.platforms import FEEDBACK, upload_of

_PEEK = 4096


def files_in(file: Member) -> list[Member]:
    """The files in a zip. If the zip is one learner's, its name is put before theirs."""
    members = members_of(file)
    if not is_zip(file.name):
        return members
    several = sum(each.name.casefold().endswith(".json") for each in members) > 1
    accounts = {upload.uploader for each in members if (upload := upload_of(each.name))}
    # Canvas's names are so plain that one such name, of the zip or in it, may be a coincidence.
    certain = len(accounts) > 1 or any(each.platform != "Canvas" for each in accounts)
    if certain or (not upload_of(file.name) and (several or accounts)):
        return members
    return [each._replace(name=f"{file.name}/{each.name}") for each in members]


def assignments_among(files: list[Member]) -> dict[str, Assignment]:
    """The assignments at the top, by file name. One further down may be a learner's own."""
    folders = [file.name.split("/")[:-1] for file in files] if len(files) > 1 else []
    top = list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False)))
    found = {}
    for file in files:
        at_top = file.name.count("/") == len(top) and not upload_of(file.name)
        if at_top and (assignment := assignment_in(file)):
            found[file.name] = assignment
    return found


def assignment_in(file: Member) -> Assignment | None:
    if "pybench-assignment" in _start(file):
        with suppress(BenchError):
            return read_assignment(file.read())
    return None


def holds_marks(file: Member) -> bool:
    start = _start(file)
    return f'"{MARKS_FILE}"' in start or (
        not start.lstrip().startswith("{") and (MARKS_TABLE in start or "brief_mark" in start)
    )


def without_bookkeeping(files: list[Member]) -> list[Member]:
    """The files without the platforms' receipts and indexes, or marking's own output."""
    uploads = [upload_of(file.name) for file in files]
    indexed = any(upload and upload.uploader.platform == "Brightspace" for upload in uploads)
    kept = []
    for file, upload in zip(files, uploads, strict=True):
        folder, _, name = file.name.rpartition("/")
        if folder.endswith("-reports") or name.endswith(FEEDBACK):
            skip = REPORT_MARK in _start(file)
        elif upload:
            skip = not upload.original
        else:
            skip = (indexed and name == "index.html") or holds_marks(file)
        if not skip:
            kept.append(file)
    return kept


def _start(file: Member) -> str:
    try:
        return as_text(file.start(_PEEK))
    except BenchError:  # marking it will give the cause
        return ""
