"""Assignment files."""

from pybench.classroom.project.assignment import Assignment
from pybench.files import documents


def write_assignment(assignment: Assignment) -> bytes:
    return documents.write_document(assignment)


def read_assignment(data: bytes) -> Assignment:
    return documents.read_document(data, "pybench-assignment", Assignment)
