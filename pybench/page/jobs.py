"""Long work that the page advances a step at a time, so that it can show progress and cancel."""

from collections.abc import Generator
from typing import Any, Literal, TypeVar

from pybench.record import Record

P = TypeVar("P")
R = TypeVar("R")

PageJob = Generator[P, int, R]
"""A request that yields its progress `P` after each short step, and returns its result `R`.

It should check its arguments and yield before any long work. Each `yield` evaluates to the amount
of work that the page asks for next, which only paced jobs use. Cancelling closes the generator.
"""


class JobStep(Record, frozen=True):
    state: Literal["running", "finished", "cancelled"]
    value: Any = None
    """The progress of a running job, or the result of a finished one."""


class Jobs:
    """The jobs that are running, by the name of their request. There is at most one of each."""

    def __init__(self) -> None:
        self._running: dict[str, Generator[Any, Any, Any]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._running

    def start(self, name: str, job: Generator[Any, Any, Any]) -> JobStep:
        self.cancel(name)
        return self._advance(name, job, None)

    def step(self, name: str, sent: object) -> JobStep:
        """`sent` is what the job's `yield` evaluates to."""
        job = self._running.pop(name, None)  # so that a job that raises is gone
        return self._advance(name, job, sent) if job else JobStep("cancelled")

    def cancel(self, name: str) -> None:
        if job := self._running.pop(name, None):
            job.close()

    def _advance(self, name: str, job: Generator[Any, Any, Any], sent: object) -> JobStep:
        try:
            progress = job.send(sent)
        except StopIteration as end:
            return JobStep("finished", end.value)
        self._running[name] = job
        return JobStep("running", progress)
