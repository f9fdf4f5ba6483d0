"""A job for the learner's code, and the messages that come back from it, one JSON line each.

Outcomes are sent one by one, so a run that is cut short keeps what it had done. The sender ran
the learner's code, so `conclude` accepts only the checks and rows that the job declared.
"""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from pybench.codec import Decoder
from pybench.errors import check_count, check_range
from pybench.maths.tasks import Table
from pybench.record import Record
from pybench.studio.checks import CHECKS, OPTIONAL_CHECKS, not_run
from pybench.studio.manifest import (
    MAX_TEXT,
    Manifest,
    StudioPlan,
    StudioRow,
    Text,
    Versions,
    public_tables,
)
from pybench.studio.records import CheckOutcome, StudioResult, code_digest

CHECK_SECONDS = 10
SECONDS_PER_UPDATE = 0.002
MIN_SECONDS, MAX_SECONDS = 0.1, 3600
MORE_TIME = 4
"""How many times the limit is offered after a run that met it."""
_TIME_UP = "Stopped at the time limit of"
_USUAL_ROWS = 250
MAX_OUTPUT_KEPT = 10_000
MAX_OUTPUT = 1_000_000
MAX_TRANSCRIPT = 4_000_000


class _Data(Record, frozen=True, kw_only=True):
    tables: tuple[Table, ...] = ()
    """The data that the plan's task refers to."""


class Job(_Data, frozen=True):
    """Run the checks on `code`, and then the plan, if there is one, within `seconds`."""

    code: str
    plan: StudioPlan | None
    seconds: float

    @classmethod
    def of(cls, code: str, plan: StudioPlan | None = None, seconds: float | None = None) -> "Job":
        if seconds is None:
            seconds = min(MAX_SECONDS, round(CHECK_SECONDS + (_seconds_for(plan) if plan else 0)))
        check_range("The time limit in seconds", seconds, MIN_SECONDS, MAX_SECONDS)
        return cls(code, plan, seconds, tables=public_tables(plan))

    def with_more_time(self, times: int) -> "Job":
        """This job after the learner has asked `times` times for more time."""
        check_count("The number of times that more time was given", times, 0, 100)
        return replace(self, seconds=min(MAX_SECONDS, self.seconds * MORE_TIME**times))

    @classmethod
    def read(cls, text: str) -> "Job":
        return Decoder(msgspec.json.decode(text, type=_Data).tables).decode(text, cls)


def _seconds_for(plan: StudioPlan) -> float:
    """The learner's code looks through every example on each step, so large tables need more."""
    table = plan.scenario.table
    return (
        SECONDS_PER_UPDATE
        * plan.all_updates
        * max(1, table.row_count / _USUAL_ROWS if table else 0)
    )


class Checked(Record, frozen=True, tag="checked"):
    outcome: CheckOutcome


class Ran(Record, frozen=True, tag="ran"):
    row: StudioRow


class Printed(Record, frozen=True, tag="printed"):
    text: str


class Ended(Record, frozen=True, tag="ended"):
    problem: Text = ""
    line: int | None = None


class Halfway(Record, frozen=True, tag="halfway"):
    """One of the learner's functions was called in the second half of the time limit."""


Message = Checked | Ran | Printed | Halfway | Ended
_DECODER = msgspec.json.Decoder(Message)


def out_of_time(seconds: float) -> str:
    return f"{_TIME_UP} {seconds:g} s."


def ran_out_of_time(result: StudioResult) -> bool:
    return result.problem.startswith(_TIME_UP)


def _with_advice(end: Ended, halfway: bool) -> str:
    """A loop is blamed only if the learner's code was in one call for the whole second half."""
    if not end.problem.startswith(_TIME_UP):
        return end.problem
    if end.line and not halfway:
        return f"{end.problem} One call took over half of it. Look for a loop that never ends."
    return f"{end.problem} That does not show a mistake: this computer may need more time."


def declare(job: Job) -> StudioResult:
    """The result before anything has run: every check and every planned row is there, "not run"."""
    digest, manifest = code_digest(job.code), None
    if job.plan:
        rows = tuple(map(StudioRow.not_run, job.plan.planned))
        manifest = Manifest(
            plan=job.plan,
            code_digest=digest,
            versions=Versions.here(),
            rows=rows,
        )
    return StudioResult(digest, tuple(map(not_run, CHECKS)), manifest)


def conclude(declared: StudioResult, transcript: str, cut_short: Ended) -> tuple[StudioResult, str]:
    """Fill in `declared` from the messages, and return it with what the code printed.

    The optional checks join the others once the first of them is reported.
    `cut_short` is the end to record if the messages break off before their end.
    """
    manifest = declared.manifest
    checks = {check.name: check for check in declared.checks}
    optional = {check.name: not_run(check) for check in OPTIONAL_CHECKS}
    rows = {row.key: row for row in manifest.rows} if manifest else {}
    printed, end, halfway = [], cut_short, False
    for message in _read(transcript):
        match message:
            case Checked(outcome) if outcome.name in checks:
                checks[outcome.name] = outcome
            case Checked(outcome) if outcome.name in optional:
                checks |= optional | {outcome.name: outcome}
            case Ran(row) if row.key in rows:
                rows[row.key] = row
            case Printed(text):
                printed.append(text)
            case Halfway():
                halfway = True
            case Ended():
                end = message
                break
    result = replace(
        declared,
        checks=tuple(checks.values()),
        manifest=replace(manifest, rows=tuple(rows.values())) if manifest else None,
        ended=True,
        problem=_with_advice(end, halfway)[:MAX_TEXT],
        line=end.line,
    )
    output = "".join(printed)
    cut = f"\n… only the first {MAX_OUTPUT_KEPT:,} characters are kept."
    return result, output[:MAX_OUTPUT_KEPT] + (cut if len(output) > MAX_OUTPUT_KEPT else "")


def _read(transcript: str) -> Iterator[Message]:
    for line in transcript[:MAX_TRANSCRIPT].split("\n"):
        try:
            yield _DECODER.decode(line)
        except (ValueError, RecursionError):
            return
