"""Assignment files."""

from pybench.classroom.project.assignment import Assignment
from pybench.files import documents
from pybench.maths.tasks.references import tables_of


def write_assignment(assignment: Assignment) -> bytes:
    return documents.write_document(assignment, tables_of(assignment))


def read_assignment(data: bytes) -> Assignment:
    return documents.read_document(data, "pybench-assignment", Assignment)
