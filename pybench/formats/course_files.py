"""The files of a course: assignments, submissions and studio manifests."""

from collections.abc import Iterable

import msgspec

from pybench.classroom.project.assignment import Assignment
from pybench.classroom.project.project import Project
from pybench.classroom.project.submission import header_of
from pybench.codec import tables_of
from pybench.formats import documents, versions
from pybench.formats.workspace_files import Place, write_entries
from pybench.maths.tasks import Table
from pybench.studio.manifest import Manifest, public_tables


def write_assignment(assignment: Assignment) -> bytes:
    return documents.write_document("pybench-assignment", assignment, tables_of(assignment))


def read_assignment(data: bytes, tables: Iterable[Table] = ()) -> Assignment:
    return documents.read_document(data, "pybench-assignment", Assignment, tables)


SUBMISSION = "pybench-submission"


def write_submission(project: Project, name: str = "", place: Place | None = None) -> bytes:
    """Every entry of the workspace, whatever it shows. `name` serves only in self-study."""
    header = msgspec.structs.asdict(header_of(project, name))
    return write_entries(SUBMISSION, header, project.workspace, place)


MANIFEST = "pybench-studio-manifest"
MAX_MANIFEST_BYTES = versions.FORMATS[MANIFEST].max_bytes


def write_manifest(manifest: Manifest) -> bytes:
    """The file holds no time and no ID, so a repeat of a run gives the same bytes."""
    return documents.write_document(MANIFEST, manifest, public_tables(manifest.plan))


def read_manifest(data: bytes, tables: Iterable[Table] = ()) -> Manifest:
    """The manifest as it stands. Whether its rows are the planned ones is for `audit` to say."""
    return documents.read_document(data, MANIFEST, Manifest, tables)
