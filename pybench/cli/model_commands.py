"""The commands for ONNX models: `contract`, `gate`, `release`, `rollback` and `status`."""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from pybench.cli import flags
from pybench.cli.console import say, say_table, write_file
from pybench.cli.table_flags import FLAGS, add_table_flags, naming_flags, table_choices
from pybench.codec import to_builtins
from pybench.decision.contract_wording import describe_contract
from pybench.decision.contracts import METRIC_TITLES
from pybench.decision.model_records import ModelReceipt, SavedModel
from pybench.errors import BenchError
from pybench.formats.contract_files import write_contract
from pybench.formats.disk import naming
from pybench.formats.model_receipt_files import write_model_receipt
from pybench.models.drafting import DraftChoices, draft_contract
from pybench.models.measuring import open_table, read_through, relative_path
from pybench.models.model_experiment import ModelExperiment, NotReleased
from pybench.models.model_workspace import ModelWorkspace, gate_models
from pybench.models.recomputing import digest_of, find_model, is_model_path
from pybench.models.summary import as_markdown, cautions, summarise
from pybench.wording import plural

_GATE_FLAGS = ("contract", "markdown", "workspace", "reason", "experiment")
_CHECKPOINT_FLAGS = ("suite", "scenario", "task", "task_frequency", "order", "baseline_order")
_DRAFT = (
    b"# A draft. Check the columns, the groups and the limits before you look at any result.\n"
    b"# For a model with one matrix input, list the inputs in the order in which it was trained.\n"
)
_SHOWN_EVENTS = 10


def add_contract(commands: flags.Commands) -> None:
    summary = "draft a contract for two ONNX models from a table of cases"
    parser = flags.add_command(commands, "contract", _contract, summary)
    parser.add_argument("table", type=Path, help="a CSV file or a workbook, with headings")
    parser.add_argument("--out", type=Path, metavar="FILE.toml", help="default: print it")
    proposed = parser.add_argument_group("what the draft says (default: proposed from the table)")
    proposed.add_argument("--name", help="the contract's name")
    proposed.add_argument("--group", metavar="COL", help="the column that names each case's group")
    proposed.add_argument("--target", metavar="COL", help="the column of right answers")
    proposed.add_argument("--inputs", nargs="+", default=(), metavar="COL", help="in order")
    meaning = "the groups that must improve; the others are kept"
    proposed.add_argument("--improve", nargs="+", default=(), metavar="GROUP", help=meaning)
    proposed.add_argument("--metric", choices=METRIC_TITLES)
    add_table_flags(parser)


@naming_flags()
def _contract(arguments: argparse.Namespace) -> int:
    if arguments.out and arguments.out.is_file():
        raise BenchError(f"{arguments.out} exists, and may hold your edits. Give another name.")
    given = DraftChoices(
        arguments.name or arguments.table.stem,
        arguments.group,
        arguments.target,
        tuple(arguments.inputs),
        tuple(arguments.improve),
        arguments.metric,
    )
    expected = [name for name in (given.group, given.target, *given.inputs) if name]
    table = open_table(arguments.table, expected, Path(), table_choices(arguments))
    with naming(arguments.table):
        contract = read_through(table, draft_contract(table, given))
    data = _DRAFT + write_contract(contract)
    if arguments.out is None:
        _print_utf8(data)
        return 0
    write_file(arguments.out, data)
    say(f"Wrote a draft to {arguments.out}. Check it before you run the gate.")
    if cases := contract.cases:
        inputs = plural(len(cases.inputs), "input")
        say(f"The groups are in {cases.group}, and the targets in {cases.target}; {inputs}.")
    for line in describe_contract(contract):
        say(line)
    return 0


def add_gate_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for two ONNX models")
    group.add_argument("--contract", type=Path, metavar="FILE.toml", help="see pybench contract")
    group.add_argument("--cases", type=Path, metavar="TABLE", help="a CSV file or a workbook")
    meaning = "print a summary for a pull request"
    group.add_argument("--markdown", action="store_true", default=None, help=meaning)
    meaning = "keep the record here; the first gate declares the baseline and the contract"
    group.add_argument("--workspace", type=Path, metavar="FILE", help=meaning)
    group.add_argument("--reason", metavar="TEXT", help="why the contract has a new version")
    _add_experiment(group)
    add_table_flags(parser)


def is_for_models(arguments: argparse.Namespace) -> bool:
    """Whether `gate` was given ONNX files. Their flags are refused beside checkpoints."""
    if arguments.cases or is_model_path(arguments.baseline) or is_model_path(arguments.candidate):
        return True
    _refuse_flags(arguments, _GATE_FLAGS, "is only for ONNX models, with --cases")
    _refuse_flags(arguments, () if arguments.suite else FLAGS, "needs --suite or --cases")
    return False


def _refuse_flags(arguments: argparse.Namespace, names: Iterable[str], why: str) -> None:
    for name in names:
        if getattr(arguments, name) is not None:
            raise BenchError(f"--{name.replace('_', '-')} {why}.")


@naming_flags()
def gate_saved_models(arguments: argparse.Namespace) -> int:
    _check_gate_flags(arguments)
    given = arguments.baseline, arguments.candidate, arguments.contract, arguments.cases
    if arguments.workspace:
        workspace = ModelWorkspace(arguments.workspace, arguments.experiment)
        reason = arguments.reason or ""
        receipt = workspace.gate(*given, reason=reason, choices=table_choices(arguments))
        receipt = _seen_from_here(receipt, workspace.folder)
        _warn_of_gaps(workspace)
    else:
        receipt = gate_models(*given, choices=table_choices(arguments))
    if arguments.json:
        print(json.dumps(json.loads(write_model_receipt(receipt)), indent=2))
        for note in cautions(receipt):
            say(f"Note: {note}", sys.stderr)
    elif arguments.markdown:
        _print_utf8(f"{as_markdown(receipt)}\n".encode())
    else:
        show_model_receipt(receipt)
        if arguments.workspace:
            say(f"Receipt {receipt.id} is in {arguments.workspace}. The active model is unchanged.")
    return 0 if receipt.eligible else 1


def _check_gate_flags(arguments: argparse.Namespace) -> None:
    if not (arguments.contract and arguments.cases):
        raise BenchError(
            "The gate for ONNX models needs --contract FILE.toml and --cases TABLE. "
            "pybench contract TABLE drafts a contract."
        )
    _refuse_flags(arguments, _CHECKPOINT_FLAGS, "is for checkpoints, not ONNX models")
    if not arguments.workspace:
        _refuse_flags(arguments, ("reason", "experiment"), "needs --workspace")
    if arguments.json and arguments.markdown:
        raise BenchError("Give --json or --markdown, not both.")


def show_model_receipt(receipt: ModelReceipt) -> None:
    summary = summarise(receipt)
    say(f"{summary.headline}. {summary.reason}")
    for title, rows in summary.tables:
        say()
        say(f"{title}:")
        say_table([["", *row] for row in rows])
    say()
    for note in summary.notes:
        say(note)


def _seen_from_here(receipt: ModelReceipt, folder: Path) -> ModelReceipt:
    """`receipt` with paths from the current folder, in place of those from `folder`."""
    moved = {
        field: replace(part, path=relative_path(folder / part.path, Path()))
        for field in ("baseline", "candidate", "cases")
        if (part := getattr(receipt, field)).path
    }
    return replace(receipt, **moved)


def _print_utf8(data: bytes) -> None:
    """Print what is meant for a file or a web page, whatever the console's encoding is."""
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.flush()


def add_release(commands: flags.Commands) -> None:
    summary = "run an eligible receipt's ONNX files again, and make its candidate the active model"
    parser = flags.add_command(commands, "release", _release, summary)
    _add_workspace(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--receipt", metavar="ID", help="default: the last one")
    meaning = "take the last receipt for this file"
    which.add_argument("--candidate", type=Path, metavar="FILE.onnx", help=meaning)
    meaning = "where the models or the cases are now, if they were moved"
    parser.add_argument("--files", type=Path, nargs="+", default=[], metavar="FILE", help=meaning)


def _release(arguments: argparse.Namespace) -> int:
    workspace, receipt_id, files = _workspace(arguments), arguments.receipt, arguments.files
    if path := arguments.candidate:
        digest, frozen = digest_of(path), workspace.read().history.frozen
        gated = [each.id for each in frozen if each.candidate.sha256 == digest]
        if not gated:
            raise BenchError(f"No receipt is for {path} as it is now. Run the gate on it first.")
        receipt_id, files = gated[-1], [path, *files]
    try:
        receipt = workspace.release(receipt_id, files)
    except NotReleased as refusal:
        say(f"Not released. {refusal}")
        return 1
    say(f"Released {receipt.candidate}, in place of {receipt.baseline}.")
    say(f"Receipt {receipt.id} was recomputed from its files, and is eligible.")
    for line in (*receipt.contract.history(), *_failures(workspace.read())):
        say(line)
    _warn_of_gaps(workspace)
    return 0


def add_rollback(commands: flags.Commands) -> None:
    summary = "make the model before the last release active again; every record stays"
    _add_workspace(flags.add_command(commands, "rollback", _rollback, summary))


def _rollback(arguments: argparse.Namespace) -> int:
    workspace = _workspace(arguments)
    active = workspace.roll_back()
    say(f"Rolled back. The active model is {active}. {_whereabouts(active, workspace)}")
    _warn_of_gaps(workspace)
    return 0


def add_status(commands: flags.Commands) -> None:
    summary = "name a workspace's active model, its contract and its last events"
    parser = flags.add_command(commands, "status", _status, summary)
    _add_workspace(parser)
    parser.add_argument("--json", action="store_true", help="print the state for a script")


def _status(arguments: argparse.Namespace) -> int:
    workspace = _workspace(arguments)
    experiment = workspace.read()
    history, active = experiment.history, experiment.active
    _warn_of_gaps(workspace)
    if arguments.json:
        path = find_model(active, workspace.folder)
        state = {
            "experiment": experiment.id,
            "active": replace(active, path=path and relative_path(path, Path())),
            "receipt": history.released.id if history.released else None,
            "contract": experiment.contract,
            "results": len(history.receipts),
        }
        print(json.dumps(to_builtins(state), indent=2))
        return 0
    origin = f"released on receipt {history.released.id}" if history.released else ""
    say(f"The active model is {active}, {origin or 'the declared baseline'}.")
    say(_whereabouts(active, workspace))
    say(f"Contract {experiment.contract.title}; {plural(len(history.receipts), 'result')} shown.")
    for line in (*experiment.contract.history(), *_failures(experiment)):
        say(line)
    say()
    events = history.events[-_SHOWN_EVENTS:]
    say_table([[str(e.number), f"{e.time:%Y-%m-%d}", *experiment.narrate(e)] for e in events])
    return 0


def _failures(experiment: ModelExperiment) -> list[str]:
    return [
        f"The active model failed receipt {each.id}, on {each.cases.label} under "
        f"{each.contract.title}."
        for each in experiment.failures_of(experiment.active)
        if each.baseline.sha256 != each.candidate.sha256
    ]


def _whereabouts(model: SavedModel, workspace: ModelWorkspace) -> str:
    if path := find_model(model, workspace.folder):
        return f"Its file is {relative_path(path, Path())}."
    return f"No file with its digest is at or beside {model.path}."


def _warn_of_gaps(workspace: ModelWorkspace) -> None:
    for gap in workspace.gaps:
        say(f"Warning: {gap}", sys.stderr)


def _add_workspace(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument("file", type=Path, nargs="?", metavar="WORKSPACE")
    either.add_argument("--workspace", type=Path, metavar="FILE", help="the same, as gate has it")
    _add_experiment(parser)


def _add_experiment(parser: "argparse._ActionsContainer") -> None:
    meaning = "which experiment, if the workspace holds several"
    parser.add_argument("--experiment", metavar="ID", help=meaning)


def _workspace(arguments: argparse.Namespace) -> ModelWorkspace:
    return ModelWorkspace(arguments.file or arguments.workspace, arguments.experiment)
