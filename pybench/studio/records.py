"""What the studio keeps in a workspace: drafts of the learner's code, and what each run gave."""

import hashlib
from collections import Counter
from typing import Annotated, Literal

import msgspec

from pybench.decision.store import Store
from pybench.errors import check_length
from pybench.record import Entry, Record
from pybench.studio.manifest import Digest, Manifest, Name, Text, audit

MAX_CODE = 50_000
MAX_CHECKS = 100

CheckStatus = Literal["passed", "failed", "not written", "not run"]


def code_digest(code: str) -> str:
    """SHA-256 of the code as UTF-8. It was read with `\\n` line ends, however it was saved."""
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


class StudioDraft(Entry, frozen=True, tag="studio-draft"):
    """The learner's code. One tab revises one draft, so no tab or file overwrites another's."""

    code: str
    revision: int = 1

    def __post_init__(self) -> None:
        check_length("The code", self.code, MAX_CODE)

    def continues(self, earlier: Entry) -> bool:
        return isinstance(earlier, StudioDraft) and earlier.revision < self.revision


class CheckOutcome(Record, frozen=True):
    """One check. A failed one tells its case, what came back, what should have, and why."""

    name: Name
    function: Name
    title: Text
    status: CheckStatus
    case: Text = ""
    got: Text = ""
    expected: Text = ""
    cause: Text = ""
    line: int | None = None
    """The line of the learner's code at which an error arose."""


class StudioResult(Entry, frozen=True, tag="studio-result"):
    """One run of the learner's code. It is stored before it starts, and again once it has ended."""

    code_digest: Digest
    checks: Annotated[tuple[CheckOutcome, ...], msgspec.Meta(max_length=MAX_CHECKS)]
    manifest: Manifest | None = None
    ended: bool = False
    problem: Text = ""
    """Why the run ended early, if it did."""
    line: int | None = None

    @property
    def passed(self) -> int:
        return sum(check.status == "passed" for check in self.checks)

    def continues(self, earlier: Entry) -> bool:
        return (
            isinstance(earlier, StudioResult)
            and self.ended
            and not earlier.ended
            and earlier.code_digest == self.code_digest
            and (earlier.manifest and earlier.manifest.plan)
            == (self.manifest and self.manifest.plan)
        )


def drafts(store: Store) -> list[StudioDraft]:
    """Every draft, the last edited last."""
    return sorted(store.of(StudioDraft), key=lambda draft: draft.time)


def results(store: Store) -> list[StudioResult]:
    """Every run, the last started last."""
    return sorted(store.of(StudioResult), key=lambda result: result.time)


def studio_status(store: Store) -> str:
    """The learner's claim in one line, with what can be said of it without running any code."""
    saved, ran = drafts(store), results(store)
    if not ran:
        return "draft saved, never run" if saved else "not started"
    last = ran[-1]
    parts = [f"claimed: {last.passed} of {len(last.checks)} checks passed"]
    if not last.ended or last.problem:
        parts.append("the last run ended early")
    manifests = [result.manifest for result in ran if result.manifest]
    parts += _plan_status(manifests[-1], last.code_digest) if manifests else ["no plan run"]
    if not saved:
        parts.append("no draft is saved")
    elif code_digest(saved[-1].code) != last.code_digest:
        parts.append("the draft has changed since")
    return "; ".join(parts)


def _plan_status(manifest: Manifest, checked_digest: str) -> list[str]:
    parts = [f"{manifest.ran} of {manifest.plan.runs} planned runs ran"]
    faults = Counter[str](fault.kind for fault in audit(manifest))
    for kind, wording in (
        ("missing", "planned rows missing from the manifest"),
        ("extra", "extra rows"),
        ("differs", "rows that do not recompute"),
    ):
        if faults[kind]:
            parts.append(f"{wording}: {faults[kind]}")
    if manifest.code_digest != checked_digest:
        parts.append("the plan ran with other code")
    return parts
