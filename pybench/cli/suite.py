"""`pybench suite`: draw a fresh evaluation suite to hand out."""

import argparse
import secrets
from pathlib import Path

from pybench.cli import options
from pybench.cli.console import say, write_file
from pybench.decision.suites import DEFAULT_CELLS, fresh_suite, sealed_suite
from pybench.errors import BenchError
from pybench.importers.suites import write_suite
from pybench.maths.draws import MAX_SEED


def register(commands: options.Commands) -> None:
    summary = "draw a fresh evaluation suite, or write out the sealed rows of a task from data"
    parser = commands.add_parser("suite", help=summary, description=summary)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".json or .csv")
    parser.add_argument("--seed", type=int, metavar="N", help="decides the draw (default: random)")
    options.add_count(parser, "--cells", DEFAULT_CELLS, "cases per device, one in each equal cell")
    options.add_scenario(parser)
    parser.set_defaults(handler=_suite)


def _suite(arguments: argparse.Namespace) -> int:
    path, suffix = arguments.out, arguments.out.suffix.lower()
    if suffix not in (".json", ".csv"):
        raise BenchError(f"--out is {path}, but must end in .json or .csv.")
    scenario = options.scenario_of(arguments)
    if scenario.task.measured:
        if (arguments.seed, arguments.cells) != (None, DEFAULT_CELLS):
            raise BenchError("Measurements cannot be drawn afresh. Leave out --seed and --cells.")
        suite = sealed_suite(scenario)
        advice = "They are its sealed rows, in its own units. Whoever has the file can see them."
    else:
        seed = secrets.randbelow(MAX_SEED + 1) if arguments.seed is None else arguments.seed
        suite = fresh_suite(scenario, seed, arguments.cells)
        advice = (
            f"Seed {seed} draws them again. Whoever has the file or the seed can see the cases."
        )
    write_file(path, write_suite(suite, "json" if suffix == ".json" else "csv"))
    say(f"Wrote {len(suite.all_cases()):,} cases for {suite.scenario} to {path}.")
    say(advice)
    return 0
