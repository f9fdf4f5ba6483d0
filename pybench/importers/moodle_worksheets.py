"""Moodle's grading worksheet. Its words follow the user's language, so its shape is read.

The columns come in this order, and those in brackets may be absent: identifier, (name, other
details), status, (group, marker), grade, maximum or scale, (workflow state), whether the grade can
be changed, (time of the submission, online text), time of the grade, (feedback comments).
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from string import digits
from typing import Literal

from pybench.errors import BenchError
from pybench.importers.gradebook_exports import PlainExport
from pybench.importers.grids import GridRow
from pybench.importers.platforms import Uploader, moodle_feedback, name_words, plain_name
from pybench.typed_numbers import is_number, plain
from pybench.wording import naming, quote

_PARTICIPANT = re.compile(r"(?P<word>\D{3,})[1-9][0-9]*")
_NO_TIME = ("-", "'-")
_YEAR_AND_CLOCK = re.compile(r"\d{4}.{1,40}\d\D{1,2}\d\d")
_WHOLE_MAXIMUM = re.compile(r"(\d+)(?:\D0+)?")  # with the decimal mark of any language
_YES = {
    *("yes", "ja", "já", "jā", "jah", "oui", "sí", "sì", "si", "sim", "bai", "da", "ano", "áno"),
    *("tak", "taip", "igen", "kyllä", "evet", "ya", "có", "да", "так", "ναι"),  # noqa: RUF001
    *("כן", "نعم", "بله", "हाँ", "ใช่", "是", "はい", "예", "네"),
}
_NO = {
    *("no", "non", "não", "nein", "nee", "nej", "nei", "ne", "nē", "nie", "nem", "nu", "ei", "ez"),
    *("hayır", "tidak", "không", "нет", "не", "ні", "όχι"),  # noqa: RUF001
    *("לא", "لا", "خیر", "नहीं", "ไม่", "ไม่ใช่", "否", "いいえ", "아니오", "아니요"),
}


class MoodleWorksheet(PlainExport):
    platform = "Moodle"
    separators = ","

    def fits(self) -> bool:
        if len(self.people) * 2 < len(self.rows):
            return False
        headings = (self.heading.cells[at] for at in self._time_columns)
        bracketed = any(re.search(r"[(\uff08]\D+[)\uff09]", heading) for heading in headings)
        return bracketed or self._is_english or self._limit is not None

    @cached_property
    def people(self) -> list[GridRow]:
        """The rows whose identifier is the usual word and a number, like "Participant 123"."""
        found = [(row, _PARTICIPANT.fullmatch(row.cell(self._identifier))) for row in self.rows]
        words = Counter(match["word"] for _, match in found if match)
        usual = max(words, key=words.__getitem__, default="")
        return [row for row, match in found if match and match["word"] == usual]

    @property
    def mark_columns(self) -> list[int]:
        return [at for at in self.offered_columns if not self.refusal(at)]

    @property
    def offered_columns(self) -> list[int]:
        return [] if self._grade is None else [self._grade]

    @property
    def number_columns(self) -> list[int]:
        return [at for at in (self._grade, self._limit) if at is not None]

    @property
    def identity_columns(self) -> list[int]:
        return [at for at in range(len(self.keys)) if at not in self.number_columns]

    def refusal(self, column: int) -> str:
        if self._grade is None:
            return ""
        if column != self._grade:
            return "is not the one from which Moodle takes grades"
        if (limit := self.stated_maximum(column)) and not is_number(limit):
            steps = quote(", ".join(map(str.strip, limit.splitlines())))
            return (
                f"takes a scale ({steps}), and Moodle skips numbers in it. Set the assignment’s "
                "grade type to points, and download the worksheet again"
            )
        return ""

    def stated_maximum(self, column: int) -> str:
        limit = "" if self._limit is None else self._usual(self._limit)
        whole = _WHOLE_MAXIMUM.fullmatch(limit)
        return whole[1] if whole else limit

    def why_kept(self, row: GridRow, column: int) -> str:
        return "since Moodle has locked their grade" if row.line in self._locked else ""

    def takes_decimal_comma(self) -> bool:
        """Moodle reads a point in every language, but in English it reads 13,3 as 13."""
        return not self._is_english

    def name_of(self, row: GridRow) -> str:
        return row.cell(self._identifier if self._name is None else self._name)

    def row_of(self, uploader: Uploader) -> GridRow | None:
        """A group's folder looks like a participant's, so the name must agree too."""
        row = self._participants.get(uploader.id) if uploader.platform == self.platform else None
        alone = self._name is None and "group" not in self.keys
        return row if row and (alone or self._is_named(row, uploader)) else None

    def folders_are(
        self, uploaders: Sequence[Uploader]
    ) -> Literal["participants", "groups", "another assignment's"] | None:
        """Whose numbers name this assignment's folders. None if nothing shows it."""
        folders = [each for each in uploaders if each.platform == self.platform]
        if any(map(self.row_of, folders)):
            return "participants"
        by_name = {_parts(self.name_of(row)): row for row in self.people}
        nobody = self.people[0]  # an anonymous folder's name fits every row
        named = sum(self._is_named(by_name.get(_parts(f.name), nobody), f) for f in folders)
        if named * 2 > len(folders):
            return "another assignment's"
        if folders:
            return "groups"
        whole = self._is_english and "status" in self.keys
        return "participants" if whole and "group" not in self.keys else None

    def feedback_name(self, line: int) -> str:
        row = next(row for row in self.people if row.line == line)
        return moodle_feedback(self.name_of(row), self._number(row))

    def check_class(self, uploaders: Sequence[Uploader]) -> list[str]:
        """Moodle numbers the participants anew for each assignment."""
        folders = self.folders_are(uploaders)
        if folders == "another assignment's":
            raise BenchError(
                "The worksheet is for another assignment: it gives the learners other numbers than "
                "their folders have. Download this assignment’s worksheet."
            )
        groups = (
            "The folders are taken as group hand-ins, since none has a participant’s name and "
            "number. Only the learner whom a file names gets its points."
        )
        return [groups] * (folders == "groups")

    def upload_notes(self, column: int, filled: Sequence[GridRow]) -> list[str]:
        if self._graded_at is None:
            return [
                "Moodle will refuse this file, which lacks “Last modified (grade)”. "
                "Add an unchanged worksheet."
            ]
        notes = ["Upload it before the feedback: Moodle skips rows that changed since the export."]
        # Moodle reads the times back only in English, and in the server's time zone.
        notes += naming(
            "Moodle may skip those with an earlier grade or feedback, unless you tick “Allow "
            "updating records that have been modified more recently”",
            [self.name_of(row) for row in filled if row.cell(self._graded_at) not in _NO_TIME],
        )
        if self._changeable is None:
            notes.append("Moodle skips locked grades, and this worksheet does not show them.")
        elif not self._is_lock_read:
            heading = quote(self.heading.cells[self._changeable])
            notes.append(
                "Locked grades could not be recognised in this language. "
                f"Moodle skips each row where {heading} says no."
            )
        if not self.stated_maximum(column):
            notes.append("Moodle skips a mark that is above the real maximum.")
        return notes

    # Finding the columns

    @property
    def _is_english(self) -> bool:
        return "identifier" in self.keys and "grade" in self.keys

    @cached_property
    def _identifier(self) -> int:
        return self._at("identifier") or 0

    @cached_property
    def _name(self) -> int | None:
        """None under anonymous marking, where only the status stands before the grade."""
        if self._is_english:
            return self._at("fullname")
        return None if self._grade is None or self._grade <= 2 else 1

    @cached_property
    def _grade(self) -> int | None:
        if self._is_english:
            return self._at("grade")
        return None if self._limit is None else self._limit - 1

    @cached_property
    def _limit(self) -> int | None:
        """The maximum or the scale: a repeated value, right of cells that it allows."""
        if self._is_english:
            return self._at("maximumgrade") or self._at("scale")
        for at in reversed(range(2, max(self._time_columns, default=0))):
            limit = self._usual(at)
            share = sum(plain(row.cell(at)) == limit for row in self.people) / len(self.people)
            if share <= 0.5 or not limit or limit.casefold() in _YES | _NO:
                continue
            if {at, at - 1}.isdisjoint(self._time_columns) and (
                is_number(limit)
                or _WHOLE_MAXIMUM.fullmatch(limit)
                or {*map(plain, self._values(at - 1))} <= {"", *map(str.strip, limit.splitlines())}
            ):
                return at
        return None

    @cached_property
    def _changeable(self) -> int | None:
        """The column "Grade can be changed", which stands just before the times."""
        if self._is_english or self._limit is None:
            return self._at("gradecanbechanged")
        before = min(at for at in self._time_columns if at > self._limit) - 1
        return before if before > self._limit else None

    @cached_property
    def _graded_at(self) -> int | None:
        if self._is_english:
            return self._at("lastmodifiedgrade")
        return max(self._time_columns, default=None)

    @cached_property
    def _time_columns(self) -> list[int]:
        return [
            at
            for at in range(len(self.keys))
            if all(c in _NO_TIME or _YEAR_AND_CLOCK.search(c[:80]) for c in self._values(at))
        ]

    def _values(self, column: int) -> set[str]:
        return {row.cell(column) for row in self.people}

    def _usual(self, column: int) -> str:
        """The most frequent value, so that one edited cell changes nothing."""
        counts = Counter(plain(row.cell(column)) for row in self.people if row.cell(column))
        return max(counts, key=counts.__getitem__, default="")

    # Reading the rows

    @cached_property
    def _answers(self) -> dict[int, str]:
        """Whether each line's grade can be changed, in the worksheet's language."""
        at = self._changeable
        return {} if at is None else {row.line: row.cell(at).casefold() for row in self.people}

    @property
    def _is_lock_read(self) -> bool:
        return not (_YES | _NO).isdisjoint(self._answers.values())

    @cached_property
    def _locked(self) -> set[int]:
        """One known word is enough, since the column has only two."""
        if _YES.isdisjoint(self._answers.values()):
            return {line for line, word in self._answers.items() if word in _NO}
        return {line for line, word in self._answers.items() if word and word not in _YES}

    @cached_property
    def _participants(self) -> dict[str, GridRow]:
        return {self._number(row): row for row in self.people}

    def _number(self, row: GridRow) -> str:
        return re.sub("[^0-9]", "", row.cell(self._identifier))

    @cached_property
    def _words(self) -> set[str]:
        """What stands for a name in a folder's name under anonymous marking."""
        return {"participant", plain_name(self.people[0].cell(self._identifier).rstrip(digits))}

    def _is_named(self, row: GridRow, folder: Uploader) -> bool:
        """Whether the folder has the row's name, in any order, and not that of the row's group."""
        name, written = plain_name(folder.name), self.name_of(row)
        group = self._at("group") if self._is_english else (self._grade or 1) - 1
        if group is not None and group != self._name and name == plain_name(row.cell(group)):
            return False
        own, theirs = _parts(written), _parts(folder.name)
        # A site may put a user name or a middle name into only one of the two.
        shared = len(own & theirs) >= max(2, min(len(own), len(theirs)))
        return shared or name == plain_name(written) or name in self._words


def _parts(name: str) -> frozenset[str]:
    return frozenset(map(plain_name, name_words(name)))
