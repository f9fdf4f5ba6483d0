"""Submission files: a whole workspace under a cover."""

import msgspec

from pybench.course.project.assignment import Assignment
from pybench.course.project.marking import Marking, mark
from pybench.course.project.project import Project
from pybench.course.project.submission import Cover, cover_of
from pybench.errors import BenchError
from pybench.files import documents
from pybench.files.report import REPORT_MARK
from pybench.files.workspaces import entries_of, write_workspace

FORMAT = "pybench-submission"
_PEEK = 1024


def write_submission(project: Project, name: str = "") -> bytes:
    """Every entry of the workspace, whatever it shows. `name` serves only in self-study."""
    cover = msgspec.structs.asdict(cover_of(project, name))
    head = msgspec.json.encode({"format": FORMAT, "version": documents.VERSION, **cover})
    _, key, entries = write_workspace(project.workspace).partition(b',"entries":')
    return head.removesuffix(b"}") + key + entries


def mark_submission(data: bytes, assignment: Assignment | None = None) -> Marking:
    """Read and mark one file. An entry that is not valid is a discrepancy, and stops nothing."""
    if REPORT_MARK.encode() in data[:_PEEK]:
        raise BenchError("This is a printable report. Ask for the submission, a .json file.")
    fields = documents.load_document(data, FORMAT, "pybench-workspace")
    if fields["format"] != FORMAT:
        raise BenchError(
            "This is a workspace, which names no learner. "
            "The learner can open it on the page and save the submission from the project."
        )
    cover = documents.convert(fields, Cover)
    entries, invalid = entries_of(fields)
    marking = mark(cover, entries, assignment)
    return marking._replace(discrepancies=invalid + marking.discrepancies)
