"""`pybench model`: write a model that takes and gives the user's own units."""

import argparse
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from pybench.cli import options
from pybench.cli.console import load, say, write_file
from pybench.decision.models import Model
from pybench.errors import BenchError
from pybench.evidence.verify import verify
from pybench.formats import documents
from pybench.formats.bench_files import read_receipt
from pybench.formats.model_export import write_model
from pybench.importers.checkpoints import read_checkpoint
from pybench.maths.tasks import Scenario


def register(commands: options.Commands) -> None:
    summary = "write a model for your own programs, in the units of its data"
    parser = commands.add_parser("model", help=summary, description=summary)
    parser.add_argument("file", type=Path, help="a checkpoint, or a receipt for what it selects")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help=".py or .safetensors"
    )
    options.add_scenario(parser, "what the file states")
    parser.set_defaults(handler=_model)


def _model(arguments: argparse.Namespace) -> int:
    path, out = arguments.file, arguments.out
    if (suffix := out.suffix.lower()) not in (".py", ".safetensors"):
        raise BenchError(f"--out is {out}, but must end in .py or .safetensors.")
    if out.resolve() == path.resolve():
        raise BenchError("--out would overwrite the checkpoint. Give another name.")
    model, scenario, what = load(path, partial(_read, name=path.name))
    if arguments.task or arguments.scenario or arguments.task_frequency:
        given = options.scenario_of(arguments)
        if scenario and scenario.first_link.key != given.key:
            raise BenchError(f"{path} is for {scenario}, not for {given}.")
        scenario = replace(given, link=scenario.link if scenario else given.links)
    if not (scenario and scenario.has_data):
        raise BenchError(f"{path} does not hold its task. Give --task or --scenario.")
    write_file(out, write_model(model, scenario, "py" if suffix == ".py" else "safetensors"))
    x, y = scenario.task.x_axis, scenario.task.y_axis
    say(f"Wrote {what} to {out}. It takes {x.label} and gives {y.label}.")
    return 0


def _read(data: bytes, name: str) -> tuple[Model, Scenario | None, str]:
    if documents.format_of(data) != "pybench-receipt":
        model = read_checkpoint(data, name)
        return model, model.imported.scenario if model.imported else None, model.label
    receipt = read_receipt(data)
    if verify(receipt):
        raise BenchError("The receipt does not recompute. See pybench verify.")
    if receipt.eligible:
        return receipt.candidate.model, receipt.scenario, "the candidate"
    return (
        receipt.baseline.model,
        receipt.scenario,
        "the baseline, which the receipt selects,",
    )
