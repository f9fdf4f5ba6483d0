"""`pybench inspect`: what lies under the averages that the gate compares."""

import argparse
import json
import sys

import msgspec

from pybench.analysis.advice import Advice, inspect
from pybench.analysis.advice_text import describe_advice, region_row
from pybench.cli import options
from pybench.cli.console import say, say_table
from pybench.cli.gate import add_inputs, read_inputs
from pybench.decision.receipts import gate
from pybench.maths.tasks import Scenario


def register(commands: options.Commands) -> None:
    summary = "show regression by region, sampling error and the proved largest change"
    parser = commands.add_parser("inspect", help=summary, description=summary)
    add_inputs(parser)
    parser.add_argument("--json", action="store_true", help="print the numbers")
    parser.set_defaults(handler=_inspect)


def _inspect(arguments: argparse.Namespace) -> int:
    baseline, candidate, suite, notes = read_inputs(arguments)
    advice = inspect(baseline, candidate, suite)
    if arguments.json:
        print(json.dumps(msgspec.to_builtins(advice), indent=2))
    else:
        verdict = gate(baseline, candidate, suite).explain()
        say(f"{verdict.headline}, with an average regression of {verdict.retention.value}.")
        _show(advice, suite.scenario)
    for note in notes:
        say(f"Note: {note}", sys.stderr if arguments.json else sys.stdout)
    return 0


def _show(advice: Advice, scenario: Scenario) -> None:
    axis, words = scenario.task.x_axis, describe_advice(advice, scenario)
    say()
    say_table(
        [
            [axis.name, "regression", "cases worse"],
            *(region_row(axis, each) for each in advice.regions),
        ]
    )
    sampling = words.sampling or [
        "The cases are a fixed grid and no sample, so there is no interval."
    ]
    say()
    for line in (words.regions, *sampling, words.largest_change):
        say(line)
