"""Generating a learner's cases, and marking the attempts at them.

The numbers and answers of `transfer-v1` never change: a case is a function of the seed, its kind
and its variant. An attempt stores only what was typed, so every mark is recomputed.
The answers are computed on the learner's own machine, so this is practice and no secure exam.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from pybench.classroom.project import transfer_cases as cases
from pybench.classroom.project.project_entries import MAX_VARIANT, Attempt
from pybench.classroom.project.transfer_questions import CaseDraws, TransferCase
from pybench.decision.findings import Finding
from pybench.decision.store import Store
from pybench.errors import BenchError, check_count
from pybench.record import Record


class CaseKind(Record, frozen=True):
    title: str
    purpose: int
    """The purpose in the key of its draws. Training and suites use numbers below 100."""
    generate: Callable[[CaseDraws], TransferCase]


KINDS = {
    "gate-arithmetic": CaseKind("Gate arithmetic", 100, cases.gate_arithmetic),
    "exact-boundary": CaseKind("On the limit", 101, cases.exact_boundary),
    "large-gain": CaseKind("A tempting gain", 102, cases.large_gain),
    "unmatched-comparison": CaseKind("A fair comparison?", 103, cases.unmatched_comparison),
    "work-composition": CaseKind("What a run trains on", 104, cases.work_composition),
    "active-model": CaseKind("After a rollback", 105, cases.active_model),
    "renamed-suite": CaseKind("A renamed test set", 106, cases.renamed_suite),
    "import-proof": CaseKind("What an import proves", 107, cases.import_proof),
    "weak-baseline": CaseKind("Whose baseline?", 108, cases.weak_baseline),
    "every-run": CaseKind("Every run", 109, cases.every_run),
}


class MarkedAttempt(Record, frozen=True):
    variant: int
    case: TransferCase
    typed: str
    right: bool


class CaseAttempts(Record, frozen=True):
    """One kind's attempts. `first` is on variant 0, and all others are retries.

    Two copies of a workspace can each hold a first attempt. It is right only if both are, because
    an answer shows the solution, and no clock can prove which came first.
    """

    kind: str
    title: str
    first: MarkedAttempt | None
    retries: list[MarkedAttempt]

    @property
    def attempts(self) -> list[MarkedAttempt]:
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


def answer(
    store: Store, seed: int, kind: str, variant: int, typed: str, projects: Sequence[str] = ("",)
) -> MarkedAttempt:
    """Record an attempt at the variant that is open. What cannot be read costs no attempt.

    The attempts of all `projects` count, and this one is stored under the first.
    """
    case = generate(seed, kind, variant)
    if variant != _standing(kind, _attempts(store, seed, projects)).next_variant:
        raise BenchError("That case is no longer open. Answer the one that is shown now.")
    right = case.is_right(typed)
    store.add(Attempt(seed, kind, variant, typed, project=projects[0]))
    return MarkedAttempt(variant, case, typed, right)


def standings(store: Store, seed: int, projects: Sequence[str] = ("",)) -> list[CaseAttempts]:
    attempts = _attempts(store, seed, projects)
    return [_standing(kind, attempts) for kind in KINDS]


def transfer_score(marked: list[CaseAttempts]) -> TransferScore:
    return TransferScore(
        cases=len(marked),
        answered=sum(bool(standing.attempts) for standing in marked),
        right_first=sum(bool(standing.first and standing.first.right) for standing in marked),
        right_with_retries=sum(any(m.right for m in standing.attempts) for standing in marked),
    )


def attempt_gaps(marked: list[CaseAttempts]) -> list[Finding]:
    """A variant is offered only after the one before it, so a hole means a removed attempt."""
    return [
        Finding(f"transfer case {standing.kind}", f"attempt {min(holes) + 1}", "is missing")
        for standing in marked
        if (holes := set(range(standing.next_variant)) - {m.variant for m in standing.attempts})
    ]


def _attempts(store: Store, seed: int, projects: Sequence[str]) -> list[Attempt]:
    """An answer that was given alike in two copies counts once."""
    own = (each for each in store.of(Attempt) if each.seed == seed and each.project in projects)
    return list({(each.case, each.variant, each.typed): each for each in own}.values())


def _standing(kind: str, attempts: list[Attempt]) -> CaseAttempts:
    marked = [_mark(attempt) for attempt in attempts if attempt.case == kind]
    marked.sort(key=lambda each: (each.variant, each.right, each.typed))
    if marked and marked[0].variant == 0:
        return CaseAttempts(kind, KINDS[kind].title, marked[0], marked[1:])
    return CaseAttempts(kind, KINDS[kind].title, None, marked)


def _mark(attempt: Attempt) -> MarkedAttempt:
    case = generate(attempt.seed, attempt.case, attempt.variant)
    try:
        right = case.is_right(attempt.typed)
    except BenchError:  # only an edited file holds an answer that cannot be read
        right = False
    return MarkedAttempt(attempt.variant, case, attempt.typed, right)
