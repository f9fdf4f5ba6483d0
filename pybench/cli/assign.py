"""`pybench assign`: one file that gives each learner of a class a seed."""

import argparse
import re
from functools import partial
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from pybench.classroom.project.assignment import DEFAULT_TITLE, Extra
from pybench.classroom.project.assignment_choices import Choices
from pybench.classroom.project.assignment_kinds import KINDS, ConstraintKind
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.rubric import CRITERIA
from pybench.cli import flags
from pybench.cli.console import check_writable, load, say, say_table, write_file
from pybench.cli.table_flags import add_table_flags, load_table, table_choices
from pybench.errors import BenchError
from pybench.formats.course_files import read_assignment, write_assignment
from pybench.formats.documents import as_text
from pybench.formats.versions import MB
from pybench.importers.class_lists import CLASS_LIST, ClassList, read_class_list
from pybench.typed_numbers import read_whole


def register(commands: flags.Commands) -> None:
    about = "make an assignment file that gives each learner a seed"
    parser = commands.add_parser("assign", help=about, description=about)
    parser.add_argument(
        "class_list",
        nargs="?",
        type=Path,
        metavar="LIST",
        help="learner IDs, as text or a workbook",
    )
    parser.add_argument("--learners", metavar="IDS", help='instead of LIST: "ana, ben, chidi"')
    parser.add_argument(
        "--column", default="", help="LIST's column of IDs: a heading, a number, or all"
    )
    add_table_flags(parser)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="NAME.json",
        help="the file for the class; your own copy is written to NAME.own.json",
    )
    parser.add_argument(
        "--from",
        dest="earlier",
        type=Path,
        metavar="OWN.json",
        help="your own copy of an assignment, to add learners to or to correct; "
        "its ID, seeds and withheld cases stay",
    )
    parser.add_argument("--title", help=f"(default: {DEFAULT_TITLE})")
    flags.add_scenario(parser)
    flags.add_settings(parser)
    parser.set_defaults(handler=_assign, **dict.fromkeys(Budget.__struct_fields__))
    _add_homework(parser)


def _add_homework(parser: argparse.ArgumentParser) -> None:
    add, limits = parser.add_argument, ConstraintKind.usual_budget.limits
    add(
        "--kind",
        choices=KINDS,
        help="mixed: half can release and half cannot. constraint: find an eligible model with "
        f"any strategy; the budget is then a set of limits, by default {limits}",
    )
    flags.add_strategies(parser)
    add("--instructions", type=Path, metavar="FILE.txt", help="plain text for the learners")
    add("--question", action="append", metavar="TEXT", help="added to the brief")
    extras = ", ".join(get_args(Extra)).replace("_", "-")
    add("--require", action="extend", nargs="*", metavar="WORK", help=f"any of {extras}")
    parts = ", ".join([*CRITERIA, "question-1 and so on"]).replace("_", "-")
    add("--weights", action="extend", nargs="+", default=[], metavar="PART=N", help=f"of {parts}")
    add(
        "--withhold",
        type=Path,
        metavar="OWN.json",
        help="withhold an evaluation, and write your own copy, which holds it, to this file",
    )


def _assign(arguments: argparse.Namespace) -> int:
    earlier = load(arguments.earlier, read_assignment) if arguments.earlier else None
    listed = _class_list(arguments)
    search = _choices(arguments).search(listed.learners if listed else [], earlier)
    out = arguments.out
    own = arguments.withhold or out.parent / f"{out.stem}.own.json"
    if own.resolve() == out.resolve():
        raise BenchError("--withhold would overwrite the learners’ file. Give another name.")
    opened = arguments.earlier.resolve() if earlier else None
    for path in (own, out):
        check_writable(path, "pybench-assignment", carried_over=path.resolve() == opened)
    with tqdm(total=len(search.learners), unit="learner", disable=None, leave=False) as bar:
        while not search.done:
            search.step()
            bar.update(len(search.seats) - bar.n)
    assignment = search.run()
    for path, copy in ((own, assignment), (out, assignment.for_learners())):
        write_file(path, write_assignment(copy), carried_over=path.resolve() == opened)
    head, *rows = search.table
    # An ID can be of any width, so it goes last.
    say_table([[*row[1:], row[0]] for row in ([title.lower() for title in head], *rows)])
    source = [f"The IDs are from {listed.source}.", *listed.notes] if listed else []
    say(" ".join([*source, search.promise]))
    say(f"Wrote {out}. Hand it to the class, and keep {own} to yourself: marking needs it.")
    return 0


def _class_list(arguments: argparse.Namespace) -> ClassList | None:
    path, typed = arguments.class_list, arguments.learners
    if path is None and typed is None and arguments.earlier:
        return None
    if (path is None) == (typed is None):
        raise BenchError("Give either a class list or --learners. See pybench assign --help.")
    if path:
        reader = partial(read_class_list, column=arguments.column, choices=table_choices(arguments))
        return load_table(path, reader, CLASS_LIST.max_bytes)
    return read_class_list(typed.encode(errors="replace"), arguments.column)


def _choices(arguments: argparse.Namespace) -> Choices:
    task = (arguments.scenario, arguments.task, arguments.task_frequency)
    require = arguments.require
    return Choices(
        arguments.title,
        flags.scenario_of(arguments) if any(each is not None for each in task) else None,
        arguments.kind,
        {name: getattr(arguments, name) for name in Budget.__struct_fields__},
        sum(arguments.strategies, ()) if arguments.strategies else None,
        load(arguments.instructions, _text, MB) if arguments.instructions else None,
        arguments.question,
        require and " ".join(require).replace(",", " ").split(),
        dict(map(_weight, filter(None, re.split(r",(?!\d)", ",".join(arguments.weights))))),
        True if arguments.withhold else None,
    )


def _text(data: bytes) -> str:
    try:
        return as_text(data, "strict")
    except UnicodeError:
        raise BenchError("Save the instructions as plain text, in UTF-8.") from None


def _weight(typed: str) -> tuple[str, int]:
    part, equals, weight = typed.partition("=")
    if not equals:
        raise BenchError(f"Write a weight as PART=N, such as studio=0, not as {typed[:60]!r}.")
    return part, read_whole(f"The weight of {part[:60]}", weight)
