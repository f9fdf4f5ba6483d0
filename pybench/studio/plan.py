"""A plan carried out with the learner's functions.

The bench supplies each seed's baseline and buffer, and the built-in strategies' steps. The
learner's code draws every batch, measures both models, gives the verdict, and may take the step.
"""

import math
from collections.abc import Iterator

import numpy as np
from msgspec import UNSET
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from pybench.decision.gate import Scores
from pybench.decision.suites import monitoring_suite
from pybench.maths.batches import BATCH_SIZE, Start
from pybench.maths.network import BOUND, Array
from pybench.maths.recipes import Settings
from pybench.maths.tasks import DEVICES, Examples, Scenario
from pybench.maths.training import start_from_seeds
from pybench.studio.manifest import MAX_TEXT, PlannedRun, StudioPlan, StudioRow
from pybench.studio.solution import (
    CheckpointDict,
    ExampleDict,
    Failure,
    Solution,
    inputs_and_targets,
)
from pybench.wording import plural

_STRIDE = 7919  # a prime, so stepping by it visits every index once unless it divides the length


class _LearnersDraws(Start):
    """A start for one update. Its new examples are the learner's batch, each drawn once."""

    def __init__(self, scenario: Scenario, seed: int, baseline: Array, batch: Examples) -> None:
        super().__init__(scenario, [seed], baseline)
        self.new = batch

    def new_picks(self, updates: range) -> NDArray[np.intp]:
        return np.arange(len(self.new.x), dtype=np.intp)[None, None]


def examples_on_file(scenario: Scenario, seed: int, capacity: int) -> list[ExampleDict]:
    """The new training examples, the seed's buffer and the monitoring grid, mixed.

    The monitoring examples are included on purpose: the learner's code must not train on them.
    """
    start = Start(scenario, [seed], np.zeros(1))
    kept = start.old_in_order[0, :capacity]
    training = zip(DEVICES, (start.old.at(kept), start.new), strict=True)
    examples = [
        ExampleDict(x=float(x), y=float(y), device=device, use="training")
        for device, (inputs, targets) in training
        for x, y in zip(inputs, targets, strict=True)
    ] + [
        ExampleDict(x=case.x, y=case.y, device=case.device, use="monitoring")
        for case in monitoring_suite(scenario).all_cases()
    ]
    stride = _STRIDE if len(examples) % _STRIDE else 1
    return [examples[index * stride % len(examples)] for index in range(len(examples))]


def checkpoint(parameters: Array, claimed: Scores) -> CheckpointDict:
    return CheckpointDict(parameters=parameters, metrics=asdict(claimed))


def run_plan(solution: Solution, plan: StudioPlan) -> Iterator[StudioRow]:
    """One row for each planned run. An error in one run is that run's row, and stops no other."""
    seeds = plan.seed_range
    baselines = dict(zip(seeds, start_from_seeds(plan.scenario, seeds).baseline, strict=True))
    for key in plan.planned:
        try:
            yield _run(solution, plan, key, baselines[key.seed])
        except Failure as failure:
            note = f"{failure.got}. {failure.cause}"[:MAX_TEXT]
            yield replace(StudioRow.not_run(key), status="error", note=note)


def _run(solution: Solution, plan: StudioPlan, key: PlannedRun, baseline: Array) -> StudioRow:
    seed, (settings, own_step) = key
    candidate = baseline
    examples = examples_on_file(plan.scenario, seed, settings.stored_examples)
    updates = fitted = retained = 0
    while updates < plan.updates_of(settings):
        batch = solution.replay_batch(examples, seed, updates + 1, settings.replay_frequency)
        if not batch:
            raise Failure(f"The batch of training step {updates + 1} is empty", "", "")
        if own_step:
            stepped = solution.update_step(candidate, batch, baseline)
        else:
            old_last = inputs_and_targets(sorted(batch, key=lambda item: item["device"] == "old"))
            draws = _LearnersDraws(plan.scenario, seed, baseline, old_last)
            stepped = _built_in_step(settings, draws, candidate, updates + 1)
        if not (np.abs(stepped) <= BOUND).all():
            break
        candidate, updates, fitted = stepped, updates + 1, fitted + len(batch)
        retained += sum(item["device"] == "old" for item in batch)

    suite = {device: monitoring_suite(plan.scenario).examples(device) for device in DEVICES}
    before, after = (
        Scores(*(_error(solution, parameters, *suite[device]) for device in DEVICES))
        for parameters in (baseline, candidate)
    )
    finished = updates == plan.updates_of(settings)
    generated = settings.work(updates).generated_examples
    return replace(
        StudioRow.not_run(key),
        status="finished" if finished else "diverged",
        updates=updates,
        new_examples=fitted - retained - generated,
        retained_examples=retained,
        generated_examples=generated or UNSET,
        baseline=before,
        candidate=after,
        eligible=finished
        and solution.gate(checkpoint(baseline, before), checkpoint(candidate, after), suite),
        parameters=tuple(candidate.tolist()),
    )


def _built_in_step(settings: Settings, draws: Start, parameters: Array, number: int) -> Array:
    """The strategy's update on the learner's batch, whose old examples take the last slots.

    A strategy with no buffer treats that batch as it treats any batch of new examples.
    """
    strategy = settings.method(settings, draws)
    batches = draws.new_batches if settings.stored_examples else strategy.batches
    try:
        x, y = batches(range(number, number + 1))
        stepped: Array = strategy.update(parameters[None], x[0], y[0], number)[0]
    except ValueError:
        got = f"The batch of training step {number} holds {plural(len(draws.new.x), 'example')}"
        raise Failure(got, "", f"{strategy.title} needs {BATCH_SIZE}.") from None
    return stepped


def _error(solution: Solution, parameters: Array, x: Array, y: Array) -> float:
    error = solution.mse(solution.predict(parameters, x), y)
    if not math.isfinite(error):
        raise Failure(f"An MSE came out as {error}", "", "The parameters are all finite.")
    return error
