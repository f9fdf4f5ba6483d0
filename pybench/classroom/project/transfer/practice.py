"""Generating a learner's cases, and marking the attempts at them.

`transfer-v1` never changes: a case is a function of the seed, its kind and its variant. An attempt
stores only what was typed, so every mark is recomputed. The answers are computed on the learner's
own machine, which makes this practice and no secure exam.
"""

from collections.abc import Callable
from functools import lru_cache

from pybench.classroom.project.entries import MAX_VARIANT, Attempt
from pybench.classroom.project.transfer import gate_cases, record_cases, run_cases
from pybench.classroom.project.transfer.questions import CaseDraws, TransferCase
from pybench.decision.findings import Finding
from pybench.decision.store import Store
from pybench.errors import BenchError, check_count
from pybench.record import Record


class Kind(Record, frozen=True):
    title: str
    purpose: int
    """The purpose in the key of its draws. Training and suites use numbers below 100."""
    generate: Callable[[CaseDraws], TransferCase]


KINDS = {
    "gate-arithmetic": Kind("Gate arithmetic", 100, gate_cases.gate_arithmetic),
    "exact-boundary": Kind("On the limit", 101, gate_cases.exact_boundary),
    "large-gain": Kind("A tempting gain", 102, gate_cases.large_gain),
    "unmatched-comparison": Kind("A fair comparison?", 103, run_cases.unmatched_comparison),
    "work-composition": Kind("What a run fits", 104, run_cases.work_composition),
    "active-model": Kind("After a rollback", 105, record_cases.active_model),
    "renamed-suite": Kind("A suite by another name", 106, record_cases.renamed_suite),
    "import-proof": Kind("What an import proves", 107, record_cases.import_proof),
    "weak-baseline": Kind("Whose baseline?", 108, gate_cases.weak_baseline),
    "every-run": Kind("Every run", 109, run_cases.every_run),
}


class Marked(Record, frozen=True):
    variant: int
    case: TransferCase
    typed: str
    right: bool


class Standing(Record, frozen=True):
    """One kind's attempts. `first` is the earliest on variant 0; all others are retries."""

    kind: str
    title: str
    first: Marked | None
    retries: list[Marked]

    @property
    def attempts(self) -> list[Marked]:
        return [self.first, *self.retries] if self.first else self.retries

    @property
    def next_variant(self) -> int:
        return max((marked.variant + 1 for marked in self.attempts), default=0)


class TransferScore(Record, frozen=True):
    cases: int
    answered: int
    right_first: int
    right_with_retries: int


@lru_cache(maxsize=64)
def generate(seed: int, kind: str, variant: int = 0) -> TransferCase:
    """The case of one kind. Variant 0 is the first attempt's, and each retry gets the next."""
    if kind not in KINDS:
        raise BenchError(f"Unknown transfer case {kind[:60]!r}. Known: {', '.join(KINDS)}.")
    check_count("The variant", variant, 0, MAX_VARIANT)
    return KINDS[kind].generate(CaseDraws(seed, KINDS[kind].purpose, variant))


def answer(store: Store, seed: int, kind: str, variant: int, typed: str) -> Marked:
    """Record an attempt at the variant that is open. What cannot be read costs no attempt."""
    case = generate(seed, kind, variant)
    if variant != _standing(kind, _attempts(store, seed)).next_variant:
        raise BenchError("That case is no longer open. Answer the one that is shown now.")
    right = case.is_right(typed)
    store.add(Attempt(seed, kind, variant, typed))
    return Marked(variant, case, typed, right)


def standings(store: Store, seed: int) -> list[Standing]:
    attempts = _attempts(store, seed)
    return [_standing(kind, attempts) for kind in KINDS]


def transfer_score(marked: list[Standing]) -> TransferScore:
    return TransferScore(
        cases=len(marked),
        answered=sum(bool(standing.attempts) for standing in marked),
        right_first=sum(bool(standing.first and standing.first.right) for standing in marked),
        right_with_retries=sum(any(m.right for m in standing.attempts) for standing in marked),
    )


def attempt_gaps(marked: list[Standing]) -> list[Finding]:
    """A variant is offered only after the one before it, so a hole means a removed attempt.

    Two first attempts, as from two copies of a workspace, leave it open which one came first.
    """
    twice = [
        Finding(f"transfer case {standing.kind}", "attempt 1", "was made more than once")
        for standing in marked
        if sum(attempt.variant == 0 for attempt in standing.attempts) > 1
    ]
    return twice + [
        Finding(f"transfer case {standing.kind}", f"attempt {min(holes) + 1}", "is missing")
        for standing in marked
        if (holes := set(range(standing.next_variant)) - {m.variant for m in standing.attempts})
    ]


def _attempts(store: Store, seed: int) -> list[Attempt]:
    own = (attempt for attempt in store.of(Attempt) if attempt.seed == seed)
    return sorted(own, key=lambda attempt: (attempt.variant, attempt.time, attempt.id))


def _standing(kind: str, attempts: list[Attempt]) -> Standing:
    marked = [_mark(attempt) for attempt in attempts if attempt.case == kind]
    if marked and marked[0].variant == 0:
        return Standing(kind, KINDS[kind].title, marked[0], marked[1:])
    return Standing(kind, KINDS[kind].title, None, marked)


def _mark(attempt: Attempt) -> Marked:
    case = generate(attempt.seed, attempt.case, attempt.variant)
    try:
        right = case.is_right(attempt.typed)
    except BenchError:  # only an edited file holds an answer that cannot be read
        right = False
    return Marked(attempt.variant, case, attempt.typed, right)
