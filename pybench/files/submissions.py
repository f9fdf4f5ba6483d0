"""Submission files: a whole workspace under a header."""

import msgspec

from pybench.classroom.project.project import Project
from pybench.classroom.project.submission import header_of
from pybench.files import documents
from pybench.files.workspaces import write_workspace

FORMAT = "pybench-submission"


def write_submission(project: Project, name: str = "") -> bytes:
    """Every entry of the workspace, whatever it shows. `name` serves only in self-study."""
    header = msgspec.structs.asdict(header_of(project, name))
    start = msgspec.json.encode({"format": FORMAT, "version": documents.VERSION, **header})
    _, key, entries = write_workspace(project.workspace).partition(b',"entries":')
    return start.removesuffix(b"}") + key + entries
