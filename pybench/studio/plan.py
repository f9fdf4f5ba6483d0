"""A plan carried out with the learner's functions.

The bench supplies each seed's baseline and buffer, and the gradient step. The learner's code draws
every batch, measures both models and gives the verdict.
"""

import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import asdict

from pybench.decision.gate import Scores
from pybench.decision.models import train_baseline
from pybench.decision.suites import monitoring_suite
from pybench.maths.network import BOUND, Array, gradient
from pybench.maths.recipes import Settings
from pybench.maths.tasks import DEVICES, Scenario
from pybench.maths.training import LEARNING_RATE, buffer_indices
from pybench.studio.manifest import MAX_TEXT, StudioPlan, StudioRow
from pybench.studio.solution import Checkpoint, Example, Failure, Solution

_STRIDE = 7919  # a prime above any list's length, so that stepping by it visits every index once


def examples_on_file(scenario: Scenario, seed: int, capacity: int) -> list[Example]:
    """The new training examples, the seed's buffer and the monitoring grid, mixed.

    The bench's own trainer cannot reach the grid. The learner's can, and has to leave it alone.
    """
    old, new = scenario.training_examples("old"), scenario.training_examples("new")
    kept = buffer_indices([seed], capacity, old)[0]
    training = zip(DEVICES, ((old.x[kept], old.y[kept]), new), strict=True)
    examples = [
        Example(x=float(x), y=float(y), device=device, use="training")
        for device, (inputs, targets) in training
        for x, y in zip(inputs, targets, strict=True)
    ] + [
        Example(x=case.x, y=case.y, device=case.device, use="monitoring")
        for case in monitoring_suite(scenario).all_cases()
    ]
    return [examples[index * _STRIDE % len(examples)] for index in range(len(examples))]


def checkpoint(parameters: Array, claimed: Scores) -> Checkpoint:
    return Checkpoint(parameters=parameters, metrics=asdict(claimed))


def run_plan(solution: Solution, plan: StudioPlan) -> Iterator[StudioRow]:
    """One row for each planned run. An error in one run is that run's row, and stops no other."""
    for seed, settings in plan.planned:
        try:
            yield _run(solution, plan, seed, settings)
        except Failure as failure:
            yield StudioRow(
                seed, settings, "error", note=f"{failure.got}. {failure.cause}"[:MAX_TEXT]
            )


def _run(solution: Solution, plan: StudioPlan, seed: int, settings: Settings) -> StudioRow:
    baseline = candidate = np.array(train_baseline(plan.scenario, seed).parameters)
    examples = examples_on_file(plan.scenario, seed, settings.stored_examples)
    updates = fitted = retained = 0
    while updates < plan.updates_of(settings):
        batch = solution.replay_batch(examples, seed, updates + 1, settings.replay_frequency)
        if not batch:
            raise Failure(f"The batch of update {updates + 1} is empty", "", "")
        x, y = np.array([[item["x"] for item in batch], [item["y"] for item in batch]])
        stepped = candidate - LEARNING_RATE * gradient(candidate, x, y)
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
    return StudioRow(
        seed,
        settings,
        "finished" if finished else "diverged",
        updates,
        new_examples=fitted - retained,
        retained_examples=retained,
        baseline=before,
        candidate=after,
        eligible=finished
        and solution.gate(checkpoint(baseline, before), checkpoint(candidate, after), suite),
        parameters=tuple(candidate.tolist()),
    )


def _error(solution: Solution, parameters: Array, x: Array, y: Array) -> float:
    error = solution.mse(solution.predict(parameters, x), y)
    if not math.isfinite(error):
        raise Failure(f"An MSE came out as {error}", "", "The parameters are all finite.")
    return error
