"""Writing CSV that both a spreadsheet and a script read correctly."""

import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")  # also full-width


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles all but ASCII.

    A first column, `row`, is added here and numbers the rows. A reader that does not know the
    mark finds it glued to that name, and so every column of `header` keeps its own.
    """
    import csv

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["row", *map(_cell, header)])
    writer.writerows([number, *map(_cell, row)] for number, row in enumerate(rows, 1))
    return text.getvalue().encode("utf-8-sig", "replace")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None or isinstance(value, int | float):
        return value
    # Where the list separator is a semicolon, a spreadsheet starts a cell after each of these too.
    text = str(value).replace("\0", "\ufffd")
    for separator in ";\t\r\n":
        first, *others = text.split(separator)
        text = separator.join([first, *map(_as_text, others)])
    return "'" + text if text.startswith(("\t", "\r")) else _as_text(text)


def _as_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running what follows."""
    return "'" + text if text.lstrip().lstrip('"').startswith(_FORMULA_STARTS) else text
