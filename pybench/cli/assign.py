"""`pybench assign`: one file that gives each learner of a class a seed."""

import argparse
import re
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
from pybench.errors import BenchError
from pybench.formats.course_files import write_assignment
from pybench.formats.documents import as_text
from pybench.formats.versions import MB
from pybench.importers.class_lists import read_class_list
from pybench.typed_numbers import read_whole


def register(commands: flags.Commands) -> None:
    about = "make an assignment file that gives each learner a seed"
    parser = commands.add_parser("assign", help=about, description=about)
    parser.add_argument(
        "class_list", nargs="?", type=Path, metavar="LIST", help="a text or CSV file of learner IDs"
    )
    parser.add_argument("--learners", metavar="IDS", help='instead of LIST: "ana, ben, chidi"')
    parser.add_argument(
        "--column", default="", help="LIST's column of IDs: a heading, a number, or all"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.json")
    parser.add_argument("--title", default=DEFAULT_TITLE, help="(default: %(default)s)")
    flags.add_scenario(parser)
    flags.add_settings(parser)
    parser.set_defaults(handler=_assign, **dict.fromkeys(Budget.__struct_fields__))
    _add_homework(parser)


def _add_homework(parser: argparse.ArgumentParser) -> None:
    add, limits = parser.add_argument, ConstraintKind.usual_budget.limits
    add(
        "--kind",
        choices=KINDS,
        default="standard",
        help="mixed: half can release and half cannot. constraint: find an eligible model with "
        f"any strategy; the budget is then a set of limits, by default {limits}",
    )
    flags.add_strategies(parser)
    add("--instructions", type=Path, metavar="FILE.txt", help="plain text for the learners")
    add("--question", action="append", default=[], metavar="TEXT", help="added to the brief")
    extras = ", ".join(get_args(Extra)).replace("_", "-")
    add(
        "--require", action="extend", nargs="+", default=[], metavar="WORK", help=f"any of {extras}"
    )
    parts = ", ".join([*CRITERIA, "question-1 and so on"]).replace("_", "-")
    add("--weights", action="extend", nargs="+", default=[], metavar="PART=N", help=f"of {parts}")
    add(
        "--withhold",
        type=Path,
        metavar="OWN.json",
        help="withhold an evaluation, and write it only to this copy of yours, for marking",
    )


def _assign(arguments: argparse.Namespace) -> int:
    if (arguments.class_list is None) == (arguments.learners is None):
        raise BenchError("Give either a class list or --learners. See pybench assign --help.")
    if arguments.class_list:
        listed = load(arguments.class_list, lambda data: read_class_list(data, arguments.column))
    else:
        listed = read_class_list(arguments.learners.encode(errors="replace"), arguments.column)
    search = _choices(arguments).search(listed.learners)
    _check_outputs(arguments)
    with tqdm(total=len(listed.learners), unit="learner", disable=None, leave=False) as bar:
        while not search.done:
            search.step()
            bar.update(len(search.seats) - bar.n)
    assignment, out, own = search.run(), arguments.out, arguments.withhold
    if own:
        write_file(own, write_assignment(assignment))
    write_file(out, write_assignment(assignment.for_learners()))
    head, *rows = search.table
    # An ID can be of any width, so it goes last.
    say_table([[*row[1:], row[0]] for row in ([title.lower() for title in head], *rows)])
    say(" ".join([f"The IDs are from {listed.source}.", *listed.notes, search.promise]))
    keep = f"{own} to yourself: marking needs it" if own else "a copy for marking"
    say(f"Wrote {out}. Hand it to the class, and keep {keep}.")
    return 0


def _choices(arguments: argparse.Namespace) -> Choices:
    return Choices(
        arguments.title,
        flags.scenario_of(arguments),
        arguments.kind,
        {name: getattr(arguments, name) for name in Budget.__struct_fields__},
        sum(arguments.strategies, ()) if arguments.strategies else None,
        load(arguments.instructions, _text, MB) if arguments.instructions else "",
        arguments.question,
        " ".join(arguments.require).replace(",", " ").split(),
        dict(map(_weight, filter(None, re.split(r",(?!\d)", ",".join(arguments.weights))))),
        arguments.withhold is not None,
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


def _check_outputs(arguments: argparse.Namespace) -> None:
    inputs = {
        "the class list": arguments.class_list,
        "the task": arguments.task,
        "the instructions": arguments.instructions,
    }
    taken = {path.resolve(): what for what, path in inputs.items() if path}
    for flag, path in (("--out", arguments.out), ("--withhold", arguments.withhold)):
        if path:
            if what := taken.get(path.resolve()):
                raise BenchError(f"{flag} would overwrite {what}. Give another name.")
            taken[path.resolve()] = "the learners’ file"
            check_writable(path)
