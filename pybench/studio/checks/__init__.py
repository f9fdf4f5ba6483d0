"""The checks: the learner's functions run on generated cases, and each failure is explained."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from pybench.studio.checks import batch_checks, gate_checks, network_checks, step_checks
from pybench.studio.checks.trial import Check, Trial
from pybench.studio.manifest import MAX_TEXT
from pybench.studio.records import CheckOutcome
from pybench.studio.solution import Failure, NotWritten, Solution

CHECKS = (*network_checks.CHECKS, *batch_checks.CHECKS, *gate_checks.CHECKS)
OPTIONAL_CHECKS = step_checks.CHECKS
_USES = {"gate": ("predict", "mse")}


def not_run(check: Check) -> CheckOutcome:
    return CheckOutcome(check.name, check.function, check.title, "not run")


def run_checks(solution: Solution, checks: Iterable[Check]) -> Iterator[CheckOutcome]:
    """One outcome for each check, in order, as soon as it is known."""
    held_up: dict[str, CheckOutcome] = {}
    unsound: set[str] = set()
    for check in checks:
        if blocker := held_up.get(check.function):
            if blocker.status == "failed":
                yield replace(not_run(check), cause=f"Waits for “{blocker.title}”.")
            else:
                yield replace(not_run(check), status=blocker.status, cause=blocker.cause)
            continue
        outcome = _run(check, solution)
        needed = [name for name in _USES.get(check.function, ()) if name in unsound]
        if needed and outcome.status != "not written":
            outcome = replace(not_run(check), cause=f"Waits for {' and '.join(needed)}.")
        if outcome.status != "passed":
            unsound.add(check.function)
            if check.basic:
                held_up[check.function] = outcome
        yield outcome


def _run(check: Check, solution: Solution) -> CheckOutcome:
    trial = Trial(solution, check.name)
    try:
        check.run(trial)
    except NotWritten as unwritten:
        if unwritten.function != check.function:
            return replace(not_run(check), cause=f"Waits for {unwritten.function}.")
        return replace(not_run(check), status="not written")
    except Failure as failure:
        return replace(
            not_run(check),
            status="failed",
            case=trial.case[:MAX_TEXT],
            got=failure.got[:MAX_TEXT],
            expected=failure.expected[:MAX_TEXT],
            cause=failure.cause,
            line=failure.line,
        )
    return replace(not_run(check), status="passed")
