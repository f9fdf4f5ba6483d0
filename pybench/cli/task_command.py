"""`pybench task`: a task from a user's measurements."""

import argparse
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from pybench.analysis.diagnosis import diagnose
from pybench.cli import flags, table_flags, task_terms
from pybench.cli.console import say, say_table, write_file
from pybench.errors import BenchError
from pybench.formats.bench_files import write_task
from pybench.importers.grid_choices import GridChoices
from pybench.importers.measurements import Columns, NamedRows, Reading, Source
from pybench.importers.proposals import propose_labels
from pybench.importers.sheets import MEASUREMENTS, Sheet, read_sheet
from pybench.maths.tasks import Table
from pybench.maths.tasks.table import PARTS
from pybench.wording import plural

_LABELS = {
    "title": "(default: the file's name)",
    "x_name": "(default: from the heading)",
    "x_unit": "(default: from the heading; needed if the tables' headings differ)",
    "y_name": "(default: from the heading)",
    "y_unit": "(default: from the heading; needed if the tables' headings differ)",
    "credit": "who measured the data",
}
_COLUMNS = Columns.__struct_fields__
_MOST_NAMED = 12


def add_task(commands: flags.Commands) -> None:
    summary = "make a task from your own measurements, for --task"
    parser = flags.add_command(commands, "task", _task, summary)
    parser.epilog = (
        "A flag for a column, or for how a table is read, takes one value for all tables or one "
        "for each. With one table, several values make a device each: --y A B, or --sheet A B."
    )
    add = parser.add_argument
    add(
        "data",
        type=Path,
        nargs="+",
        metavar="DATA",
        help="text or a workbook; one, or one for each device",
    )
    column: dict[str, Any] = {"nargs": "+", "metavar": "COL"}
    add("--device", **column, help="the column of devices (default: each table is one)")
    add("--x", required=True, **column, help="the input: a heading, or a number from 1")
    add("--y", required=True, **column, help="the answer")
    add("--split", **column, help="a column that says training, validation or test")
    add("--order", nargs="+", metavar="NAME", help="the devices, oldest first (default: as listed)")
    add("--drop-bad-rows", action="store_true", help="leave out the rows that a refusal names")
    add(
        "--keep-lines",
        nargs="+",
        default=[],
        metavar="LINE",
        help="use these of them as they are: 72, b.csv:72 or all",
    )
    add("--out", type=Path, required=True, metavar="TASK.json")
    for label, meaning in _LABELS.items():
        add(f"--{label.replace('_', '-')}", metavar="TEXT", help=meaning)
    task_terms.add_terms(parser)
    table_flags.add_table_flags(parser, nargs="+")


def _task(arguments: argparse.Namespace) -> int:
    check_not_input(arguments.out, arguments.data, "the measurements")
    table, notes = _read_table(arguments)
    scenario, task = task_terms.task_on(table, arguments), table.task
    write_file(arguments.out, write_task(scenario))

    say(f"{table.title}: {task.y_axis.label} against {task.x_axis.label}; task {scenario}.")
    counts = [(d.name, *(f"{len(rows.x):,}" for _, rows in d.held())) for d in table.devices]
    say_table([("device, oldest first", *PARTS), *counts])
    for line in (*notes, *diagnose(scenario)):
        say(line)
    task_terms.show_terms(scenario)
    say(f"Wrote {arguments.out}. Give it to other commands as --task, or open it on the page.")
    return 0


def _read_table(arguments: argparse.Namespace) -> tuple[Table, list[str]]:
    """The table, and what the user should know about how it was read."""
    with table_flags.naming_flags():
        reading = Reading(_sources(arguments))
    for axis in "xy":
        if (differ := reading.difference(axis)) and getattr(arguments, f"{axis}_unit") is None:
            raise BenchError(
                f"{differ} Choose a column for each table, as in --{axis} 1 2. If these hold one "
                f"quantity in one unit, state it with --{axis}-unit."
            )
    order = arguments.order or ()
    dropped = _rows_to_drop(reading, arguments)
    devices = reading.split(order, {row for named in dropped for row in named.rows})
    given = {label: text for label in _LABELS if (text := getattr(arguments, label)) is not None}
    read = dict.fromkeys(_how_read(source.sheet) for source in reading.sources)
    notes = [*read, *reading.notes, *(f"Left out: {named}" for named in dropped)]
    if others := len(reading.devices) - len(reading.chosen(order)):
        notes.append(f"Left out {plural(others, 'device')} that --order does not name.")
    return Table(devices=tuple(devices), **propose_labels(reading.sources) | given), notes


def _how_read(sheet: Sheet) -> str:
    headings = f"its headings on line {sheet.heading_row}" if sheet.heading_row else "no headings"
    start = sheet.rows[0].line if sheet.rows else 0
    return f"Read {sheet} with {headings}, and its values from line {start}."


def _sources(arguments: argparse.Namespace) -> list[Source]:
    given = {
        key: getattr(arguments, key) or [None] for key in ("data", *_COLUMNS, *table_flags.FLAGS)
    }
    tables = len(arguments.data)
    count = tables if tables > 1 else max(map(len, given.values()))
    for key, values in given.items():
        if len(values) not in (1, count):
            flag = f"--{key.replace('_', '-')}"
            raise BenchError(f"{flag} has {len(values)} values. Give one, or {count}.")

    @cache
    def sheet(path: Path, choices: GridChoices) -> Sheet:
        reader = partial(read_sheet, name=path.name, choices=choices)
        return table_flags.load_table(path, reader, MEASUREMENTS.max_bytes)

    def source(at: int) -> Source:
        own = {key: values[at % len(values)] for key, values in given.items()}
        choices = table_flags.table_choices(argparse.Namespace(**own))
        return Source(sheet(own["data"], choices), Columns(*(own[key] for key in _COLUMNS)))

    return list(map(source, range(count)))


def _rows_to_drop(reading: Reading, arguments: argparse.Namespace) -> list[NamedRows]:
    """The named rows that --keep-lines does not keep. Without --drop-bad-rows, there are none."""
    keep, found = set(arguments.keep_lines), []
    for named in reading.named_rows(arguments.order or ()):
        file = reading.sources[named.rows[0].source].sheet.name
        rows = [
            row
            for row in named.rows
            if not named.can_keep or keep.isdisjoint(("all", str(row.line), f"{file}:{row.line}"))
        ]
        found += [named._replace(rows=rows)] * bool(rows)
    if found and not arguments.drop_bad_rows:
        more = sum(len(named.rows) for named in found[_MOST_NAMED:])
        said = [*map(str, found[:_MOST_NAMED]), *[f"There are {more:,} more."] * bool(more)]
        said.append("Correct the table, or leave such rows out with --drop-bad-rows.")
        if line := next((named.rows[0].line for named in found if named.can_keep), None):
            said.append(f"To use a row as it is, give --keep-lines {line}.")
        raise BenchError(" ".join(said))
    return found


def check_not_input(out: Path, inputs: Sequence[Path], what: str) -> None:
    if out.resolve() in (path.resolve() for path in inputs):
        raise BenchError(f"--out would overwrite {what}. Give another name.")
