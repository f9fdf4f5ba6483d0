"""What a step of the guide asks about, read from the learner's own record."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from pybench.decision.chain import line_to
from pybench.decision.entries import Kept, Released, RolledBack
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation
from pybench.decision.history import StoredRun
from pybench.decision.receipts import Receipt
from pybench.decision.task_rules import defaults_of
from pybench.maths.network import Parameters, layers
from pybench.record import Record
from pybench.wording import plural, write_number

Topic = Literal[
    "baseline",
    "run",
    "release",
    "rollback",
    "renamed",
    "kept",
    "evaluation",
    "regions",
    "largest-change",
    "stopped-early",
    "drift",
    "reach",
    "changed-contract",
    "changed-receipt",
]

_ACCURATE = 0.05
"""An MSE that counts as a good fit."""
_LARGE_CHANGE = 1.0
RENAMED_FILE = "new-cases.json"
"""The name under which the guide offers a test set for the second time."""


class Goal(Record, frozen=True):
    topic: Topic
    strategy: str | None = None
    """Whose run it is about. With none, it is about an imported model."""

    @property
    def is_about_first_link(self) -> bool:
        return self.topic in _OF_RUN or self.topic == "baseline"


class Observation(Record, frozen=True):
    outcome: str
    """The key of the prediction that came true."""
    numbers: list[str]
    run: str | None = None
    """The run that the numbers are of, if the picture can show it."""
    unit: int | None = None
    """The hidden unit whose share of the curve moved most on the old inputs."""
    verdict: Explanation | None = None
    """On a test set."""
    frozen: bool = False
    """Whether the run has a receipt."""


def observe(experiment: Experiment, goal: Goal) -> Observation | None:
    """Return what the record shows, or None until the learner has done it."""
    if goal.topic in _OF_EXPERIMENT:
        return _OF_EXPERIMENT[goal.topic](experiment)
    first = experiment.first_link
    early = goal.topic == "stopped-early"
    for run in _runs(first, goal.strategy):
        ready = run.stopped_early if early else not _updates_lacking(first, run)
        if ready and (seen := _OF_RUN[goal.topic](first, run)):
            return seen
    return None


def unfinished(experiment: Experiment, goal: Goal) -> str | None:
    """What must come before the step's task: an earlier step's action, or the rest of a run."""
    if goal.topic == "rollback" and last_release(experiment) is None:
        return "First freeze and release the model."
    if goal.topic in ("rollback", "renamed") and not any(experiment.history.evaluations.values()):
        return "First declare the test set, and look at the result."
    runs = _runs(experiment, goal.strategy) if goal.topic in ("run", "regions") else []
    run = next((each for each in runs if each.id == experiment.history.working), None)
    usual = defaults_of(experiment.scenario).updates
    made = usual - _updates_lacking(experiment, run) if run else 0
    if not 0 < made < usual:
        return None
    return f"This run has {plural(made, 'training step')}, and the question is about {usual:,}."


def _runs(experiment: Experiment, strategy: str | None) -> list[StoredRun]:
    """The strategy's runs, latest first; or the import that a sample began with."""
    if strategy is None:
        return experiment.runs[:1]
    return [
        run
        for run in reversed(experiment.runs)
        if (recipe := run.model.own_recipe) and recipe.strategy == strategy
    ]


def _updates_lacking(experiment: Experiment, run: StoredRun) -> int:
    recipe = run.model.own_recipe
    if recipe is None or not recipe.method.trains or run.outcome.diverged_at:
        return 0
    return max(defaults_of(experiment.scenario).updates - recipe.updates, 0)


def _baseline(experiment: Experiment) -> Observation:
    first = experiment.first_link
    scores = first.assess(first.baseline.parameters).baseline
    old, new = scores.old_mse < _ACCURATE, scores.new_mse < _ACCURATE
    return Observation(
        "both" if old and new else "old" if old else "neither",
        _errors(first, write_number(scores.old_mse), write_number(scores.new_mse)),
    )


def last_release(experiment: Experiment) -> Receipt | None:
    """The receipt of the latest release, also if it was rolled back."""
    return next(filter(None, reversed(experiment.history.released_by.values())), None)


def _run_of(experiment: Experiment, receipt: Receipt) -> str | None:
    """The run that is the receipt's candidate. Of equal runs, the working one comes first."""
    same = [run.id for run in experiment.runs if run.model.digest == receipt.candidate.digest]
    working = experiment.history.working
    return working if working in same else next(iter(same), None)


def _release(experiment: Experiment) -> Observation | None:
    if (receipt := last_release(experiment)) is None:
        return None
    kinds = [type(event) for event in experiment.history.events]
    releases, rollbacks = kinds.count(Released), kinds.count(RolledBack)
    counts = plural(releases, "release")
    if rollbacks:
        counts += f" and {plural(rollbacks, 'rollback')}"
    return Observation("release", [f"On your record: {counts}"], _run_of(experiment, receipt))


def _rollback(experiment: Experiment) -> Observation | None:
    """The cause of a failure, computed from nothing but the receipt of the withdrawn release."""
    from pybench.analysis.advice import inspect

    receipt = last_release(experiment)
    if receipt is None or not any(isinstance(e, RolledBack) for e in experiment.history.events):
        return None
    change = inspect(receipt.baseline, receipt.candidate, receipt.suite).largest_change
    numbers = [_write_change(change.low, change.x)]
    return Observation("receipt", numbers, _run_of(experiment, receipt))


def _renamed(experiment: Experiment) -> Observation | None:
    history = experiment.history
    for key, declared in history.declarations.items():
        if declared.name == RENAMED_FILE and history.evaluations[key]:
            result = history.evaluations[key][0]
            looks = plural(experiment.store.looks[declared.suite], "look")
            numbers = [f"On your record: {looks} at these cases"]
            return Observation(result.evidence, numbers, _run_of(experiment, result))
    return None


def _kept(experiment: Experiment) -> Observation | None:
    reasons = [event.reason for event in experiment.history.events if isinstance(event, Kept)]
    return Observation("recorded", [f"On your record: “{reasons[-1]}”"]) if reasons else None


def _evaluation(experiment: Experiment) -> Observation | None:
    """The first result, because only that can be a first look."""
    results = (each for found in experiment.history.evaluations.values() for each in found)
    if (receipt := next(results, None)) is None:
        return None
    verdict = receipt.explain()
    run = _run_of(experiment, receipt)
    return Observation(_outcome(verdict), _changes(experiment, verdict), run, verdict=verdict)


def _changed_contract(experiment: Experiment) -> Observation | None:
    """The verdict on the run that was carried over to a new version of the contract."""
    contract = experiment.rule.contract
    if not (contract and contract.changes and experiment.runs):
        return None
    verdict = experiment.assess(experiment.runs[0].model.parameters).explain()
    return Observation(_outcome(verdict), _changes(experiment, verdict), experiment.runs[0].id)


def _changed_receipt(experiment: Experiment) -> Observation | None:
    receipt = experiment.last_receipt
    if not (receipt and (contract := receipt.rule.contract) and contract.changes):
        return None
    return Observation("change", contract.history(), _run_of(experiment, receipt))


def _drift(link: Experiment) -> Observation | None:
    if _releases(link) is None:
        return None
    first = link.first_link
    verdict = first.assess(link.active.parameters).explain()
    outcome = "kept" if verdict.retention.passed else "broken"
    return Observation(outcome, _changes(first, verdict)[:1])


def _reach(link: Experiment) -> Observation | None:
    if (releases := _releases(link)) is None:
        return None
    whole = link.scenario.links
    return Observation(
        "all" if releases == whole else "some" if releases else "none",
        [f"Released: {releases} of {whole}"],
    )


def _releases(link: Experiment) -> int | None:
    """How many releases a chain made, once it has reached its last device or a refusal."""
    refused = link.last_receipt is not None and not link.last_receipt.eligible
    ended = link.scenario.link == link.scenario.links if link.history.released else refused
    return sum(each.history.released is not None for each in line_to(link)) if ended else None


def _run(experiment: Experiment, run: StoredRun) -> Observation:
    verdict = experiment.assess(run.model.parameters).explain()
    unit = _most_moved(experiment, run.model.parameters)
    frozen = any(event.run == run.id for event in experiment.history.frozen.values())
    numbers = _changes(experiment, verdict)
    return Observation(_outcome(verdict), numbers, run.id, unit, frozen=frozen)


def _stopped_early(experiment: Experiment, run: StoredRun) -> Observation | None:
    seen = _run(experiment, run)
    return Observation(seen.outcome, seen.numbers, run.id) if seen.outcome == "eligible" else None


def _regions(experiment: Experiment, run: StoredRun) -> Observation:
    from pybench.analysis.advice import inspect  # slow to import, and few steps need it
    from pybench.page.advice_view import within_limit

    advice = inspect(experiment.baseline, run.model, experiment.history.suite, experiment.rule)
    within = all(within_limit(region, advice) for region in advice.regions)
    worst = max(region.regression or 0 for region in advice.regions)
    overall = experiment.assess(run.model.parameters).explain().retention.value
    return Observation(
        "within" if within else "beyond",
        [f"Rise on average: {overall}", f"Rise in the worst part: {write_number(worst)}"],
        run.id,
    )


def _largest_change(experiment: Experiment, run: StoredRun) -> Observation:
    from pybench.analysis.advice import inspect

    change = inspect(experiment.baseline, run.model, experiment.history.suite).largest_change
    outcome = "large" if change.low > _LARGE_CHANGE else "small"
    return Observation(outcome, [_write_change(change.low, change.x)], run.id)


def _write_change(size: float, x: float) -> str:
    return f"Largest change: {write_number(size, 1)}, at x = {write_number(x, 2)}"


def _outcome(verdict: Explanation) -> str:
    if verdict.eligible:
        return "eligible"
    return "improvement" if verdict.retention.passed else "retention"


def _changes(experiment: Experiment, verdict: Explanation) -> list[str]:
    if verdict.conditions:
        return [line.sentence for line in verdict.conditions]
    old, new = verdict.retention, verdict.improvement
    return _errors(
        experiment, f"{old.subtrahend} → {old.minuend}", f"{new.minuend} → {new.subtrahend}"
    )


def _errors(experiment: Experiment, old: str, new: str) -> list[str]:
    name = experiment.scenario.device_name
    return [f"Error, {name('old')}: {old}", f"Error, {name('new')}: {new}"]


def _most_moved(experiment: Experiment, candidate: Parameters) -> int | None:
    x = experiment.history.suite.examples("old").x[:, None]
    models = (layers(np.array(each)) for each in (experiment.baseline.parameters, candidate))
    before, after = (v * np.tanh(w * x + b) for w, b, v, _ in models)
    moved = np.mean((after - before) ** 2, axis=0)
    return int(moved.argmax()) if moved.any() else None


_OF_EXPERIMENT: dict[Topic, Callable[[Experiment], Observation | None]] = {
    "baseline": _baseline,
    "release": _release,
    "rollback": _rollback,
    "renamed": _renamed,
    "kept": _kept,
    "evaluation": _evaluation,
    "changed-contract": _changed_contract,
    "changed-receipt": _changed_receipt,
    "drift": _drift,
    "reach": _reach,
}
_OF_RUN: dict[Topic, Callable[[Experiment, StoredRun], Observation | None]] = {
    "run": _run,
    "stopped-early": _stopped_early,
    "regions": _regions,
    "largest-change": _largest_change,
}
