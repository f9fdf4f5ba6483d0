"""What the studio keeps in a workspace: the learner's code, and what each run gave."""

import hashlib
from typing import Annotated, Literal

import msgspec

from pybench.decision.store import Store
from pybench.edits import Edit, EditedFields, FieldState
from pybench.record import Entry, Record
from pybench.studio.manifest import Digest, Manifest, Name, Text

STUDIO = "studio"
CODE_FIELD = (STUDIO, "code")
MAX_CODE = 50_000
MAX_CHECKS = 100
OPTIONAL = "update_step"

CheckStatus = Literal["passed", "failed", "not written", "not run"]


def code_digest(code: str) -> str:
    """SHA-256 of the code as UTF-8. It was read with `\\n` line ends, however it was saved."""
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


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


def code_state(store: Store) -> FieldState:
    """While it has no version, the editor holds the starter."""
    return EditedFields(store.of(Edit))[CODE_FIELD]


def runs_of_code(store: Store) -> list[StudioResult]:
    """Every run of the code as it stands, in the order in which they were stored."""
    digests = {code_digest(code) for code in code_state(store).values}
    return [run for run in store.of(StudioResult) if run.code_digest in digests]
