"""Carry out one job. This runs the learner's code: call it in a subprocess or a sandbox only."""

import contextlib
import json
import math
import sys
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator

import msgspec

from pybench.studio.checks import CHECKS, OPTIONAL_CHECKS, run_checks
from pybench.studio.checks.trial import Check
from pybench.studio.manifest import MAX_TEXT, StudioPlan
from pybench.studio.messages import (
    MAX_OUTPUT,
    MAX_OUTPUT_KEPT,
    Checked,
    Ended,
    Halfway,
    Job,
    Message,
    Printed,
    Ran,
    out_of_time,
)
from pybench.studio.plan import run_plan
from pybench.studio.records import OPTIONAL
from pybench.studio.solution import SIGNATURES, Failure, Halt, Solution, Stream, own_line

FLOODED = f"Stopped after {MAX_OUTPUT:,} characters of output. Look for a print in a loop."

Send = Callable[[Message], None]


class _Output(Stream):
    """Passes on the start of what is printed, counts the rest, and halts a flood."""

    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send, self._written = send, 0

    def write(self, text: str) -> int:
        room = MAX_OUTPUT_KEPT + 1 - self._written  # one over, so the reader sees it was cut
        self._written += len(text)
        if text and room > 0:
            self._send(Printed(text[:room]))
        if self._written > MAX_OUTPUT:
            raise Halt(FLOODED)
        return len(text)


def carry_out(job_json: str, send_line: Callable[[str], object]) -> Iterator[None]:
    """Run the job, sending each message as it arises, with a pause after each check and row.

    An interrupt means that time is up.
    """
    job = Job.read(job_json)

    def send(message: Message) -> None:
        # The learner's text may hold half a surrogate pair, which UTF-8 cannot.
        text = json.dumps(msgspec.to_builtins(message), ensure_ascii=False)
        send_line(text.encode(errors="replace").decode())

    output, keyboard, sys.stdin = _Output(send), sys.stdin, Stream()
    try:
        with (
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(output),
            warnings.catch_warnings(action="ignore", category=RuntimeWarning),  # NaN is on purpose
        ):
            end = yield from _work(job, send)
    except KeyboardInterrupt as interrupt:
        end = Ended(out_of_time(job.seconds), own_line(interrupt))
    except Halt as halt:
        end = Ended(str(halt), own_line(halt))
    except BaseException as error:
        end = Ended(f"The run ended with an error: {error!r}"[:MAX_TEXT], own_line(error))
    finally:
        sys.stdin = keyboard
    send(end)


def _halfway_reporter(seconds: float, send: Send) -> Callable[[], None]:
    """Reports the first call in the second half of the time, which tells slow from stuck."""
    due = time.monotonic() + seconds / 2

    def report() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = math.inf
            send(Halfway())

    return report


def _work(job: Job, send: Send) -> Generator[None, None, Ended]:
    try:
        solution = Solution(job.code, _halfway_reporter(job.seconds, send))
    except Failure as failure:
        problem = f"The code could not be loaded. {failure.got}. {failure.cause}"
        return Ended(problem.strip(), failure.line)
    unwritten = yield from _check(solution, CHECKS, send)
    plan = job.plan
    if plan and not unwritten and not plan.own_step:  # a fault in the step must not hold it up
        yield from _run(solution, plan, send)
    has_step = not (yield from _check(solution, OPTIONAL_CHECKS, send))
    if plan and unwritten:
        return Ended(
            f"The plan needs the first four functions. Not written yet: {', '.join(unwritten)}."
        )
    if plan and plan.own_step:
        if not has_step:
            signature = SIGNATURES[OPTIONAL]
            return Ended(f"The plan runs your own training step. Write `def {signature}` first.")
        yield from _run(solution, plan, send)
    return Ended()


def _check(
    solution: Solution, checks: Iterable[Check], send: Send
) -> Generator[None, None, list[str]]:
    """Returns the functions that are not written. An optional one's checks are then left out."""
    unwritten = {}
    for outcome in run_checks(solution, checks):
        if outcome.status == "not written":
            unwritten[outcome.function] = True
        if outcome.function != OPTIONAL or not unwritten:
            send(Checked(outcome))
            yield
    return list(unwritten)


def _run(solution: Solution, plan: StudioPlan, send: Send) -> Iterator[None]:
    for row in run_plan(solution, plan):
        send(Ran(row))
        yield


_steps: Iterator[None] = iter(())
_lines: list[str] = []


def handle(job_json: str) -> str:
    """The entry point of the page's sandboxed worker, which serves one job.

    Start the job, or continue it if given "". Return one step's messages, or "" at the end.
    """
    global _steps
    if job_json:
        _steps = carry_out(job_json, _lines.append)
    next(_steps, None)
    text = "".join(f"{line}\n" for line in _lines)
    _lines.clear()
    return text
