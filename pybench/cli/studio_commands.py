"""`pybench studio`: write the starter, check a solution, run a plan and compare manifests."""

import argparse
from itertools import count, groupby
from pathlib import Path

from pybench.cli import flags
from pybench.cli.console import load, say, say_table, write_file
from pybench.errors import BenchError
from pybench.evidence.exposure import public_cases
from pybench.formats.course_files import MAX_MANIFEST_BYTES, read_manifest, write_manifest
from pybench.formats.disk import read_file
from pybench.formats.versions import MB
from pybench.studio.audit import audit, audit_summary, compare, tally
from pybench.studio.manifest import OWN_STEP_BATCHES, Manifest, StudioPlan
from pybench.studio.messages import Job, declare, ran_out_of_time
from pybench.studio.process import run_job
from pybench.studio.records import CheckOutcome, StudioResult
from pybench.studio.source import read_code, starter
from pybench.wording import plural


def add_studio(commands: flags.Commands) -> None:
    summary = "write the prediction, the MSE, the replay batch and the gate yourself"
    studio = commands.add_parser("studio", help=summary)
    studio.description = "Write the prediction, the MSE, the replay batch and the gate yourself."
    studio.set_defaults(handler=lambda _: studio.print_help())
    steps = studio.add_subparsers(title="steps", metavar="STEP")

    start = flags.add_command(steps, "start", _start, "write the starter file")
    check = flags.add_command(steps, "check", _check, "run your code on generated cases")
    run = flags.add_command(
        steps, "run", _run, "run the checks and a declared plan, and write a manifest"
    )
    for parser in (start, check, run):
        parser.add_argument(
            "file", type=Path, nargs="?", default="solution.py", help="(default: solution.py)"
        )
    for parser in (check, run):
        parser.add_argument(
            "--time-limit",
            type=float,
            metavar="SECONDS",
            help="(default: 10, and 2 more for each 1,000 planned training steps)",
        )
    run.add_argument(
        "--out", type=Path, metavar="FILE", help="(default: the first free manifest-N.json)"
    )
    run.add_argument(
        "--repeat", type=Path, metavar="MANIFEST", help="run its plan again, and compare with it"
    )
    flags.add_plan(run, StudioPlan(), seeds_required=False)
    run.add_argument(
        "--own-step",
        nargs="?",
        const=OWN_STEP_BATCHES[0],
        metavar="BATCHES",
        help=f"run your update_step too, on the batches of {' or '.join(OWN_STEP_BATCHES)} "
        "(default: %(const)s)",
    )

    verify = flags.add_command(
        steps, "verify", _verify, "check a manifest's rows against its plan, and recompute them"
    )
    verify.add_argument("manifest", type=Path)
    both = flags.add_command(steps, "compare", _compare, "compare two manifests row by row")
    both.add_argument("earlier", type=Path)
    both.add_argument("later", type=Path)


def _start(arguments: argparse.Namespace) -> int:
    _check_absent(arguments.file)
    write_file(arguments.file, starter().encode())
    say(f"Wrote {arguments.file}. Fill in its functions, and run pybench studio check on it.")
    return 0


def _check(arguments: argparse.Namespace) -> int:
    job = _job(arguments, None)
    return 0 if _report(arguments.file, job, *run_job(job)) else 1


def _run(arguments: argparse.Namespace) -> int:
    earlier = _manifest(arguments.repeat) if arguments.repeat else None
    job = _job(arguments, _plan(arguments, earlier))
    names = (Path(f"manifest-{number}.json") for number in count(1))
    out = arguments.out or next(name for name in names if not name.exists())
    _check_absent(out)
    manifest = declare(job).manifest
    assert manifest is not None
    write_file(out, write_manifest(manifest))
    plan = manifest.plan
    runs = plural(plan.runs, "run")
    say(f"Declared in {out}: {runs} from seed {plan.first_seed}, on {plan.scenario}.")

    result, output = run_job(job)
    manifest = result.manifest or manifest
    write_file(out, write_manifest(manifest))
    sound = _report(arguments.file, job, result, output)
    say()
    _say_rows(manifest)
    sound &= _say_audit(out, manifest) and manifest.ran == plan.runs
    if earlier:
        sound &= _say_audit(arguments.repeat, earlier) & _say_comparison(earlier, manifest)
    else:
        say(f"To see whether it repeats, run this again with only --repeat {out}")
    return 0 if sound else 1


def _verify(arguments: argparse.Namespace) -> int:
    return 0 if _say_audit(arguments.manifest, _manifest(arguments.manifest)) else 1


def _compare(arguments: argparse.Namespace) -> int:
    earlier, later = _manifest(arguments.earlier), _manifest(arguments.later)
    sound = _say_audit(arguments.earlier, earlier) & _say_audit(arguments.later, later)
    return 0 if _say_comparison(earlier, later) and sound else 1


def _check_absent(path: Path) -> None:
    if path.exists():
        raise BenchError(f"{path} exists already, and is left as it is. Give another name.")


def _manifest(path: Path) -> Manifest:
    return load(path, read_manifest, MAX_MANIFEST_BYTES)


def _job(arguments: argparse.Namespace, plan: StudioPlan | None) -> Job:
    code = read_code(read_file(arguments.file, MB), str(arguments.file))
    return Job.of(code, plan, arguments.time_limit)


def _plan(arguments: argparse.Namespace, earlier: Manifest | None) -> StudioPlan:
    given = flags.plan_fields(arguments)
    if arguments.own_step is not None:
        given["own_step"] = arguments.own_step
    if earlier and given:
        raise BenchError(
            "--repeat takes the whole plan from its manifest. Leave the plan's flags out."
        )
    return earlier.plan if earlier else StudioPlan(**given)


def _report(file: Path, job: Job, result: StudioResult, output: str) -> bool:
    if output:
        say("Your code printed:")
        for line in output.splitlines():
            say(f"  | {line.expandtabs()}")
    for function, group in groupby(result.checks, lambda check: check.function):
        checks = list(group)
        if all(check.status == "not written" for check in checks):
            say(f"{function}: not written yet")
        elif all(check.status == "not run" for check in checks):
            say(f"{function}: not run. {checks[0].cause}".strip())
        else:
            say(f"{function}:")
            for check in checks:
                _say_check(file, check)
    say(f"{result.passed} of {len(result.checks)} checks passed.")
    if result.problem:
        say(f"{file}:{result.line}: {result.problem}" if result.line else result.problem)
    if ran_out_of_time(result):
        say(f"To give it more time, add --time-limit {job.with_more_time(1).seconds:g}")
    return result.passed == len(result.checks) and not result.problem


def _say_check(file: Path, check: CheckOutcome) -> None:
    failed = check.status == "failed"
    status = "FAILED" if failed else "waits" if check.cause else check.status
    say(f"  {status:<8} {check.title}")
    details = {
        "at": f"{file}:{check.line}" if check.line else "",
        "case": check.case,
        "came back": check.got,
        "expected": check.expected,
        "likely cause": check.cause,
    }
    for label, text in details.items():
        if failed and text:
            say(f"{label:>23}: {text}")


def _say_rows(manifest: Manifest) -> None:
    table = [("seed", "setting", "status", "old MSE", "new MSE", "your gate", "")]
    for row in manifest.rows:
        scores = row.candidate
        errors = (f"{scores.old_mse:.6f}", f"{scores.new_mse:.6f}") if scores else ("", "")
        verdict = ("eligible" if row.eligible else "not eligible") if scores else ""
        table.append((str(row.seed), row.key.arm.name, row.status, *errors, verdict, row.note))
    say_table(table)
    for arm in tally(manifest):
        without = f", {arm.without_result} with no result" if arm.without_result else ""
        say(f"{arm.setting}: {arm.eligible} of {arm.planned} eligible{without}")
    say(f"This is development evidence, measured on {public_cases(manifest.plan.scenario.task)}.")


def _say_audit(path: Path, manifest: Manifest) -> bool:
    faults = audit(manifest)
    say(f"{path}: {audit_summary(manifest, faults)}")
    for fault in faults:
        say(f"  {fault}")
    return not faults


def _say_comparison(earlier: Manifest, later: Manifest) -> bool:
    comparison = compare(earlier, later)
    say(comparison.summary)
    for line in (*comparison.notes, *comparison.faults):
        say(f"  {line}")
    return comparison.reproduced
