"""A class's files, as each course platform hands them over."""

import csv
import io
import zipfile
from functools import cache

from msgspec.structs import replace

from pybench import grade
from pybench.classroom.project.project import Project
from pybench.formats.course_files import write_submission
from tests.classroom.learners import BRIEF, assignment, finished

# By platform: the path of a file, from the account's name and number and the upload's day.
PATHS = {
    "Canvas": lambda name, number, day: f"{name.replace(' ', '').lower()}_{number}_9{day}0_w.json",
    "Moodle": lambda name, number, day: f"{name}_{number}_assignsubmission_file/w{day}.json",
    "Brightspace": lambda name, number, day: (
        f"{number}-77 - {name} - Mar {day}, 2027 1022 PM/w.json"
    ),
    "Blackboard": lambda name, number, day: f"Lab_3_{name}_attempt_2027-03-0{day}-22-22-00_w.json",
}


@cache
def own_work(learner, ships="replay"):
    """A finished project, with a brief in the learner's own words."""
    brief = replace(BRIEF, evidence=f"{learner} made three runs, and ships {ships}.")
    return write_submission(Project(finished(learner, ships, brief=brief)))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def graded(files, **options):
    return grade(files, assignment(), **options)


def by_learner(grades):
    return {row.learner: row for row in grades.rows}


def csv_rows(grades):
    return list(csv.DictReader(io.StringIO(grades.csv().decode("utf-8-sig"))))
