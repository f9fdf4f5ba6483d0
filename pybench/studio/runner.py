"""Carry out one job. This runs the learner's code: call it in a subprocess or a sandbox only."""

import contextlib
import io
import json
import sys
import warnings
from collections.abc import Callable, Generator, Iterator

import msgspec

from pybench.studio.checks import CHECKS, OPTIONAL_CHECKS, run_checks
from pybench.studio.manifest import MAX_TEXT
from pybench.studio.messages import (
    MAX_OUTPUT,
    MAX_OUTPUT_KEPT,
    Checked,
    Ended,
    Job,
    Message,
    Printed,
    Ran,
    out_of_time,
)
from pybench.studio.plan import run_plan
from pybench.studio.records import OPTIONAL
from pybench.studio.solution import SIGNATURES, Failure, Halt, Solution, own_line

FLOODED = f"Stopped after {MAX_OUTPUT:,} characters of output. Look for a print in a loop."

Send = Callable[[Message], None]


class _Output(io.TextIOBase):
    """Passes on the start of what is printed, counts the rest, and halts a flood."""

    def __init__(self, send: Send) -> None:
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

    output, keyboard, sys.stdin = _Output(send), sys.stdin, io.StringIO()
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
        end = Ended(f"The run broke off: {error!r}"[:MAX_TEXT], own_line(error))
    finally:
        sys.stdin = keyboard
    send(end)


def _work(job: Job, send: Send) -> Generator[None, None, Ended]:
    try:
        solution = Solution(job.code)
    except Failure as failure:
        problem = f"The code could not be loaded. {failure.got}. {failure.cause}"
        return Ended(problem.strip(), failure.line)
    unwritten = {}
    for outcome in run_checks(solution, (*CHECKS, *OPTIONAL_CHECKS)):
        if outcome.status == "not written":
            unwritten[outcome.function] = True
        if outcome.function != OPTIONAL or OPTIONAL not in unwritten:
            send(Checked(outcome))
            yield
    has_step = not unwritten.pop(OPTIONAL, False)
    if job.plan and unwritten:
        return Ended(
            f"The plan needs the first four functions. Not written yet: {', '.join(unwritten)}."
        )
    if job.plan and job.plan.own_step and not has_step:
        return Ended(f"The plan runs your update step. Write `def {SIGNATURES[OPTIONAL]}` first.")
    for row in run_plan(solution, job.plan) if job.plan else ():
        send(Ran(row))
        yield
    return Ended()
