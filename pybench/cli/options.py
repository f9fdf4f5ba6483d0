"""Flags that several commands share, so that each has one name and one meaning."""

import argparse
from typing import TYPE_CHECKING, Any, TypeAlias

from pybench.maths.recipes import DEFAULT_UPDATES, Settings
from pybench.maths.scenarios import DEFAULT_SCENARIO, SCENARIOS, Scenario

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[Any]
else:
    Commands = Any


def add_scenario(parser: argparse.ArgumentParser, default: str = DEFAULT_SCENARIO) -> None:
    """`--scenario` and `--task-frequency`. `default` only words the help: both default to None."""
    parser.add_argument(
        "--scenario", metavar="NAME", help=f"{', '.join(SCENARIOS)} (default: {default})"
    )
    parser.add_argument(
        "--task-frequency",
        type=float,
        metavar="W",
        help="the new device answers sin(W*x) (default: as the scenario says)",
    )


def scenario_of(arguments: argparse.Namespace) -> Scenario:
    name = DEFAULT_SCENARIO if arguments.scenario is None else arguments.scenario
    return Scenario.named(name, arguments.task_frequency)


def add_updates(parser: argparse.ArgumentParser) -> None:
    add_count(parser, "--updates", DEFAULT_UPDATES, "updates for each candidate")


def add_settings(parser: argparse.ArgumentParser) -> None:
    """`--updates`, `--capacity` and `--replay-frequency`."""
    default = Settings()
    add_updates(parser)
    add_count(parser, "--capacity", default.capacity, "old examples that replay keeps")
    add_count(parser, "--replay-frequency", default.replay_frequency, "replay every N-th update")


def add_count(parser: argparse.ArgumentParser, flag: str, default: int, help: str) -> None:
    parser.add_argument(
        flag, type=int, default=default, metavar="N", help=f"{help} (default: {default})"
    )
