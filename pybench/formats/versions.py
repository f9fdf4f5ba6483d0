"""Every format that the bench writes: its name, its current version, and how older ones upgrade.

The bench writes the current version, reads every earlier one, and refuses a newer one by name.
"""

import reprlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pybench.errors import BenchError
from pybench.wording import quote

Fields = dict[str, Any]

MB = 1_000_000
MAX_BYTES = 128 * MB


class Format(NamedTuple):
    version: int
    title: str
    place: str
    """Where such a file belongs on the page, for whoever tried it somewhere else."""
    max_bytes: int = MB
    command: str = ""
    """What takes it on the command line."""
    upgrades: Mapping[int, Callable[[Fields], Fields]] = {}
    """By version, what turns its fields into the next version's. None is needed where the next
    version only adds fields that have defaults, or drops fields."""


def upgrade_entry(fields: Fields) -> Fields:
    """A receipt or another entry of any version as it is written today.

    A row of the browser's store states no version, so this goes by what the fields lack.
    """
    rule = fields.get("rule")
    if isinstance(rule, dict) and rule.get("name") == "adaptation-release-v2":
        return {**fields, "rule": {"keeps_every_device": True, **rule}}  # only its name said so
    return fields


_SPREADSHEET = "Open it in a spreadsheet."
_WORKSPACE = "Open it as a workspace."

FORMATS = {
    "pybench-checkpoint": Format(
        3, "a checkpoint", "Import it as a candidate or a baseline.", MB, "pybench gate"
    ),
    "pybench-receipt": Format(
        3, "a receipt", "Open it to verify it.", 8 * MB, "pybench verify", {2: upgrade_entry}
    ),
    "pybench-model-receipt": Format(
        1, "a receipt for ONNX models", "It is checked with its files.", 8 * MB, "pybench verify"
    ),
    "pybench-suite": Format(
        2, "a suite", "Import it as an evaluation suite.", 8 * MB, "pybench gate --suite"
    ),
    "pybench-workspace": Format(3, "a workspace", _WORKSPACE, MAX_BYTES, "pybench verify"),
    "pybench-submission": Format(
        3, "a submission", _WORKSPACE, MAX_BYTES, "pybench verify or grade"
    ),
    "pybench-assignment": Format(3, "an assignment", "Open it as an assignment.", 8 * MB),
    "pybench-task": Format(2, "a task", "Open it as a task.", 8 * MB, "--task"),
    "pybench-model": Format(2, "a model in its data’s units", "It is for your own programs."),
    "pybench-marking": Format(
        2, "a file of marks", "Add it on the Marking page.", 32 * MB, "pybench grade --marks"
    ),
    "pybench-studio-manifest": Format(
        3, "a studio manifest", "It belongs to the studio.", 8 * MB, "pybench studio verify"
    ),
    "pybench-marks": Format(2, "a table of marks", "Add it on the Marking page."),
    "pybench-report": Format(1, "a printable report", "Open it in a browser tab."),
    "pybench-sweep": Format(3, "a sweep’s table", _SPREADSHEET),
    "pybench-chain-errors": Format(2, "a chain’s table of errors", _SPREADSHEET),
    "pybench-chain-sweep": Format(2, "a table of chains", _SPREADSHEET),
}


class Misplaced(BenchError):
    """A file of another kind than the one wanted. Only the command line advises a command."""

    def __init__(self, found: Format, wanted: str) -> None:
        fault = f"This is {found.title}, not {wanted}."
        super().__init__(f"{fault} {found.place}")
        self.with_command = f"{fault} Give it to {found.command}." if found.command else str(self)


def header(format: str) -> Fields:
    """The two fields that every file states."""
    return {"format": format, "version": FORMATS[format].version}


def upgrade(fields: object, format: str, *also: str) -> Fields:
    """Parsed JSON as the current version has it. Another format or a newer version is refused."""
    named = named_format(fields)
    if named is None or not isinstance(fields, dict):
        raise BenchError(f"This is not {titles(format, *also)}: it names no pybench format.")
    if named != format and named not in also:
        raise misplaced(named, format, *also)
    current = FORMATS[named]
    for version in range(check_version(named, fields.get("version")), current.version):
        fields = current.upgrades[version](fields) if version in current.upgrades else fields
    return fields


def check_version(format: str, version: object) -> int:
    newest = FORMATS[format].version
    if version is None:
        raise BenchError(f"The {format} file does not state its version.")
    number = version if isinstance(version, int | float) and not isinstance(version, bool) else 0
    if number not in range(1, newest + 1):
        advice = " Open it with a newer release of pybench." if number > newest else ""
        known = "version 1" if newest == 1 else f"versions 1 to {newest}"
        raise BenchError(
            f"This is {format} version {reprlib.repr(version)}, "
            f"but this bench reads {known}.{advice}"
        )
    return int(number)


def named_format(fields: object) -> str | None:
    named = fields.get("format") if isinstance(fields, dict) else None
    return named if isinstance(named, str) and named.startswith("pybench-") else None


def titles(*formats: str) -> str:
    return " or ".join(FORMATS[format].title for format in formats)


def misplaced(named: str, *wanted: str) -> BenchError:
    """The refusal of a file in the format `named`, which says where such a file belongs."""
    if named not in FORMATS:
        return BenchError(f"This is not {titles(*wanted)}: its format is {quote(named)}.")
    return Misplaced(FORMATS[named], titles(*wanted))
