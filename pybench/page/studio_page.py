"""The studio on the page. This worker never runs the learner's code: it declares a job for the
sandbox, and validates and stores what comes back.
"""

from typing import Literal

import msgspec

from pybench.codec import encode
from pybench.decision.suites import monitoring_suite
from pybench.errors import check_length
from pybench.page.routing import request
from pybench.page.session import Session, UploadedFile
from pybench.record import Record, Time, time_after
from pybench.studio.manifest import StudioPlan
from pybench.studio.messages import MAX_TRANSCRIPT, Ended, Job, conclude, declare, out_of_time
from pybench.studio.records import (
    MAX_CODE,
    CheckOutcome,
    StudioDraft,
    StudioResult,
    code_digest,
    current_result,
    drafts,
)
from pybench.studio.source import read_code, starter


class Code(Record, frozen=True):
    text: str
    digest: str
    limit: int = MAX_CODE


class SavedDraft(Record, frozen=True):
    draft: str | None
    digest: str


class ListedDraft(Record, frozen=True):
    id: str
    time: Time
    lines: int
    digest: str
    in_editor: bool


class StudioJob(Record, frozen=True):
    run: str
    json: str
    seconds: float
    steps: int
    plan: str | None
    max_transcript: int = MAX_TRANSCRIPT


class StudioChecks(Record, frozen=True):
    run: str
    digest: str
    summary: str
    all_passed: bool
    checks: list[CheckOutcome]
    ended: bool
    problem: str
    line: int | None


@request
def read_draft(session: Session, draft: str | None) -> Code:
    """A draft's code. With None it is the last edited, or the starter while there is none."""
    store = session.workspace.store
    found = [store.get(StudioDraft, draft)] if draft else drafts(store)
    return _code(found[-1].code if found else starter())


@request
def read_starter(session: Session) -> Code:
    return _code(starter())


@request
def read_code_file(session: Session, file: UploadedFile) -> Code:
    return _code(read_code(file.data, "It"))


@request
def save_draft(session: Session, draft: str | None, code: str) -> SavedDraft:
    """Make `code` the last edited: as the next revision of this tab's `draft`, or as a new one."""
    store, digest = session.workspace.store, code_digest(code)
    if [last.code for last in drafts(store)[-1:]] == [code]:
        return SavedDraft(draft, digest)
    time = time_after(store.of(StudioDraft))
    if own := store.find(StudioDraft, draft or ""):
        saved = StudioDraft(code, own.revision + 1, id=own.id, time=time)
    else:
        saved = StudioDraft(code, time=time)
    store.add(saved)
    return SavedDraft(saved.id, digest)


@request
def list_drafts(session: Session, shown: str) -> list[ListedDraft]:
    """`shown` is the digest of the code in the editor."""
    saved = [(each, code_digest(each.code)) for each in drafts(session.workspace.store)]
    return [
        ListedDraft(each.id, each.time, each.code.count("\n") + 1, digest, digest == shown)
        for each, digest in reversed(saved)
    ]


@request
def start_studio_checks(session: Session, code: str) -> StudioJob:
    return start_job(session, code, None)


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
        "crashed": f"The sandbox broke off; the next run gets a new one. {reason[:300]}",
    }[ending]
    result, output = conclude(store.get(StudioResult, id), transcript, Ended(cut_short))
    manifest = result.manifest
    if store.add(result) and manifest and manifest.ran:
        store.look_at(monitoring_suite(manifest.plan.scenario), manifest.ran)
    return output


@request
def show_studio_checks(session: Session) -> StudioChecks | None:
    if (last := current_result(session.workspace.store)) is None:
        return None
    checks = list(last.checks)
    summary = f"{last.passed} of {len(checks)} checks passed"
    if last.nothing_written:
        summary = "Nothing is written yet"
    passed = last.passed == len(checks)
    return StudioChecks(
        last.id, last.code_digest, summary, passed, checks, last.ended, last.problem, last.line
    )


def _code(text: str) -> Code:
    return Code(text, code_digest(text))


def start_job(session: Session, code: str, plan: StudioPlan | None) -> StudioJob:
    """Record the run as declared, and write the message that the sandbox needs to run it."""
    check_length("The code", code, MAX_CODE)
    job, store = Job.of(code, plan), session.workspace.store
    declared = msgspec.structs.replace(declare(job), time=time_after(store.of(StudioResult)))
    store.add(declared)
    return StudioJob(
        declared.id,
        encode(job).decode(),
        job.seconds,
        len(declared.checks) + (plan.runs if plan else 0),
        str(plan) if plan else None,
    )
