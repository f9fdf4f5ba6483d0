"""What the guided path observes. Each finding comes from the learner's own record."""

from collections.abc import Iterator
from typing import Literal

from pybench.decision.entries import Released, RolledBack
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation, explain
from pybench.decision.gate import Scores
from pybench.decision.models import Model
from pybench.decision.suites import score
from pybench.maths.recipes import Strategy
from pybench.record import Record

Topic = Literal[
    "baseline", "new-only", "no-adaptation", "replay", "release", "import", "fresh-suite"
]
WORKED_EXAMPLES = (
    (Scores(0.10, 0.80), Scores(0.115, 0.50)),
    (Scores(0.10, 0.80), Scores(0.14, 0.20)),
)
"""A baseline and a candidate that passes; the same baseline and one that forgets too much."""

_ACCURATE = 0.05


class Observation(Record, frozen=True):
    outcome: str
    """The key of the prediction that came true."""
    finding: str


def observe(experiment: Experiment, topic: Topic) -> Observation | None:
    """What the record shows on `topic`, or None until the learner has done it."""
    match topic:
        case "baseline":
            return _baseline(experiment)
        case "release":
            return _release(experiment)
        case "import":
            return _verdict(experiment, experiment.candidate)
        case "fresh-suite":
            results = [r for found in experiment.history.evaluations.values() for r in found]
            return _observed(results[-1].explain(), "On the declared cases") if results else None
    return next(_runs(experiment, topic), None)


def _baseline(experiment: Experiment) -> Observation:
    scores = score(experiment.baseline.parameters, experiment.history.suite)
    old, new = scores.old_mse < _ACCURATE, scores.new_mse < _ACCURATE
    return Observation(
        "both" if old and new else "old" if old else "neither",
        f"Its error is {scores.old_mse:.4f} on the old device and {scores.new_mse:.4f} on the new.",
    )


def _runs(experiment: Experiment, strategy: Strategy) -> Iterator[Observation]:
    for run in reversed(experiment.runs):
        recipe = run.model.own_recipe
        if (
            recipe
            and recipe.strategy == strategy
            and (recipe.updates or strategy == "no-adaptation")
        ):
            yield _verdict(experiment, run.model)


def _release(experiment: Experiment) -> Observation | None:
    kinds = {type(event) for event in experiment.history.events}
    if not {Released, RolledBack} <= kinds:
        return None
    return Observation("release", "Your history holds a freeze, a release and a rollback.")


def _verdict(experiment: Experiment, model: Model) -> Observation:
    suite = experiment.history.suite
    before, after = score(experiment.baseline.parameters, suite), score(model.parameters, suite)
    return _observed(explain(before, after), "On the public grid")


def _observed(verdict: Explanation, where: str) -> Observation:
    old, new = verdict.retention, verdict.improvement
    return Observation(
        "eligible" if verdict.eligible else "improvement" if old.passed else "retention",
        f"{where}, old error went from {old.subtrahend} to {old.minuend}, and new error from "
        f"{new.minuend} to {new.subtrahend}. {verdict.reason}",
    )
