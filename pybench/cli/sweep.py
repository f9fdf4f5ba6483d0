"""`pybench sweep`: declare a plan, run every seed, and report every run."""

import argparse
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pybench.analysis.sweep import ArmSummary, Plan, Sweep, SweptRun
from pybench.analysis.sweep_text import seeds_not_passed, write_medians
from pybench.cli import options
from pybench.cli.console import INTERRUPTED, check_writable, say, say_table, write_file
from pybench.evidence.exposure import public_cases
from pybench.formats.result_tables import sweep_csv
from pybench.wording import plural

_STEP_SECONDS = 0.2


def register(commands: options.Commands) -> None:
    summary = "run many seeds under each strategy, and write one row for every run"
    parser = commands.add_parser("sweep", help=summary, description=summary)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv", help="the table")
    options.add_plan(parser, Plan(seeds=1), seeds_required=True)
    parser.set_defaults(handler=_sweep)


def _sweep(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    plan = Plan(**options.plan_fields(arguments))
    check_writable(arguments.out)
    sweep = Sweep(plan)
    with _ctrl_c_noted() as cancelled:
        last = plan.first_seed + plan.seeds - 1
        seeds = f"seeds {plan.first_seed} to {last}" if plan.seeds > 1 else f"seed {last}"
        say(
            f"Plan: {plural(plan.runs, 'run')} on {plan.scenario}: {seeds}, "
            f"{plural(plan.updates, 'update')}, under {'; '.join(arm.name for arm in plan.arms)}."
        )
        with tqdm(total=plan.runs, unit="run") as progress:
            while not sweep.finished and not cancelled.is_set():
                progress.update(sweep.work_for(_STEP_SECONDS))
        write_file(arguments.out, sweep_csv(sweep))
    header = ["setting", "eligible", "failed", "diverged", "cancelled", "share", "95% interval"]
    header += ["median regression", "median improvement"]
    say_table([header, *map(_row, sweep.summary(), sweep.runs_by_arm())])
    for arm, runs in zip(plan.arms, sweep.runs_by_arm(), strict=True):
        if seeds := seeds_not_passed(runs):
            say(f"Seeds under {arm.name} that {seeds}.")
    cases = public_cases(plan.scenario.task)
    say(f"Development evidence, from {cases}. Shares are of the runs that ran.")
    say(f"Wrote {plural(plan.runs, 'row')} to {arguments.out}.")
    return 0 if sweep.finished else INTERRUPTED


@contextmanager
def _ctrl_c_noted() -> Iterator[threading.Event]:
    """Let Ctrl-C set a flag, so that it can tear neither a step nor the file in half."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # only that one gets signals
        yield pressed
        return
    earlier = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, earlier)


def _row(arm: ArmSummary, runs: list[SweptRun]) -> list[str]:
    return [
        arm.settings.name,
        *(f"{count:,}" for count in (arm.eligible, arm.failed, arm.diverged, arm.cancelled)),
        "" if arm.share is None else f"{arm.share:.1%}",
        " to ".join(f"{end:.1%}" for end in arm.interval or ()),
        *write_medians(arm, runs),
    ]
