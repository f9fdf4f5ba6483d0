"""What the studio keeps in a workspace: drafts of the learner's code, and what each run gave."""

import hashlib
from typing import Annotated, Literal

import msgspec

from pybench.decision.store import Store
from pybench.errors import check_length
from pybench.record import Entry, Record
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
    """Every draft, in the order in which they were last edited."""
    return sorted(store.of(StudioDraft), key=lambda draft: draft.time)


def results(store: Store) -> list[StudioResult]:
    """Every run, in the order in which they started."""
    return sorted(store.of(StudioResult), key=lambda result: result.time)


def runs_of_draft(store: Store) -> list[StudioResult]:
    """Every run of the code that the last draft holds."""
    digests = [code_digest(draft.code) for draft in drafts(store)[-1:]]
    return [run for run in results(store) if run.code_digest in digests]


def current_result(store: Store) -> StudioResult | None:
    """The last run of the last draft, or else the last run of any code other than the starter.

    Running the starter on another computer therefore does not hide finished work.
    """
    ran = results(store)
    relevant = runs_of_draft(store) or [run for run in ran if not run.nothing_written]
    return next(reversed(relevant or ran), None)
