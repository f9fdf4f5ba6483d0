"""The commands that write a suite or an exported model: `suite` and `model`."""

import argparse
import secrets
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from msgspec.structs import replace

from pybench.cli import flags
from pybench.cli.console import load, say, write_file
from pybench.cli.task_command import check_not_input
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.decision.suites import DEFAULT_CELLS, fresh_suite, sealed_suite
from pybench.errors import BenchError
from pybench.evidence.verify import verify
from pybench.formats import documents
from pybench.formats.bench_files import read_receipt
from pybench.formats.file_names import module_name
from pybench.formats.model_export import write_model
from pybench.formats.suite_files import write_suite
from pybench.importers.checkpoints import read_checkpoint
from pybench.maths.draws import MAX_SEED

Form = TypeVar("Form", bound=str)

_SUITE_FORMS: tuple[Literal["json", "csv"], ...] = ("json", "csv")
_MODEL_FORMS: tuple[Literal["py", "safetensors"], ...] = ("py", "safetensors")


def add_suite(commands: flags.Commands) -> None:
    summary = "draw a fresh evaluation suite, or write out the sealed rows of a task from data"
    parser = flags.add_command(commands, "suite", _suite, summary)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".json or .csv")
    parser.add_argument("--seed", type=int, metavar="N", help="decides the draw (default: random)")
    flags.add_count(parser, "--cells", DEFAULT_CELLS, "cases per device, one in each equal cell")
    flags.add_scenario(parser)


def _suite(arguments: argparse.Namespace) -> int:
    path, form = arguments.out, _form_of(arguments.out, _SUITE_FORMS)
    scenario = flags.scenario_of(arguments)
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
    write_file(path, write_suite(suite, form))
    say(f"Wrote {len(suite.all_cases()):,} cases for {suite.scenario} to {path}.")
    say(advice)
    return 0


def add_model(commands: flags.Commands) -> None:
    summary = "write a model for your own programs, in the units of its data"
    parser = flags.add_command(commands, "model", _model, summary)
    parser.add_argument("file", type=Path, help="a checkpoint, or a receipt for what it selects")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help=".py or .safetensors"
    )
    flags.add_scenario(parser, "what the file states")


def _model(arguments: argparse.Namespace) -> int:
    path, out = arguments.file, arguments.out
    form = _form_of(out, _MODEL_FORMS)
    check_not_input(out, [path], "the checkpoint")
    model, receipt = load(path, partial(_read_model, name=path.name))
    scenario = receipt.scenario if receipt else model.imported and model.imported.scenario
    if arguments.task or arguments.scenario or arguments.task_frequency:
        given = flags.scenario_of(arguments)
        if scenario and scenario.first_link.key != given.key:
            raise BenchError(f"{path} is for {scenario}, not for {given}.")
        scenario = replace(given, link=scenario.link if scenario else given.links)
    if not (scenario and scenario.has_data):
        raise BenchError(f"{path} does not hold its task. Give --task or --scenario.")
    write_file(out, write_model(model, scenario, form, receipt=receipt))
    x, y = scenario.task.x_axis, scenario.task.y_axis
    what = model.label
    if receipt:
        what = "the candidate" if receipt.eligible else "the baseline, which the receipt selects,"
    say(f"Wrote {what} to {out}. It takes {x.label} and gives {y.label}.")
    if form == "py" and out.name != (importable := f"{module_name(out.stem)}.py"):
        say(f"To import it in Python, rename it {importable}.")
    return 0


def _read_model(data: bytes, name: str) -> tuple[Model, Receipt | None]:
    if documents.format_of(data) != "pybench-receipt":
        return read_checkpoint(data, name), None
    receipt = read_receipt(data)
    if verify(receipt):
        raise BenchError("The receipt does not recompute. See pybench verify.")
    return (receipt.candidate if receipt.eligible else receipt.baseline).model, receipt


def _form_of(out: Path, forms: Sequence[Form]) -> Form:
    """The one of `forms` that the extension of `out` names."""
    for form in forms:
        if out.suffix.lower() == f".{form}":
            return form
    raise BenchError(f"--out is {out}, but must end in .{' or .'.join(forms)}.")
