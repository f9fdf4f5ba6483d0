"""`pybench chain`: adapt to one device after another, and release while the gate allows."""

import argparse
from pathlib import Path

from pybench.analysis.chain_sweep import ChainSweep
from pybench.analysis.drift import drifts, versions
from pybench.cli import options
from pybench.cli.console import check_writable, say, say_table, write_file
from pybench.decision.chain import Chain, run_chain
from pybench.decision.explanation import THRESHOLD_CAVEAT
from pybench.decision.gate import RULE, RULES, rule_named
from pybench.errors import check_count
from pybench.formats.bench_files import write_receipt
from pybench.formats.result_tables import chain_sweep_csv, errors_csv
from pybench.maths.recipes import DEFAULT_SEED, MAX_UPDATES, Settings
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks.built_in import DRIFTING_DEVICES
from pybench.wording import listing, plural, write_number


def register(commands: options.Commands) -> None:
    summary = "adapt to one device after another, and release while the gate allows"
    parser = commands.add_parser("chain", help=summary, description=summary)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="made if missing")
    for flag, known, default in (
        ("--strategy", STRATEGIES, Settings().strategy),
        ("--rule", RULES, RULE.name),
    ):
        meaning = f"{', '.join(known)} (default: {default})"
        parser.add_argument(flag, default=default, metavar="NAME", help=meaning)
    which = parser.add_mutually_exclusive_group()
    meaning = f"decides the baseline and every draw (default: {DEFAULT_SEED})"
    which.add_argument("--seed", type=int, default=DEFAULT_SEED, metavar="N", help=meaning)
    meaning = "run seeds 1 to N instead, and write how far each chain got to seeds.csv"
    which.add_argument("--seeds", type=int, metavar="N", help=meaning)
    options.add_settings(parser, strength=True)
    options.add_scenario(parser, DRIFTING_DEVICES)
    parser.set_defaults(handler=_chain)


def _chain(arguments: argparse.Namespace) -> int:
    scenario, rule = options.scenario_of(arguments, DRIFTING_DEVICES), rule_named(arguments.rule)
    (settings,) = options.arms_of(arguments, [arguments.strategy])
    check_count("Update count", arguments.updates, 1, MAX_UPDATES)
    heading = f"{scenario} under {rule.name}, by {settings.name}. Development evidence."
    if arguments.seeds is None:
        chain = run_chain(scenario, settings, rule, arguments.seed, arguments.updates)
        _write_chain(chain, arguments.out, f"Seed {arguments.seed} of {heading}")
    else:
        sweep = ChainSweep(scenario, settings, arguments.seeds, rule, updates=arguments.updates)
        _write_sweep(
            sweep, arguments.out / "seeds.csv", f"Seeds 1 to {arguments.seeds} of {heading}"
        )
    return 0


def _write_chain(chain: Chain, folder: Path, heading: str) -> None:
    files = {
        f"{link.scenario.link}.receipt.json": write_receipt(receipt)
        for link in chain.links
        if (receipt := link.last_receipt)
    } | {"errors.csv": errors_csv(chain)}
    for name in files:
        check_writable(folder / name)
    for name, data in files.items():
        write_file(folder / name, data)
    say(heading)
    for link in chain.links:
        verdict = link.assess(link.candidate.parameters).explain()
        verdict = verdict.after_divergence(link.working.diverged_at)
        say(f"Link {link.scenario.link}: {verdict.headline}. {verdict.reason}")
    names = chain.first.scenario.task.names
    say()
    rows = ([each.name, each.status, *map(write_number, each.errors)] for each in versions(chain))
    say_table([["MSE", "", *names], *rows])
    say()
    for drift in drifts(chain):
        say(f"Drift of {names[drift.device]} under the model in service: {drift.now}")
    say(THRESHOLD_CAVEAT)
    say(f"Wrote to {folder}: {', '.join(files)}.")
    if stale := sorted(p.name for p in folder.glob("?.receipt.json") if p.name not in files):
        say(f"Note: the folder also holds {listing(stale)}, of another chain.")


def _write_sweep(sweep: ChainSweep, path: Path, heading: str) -> None:
    from tqdm import tqdm

    check_writable(path)
    with tqdm(total=len(sweep.seeds), unit="chain", delay=1, leave=False) as progress:
        while done := sweep.step():
            progress.update(done)
    write_file(path, chain_sweep_csv(sweep))
    say(heading)
    rows = [["releases made", "chains", "first device's median drift"]]
    for releases, count in enumerate(sweep.reached()):
        drift = sweep.median_drift(releases)
        rows.append([str(releases), f"{count:,}", "" if drift is None else write_number(drift)])
    say_table(rows)
    say(f"Wrote {plural(len(sweep.ends), 'row')} to {path}.")
