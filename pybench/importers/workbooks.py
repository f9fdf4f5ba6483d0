"""The sheets of .xlsx, .xls and .ods files. Their reader is imported on first use."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pybench.errors import BenchError
from pybench.formats.versions import MB

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_START = rb"\xd0\xcf\x11\xe0|PK.*(\[Content_Types\]\.xml|_rels/|xl/|docProps/|opendocument)"
_UNPACKS_BY = 12
_TOO_FAR = "A sheet spans more cells than the limit. Press Ctrl+End there to find its last cell."


def is_workbook(data: bytes) -> bool:
    """Whether `data` starts as office files do."""
    return re.match(_START, data[:2048], re.S) is not None


def read_sheets(data: bytes, max_bytes: int) -> dict[str, "CalamineSheet"]:
    """The visible sheets that hold a cell, by name."""
    import zipfile

    import python_calamine as calamine

    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size > (limit := _UNPACKS_BY * max_bytes):
                raise BenchError(f"Unpacked, the workbook passes the limit of {limit // MB} MB.")
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            sheets = {
                each.name: workbook.get_sheet_by_name(each.name)
                for each in workbook.sheets_metadata
                if each.visible == calamine.SheetVisibleEnum.Visible
                and each.typ == calamine.SheetTypeEnum.WorkSheet
            }
    except calamine.PasswordError:
        raise BenchError("The workbook has a password. Save it without one.") from None
    except BenchError:
        raise
    except (calamine.CalamineError, zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        if "limit exceeded" in str(error):
            raise BenchError(_TOO_FAR) from None
        raise BenchError("This office file is damaged, or is not a workbook.") from None
    if any(sheet.height * sheet.width > _UNPACKS_BY * max_bytes // 8 for sheet in sheets.values()):
        raise BenchError(_TOO_FAR)
    if filled := {name: sheet for name, sheet in sheets.items() if sheet.start}:
        return filled
    raise BenchError("The workbook is empty.")


def rows_as_text(sheet: "CalamineSheet", decimal: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its number. A number has all its digits, and a date is written as in ISO."""

    def text(value: object) -> str:
        if isinstance(value, float):
            return repr(value).removesuffix(".0").replace(".", decimal)
        return str(value)

    _, left = sheet.start or (0, 0)
    for number, row in enumerate(sheet.iter_rows(), 1):  # from the top, but not from the left
        yield number, [*[""] * left, *map(text, row)]
