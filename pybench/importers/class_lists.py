"""Class lists as people type and paste them, and as course platforms export them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pybench.classroom.project.learner_ids import check_class, tidy_learner
from pybench.errors import BenchError
from pybench.formats.versions import MB
from pybench.importers.canvas_rows import added_rows
from pybench.importers.grid_choices import PROPOSED, GridChoices
from pybench.importers.grids import Grid, GridKind, GridRow, TextGrid, heading_key, read_grid
from pybench.wording import quote

CLASS_LIST = GridKind("The class list", 2 * MB, max_rows=100_000, max_columns=10_000)
WHOLE_LINE = "all"
"""The `column` that takes each whole line as one ID, as for "Doe, Jane"."""

_IDS = (
    *("learnerid", "studentid", "studentnumber", "studentno", "sisuserid", "idnumber", "userid"),
    *("matriculationnumber", "matrikelnummer", "sisloginid", "id", "username", "login", "loginid"),
    *("email", "emailaddress", "netid", "orgdefinedid"),
)
_NAMES = ("learner", "student", "fullname", "studentname", "name")
"""Headings, in order of preference: an ID, then a first name with a last name, then a name."""
_FIRST_NAMES = ("firstname", "givenname", "forename")
_LAST_NAMES = ("lastname", "surname", "familyname")
# The last resort, for "Campus ID", "UniID" or "Roll no.". It must not take "David" or "DAVID".
_ID_LIKE = re.compile(
    r"\D*([a-z]IDs?|[ _-](?i:(id|number|no|login|e-?mail|user ?name)s?\.?|address(es)?))"
)
_HEADING_WITHIN = 10
_BULLET = re.compile(r"([-*•]|\d{1,4}[.)]) ")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


class ClassList(NamedTuple):
    learners: list[str]
    source: str
    """Where in the text the IDs were found, for the instructor to confirm."""
    notes: list[str]
    """What was left out or changed."""


def class_list_text(data: bytes, choices: GridChoices = PROPOSED) -> str:
    """A class list as text that the instructor can edit. A workbook's cells are parted by tabs."""
    return _text(_grid(data, choices))


def read_class_list(data: bytes, column: str = "", choices: GridChoices = PROPOSED) -> ClassList:
    """Learner IDs from one line, from one line each, or from a column of a table.

    `column` is a heading, a number from 1, or "all". Without it, a table needs a known heading.
    """
    notes: list[str] = []
    found, source = _learners(_grid(data, choices), column.strip(), notes)
    learners = list(filter(None, map(tidy_learner, found)))
    if not learners:
        raise BenchError("The class list has no learner ID.")
    if all(map(_BULLET.match, learners)):
        learners = [learner.split(" ", 1)[1] for learner in learners]
    if all(learner.startswith("#") for learner in learners):  # as Brightspace writes them
        learners = [learner[1:] for learner in learners]
        notes.append("The # before each ID was removed.")
    if rounded := next(filter(_ROUNDED.fullmatch, learners), None):
        raise BenchError(f"A spreadsheet has rounded an ID to {rounded}. Format the IDs as text.")
    check_class(learners)
    return ClassList(learners, source, notes)


def name_columns(heading: GridRow) -> list[int]:
    """The columns of the first and the last name, if there are both."""
    keys = list(map(heading_key, heading.cells))
    found = [keys.index(name) for name in (*_FIRST_NAMES, *_LAST_NAMES) if name in keys]
    return found if len(found) == 2 else []


def _grid(data: bytes, choices: GridChoices) -> Grid:
    grid = read_grid(data, CLASS_LIST, choices)
    if _text(grid).lstrip().startswith(("{", "[", "```")):
        raise BenchError("The class list looks like JSON or code. List one ID on each line.")
    return grid


def _text(grid: Grid) -> str:
    if isinstance(grid, TextGrid):
        return grid.text
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(row.cells for row in grid.rows)
    return text.getvalue()


def _learners(grid: Grid, column: str, notes: list[str]) -> tuple[list[str], str]:
    if column.casefold() == WHOLE_LINE:
        return _text(grid).splitlines(), "each whole line"
    rows = grid.rows
    numbered = re.fullmatch("[1-9][0-9]{0,2}", column)
    top = rows[:_HEADING_WITHIN]
    if grid.choices.heading_row is not None:
        top = list(filter(None, [grid.heading(bool)]))
    options = list(_headings(top, "" if numbered else column))
    if not options and grid.choices.heading_row and (numbered or not column):
        rows = _body(top[0], rows, notes)
    if options:
        heading = options[0][0]
        body = _body(heading, rows, notes)
        choices = [columns for row, columns in options if row is heading]
        if not numbered:
            return _first_filled(heading, body, choices, notes)
        rows = body
    if numbered:
        return _column(rows, [int(column) - 1], f"column {column}"), f"column {column}"
    if column:
        raise BenchError(f"The class list has no column {quote(column)}.")
    for row in rows:
        if len(rows) > 1 and sum(map(bool, row.cells)) > 1:
            raise BenchError(
                f"Line {row.line} holds several values ({quote(', '.join(row.cells))}), and no "
                "heading says which is the ID. Name the column by its heading or number, or give "
                f"the column as “{WHOLE_LINE}” to take each whole line as one ID."
            )
    return [cell for row in rows for cell in row.cells], "the whole list"


def _headings(top: list[GridRow], column: str) -> Iterator[tuple[GridRow, list[int]]]:
    """Each row that may hold the headings, with the columns that make up an ID. Best first."""

    def headed(rows: list[GridRow], *names: str) -> Iterator[tuple[GridRow, list[int]]]:
        for name in names:
            for row in rows:
                for at, cell in enumerate(row.cells):
                    if heading_key(cell) in (name, f"{name}s", f"{name}es"):
                        yield row, [at]

    if column:
        yield from headed(top, heading_key(column))
        return
    yield from headed(top, *_IDS)
    yield from ((row, columns) for row in top if (columns := name_columns(row)))
    # The rest could as well be values: "Student" as a role, or "Kim No" as a name.
    widths = [sum(map(bool, row.cells)) for row in top]
    opening = [row for n, row in enumerate(top) if max([1, *widths[:n]]) < max(2, widths[n])]
    yield from headed(opening, *_NAMES)
    for row, below in pairwise(top):
        for at, cell in enumerate(row.cells if row in opening else ()):
            if _ID_LIKE.fullmatch(cell) and " " not in below.cell(at):
                yield row, [at]


def _body(heading: GridRow, rows: list[GridRow], notes: list[str]) -> list[GridRow]:
    body, at = [], rows.index(heading)
    left_out = [
        f"{quote(', '.join(filter(None, row.cells)))} above the headings (line {row.line})"
        for row in rows[:at]
    ]
    added = added_rows(heading, rows[at + 1 :])
    for row in rows[at + 1 :]:
        again = row.cells == heading.cells
        if what := "the headings again" if again else added.get(row.line):
            left_out.append(f"{what} (line {row.line})")
        else:
            body.append(row)
    if left_out:
        notes.append(f"Left out: {', '.join(left_out)}.")
    return body


def _first_filled(
    heading: GridRow, body: list[GridRow], choices: list[list[int]], notes: list[str]
) -> tuple[list[str], str]:
    """The IDs in the best column that is not wholly empty."""
    for row in body:
        if any(row.cells[len(heading.cells) :]):
            raise BenchError(
                f"Line {row.line} holds more values than there are headings. For IDs such as "
                f"“Doe, Jane”, remove the heading and give the column as “{WHOLE_LINE}”."
            )
    for columns in choices:
        source = "the column " + " and ".join(quote(heading.cells[at]) for at in columns)
        if any(row.cell(at) for row in body for at in columns):
            break
        notes.append(f"T{source[1:]} is empty.")
    return _column(body, columns, source), source


def _column(rows: list[GridRow], columns: list[int], source: str) -> list[str]:
    for row in rows:
        if not any(map(row.cell, columns)):
            raise BenchError(
                f"Line {row.line} has no learner ID in {source}. "
                "Fill it in, remove the line, or name another column."
            )
    return [" ".join(map(row.cell, columns)) for row in rows]
