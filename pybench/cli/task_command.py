"""`pybench task`: a task from a user's measurements."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pybench.analysis.diagnosis import diagnose, limits_in_units
from pybench.cli import flags
from pybench.cli.console import load, say, say_table, write_file
from pybench.errors import BenchError
from pybench.formats.bench_files import write_task
from pybench.importers.measurements import Columns, guess_labels, read_devices
from pybench.importers.sheets import MAX_BYTES, read_sheet
from pybench.maths.tasks import Scenario, Table
from pybench.maths.tasks.table import PARTS
from pybench.wording import plural

_LABELS = {
    "title": "(default: the file's name)",
    "x_name": "(default: from the heading)",
    "x_unit": "(default: from the heading)",
    "y_name": "(default: from the heading)",
    "y_unit": "(default: from the heading)",
    "credit": "who measured the data",
}


def add_task(commands: flags.Commands) -> None:
    summary = "make a task from your own measurements, for --task"
    parser = flags.add_command(commands, "task", _task, summary)
    add = parser.add_argument
    add("data", type=Path, nargs="+", metavar="DATA", help="a CSV table, or one for each device")
    add("--device", metavar="COL", help="the column of devices (default: each file is one)")
    add("--x", required=True, metavar="COL", help="the input: a heading, or a number from 1")
    add("--y", required=True, metavar="COL", help="the answer")
    add("--split", metavar="COL", help="a column that says training, monitoring or sealed")
    add("--order", nargs="+", metavar="NAME", help="the devices, oldest first (default: as listed)")
    add("--drop-bad-rows", action="store_true", help="leave out rows that lack a device, x or y")
    add("--out", type=Path, required=True, metavar="TASK.json")
    for label, meaning in _LABELS.items():
        add(f"--{label.replace('_', '-')}", metavar="TEXT", help=meaning)


def _task(arguments: argparse.Namespace) -> int:
    check_not_input(arguments.out, arguments.data, "the measurements")
    sheets = [load(path, partial(read_sheet, name=path.name), MAX_BYTES) for path in arguments.data]
    columns = Columns(arguments.device, arguments.x, arguments.y, arguments.split)
    reading = read_devices(sheets, columns)
    if reading.unusable and not arguments.drop_bad_rows:
        raise BenchError(f"{reading.unusable_summary} Correct them, or add --drop-bad-rows.")
    given = {label: text for label in _LABELS if (text := getattr(arguments, label)) is not None}
    labels = guess_labels(sheets, columns) | given
    table = Table(devices=tuple(reading.split(arguments.order or ())), **labels)
    scenario, task = Scenario.of(table), table.task
    write_file(arguments.out, write_task(scenario))

    say(f"{table.title}: {task.y_axis.label} against {task.x_axis.label}; task {scenario}.")
    counts = [(d.name, *(f"{len(rows.x):,}" for _, rows in d.held())) for d in table.devices]
    say_table([("device, oldest first", *PARTS), *counts])
    if reading.unusable:
        say(f"Left out, since {reading.unusable_summary}")
    if others := len(reading.devices) - len(table.devices):
        say(f"Left out {plural(others, 'device')} that --order does not name.")
    for line in (*reading.notes, limits_in_units(scenario), *diagnose(scenario)):
        say(line)
    say(f"Wrote {arguments.out}. Give it to other commands as --task, or open it on the page.")
    return 0


def check_not_input(out: Path, inputs: Sequence[Path], what: str) -> None:
    if out.resolve() in (path.resolve() for path in inputs):
        raise BenchError(f"--out would overwrite {what}. Give another name.")
