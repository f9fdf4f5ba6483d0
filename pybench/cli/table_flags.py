"""The flags that settle how a table is read, for any command that reads one."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pybench.cli.console import load
from pybench.errors import BenchError
from pybench.importers.grid_choices import GridChoice, GridChoices, Unsettled

T = TypeVar("T")

_MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "point": "."}


def _mark(text: str) -> str:
    return _MARKS.get(text.lower(), text)


FLAGS: dict[GridChoice, dict[str, Any]] = {
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "heading_row": {"metavar": "LINE", "type": int, "help": "the line of the headings, 0 for none"},
    "separator": {
        "metavar": "MARK",
        "type": _mark,
        "help": "comma, semicolon, tab, space or another character",
    },
    "decimal": {"metavar": "MARK", "type": _mark, "choices": (".", ","), "help": "point or comma"},
    "encoding": {"metavar": "NAME", "help": "such as cp1252, which Excel uses in Western Europe"},
}


def add_table_flags(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    group = parser.add_argument_group("how the table is read (default: as the file shows)")
    for choice, options in FLAGS.items():
        group.add_argument(_flag(choice), nargs=nargs, **options)


def table_choices(arguments: argparse.Namespace) -> GridChoices:
    return GridChoices(**{choice: getattr(arguments, choice) for choice in FLAGS})


def load_table(path: Path, reader: Callable[[bytes], T], limit: int) -> T:
    """Like `load`, but a refusal names the flag that settles it."""
    return load(path, naming_flags()(reader), limit)


@contextmanager
def naming_flags() -> Iterator[None]:
    try:
        yield
    except Unsettled as error:
        meaning = FLAGS[error.choice]["help"]
        raise BenchError(f"{error.cause} Give {_flag(error.choice)} ({meaning}).") from None


def _flag(choice: GridChoice) -> str:
    return f"--{choice.replace('_', '-')}"
