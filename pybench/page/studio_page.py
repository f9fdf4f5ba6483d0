"""The studio on the page. This worker never runs the learner's code: it declares a job for the
sandbox, and validates and stores what comes back.
"""

from typing import Literal

from pybench.codec import encode
from pybench.decision.suites import monitoring_suite
from pybench.edits import Edit, FieldState
from pybench.errors import check_length
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.record import Record, Time
from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import (
    MAX_TRANSCRIPT,
    Ended,
    Job,
    conclude,
    declare,
    out_of_time,
    ran_out_of_time,
)
from pybench.studio.records import (
    CODE_FIELD,
    MAX_CODE,
    CheckOutcome,
    StudioResult,
    code_digest,
    code_state,
    runs_of_code,
)
from pybench.studio.source import read_code, starter


class StudioCode(Record, frozen=True):
    state: FieldState
    starter: str
    limit: int = MAX_CODE


class ListedDraft(Record, frozen=True):
    id: str
    time: Time
    lines: int
    digest: str


class StudioJob(Record, frozen=True):
    run: str
    json: str
    seconds: float
    steps: int
    plan: str | None
    max_transcript: int = MAX_TRANSCRIPT


class StudioChecks(Record, frozen=True):
    run: str
    of_earlier_code: bool
    summary: str
    all_passed: bool
    checks: list[CheckOutcome]
    ended: bool
    problem: str
    line: int | None
    out_of_time: bool
    has_plan: bool


@request
def show_studio_code(session: Session) -> StudioCode:
    return StudioCode(code_state(session.workspace.store), starter())


@request
def read_code_file(session: Session, file: UploadedFile) -> str:
    return read_code(file.data, "It")


@request
def list_drafts(session: Session) -> list[ListedDraft]:
    """Every edit to the code, also the replaced ones."""
    return [
        ListedDraft(edit.id, edit.time, edit.value.count("\n") + 1, code_digest(edit.value))
        for edit in reversed(session.workspace.store.of(Edit))
        if edit.field == CODE_FIELD and edit.value
    ]


@request
def read_draft(session: Session, draft: str) -> str:
    return session.workspace.store.get(Edit, draft).value or ""


@request
def start_studio_checks(session: Session, code: str, more_time: int = 0) -> StudioJob:
    return start_job(session, code, None, more_time)


@request
def finish_studio_run(
    session: Session,
    id: str,
    transcript: str,
    ending: Literal["time", "stopped", "crashed"],
    reason: str,
    seconds: float,
) -> str:
    """Store what the sandbox sent. Answers with what the code printed."""
    store = session.workspace.store
    cut_short = {
        "time": out_of_time(seconds),
        "stopped": "You stopped this run.",
        "crashed": f"Python crashed. It is restarted for the next run. {reason[:300]}",
    }[ending]
    result, output = conclude(store.get(StudioResult, id), transcript, Ended(cut_short))
    manifest = result.manifest
    if store.add(result) and manifest and manifest.ran:
        store.look_at(monitoring_suite(manifest.plan.scenario), manifest.ran)
    return output


@request
def show_studio_checks(session: Session) -> StudioChecks | None:
    """The last run of the code as it stands, or else of any code."""
    store = session.workspace.store
    if not (runs := runs_of_code(store) or store.of(StudioResult)):
        return None
    last, standing = runs[-1], code_state(store).values or [starter()]
    earlier = last.code_digest not in map(code_digest, standing)
    checks = list(last.checks)
    summary = f"{last.passed} of {len(checks)} checks passed"
    if last.nothing_written:
        summary = "Nothing is written yet"
    passed = last.passed == len(checks)
    return StudioChecks(
        last.id,
        earlier,
        summary,
        passed,
        checks,
        last.ended,
        last.problem,
        last.line,
        ran_out_of_time(last),
        last.manifest is not None,
    )


def start_job(session: Session, code: str, plan: StudioPlan | None, more_time: int) -> StudioJob:
    """Record the run as declared, and write the message that the sandbox needs to run it."""
    check_length("The code", code, MAX_CODE)
    job, store = Job.of(code, plan).with_more_time(more_time), session.workspace.store
    declared = declare(job)
    store.add(declared)
    return StudioJob(
        declared.id,
        encode(job).decode(),
        job.seconds,
        len(declared.checks) + (plan.runs if plan else 0),
        str(plan) if plan else None,
    )
