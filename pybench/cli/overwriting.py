"""The one check that every command's output passes: is the file that it would replace expendable?

A file is replaced only by another of its own kind, and never if it holds someone's work.
"""

import csv
import io
import re
import zipfile

from pybench.classroom.marking.checks import REPORT, REPORT_MARK
from pybench.classroom.marking.marks_table import MARKS_TABLE, MarkRow
from pybench.formats.documents import as_text
from pybench.formats.suite_files import COLUMNS as SUITE_COLUMNS
from pybench.formats.versions import FORMATS

PAGE = "the bench’s page"
ZIP = "a zip"

_WORK = ("pybench-submission", "pybench-workspace", "pybench-marking")
_TYPED_COLUMNS = ("brief_mark", "comment", "typed_marks")
_JSON_FORMAT = re.compile(r'"format"\s*:\s*"(pybench-[a-z-]+)"')
_CSV_FORMAT = re.compile(r"[,;\t](pybench-[a-z-]+)[,;\t]\d")
_MARKS_HEADING = re.compile(r'([,;\t])"?brief_mark\b')
_CONTRACT = re.compile(rb"^\[\[(keep|improve)\]\]", re.MULTILINE)
_PEEK = 8192


def kind_of(data: bytes) -> str:
    """The format that a file states. One that states none is known by its first line."""
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return ZIP
    text = data.replace(b"\0", b"").decode("latin-1")  # the marks are ASCII in every encoding
    if text.startswith("<"):
        if REPORT_MARK in text[:_PEEK]:
            return REPORT
        if 'id="pybench-site"' in text:
            return PAGE
    if _MARKS_HEADING.search(text[:_PEEK]):
        return MARKS_TABLE
    stated = _JSON_FORMAT.findall(text) or _CSV_FORMAT.findall(text)
    # A workspace holds receipts, which state their own format and may come first.
    return max(stated, key=_WORK.__contains__) if stated else text.partition("\n")[0]


def why_not_replace(held: bytes, kind: str | None, *, carried_over: bool) -> str | None:
    """Why a file of `kind` must not replace `held`, as the words that follow the file's name.

    `carried_over` says that the command has read `held`, and that its output keeps what is in it.
    With no `kind`, only files that hold work are refused.
    """
    if not held.strip():
        return None
    found = kind_of(held)
    if found in _WORK:
        return f"is {FORMATS[found].title}"
    if found == MARKS_TABLE and (column := _typed_column(as_text(held), carried_over)):
        return f"holds marks or comments in {column}"
    if found == "pybench-assignment" and not carried_over and _has_field(held, "learner"):
        return "is your own copy of an assignment. To change that, give it as --from"
    if found == "pybench-checkpoint" and not _has_field(held, "strategy"):
        return "is a checkpoint with no recipe"
    if found == "pybench-suite" or found.strip().endswith(",".join(SUITE_COLUMNS)):
        return "is another suite, and does not hold the seed that drew it"
    if _CONTRACT.search(held):
        return "is another contract, which may have been edited by hand"
    if kind not in (None, found) or (found == ZIP and not _holds_only_reports(held)):
        return "is not an earlier output of this command"
    return None


def _has_field(data: bytes, name: str) -> bool:
    return re.search(rf'"{name}"\s*:\s*"[^"]', as_text(data)) is not None


def _typed_column(text: str, carried_over: bool) -> str | None:
    """The column of a table of marks that holds something that a new table would lose."""
    heading = _MARKS_HEADING.search(text)
    if heading is None:
        return "a table that cannot be read"
    above = text.rfind("\n", 0, heading.start()) + 1
    if text[:above].strip():
        return "lines above the headings"
    lines = io.StringIO(text[above:], newline="")
    try:
        header, *rows = csv.reader(lines, delimiter=heading[1])
    except csv.Error:
        return "a table that cannot be read"
    for row in rows:
        for at in (at for at, cell in enumerate(row) if cell):
            name = header[at] if at < len(header) else ""
            if name not in ("row", *MarkRow.__struct_fields__):
                return "a column that was added"
            if name in _TYPED_COLUMNS and not carried_over:
                return f"{name}. To keep them, give it to pybench grade as --marks"
    return None


def _holds_only_reports(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            starts = (archive.open(name).read(_PEEK) for name in archive.namelist())
            return all(kind_of(start) == REPORT for start in starts)
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError):  # damaged, or with a password
        return False
