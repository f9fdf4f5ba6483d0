"""Asking for the sheet or the encoding of a class list or a gradebook.

The file then goes on as Unicode text, so nothing that stores or reads it needs the choice.
"""

from pathlib import PurePath
from typing import Literal

from pybench.importers.class_lists import CLASS_LIST, class_list_text
from pybench.importers.gradebooks import GRADEBOOK, Gradebook
from pybench.importers.grid_choices import PROPOSED, GridChoice, GridChoices, Unsettled
from pybench.importers.grids import read_grid
from pybench.page.routing import request
from pybench.page.session import Download, Session, UploadedFile
from pybench.record import Record

CourseTable = Literal["class list", "gradebook"]


class SettledTable(Record, frozen=True):
    file: Download | None = None
    """None until the user has made the choice that is `unsettled`."""
    unsettled: GridChoice | None = None
    cause: str = ""
    sheets: tuple[str, ...] = ()


@request
def settle_course_table(
    session: Session, file: UploadedFile, kind: CourseTable, choices: GridChoices
) -> SettledTable:
    """A file that needs no choice comes back unchanged."""
    try:
        read_grid(file.data, GRADEBOOK if kind == "gradebook" else CLASS_LIST, choices)
    except Unsettled as error:
        return SettledTable(None, error.choice, error.cause, tuple(error.sheets))
    if choices == PROPOSED:
        return SettledTable(Download(file.name, file.data))
    if kind == "class list":
        return SettledTable(Download(file.name, class_list_text(file.data, choices).encode()))
    gradebook = Gradebook(file.data, choices)
    if gradebook.is_rewritten:
        return SettledTable(Download(f"{PurePath(file.name).stem}.csv", gradebook.filled(0, {})))
    text = file.data.decode(choices.encoding or "utf-8").removeprefix("\ufeff")
    return SettledTable(Download(file.name, text.encode("utf-8-sig")))
