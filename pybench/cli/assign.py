"""`pybench assign`: one file that gives each learner of a class a seed."""

import argparse
from pathlib import Path

from tqdm import tqdm

from pybench.classroom.project.assignment import DEFAULT_TITLE, Budget, Terms
from pybench.classroom.project.seeds import SeedSearch
from pybench.cli import options
from pybench.cli.console import check_writable, load, say, say_table, write_file
from pybench.errors import BenchError
from pybench.files.assignments import write_assignment
from pybench.files.class_lists import read_class_list


def register(commands: options.Commands) -> None:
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
    options.add_scenario(parser)
    options.add_settings(parser)
    parser.set_defaults(handler=_assign)


def _assign(arguments: argparse.Namespace) -> int:
    if (arguments.class_list is None) == (arguments.learners is None):
        raise BenchError("Give either a class list or --learners. See pybench assign --help.")
    if arguments.class_list:
        listed = load(arguments.class_list, lambda data: read_class_list(data, arguments.column))
        if arguments.out.resolve() == arguments.class_list.resolve():
            raise BenchError("--out would overwrite the class list. Give another name.")
    else:
        listed = read_class_list(arguments.learners.encode(errors="replace"), arguments.column)
    budget = Budget(arguments.updates, arguments.capacity, arguments.replay_frequency)
    terms = Terms(arguments.title.strip(), options.scenario_of(arguments), budget)
    check_writable(arguments.out)
    search = SeedSearch(terms, listed.learners)
    with tqdm(total=len(listed.learners), unit="learner", disable=None, leave=False) as bar:
        while not search.done:
            search.step()
            bar.update(len(search.seats) - bar.n)
    write_file(arguments.out, write_assignment(search.run()))
    say_table([("seed", "learner"), *((str(seat.seed), seat.learner) for seat in search.seats)])
    say(" ".join([f"The IDs are from {listed.source}.", *listed.notes, search.promise]))
    say(f"Wrote {arguments.out}. Hand it to the class, and keep a copy for marking.")
    return 0
