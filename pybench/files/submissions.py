"""Submission files: a whole workspace under a header."""

import msgspec

from pybench.classroom.project.project import Project
from pybench.classroom.project.submission import header_of
from pybench.files.workspaces import Place, write_entries

FORMAT = "pybench-submission"


def write_submission(project: Project, name: str = "", place: Place | None = None) -> bytes:
    """Every entry of the workspace, whatever it shows. `name` serves only in self-study."""
    header = msgspec.structs.asdict(header_of(project, name))
    return write_entries(FORMAT, header, project.workspace, place)
