"""What the studio keeps in a workspace: drafts of the learner's code, and what each run gave."""

import hashlib
from collections import Counter
from typing import Annotated, Literal

import msgspec

from pybench.decision.store import Store
from pybench.errors import check_length
from pybench.record import Entry, Record
from pybench.studio.audit import audit
from pybench.studio.manifest import Digest, Manifest, Name, Text

MAX_CODE = 50_000
MAX_CHECKS = 100
OPTIONAL = "update_step"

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

    @property
    def required(self) -> list[CheckOutcome]:
        return [check for check in self.checks if check.function != OPTIONAL]

    @property
    def nothing_written(self) -> bool:
        return all(check.status == "not written" for check in self.checks)

    @property
    def ended_early(self) -> bool:
        return not self.ended or bool(self.problem)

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


def runs_of_draft(store: Store) -> list[StudioResult]:
    """Every run of the code that the last draft holds."""
    digests = [code_digest(draft.code) for draft in drafts(store)[-1:]]
    return [run for run in results(store) if run.code_digest in digests]


def current_result(store: Store) -> StudioResult | None:
    """The last run of the last draft, or else the last of any code that had something written.

    So what was tried on another computer does not hide finished work.
    """
    ran = results(store)
    telling = runs_of_draft(store) or [run for run in ran if not run.nothing_written]
    return next(reversed(telling or ran), None)


def claimed_result(store: Store) -> StudioResult | None:
    """`current_result`, unless that ended early and the same code has got further before."""
    if (last := current_result(store)) is None or not last.ended_early:
        return last
    same = [run for run in results(store) if run.code_digest == last.code_digest]
    return max(reversed(same), key=lambda run: run.passed)


def studio_status(store: Store) -> str:
    """The learner's claim in one line, with what can be said of it without running any code."""
    saved, last = drafts(store), claimed_result(store)
    if last is None:
        return "draft saved, never run" if saved else "not started"
    parts = [f"claimed: {_passed(last.required)}"]
    if optional := [check for check in last.checks if check.function == OPTIONAL]:
        parts.append(f"own update step: {_passed(optional)}")
    if last.ended_early:
        parts.append("the last run ended early")
    manifest = _claimed_manifest(store, last.code_digest)
    parts += _plan_status(manifest, last.code_digest) if manifest else ["no plan run"]
    if not saved:
        parts.append("no draft is saved")
    elif code_digest(saved[-1].code) != last.code_digest:
        parts.append("the draft has changed since")
    return "; ".join(parts)


def studio_shortfall(store: Store) -> tuple[bool, list[str]]:
    """For a rubric: whether any required function passes, and what is short of full marks.

    Full marks need every required check passed and every planned run reported. The optional
    function costs nothing.
    """
    if (last := claimed_result(store)) is None:
        return False, ["The checks were never run." if drafts(store) else "It was not started."]
    failing = {check.function for check in last.required if check.status != "passed"}
    reasons = [f"{_passed(last.required)}."] if failing or not last.required else []
    if (manifest := _claimed_manifest(store, last.code_digest)) is None:
        reasons.append("No plan was run.")
    elif audit(manifest):
        reasons.append("The plan's rows are incomplete, or do not recompute.")
    elif not manifest.ran:
        reasons.append("No planned run has a result.")
    return any(check.function not in failing for check in last.required), reasons


def _passed(checks: list[CheckOutcome]) -> str:
    return f"{sum(check.status == 'passed' for check in checks)} of {len(checks)} checks passed"


def _claimed_manifest(store: Store, digest: str) -> Manifest | None:
    """The last plan, of this code if it ran one. One with no result hides none that has any."""
    manifests = [run.manifest for run in reversed(results(store)) if run.manifest]
    own = [manifest for manifest in manifests if manifest.code_digest == digest]
    return next((manifest for manifest in own if manifest.ran), next(iter(own or manifests), None))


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
