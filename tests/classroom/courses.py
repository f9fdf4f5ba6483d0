"""Three fully marked learners on a platform."""

from tests.classroom.classes import graded, own_work
from tests.classroom.platform_models import Canvas, Person, written

MARKS = "learner,brief_mark\nana,30\nBen Okafor,20\nZoë,7\n".encode()
OUT_OF_20 = {"ana": 14.6, "Ben Okafor": 12.6, "Zoë": 10}


def people():
    return [
        Person("ana", "Ana", "Ash", 501),
        Person("Ben Okafor", "Ben", "Birch", 502),
        Person("Zoë", "Zoë", "Cedar", 503),
    ]


def handed_in(course, who=None):
    """The class's zip, by default with a file from everyone."""
    return {
        course.upload(each, 9000 + each.number)
        if isinstance(course, Canvas)
        else course.upload(each): own_work(each.id)
        for each in (course.people if who is None else who)
    }


def marked(course, files=None, export=None):
    files = handed_in(course) if files is None else files
    return graded(files, marks=MARKS, gradebook=export or written(course.rows()))


def said(notes, *words):
    """Whether one note has all the words."""
    return any(all(word in note for word in words) for note in notes)
