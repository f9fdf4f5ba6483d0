"""The guided path and the reference. Every number in their text comes from here."""

from pybench.decision import explanation as words
from pybench.decision.gate import PLACES, Scores
from pybench.decision.rules import EVERY_DEVICE_RULE, RULE, decide
from pybench.decision.suites import DEFAULT_CELLS
from pybench.errors import check_range
from pybench.evidence.exposure import FIRST_LOOK_OVERLAP
from pybench.evidence.overlap import EXACT
from pybench.formats.versions import MAX_BYTES
from pybench.maths import batches, network, recipes, tasks
from pybench.maths.strategies import CORE_STRATEGIES, STRATEGIES
from pybench.maths.strategies.strategy import LEARNING_RATE
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.record import Record
from pybench.typed_numbers import read_decimal
from pybench.version import __version__

WORKED_EXAMPLES = (
    (Scores(0.10, 0.80), Scores(0.115, 0.50)),
    (Scores(0.10, 0.80), Scores(0.14, 0.20)),
)
"""A baseline and a candidate that passes; the same baseline and one that forgets too much."""
_LARGEST_ERROR = 1_000_000


class WorkedExample(Record, frozen=True):
    baseline: Scores
    candidate: Scores


class ScenarioFacts(Record, frozen=True):
    title: str
    lesson: str
    task_frequency: float | None


class Facts(Record, frozen=True):
    version: str
    rules: dict[str, str]
    max_file_bytes: int
    scenarios: dict[str, ScenarioFacts]
    strategies: dict[str, str]
    further_strategies: dict[str, str]
    examples: list[WorkedExample]
    proofs: dict[str, tuple[str, str]]
    """For each phrase, what it means and what it never means."""
    terms: dict[str, str]
    """What each {placeholder} in the lesson text stands for."""


@request
def state_facts(session: Session) -> Facts:
    terms = {
        "rule": RULE.name,
        "updates": recipes.DEFAULT_UPDATES,
        "max_regression": RULE.max_regression,
        "min_improvement": RULE.min_improvement,
        "places": PLACES,
        "parameters": len(network.NAMES),
        "bound": network.BOUND,
        "tolerance": f"{network.TOLERANCE:.0e}".replace("-0", "-"),
        "baseline_updates": tasks.BASELINE_UPDATES,
        "rate": LEARNING_RATE,
        "batch_size": batches.BATCH_SIZE,
        "replay_slots": batches.REPLAY_SLOTS,
        "training_cells": tasks.TRAINING_CELLS,
        "monitoring_cells": tasks.MONITORING_CELLS,
        "fresh_cells": DEFAULT_CELLS,
        "same_case": f"{EXACT:f}",
        "first_look_overlap": f"{FIRST_LOOK_OVERLAP:.0%}",
        "threshold_caveat": words.THRESHOLD_CAVEAT,
        "import_caveat": words.IMPORT_CAVEAT,
        "review_caveat": words.REVIEW_CAVEAT,
    }
    return Facts(
        __version__,
        {
            RULE.name: "v1: keep the previous device",
            EVERY_DEVICE_RULE.name: "v2: keep every supported device",
        },
        MAX_BYTES,
        {
            name: ScenarioFacts(task.title, task.lesson, task.task_frequency)
            for name, task in tasks.SCENARIOS.items()
        },
        {name: STRATEGIES[name].title for name in CORE_STRATEGIES},
        {name: each.title for name, each in STRATEGIES.items() if name not in CORE_STRATEGIES},
        [WorkedExample(*example) for example in WORKED_EXAMPLES],
        words.PROOFS,
        {name: str(value) for name, value in terms.items()},
    )


@request
def calculate(
    session: Session, baseline_old: str, baseline_new: str, candidate_old: str, candidate_new: str
) -> words.Explanation:
    """The rule on four typed errors. It is arithmetic practice: nothing is recorded or released."""
    return words.explain(
        Scores(
            _error("Baseline old MSE", baseline_old),
            _error("Baseline new MSE", baseline_new),
        ),
        Scores(
            _error("Candidate old MSE", candidate_old),
            _error("Candidate new MSE", candidate_new),
        ),
    )


@request
def check_arithmetic(session: Session, regression: str, improvement: str) -> list[str]:
    """The learner's two differences for the worked example that fails. Answers hints, if any."""
    verdict = decide(*WORKED_EXAMPLES[1])
    rise = read_decimal("“Old error rose by”", regression)
    fall = read_decimal("“New error fell by”", improvement)
    hints = []
    if rise != verdict.retention.value:
        hints.append("The rise is the candidate's old error minus the baseline's.")
    if fall != verdict.improvement.value:
        hints.append("The fall is the baseline's new error minus the candidate's.")
    return hints


def _error(name: str, typed: str) -> float:
    value = read_decimal(name, typed)
    check_range(name, value, 0, _LARGEST_ERROR)
    return value + 0.0  # "-0" is 0
