"""`pybench run`: one experiment under several strategies, written as files."""

import argparse
from pathlib import Path

from pybench.analysis.diagnosis import weak_baseline
from pybench.cli import options
from pybench.cli.console import check_writable, say, say_table, write_file
from pybench.decision.explanation import THRESHOLD_CAVEAT
from pybench.decision.workspace import Workspace
from pybench.errors import check_count
from pybench.evidence.exposure import public_cases
from pybench.formats.bench_files import write_receipt
from pybench.importers.checkpoints import write_checkpoint
from pybench.maths.recipes import DEFAULT_SEED, MAX_UPDATES
from pybench.maths.strategies import CORE_STRATEGIES
from pybench.wording import write_number


def register(commands: options.Commands) -> None:
    summary = "train a baseline and a candidate of each strategy, and write their receipts"
    parser = commands.add_parser("run", help=summary, description=summary)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="made if missing")
    options.add_count(parser, "--seed", DEFAULT_SEED, "decides the baseline and every draw")
    options.add_strategies(parser)
    options.add_settings(parser, strength=True)
    options.add_scenario(parser)
    parser.set_defaults(handler=_run)


def _run(arguments: argparse.Namespace) -> int:
    scenario, folder = options.scenario_of(arguments), arguments.out
    check_count("Update count", arguments.updates, 1, MAX_UPDATES)
    arms = options.arms_of(arguments, sum(arguments.strategies or (), ()) or CORE_STRATEGIES)
    experiment = Workspace().train_baseline(scenario, arguments.seed)
    files = {"baseline.json": write_checkpoint(experiment.baseline, scenario)}
    rows = [["strategy", "old MSE", "new MSE", "regression", "improvement", "verdict"]]
    for settings in arms:
        outcome = experiment.run_from_baseline(settings, arguments.updates)
        receipt = experiment.gate(outcome.model)
        files[f"{settings.strategy}.json"] = write_checkpoint(outcome.model, scenario)
        if outcome.diverged_at is None:  # a run that diverged cannot be frozen
            files[f"{settings.strategy}.receipt.json"] = write_receipt(receipt)
        verdict = receipt.explain().after_divergence(outcome.diverged_at)
        scores = map(write_number, (receipt.candidate.old_mse, receipt.candidate.new_mse))
        changes = verdict.retention.value, verdict.improvement.value
        rows.append([settings.strategy, *scores, *changes, verdict.headline])
    for name in files:
        check_writable(folder / name)
    for name, data in files.items():
        write_file(folder / name, data)
    cases = public_cases(scenario.task)
    say(f"Seed {arguments.seed} of {scenario}. Development evidence, from {cases}.")
    say_table(rows)
    if warning := weak_baseline(scenario, experiment.baseline.parameters):
        say(warning)
    say(THRESHOLD_CAVEAT)
    say(f"Wrote to {folder}: {', '.join(files)}.")
    return 0
