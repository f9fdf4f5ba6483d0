"""`pybench verify`: recompute a record, and say what that does and does not show."""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path

from tqdm import tqdm

from pybench.classroom.project.submission import SubmissionHeader, claims_of, project_of
from pybench.cli import flags
from pybench.cli.console import load, say
from pybench.cli.gate_commands import show_receipt
from pybench.cli.verify_saved_models import ModelChecks, verify_model_receipt
from pybench.decision.chain import Chain
from pybench.decision.entries import Setup
from pybench.decision.findings import Finding, differences
from pybench.decision.model_records import ModelReceipt
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt, recompute
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import merge
from pybench.evidence.verify import Reproduction, reproduce, verify, verify_chain
from pybench.formats import documents
from pybench.formats.bench_files import read_receipt
from pybench.formats.model_receipt_files import MODEL_RECEIPT
from pybench.formats.workspace_files import entries_of, load_fields
from pybench.importers.checkpoints import read_checkpoint
from pybench.maths.tasks import Table
from pybench.record import Entry
from pybench.wording import plural

_HISTORIES = ("pybench-workspace", "pybench-submission")

Models = list[tuple[str, Model]]


def add_verify(commands: flags.Commands) -> None:
    summary = "recompute a receipt, a chain of receipts, a workspace or a submission"
    parser = flags.add_command(commands, "verify", _verify, summary)
    meaning = "one file; or a chain, as several receipts or their folder; or a record of ONNX "
    meaning += "models, followed by any of their files that were moved"
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=meaning)
    parser.add_argument(
        "--reproduce",
        action="store_true",
        help="also retrain each model from its recipe; FILE may then be a checkpoint",
    )
    parser.add_argument(
        "--task", type=Path, metavar="TASK.json", help="the data that a checkpoint was trained on"
    )


def _verify(arguments: argparse.Namespace) -> int:
    (path, *others), retrain = arguments.files, arguments.reproduce
    if others and not load(path, _names_its_files):
        return _verify_chain(arguments.files, retrain)
    if chain := sorted(path.glob("[1-9].receipt.json")):
        return _verify_chain(chain, retrain)
    if path.is_dir():
        raise BenchError(f"The folder {path} holds no chain (1.receipt.json…). Name a file in it.")
    tables = flags.tables_given(arguments)
    record = load(path, partial(_read, name=path.name, retrain=retrain, tables=tables))
    if isinstance(record, Model):
        if record.recipe and not record.recipe.scenario.has_data:
            task = record.recipe.scenario
            raise BenchError(f"{path} was trained on {task}. Give that task's file as --task.")
        result = reproduce(record)
        say(result.summary)
        say("Not checked: the scores that the file claims. pybench gate recomputes them.")
        return 0 if result.status == "reproduced" else 1
    if isinstance(record, Receipt):
        return _verify_receipt(record, retrain)
    if isinstance(record, ModelReceipt):
        return verify_model_receipt(record, path, others)
    return _verify_history(*record, retrain, path, others)


def _names_its_files(data: bytes) -> bool:
    return documents.format_of(data) in (MODEL_RECEIPT, "pybench-workspace")


def _read(
    data: bytes, name: str, retrain: bool, tables: list[Table]
) -> Model | Receipt | ModelReceipt | tuple[list[Entry], list[Finding], SubmissionHeader | None]:
    try:
        fields = load_fields(data, *_HISTORIES, "pybench-receipt", MODEL_RECEIPT)
    except BenchError:
        kind = documents.format_of(data)
        if retrain and kind in (None, "pybench-checkpoint"):
            return read_checkpoint(data, name, tables)
        if kind == "pybench-checkpoint":
            raise BenchError(
                "This is a checkpoint, which holds no verdict. "
                "Give it to pybench gate, or add --reproduce to retrain it."
            ) from None
        raise
    if fields["format"] in _HISTORIES:
        handed_in = fields["format"] == "pybench-submission"
        return *entries_of(fields), documents.convert(
            fields, SubmissionHeader
        ) if handed_in else None
    if fields["format"] == MODEL_RECEIPT:
        return documents.convert(fields, ModelReceipt)
    return documents.convert(fields, Receipt)


def _verify_receipt(receipt: Receipt, retrain: bool) -> int:
    results = _reproduce(_models_of(receipt)) if retrain else []
    status = _conclude(verify(receipt), results, "the receipt recomputes")
    say()
    say("Recomputed here from its arrays:")
    show_receipt(recompute(receipt))
    say()
    say("Checked: bounds, digests, the suite's identity, the rule, four scores and the verdict.")
    say(f"Not checked: {_training(retrain)}, or what had been seen of the suite before.")
    return status


def _verify_chain(paths: list[Path], retrain: bool) -> int:
    receipts = sorted((load(path, read_receipt) for path in paths), key=lambda r: r.scenario.link)
    if len(receipts) > 1 and receipts[0].scenario.link == receipts[-1].scenario.link:
        raise BenchError("These receipts are not the links of one chain. Verify each by itself.")
    models = [
        (f"{role} of link {receipt.scenario.link}", model)
        for receipt in receipts
        for role, model in _models_of(receipt)
    ]
    results = _reproduce(_distinct(models)) if retrain else []
    claim = "each receipt recomputes, and each link continues the one before"
    status = _conclude(verify_chain(receipts), results, claim)
    say()
    for receipt in receipts:
        verdict = recompute(receipt).explain()
        say(f"Link {receipt.scenario.link}: {verdict.headline}. {verdict.reason}")
    for line in receipts[-1].notes():
        say(line)
    say(f"Not checked: {_training(retrain)}, or whether the chain went on or was rolled back.")
    return status


def _models_of(receipt: Receipt) -> Models:
    earlier = receipt.lineage.served[:-1] if receipt.lineage else ()
    return [
        *((f"earlier model {number}", each.model) for number, each in enumerate(earlier, 1)),
        ("baseline", receipt.baseline),
        ("candidate", receipt.candidate),
    ]


def _verify_history(
    entries: list[Entry],
    invalid: list[Finding],
    header: SubmissionHeader | None,
    retrain: bool,
    path: Path,
    files: list[Path],
) -> int:
    workspace = Workspace()
    findings = invalid + merge(workspace, entries).findings
    if header:
        project, gaps = project_of(header, workspace)
        findings += differences("the submission", header.claims, claims_of(project), path="claims")
        findings += gaps
    saved_models = ModelChecks(workspace.store, path, files)
    findings += saved_models.findings()
    results = _reproduce(_models(workspace)) if retrain else []
    status = _conclude(findings, results, "every entry in the file is consistent")
    say()
    for experiment in workspace.experiments:
        chain = Chain(workspace, experiment)
        active = "a released candidate" if chain.standing else "the baseline"
        if chain.standing and experiment.scenario.links > 1:
            active = chain.release_names()[chain.standing[-1].id]
        say(
            f"Experiment {experiment.id} ({experiment.scenario}, seed "
            f"{experiment.history.setup.seed}): runs {len(experiment.runs)}, active model {active}."
        )
    saved_models.show()
    say(
        f"Checked: bounds, digests, trained baselines, the order of events, and each receipt "
        f"(entries {len(entries) + len(invalid):,}, "
        f"receipts that recompute {len(workspace.store.of(Receipt)) + saved_models.confirmed:,})."
    )
    say(f"Not checked: {_training(retrain)}, or any text, name or time in the file.")
    say("No check can show that a history is complete: whoever holds a file can cut or rebuild it.")
    return status


def _models(workspace: Workspace) -> Models:
    store = workspace.store
    models: Models = [(f"baseline of experiment {s.id}", s.baseline) for s in store.of(Setup)]
    for experiment in workspace.experiments:
        models += [
            (f"run {r.number} of experiment {experiment.id}", r.model) for r in experiment.runs
        ]
    for receipt in store.of(Receipt):
        models.append((f"baseline of receipt {receipt.id}", receipt.baseline))
        models.append((f"candidate of receipt {receipt.id}", receipt.candidate))
    return _distinct(models)


def _distinct(models: Models) -> Models:
    distinct: dict[object, tuple[str, Model]] = {}
    for name, model in models:
        distinct.setdefault((model.parameters, model.recipe), (name, model))
    return list(distinct.values())


def _reproduce(models: Models) -> list[tuple[str, Reproduction]]:
    progress = tqdm(models, unit="model", delay=1, leave=False, disable=None)
    return [(name, reproduce(model)) for name, model in progress]


def _conclude(findings: list[Finding], results: list[tuple[str, Reproduction]], claim: str) -> int:
    """Print the conclusion with every reason for it, and return the exit status."""
    counts: Counter[str] = Counter(result.status for _, result in results)
    problems = len(findings) + counts["differs"]
    if problems:
        say(f"Not confirmed: {plural(problems, 'finding')}.")
    else:
        say(f"Confirmed: {claim}.")
    for finding in findings:
        say(f"  {finding}")
    for name, result in results:
        if result.status != "reproduced" or len(results) <= 2:
            say(f"  {name}: {result.summary}")
    if results:
        statuses = ("reproduced", "differs", "no recipe")
        say(f"Retraining: {', '.join(f'{status} {counts[status]:,}' for status in statuses)}.")
    return 1 if problems else 0


def _training(retrain: bool) -> str:
    if retrain:
        return "who ran the training, when, whether other runs were tried"
    return "that the stated training happened (--reproduce retrains)"
