"""Small models of Canvas and Moodle: what they export, and what they take from an upload.

They follow Canvas's gradebook importer and its matching of re-uploaded files, and Moodle's offline
grading and its zip of feedback files. They share no code with pybench.
"""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass, field


class Refused(Exception):
    """The platform takes nothing from the file."""


@dataclass
class Person:
    id: str
    first: str
    last: str
    number: int
    """Canvas's number for the account, or Moodle's for the participant."""
    grade: str = ""
    locked: bool = False
    group: tuple[str, int] | None = None
    files: list[int] = field(default_factory=list)
    """Canvas's numbers for the files of the latest submission."""


def written(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(encoding)


def _rows(data, separator):
    try:
        return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))
    except (UnicodeError, csv.Error) as error:
        raise Refused from error


@dataclass
class Canvas:
    people: list[Person]
    points: str = "20.00"
    title: str = "Lab 3"
    split_names: bool = False
    read_only: str = "(read only)"

    def rows(self):
        names = ["LastName", "FirstName"] if self.split_names else ["Student"]
        heading = [*names, "ID", "SIS User ID", "SIS Login ID", "Section", "Notes"]
        blank = [""] * (len(heading) - 1)
        rows = [
            [*heading, f"{self.title} (771)", "Labs Final Score", "Current Score (2027)"],
            ["", *blank, "Manual Posting", "", ""],
            ["    Points Possible", *blank, self.points, self.read_only, self.read_only],
        ]
        for each in [*self.people, Person("", "Test", "Student", 999)]:
            name = [each.last, each.first] if self.split_names else [f"{each.last}, {each.first}"]
            login = f"u{each.number}" if each.id else "8f" * 20
            rows.append([*name, str(each.number), each.id, login, "L1", "", each.grade, "", ""])
        return rows

    def upload(self, person, number, late=False):
        """Hand in a file. Returns its name in the class's zip."""
        person.files = [number]
        name = f"{person.last}{person.first}".lower()
        name = "".join(char for char in name if unicodedata.category(char)[0] in "LMN")
        return f"{name}_{'LATE_' * late}{person.number}_{number}_work.json"

    def take_grades(self, data):
        """The scores that change, by the learner's ID."""
        heading, *rows = max((_rows(data, mark) for mark in ",;"), key=lambda rows: len(rows[0]))
        names = 2 if self.split_names else 1
        if heading[names : names + 1] != ["ID"] or "Section" not in heading:
            raise Refused
        column = heading.index(f"{self.title} (771)")
        if re.search("(Current|Final) (Score|Points|Grade)", heading[column]):
            return {}
        people, scores = {str(each.number): each for each in self.people}, {}
        for row in rows:
            person = people.get(row[names])
            if person and person.grade != "N/A" and row[column] != person.grade:
                *whole, last = re.split("[,.]", row[column])
                scores[person.id] = float(f"{''.join(whole)}.{last}" if whole else last)
        return scores

    def take_feedback(self, files):
        """The files that reach a learner, by the learner's ID."""
        taken = {}
        for path, data in files.items():
            numbers = [int(part) for part in path.split("_") if re.fullmatch("[0-9]+", part)]
            for person in self.people:
                if len(numbers) > 1 and numbers[0] == person.number and numbers[1] in person.files:
                    taken[person.id] = data
        return taken


# The word for a participant, yes, no, the decimal mark, a time, and the headings.
LANGUAGES = {
    "en": (
        *("Participant ", "Yes", "No", ".", "Monday, 1 March 2027, 9:00 AM"),
        "Identifier|Full name|ID number|Status|Group|Grade|Maximum grade|Scale"
        "|Workflow state|Grade can be changed|Last modified (submission)|Last modified (grade)"
        "|Feedback comments",
    ),
    "de": (
        *("Teilnehmer/in", "Ja", "Nein", ",", "Montag, 1. März 2027, 09:00"),
        "ID|Vollständiger Name|ID-Nummer|Status|Gruppe|Bewertung|Bestwertung|Skala|Workflow"
        "|Änderbar|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|Feedback",
    ),
    "zh": (
        *("参与者", "是", "否", ".", "2027年03月1日 星期一 09:00"),
        "识别码|全名|学号|状态|小组|成绩|最高成绩|等级|流程|允许更改成绩"
        "|最后修改\uff08学生\uff09|最后修改\uff08教师\uff09|反馈评语",
    ),
    "made up": (
        *("Osallinen", "Yes", "Nay", "/", "1.3.2027 9.00"),
        "a|b|c|d|e|f|g|h|i|j|k|l|m",
    ),
}


@dataclass
class Moodle:
    people: list[Person]
    language: str = "en"
    maximum: int = 20
    decimals: int = 2
    scale: tuple[str, ...] = ()
    workflow: bool = False
    anonymous: bool = False

    @property
    def column(self):
        return LANGUAGES[self.language][-1].split("|")[5]

    @property
    def in_groups(self):
        return any(person.group for person in self.people)

    def rows(self):
        word, yes, no, mark, time, headings = LANGUAGES[self.language]
        maximum = f"{self.maximum:.{self.decimals}f}".replace(".", mark)
        shown = [True] * 13
        shown[1] = shown[2] = not self.anonymous
        shown[4], shown[8] = self.in_groups, self.workflow
        shown[6], shown[7] = not self.scale, bool(self.scale)
        rows = [headings.split("|")] + [
            [
                *(f"{word}{each.number}", f"{each.first} {each.last}", each.id, "Submitted"),
                *(each.group and each.group[0], each.grade, maximum, "\n".join(self.scale)),
                *("In marking", no if each.locked else yes, time, time if each.grade else "-", ""),
            ]
            for each in self.people
        ]
        return [[cell for cell, show in zip(row, shown, strict=True) if show] for row in rows]

    def upload(self, person):
        word = LANGUAGES[self.language][0].replace("/", "").strip()
        name = word if self.anonymous else f"{person.first} {person.last}"
        name, number = person.group or (name, person.number)
        return f"{name}_{number}_assignsubmission_file/{person.id}.json"

    def take_grades(self, data, allow_updating=False):
        """The grades that change, by the learner's ID."""
        word, _, _, mark, _, headings = LANGUAGES[self.language]
        heading, *rows = _rows(data, ",")
        needed = [headings.split("|")[at] for at in (0, 5, 11)]
        if not set(needed) <= set(heading) or any(len(row) != len(heading) for row in rows):
            raise Refused
        people, grades = {f"{word}{each.number}": each for each in self.people}, {}
        for row in rows:
            person, cell = people.get(row[heading.index(needed[0])]), row[heading.index(needed[1])]
            number = re.match(r"\d+(\.\d*)?", cell.replace(mark, "."))
            if not person or not number or cell == person.grade or self.scale or person.locked:
                continue
            time_is_lost = person.grade and self.language != "en"
            if float(number[0]) <= self.maximum and (allow_updating or not time_is_lost):
                grades[person.id] = float(number[0])
        return grades

    def take_feedback(self, files):
        """The files that reach a learner, by the learner's ID."""
        taken = {}
        for path, data in files.items():
            parts = path.split("/")[0].split("_")
            for person in self.people:
                number = person.group[1] if person.group else person.number
                if parts[1:3] == [str(number), "assignsubmission"]:
                    taken[person.id] = data
        return taken
