"""Flags that several commands share, so that each has one name and one meaning."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from msgspec.structs import replace

from pybench.analysis.plans import Plan
from pybench.cli.console import load
from pybench.codec import tables_of
from pybench.decision.task_rules import DATA_DEFAULTS, defaults_of
from pybench.errors import BenchError, check_count
from pybench.formats.bench_files import MAX_TASK_BYTES, read_task
from pybench.maths.recipes import DEFAULT_UPDATES, MAX_UPDATES, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.options import CAPACITY, OPTIONS, STRENGTH
from pybench.maths.tasks import DEFAULT_SCENARIO, SCENARIOS, Scenario, Table
from pybench.typed_numbers import read_decimal, read_decimals, read_wholes
from pybench.wording import listing

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[Any]
else:
    Commands = Any

T = TypeVar("T")

_UPDATES = "training steps for each candidate"


def add_command(
    commands: Commands, name: str, handler: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    """A command's parser. `handler` runs the command and returns the exit status."""
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    return parser


def add_scenario(parser: argparse.ArgumentParser, default: str = DEFAULT_SCENARIO) -> None:
    """The flags that choose a task. Each defaults to None; `default` is only shown in the help."""
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--scenario", metavar="NAME", help=f"{', '.join(SCENARIOS)} (default: {default})"
    )
    either.add_argument(
        "--task", type=Path, metavar="TASK.json", help="your own data, from pybench task"
    )
    parser.add_argument(
        "--task-frequency",
        type=_decimal,
        metavar="W",
        help="the new device answers sin(W*x) (default: as the scenario says)",
    )


def scenario_of(arguments: argparse.Namespace, default: str = DEFAULT_SCENARIO) -> Scenario:
    if arguments.task:
        if arguments.task_frequency is not None:
            raise BenchError("A task from data has no task frequency. Leave out --task-frequency.")
        return load_task(arguments.task)
    name = default if arguments.scenario is None else arguments.scenario
    return Scenario.named(name, arguments.task_frequency)


def load_task(path: Path) -> Scenario:
    return load(path, read_task, MAX_TASK_BYTES)


def add_settings(parser: argparse.ArgumentParser, *, strength: bool = False) -> None:
    """`--updates`, and a flag for each option of a strategy."""
    usual = _usual(DEFAULT_UPDATES, DATA_DEFAULTS.updates)
    parser.add_argument("--updates", type=int, metavar="N", help=f"{_UPDATES} (default: {usual})")
    for option in OPTIONS:
        if default := getattr(Settings(), option.field):
            usual = _usual(default, getattr(DATA_DEFAULTS.settings, option.field))
            meaning = f"{option.meaning} (default: {usual})"
            parser.add_argument(f"--{option.flag}", type=int, metavar="N", help=meaning)
        elif strength:
            meaning = f"{option.meaning} (default: the strategy's own)"
            parser.add_argument(f"--{option.flag}", type=_decimal, metavar="X", help=meaning)


def _usual(lesson: object, data: object) -> str:
    return f"{lesson}" if str(lesson) == str(data) else f"{lesson}; on a new task from data, {data}"


def updates_of(arguments: argparse.Namespace, scenario: Scenario) -> int:
    updates: int = defaults_of(scenario).updates if arguments.updates is None else arguments.updates
    check_count("--updates", updates, 1, MAX_UPDATES)
    return updates


def arms_of(
    arguments: argparse.Namespace, scenario: Scenario, strategies: Iterable[str]
) -> list[Settings]:
    """Each strategy, with the options that the flags give."""
    flagged = {field: getattr(arguments, field) for field in ("capacity", "replay_frequency")}
    given = {field: value for field, value in flagged.items() if value is not None}
    shared = replace(defaults_of(scenario).settings, **given)
    arms = [shared.under(strategy, arguments.strength) for strategy in dict.fromkeys(strategies)]
    if arguments.strength is not None and not any(STRENGTH in arm.options for arm in arms):
        takers = [name for name, method in STRATEGIES.items() if STRENGTH in method.options]
        raise BenchError(f"--strength is for {listing(takers)}.")
    return arms


def add_strategies(parser: argparse.ArgumentParser) -> None:
    meaning = f"any of {', '.join(STRATEGIES)} (default: {' '.join(CORE_STRATEGIES)})"
    parser.add_argument("--strategies", type=_words, nargs="+", metavar="NAME", help=meaning)


def add_plan(parser: argparse.ArgumentParser, default: Plan, *, seeds_required: bool) -> None:
    """The flags of a plan. Each defaults to None; `default` is only shown in the help."""
    seeds = "" if seeds_required else f" (default: {default.seeds})"
    parser.add_argument(
        "--seeds", type=int, required=seeds_required, metavar="N", help=f"how many seeds{seeds}"
    )
    for flag, value, meaning in (
        ("--first-seed", default.first_seed, "the seeds count up from here"),
        ("--updates", _usual(default.updates, DATA_DEFAULTS.updates), _UPDATES),
    ):
        parser.add_argument(flag, type=int, metavar="N", help=f"{meaning} (default: {value})")
    add_strategies(parser)
    for option in OPTIONS:
        values = " ".join(map(str, default.values(option))) or "each strategy's own"
        if option is CAPACITY:
            values = _usual(values, DATA_DEFAULTS.settings.capacity)
        parser.add_argument(
            f"--{option.plural.replace('_', '-')}",
            type=_numbers if option.whole else _decimals,
            nargs="+",
            metavar="N" if option.whole else "X",
            help=f"{option.meaning}: the values to try (default: {values})",
        )
    add_scenario(parser)


def plan_fields(arguments: argparse.Namespace) -> dict[str, Any]:
    """The fields of a plan that the user gave."""
    fields = {
        field: sum(value, ()) if isinstance(value, list) else value
        for field in Plan.__struct_fields__
        if (value := getattr(arguments, field, None)) is not None
    }
    if "scenario" in fields or arguments.task or arguments.task_frequency is not None:
        fields["scenario"] = scenario_of(arguments)
    return fields


def add_count(parser: argparse.ArgumentParser, flag: str, default: int, help: str) -> None:
    parser.add_argument(
        flag, type=int, default=default, metavar="N", help=f"{help} (default: {default})"
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _flag_type(read: Callable[[str, str], T]) -> Callable[[str], T]:
    """`read`, with its refusal in the form that argparse puts after the flag's name."""

    def convert(text: str) -> T:
        try:
            return read("It", text)
        except BenchError as error:
            raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None

    return convert


_decimal = _flag_type(read_decimal)
_decimals = _flag_type(read_decimals)
_numbers = _flag_type(read_wholes)


def tables_given(arguments: argparse.Namespace) -> list[Table]:
    """The table of --task, if that is given, for a checkpoint that names it."""
    return tables_of(arguments.task and load_task(arguments.task))
