"""The commands that train models: `run`, `sweep` and `chain`."""

import argparse
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from tqdm import tqdm

from pybench.analysis.chain_sweep import ChainSweep
from pybench.analysis.diagnosis import disagreement, weak_baseline
from pybench.analysis.drift import drifts, versions
from pybench.analysis.plans import Plan
from pybench.analysis.sweep import ArmSummary, Sweep, SweptRun, seeds_not_passed, write_medians
from pybench.cli import flags
from pybench.cli.console import (
    INTERRUPTED,
    check_writable,
    say,
    say_table,
    write_file,
    write_folder,
)
from pybench.cli.task_terms import show_contract
from pybench.decision.chain import Chain, run_chain
from pybench.decision.explanation import caveats_of
from pybench.decision.gauge import Gauge
from pybench.decision.rules import RULE, RULES, Rule, rule_named
from pybench.decision.task_rules import rule_of
from pybench.decision.workspace import Workspace
from pybench.evidence.exposure import public_cases
from pybench.formats.bench_files import write_receipt
from pybench.formats.checkpoint_files import write_checkpoint
from pybench.formats.result_tables import chain_sweep_csv, errors_csv, sweep_csv
from pybench.maths.recipes import DEFAULT_SEED, Settings
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.tasks import DEVICES, Scenario
from pybench.maths.tasks.built_in import DRIFTING_DEVICES
from pybench.wording import listing, plural, write_number

_STEP_SECONDS = 0.2


def add_run(commands: flags.Commands) -> None:
    summary = "train a baseline and a candidate of each strategy, and write their receipts"
    parser = flags.add_command(commands, "run", _run, summary)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="made if missing")
    flags.add_count(parser, "--seed", DEFAULT_SEED, "decides the baseline and every draw")
    flags.add_strategies(parser)
    flags.add_settings(parser, strength=True)
    flags.add_scenario(parser)


def _run(arguments: argparse.Namespace) -> int:
    scenario, folder = flags.scenario_of(arguments), arguments.out
    updates = flags.updates_of(arguments, scenario)
    strategies = sum(arguments.strategies or (), ()) or CORE_STRATEGIES
    arms = flags.arms_of(arguments, scenario, strategies)
    experiment = Workspace().train_baseline(scenario, arguments.seed)
    gauge = Gauge.of(scenario, experiment.rule)
    errors = [gauge.label(f"{device} {gauge.name}") for device in DEVICES]
    files = {"baseline.json": write_checkpoint(experiment.baseline, scenario)}
    rows = [["strategy", *errors, "old rise", "improvement", "verdict"]]
    over_ceiling = []
    for settings in arms:
        outcome = experiment.run_from_baseline(settings, updates)
        receipt = experiment.gate(outcome.model)
        files[f"{settings.strategy}.json"] = write_checkpoint(outcome.model, scenario)
        if outcome.diverged_at is None:  # a run that diverged cannot be frozen
            files[f"{settings.strategy}.receipt.json"] = write_receipt(receipt)
        verdict = receipt.explain().after_divergence(outcome.diverged_at)
        scores: Iterator[str] = map(write_number, msgspec.structs.astuple(receipt.candidate.scores))
        if gauge.declared:
            scores = (gauge.write(each.candidate) for each in receipt.groups or ())
        changes = verdict.retention.value, verdict.improvement.value
        rows.append([settings.strategy, *scores, *changes, verdict.headline])
        over_ceiling += [
            f"{settings.strategy} is over a ceiling. {line.sentence}."
            for line in verdict.conditions
            if line.kind == "ceiling" and not line.passed
        ]
    write_folder(folder, files)
    cases = public_cases(scenario.task)
    say(f"Seed {arguments.seed} of {scenario}. Development evidence, from {cases}.")
    say_table(rows)
    for line in over_ceiling:  # no column of the table shows this cause
        say(line)
    if warning := weak_baseline(scenario, experiment.baseline.parameters):
        say(warning)
    _show_terms(scenario, experiment.rule)
    say(f"Wrote to {folder}: {', '.join(files)}.")
    return 0


def _show_terms(scenario: Scenario, rule: Rule) -> None:
    """What stands beside any table of verdicts."""
    if warning := disagreement(scenario):
        say(warning)
    show_contract(scenario, rule)
    for caveat in caveats_of(rule):
        say(caveat)


def add_sweep(commands: flags.Commands) -> None:
    summary = "run many seeds under each strategy, and write one row for every run"
    parser = flags.add_command(commands, "sweep", _sweep, summary)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv", help="the table")
    flags.add_plan(parser, Plan(seeds=1), seeds_required=True)


def _sweep(arguments: argparse.Namespace) -> int:
    plan = Plan(**flags.plan_fields(arguments))
    check_writable(arguments.out, "pybench-sweep")
    sweep = Sweep(plan)
    with _ctrl_c_noted() as cancelled:
        last = plan.first_seed + plan.seeds - 1
        seeds = f"seeds {plan.first_seed} to {last}" if plan.seeds > 1 else f"seed {last}"
        say(
            f"Plan: {plural(plan.runs, 'run')} on {plan.scenario}: {seeds}, "
            f"{plural(plan.updates, 'training step')}, "
            f"under {'; '.join(arm.name for arm in plan.arms)}."
        )
        with tqdm(total=plan.runs, unit="run") as progress:
            while not sweep.finished and not cancelled.is_set():
                progress.update(sweep.work_for(_STEP_SECONDS))
        write_file(arguments.out, sweep_csv(sweep))
    header = ["setting", "eligible", "failed", "diverged", "cancelled", "share", "95% interval"]
    header += [sweep.gauge.label(f"median {each}") for each in ("old rise", "improvement")]
    found = zip(sweep.summary(), sweep.runs_by_arm(), strict=True)
    say_table([header, *(_summary_row(arm, runs, sweep.gauge) for arm, runs in found)])
    for arm, runs in zip(plan.arms, sweep.runs_by_arm(), strict=True):
        if seeds := seeds_not_passed(runs):
            say(f"Seeds under {arm.name} that {seeds}.")
    if plan.scenario.data:
        _show_terms(plan.scenario, plan.rule or RULE)
    cases = public_cases(plan.scenario.task)
    say(f"Development evidence, from {cases}. Shares are of the runs that ran.")
    say(f"Wrote {plural(plan.runs, 'row')} to {arguments.out}.")
    return 0 if sweep.finished else INTERRUPTED


@contextmanager
def _ctrl_c_noted() -> Iterator[threading.Event]:
    """Make Ctrl-C set a flag, so that it interrupts neither a step nor the writing of the file."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # only that one gets signals
        yield pressed
        return
    earlier = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, earlier)


def _summary_row(arm: ArmSummary, runs: list[SweptRun], gauge: Gauge) -> list[str]:
    return [
        arm.settings.name,
        *(f"{count:,}" for count in (arm.eligible, arm.failed, arm.diverged, arm.cancelled)),
        "" if arm.share is None else f"{arm.share:.1%}",
        " to ".join(f"{end:.1%}" for end in arm.interval or ()),
        *write_medians(arm, runs, gauge),
    ]


def add_chain(commands: flags.Commands) -> None:
    summary = "adapt to one device after another, and release while the gate allows"
    parser = flags.add_command(commands, "chain", _chain, summary)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="made if missing")
    meaning = f"{', '.join(STRATEGIES)} (default: {Settings().strategy})"
    parser.add_argument("--strategy", default=Settings().strategy, metavar="NAME", help=meaning)
    meaning = f"{', '.join(RULES)} (default: what the task file states, else {RULE.name})"
    parser.add_argument("--rule", metavar="NAME", help=meaning)
    which = parser.add_mutually_exclusive_group()
    meaning = f"decides the baseline and every draw (default: {DEFAULT_SEED})"
    which.add_argument("--seed", type=int, default=DEFAULT_SEED, metavar="N", help=meaning)
    meaning = "run seeds 1 to N instead, and write how far each chain got to seeds.csv"
    which.add_argument("--seeds", type=int, metavar="N", help=meaning)
    flags.add_settings(parser, strength=True)
    flags.add_scenario(parser, DRIFTING_DEVICES)


def _chain(arguments: argparse.Namespace) -> int:
    scenario = flags.scenario_of(arguments, DRIFTING_DEVICES)
    rule = rule_of(scenario) if arguments.rule is None else rule_named(arguments.rule)
    if (own := rule_of(scenario)).contract and rule != own:
        say(f"Note: --rule sets aside the task's contract, {own.title}.")
    (settings,) = flags.arms_of(arguments, scenario, [arguments.strategy])
    updates = flags.updates_of(arguments, scenario)
    heading = f"{scenario} under {rule.title}, by {settings.name}. Development evidence."
    if arguments.seeds is None:
        chain = run_chain(scenario, settings, rule, arguments.seed, updates)
        _write_chain(chain, arguments.out, f"Seed {arguments.seed} of {heading}")
    else:
        sweep = ChainSweep(scenario, settings, arguments.seeds, rule, updates=updates)
        _write_chain_sweep(
            sweep, arguments.out / "seeds.csv", f"Seeds 1 to {arguments.seeds} of {heading}"
        )
    return 0


def _write_chain(chain: Chain, folder: Path, heading: str) -> None:
    files = {
        f"{link.scenario.link}.receipt.json": write_receipt(receipt)
        for link in chain.links
        if (receipt := link.last_receipt)
    } | {"errors.csv": errors_csv(chain)}
    write_folder(folder, files)
    say(heading)
    for link in chain.links:
        verdict = link.assess(link.candidate.parameters).explain()
        verdict = verdict.after_divergence(link.working.diverged_at)
        say(f"Link {link.scenario.link}: {verdict.headline}. {verdict.reason}")
    names = chain.first.scenario.task.names
    say()
    gauge = Gauge.of(chain.first.scenario, chain.first.rule)
    rows = ([each.name, each.status, *map(gauge.write, each.errors)] for each in versions(chain))
    say_table([[gauge.label(gauge.name), "", *names], *rows])
    say()
    for drift in drifts(chain):
        say(f"Drift of {names[drift.device]} under the model in service: {drift.now}")
    _show_terms(chain.current.scenario, chain.first.rule)
    say(f"Wrote to {folder}: {', '.join(files)}.")
    if stale := sorted(p.name for p in folder.glob("?.receipt.json") if p.name not in files):
        say(f"Note: the folder also holds {listing(stale)}, of another chain.")


def _write_chain_sweep(sweep: ChainSweep, path: Path, heading: str) -> None:
    check_writable(path, "pybench-chain-sweep")
    with tqdm(total=len(sweep.seeds), unit="chain", delay=1, leave=False) as progress:
        while done := sweep.step():
            progress.update(done)
    write_file(path, chain_sweep_csv(sweep))
    say(heading)
    rows = [["releases made", "chains", sweep.gauge.label("first device's median drift")]]
    for releases, count in enumerate(sweep.reached()):
        drift = sweep.median_drift(releases)
        rows.append(
            [str(releases), f"{count:,}", "" if drift is None else sweep.gauge.write(drift)]
        )
    say_table(rows)
    say(f"Wrote {plural(len(sweep.ends), 'row')} to {path}.")
