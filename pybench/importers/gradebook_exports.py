"""What each platform's gradebook export means, and what the platform takes when it comes back."""

import re
from collections.abc import Sequence
from functools import cached_property

from pybench.importers.canvas_rows import POINTS_ROW, added_rows
from pybench.importers.class_lists import name_columns
from pybench.importers.grids import GridRow, heading_key
from pybench.importers.platforms import Uploader, plain_name
from pybench.typed_numbers import is_number

_EXCUSED = ("ex", "excused", "exempt")


class PlainExport:
    """A table from no known platform. A subclass states what is different on its own."""

    platform = ""
    separators = ""
    """Those that the platform reads without being told."""
    reads_utf16 = False

    def __init__(self, heading: GridRow, rows: list[GridRow]) -> None:
        self.heading, self.rows = heading, rows
        self.keys = list(map(heading_key, heading.cells))

    def fits(self) -> bool:
        """Whether the table is from this platform."""
        return True

    @cached_property
    def people(self) -> list[GridRow]:
        added = added_rows(self.heading, self.rows)
        return [row for row in self.rows if row.line not in added]

    @property
    def mark_columns(self) -> list[int]:
        """The columns that are known to take marks."""
        cells = enumerate(self.heading.cells)
        named = (at for at, cell in cells if re.fullmatch(r".+ \(\d+\)|(?i:grade)", cell))
        return [at for at in named if not self.refusal(at)]

    @property
    def offered_columns(self) -> list[int]:
        """Those too that a user would look for, so that choosing one shows why it is refused."""
        return self.mark_columns

    @property
    def number_columns(self) -> list[int]:
        """The columns that show which decimal mark the export uses."""
        return self.mark_columns

    @property
    def identity_columns(self) -> list[int]:
        """The columns that may say who a row is about. Of two that fit, the earlier is taken."""
        marks = set(self.mark_columns)
        return [at for at in range(len(self.keys)) if at not in marks]

    def refusal(self, column: int) -> str:
        """Why the column takes no points, to follow its name in a sentence. Empty if it does."""
        return ""

    def stated_maximum(self, column: int) -> str:
        """What the column is out of, as the export writes it."""
        return ""

    def why_kept(self, row: GridRow, column: int) -> str:
        """Why this cell must not be filled. Empty if it may be."""
        return "excused" if row.cell(column).casefold() in _EXCUSED else ""

    def takes_decimal_comma(self) -> bool:
        return True

    def name_of(self, row: GridRow) -> str:
        columns = name_columns(self.heading) or [0]
        return " ".join(map(row.cell, columns)).strip() or f"line {row.line}"

    def row_of(self, uploader: Uploader) -> GridRow | None:
        """The row of the account that uploaded a file."""
        if uploader.platform != "Blackboard":
            return None
        rows = (self._usernames.get(alias.casefold()) for alias in uploader.aliases)
        return next(filter(None, rows), None)

    def lists(self, uploader: Uploader) -> bool:
        """Whether the account's row also has the account's name."""
        return False

    def check_class(self, uploaders: Sequence[Uploader]) -> list[str]:
        """Refuse an export that is for other hand-ins than these, or say how the two relate."""
        return []

    def upload_notes(self, column: int, filled: Sequence[GridRow]) -> list[str]:
        """What the user must know or do, so that the platform takes the `filled` rows."""
        return []

    def _at(self, key: str) -> int | None:
        return self.keys.index(key) if key in self.keys else None

    def _by_cell(self, key: str) -> dict[str, GridRow]:
        at = self._at(key)
        return {} if at is None else {row.cell(at).casefold(): row for row in self.people}

    @cached_property
    def _usernames(self) -> dict[str, GridRow]:
        return self._by_cell("username")


class CanvasExport(PlainExport):
    """Canvas does not translate these headings, but does translate "(read only)"."""

    platform = "Canvas"
    separators = ",;"

    _PERSON = (
        *("student", "lastname", "firstname", "sisuserid", "sisloginid", "integrationid"),
        *("id", "rootaccount", "section"),
    )
    _ASSIGNMENT = re.compile(r".+ \(\d+\)")
    _TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
    _OPENING = re.compile(
        r"(Student|LastName,FirstName),ID,"
        r"(SIS Login ID,|SIS User ID,SIS Login ID,(Integration ID,)?(Root Account,)?)?Section,"
    )

    def fits(self) -> bool:
        named = "student" in self.keys or {"lastname", "firstname"} <= set(self.keys)
        with_sis = not {"sisuserid", "sisloginid"}.isdisjoint(self.keys)
        return named and "id" in self.keys and bool(with_sis or self._assignments or self._points)

    @property
    def mark_columns(self) -> list[int]:
        return [at for at, cell in enumerate(self.heading.cells) if cell and not self.refusal(at)]

    @property
    def offered_columns(self) -> list[int]:
        assignments = (at for at in self._assignments if not self._is_read_only(at))
        return sorted({*self.mark_columns, *assignments})

    @property
    def identity_columns(self) -> list[int]:
        """Canvas's own number comes late, since a class list is more often made from the others."""
        known = [self.keys.index(key) for key in self._PERSON if key in self.keys]
        return known + [at for at in super().identity_columns if at not in known]

    def refusal(self, column: int) -> str:
        heading, points = self.heading.cells[column], self.stated_maximum(column)
        if self.keys[column] in self._PERSON:
            return "says who a learner is"
        if self._is_read_only(column):
            return "is read-only in Canvas"
        if reserved := self._TOTAL.search(heading):
            return f"is ignored by Canvas, as is every heading with “{reserved[0]}” in it"
        if not points and column < min(self._assignments, default=0):
            return "holds notes in Canvas, and is no assignment"
        if self.people and all(row.cell(column) == "N/A" for row in self.people):
            return (
                "is N/A for everyone. Canvas takes no marks for it until it is assigned, or its "
                "anonymous grades are posted"
            )
        return ""

    def stated_maximum(self, column: int) -> str:
        points = self._points.cell(column) if self._points else ""
        return points.replace("\u066b", ".").replace("\u066c", ",")  # the Arabic marks

    def why_kept(self, row: GridRow, column: int) -> str:
        if row.cell(column) == "N/A":
            return "not assigned to them in Canvas (N/A)"
        return super().why_kept(row, column)

    def row_of(self, uploader: Uploader) -> GridRow | None:
        return self._accounts.get(uploader.id) if uploader.platform == self.platform else None

    def lists(self, uploader: Uploader) -> bool:
        row, columns = self.row_of(uploader), name_columns(self.heading)[::-1] or [0]
        name = "".join(map(row.cell, columns)) if row else None
        return name is not None and plain_name(name) == plain_name(uploader.name)

    def upload_notes(self, column: int, filled: Sequence[GridRow]) -> list[str]:
        notes = []
        if not self._OPENING.match(",".join(self.heading.cells)):
            notes.append(
                "Canvas will refuse this file: its columns from the name to “Section” are not as "
                "Canvas exports them. Add an unchanged export."
            )
        if column not in self._assignments:
            notes.append("The heading has no assignment’s number, so Canvas may ask which it is.")
        return notes

    def _is_read_only(self, column: int) -> bool:
        points = self.stated_maximum(column)
        return bool(points) and not any(map(str.isdigit, points))

    @cached_property
    def _accounts(self) -> dict[str, GridRow]:
        return self._by_cell("id")

    @cached_property
    def _assignments(self) -> list[int]:
        cells = enumerate(self.heading.cells)
        return [at for at, cell in cells if self._ASSIGNMENT.fullmatch(cell)]

    @cached_property
    def _points(self) -> GridRow | None:
        added = added_rows(self.heading, self.rows)
        return next((row for row in self.rows if added.get(row.line) == POINTS_ROW), None)


class BrightspaceExport(PlainExport):
    """A heading such as "Lab Points Grade <Numeric MaxPoints:20>" states the maximum."""

    platform = "Brightspace"
    separators = ",\t"

    _POINTS = re.compile(r".+ Points Grade( <.*>)?")
    _DETAILS = re.compile(r"<(?P<type>\w+) [^:<>]+:(?P<maximum>\d[^\s>]*)[^<>]*>$")
    _NOT_POINTS = re.compile(r"(Weighted|Text) Grade|(Scheme|Grade) Symbol|Numerator|Denominator")

    def fits(self) -> bool:
        return any(self._POINTS.fullmatch(h) or self._DETAILS.search(h) for h in self.heading.cells)

    @property
    def mark_columns(self) -> list[int]:
        return [at for at in range(len(self.keys)) if not self.refusal(at)]

    def refusal(self, column: int) -> str:
        heading = self.heading.cells[column]
        details = self._DETAILS.search(heading)
        if details and details["type"] in ("PassFail", "SelectBox", "Calculated", "Formula"):
            return f"is a {details['type']} item in Brightspace, which takes no points"
        if self._POINTS.fullmatch(heading) or (details and not self._NOT_POINTS.search(heading)):
            return ""
        return "is not a “Points Grade”, so Brightspace takes no points from it"

    def stated_maximum(self, column: int) -> str:
        details = self._DETAILS.search(self.heading.cells[column])
        return details["maximum"] if details else ""


class BlackboardExport(PlainExport):
    """A heading such as "Lab [Total Pts: 20 Score] |771" states the maximum."""

    platform = "Blackboard"
    separators = ",\t"
    reads_utf16 = True

    _DETAILS = re.compile(
        r"\[(?P<label>[^\[:]+): ?(?P<up_to>[^\d\[\]]*)(?P<maximum>\d[^\s\]]*)"
        r" ?(?P<shown>[^\[\]]*)\] ?\|\d+$"
    )

    def fits(self) -> bool:
        return any(map(self._DETAILS.search, self.heading.cells))

    @property
    def mark_columns(self) -> list[int]:
        return [at for at in self.offered_columns if not self.refusal(at)]

    @property
    def offered_columns(self) -> list[int]:
        return [at for at, cell in enumerate(self.heading.cells) if self._DETAILS.search(cell)]

    def refusal(self, column: int) -> str:
        details = self._DETAILS.search(self.heading.cells[column])
        if details and details["up_to"]:
            return "is calculated by Blackboard"
        if details and details["shown"] in ("Percentage", "Letter", "Complete/Incomplete"):
            return f"is shown as {details['shown']}. Show it as Score, and export again"
        return ""

    def stated_maximum(self, column: int) -> str:
        if not (details := self._DETAILS.search(self.heading.cells[column])):
            return ""
        english = details["label"] == "Total Pts" and is_number(details["maximum"], ".")
        return details["maximum"].replace(",", "") if english else details["maximum"]

    def upload_notes(self, column: int, filled: Sequence[GridRow]) -> list[str]:
        new = "The heading has no column’s number, so Blackboard makes a new column of text."
        return [] if column in self.mark_columns else [new]
