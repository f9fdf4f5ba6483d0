"""Checks of the optional `update_step`.

The method is the learner's own, so there is no single right answer. The step must only give finite
numbers, give the same ones for the same arguments, and lower the new device's error.
"""

from functools import partial

import numpy as np

from pybench.maths.batches import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.network import NAMES, Array, agrees, mse
from pybench.maths.tasks import DEVICES, Scenario
from pybench.maths.training import start_from_seeds
from pybench.studio.checks.trial import RESTART_CAUSE, Check, Trial, listed
from pybench.studio.plan import examples_on_file
from pybench.studio.solution import ExampleDict, Failure, Solution

_SEED = 1
_UPDATES = 20


def _baseline(seed: int = _SEED) -> Array:
    return start_from_seeds(Scenario.named(), [seed]).baseline.ravel()


def _batch(trial: Trial, old: int) -> list[ExampleDict]:
    examples = [e for e in examples_on_file(Scenario.named(), _SEED, 8) if e["use"] == "training"]
    olds, news = ([e for e in examples if e["device"] == device] for device in DEVICES)
    return trial.random.choices(news, k=BATCH_SIZE - old) + trial.random.choices(olds, k=old)


def _step(
    trial: Trial, solution: Solution, parameters: Array, batch: list[ExampleDict], baseline: Array
) -> Array:
    old = sum(example["device"] == "old" for example in batch)
    trial.case = (
        f"parameters = {listed(parameters.round(3))}, baseline = {listed(baseline.round(3))}; "
        f"`batch` holds {len(batch) - old} new and {old} old examples"
    )
    return solution.update_step(parameters, batch, baseline)


def _finite(trial: Trial) -> None:
    baseline = _baseline()
    for parameters in (baseline, baseline + trial.numbers(len(NAMES), -0.3, 0.3)):
        for old in (0, REPLAY_SLOTS):
            stepped = _step(trial, trial.solution, parameters, _batch(trial, old), baseline)
            if not np.isfinite(stepped).all():
                cause = (
                    "Look for a division by zero. On the first step the parameters equal the "
                    "baseline, and a batch may hold no old example."
                )
                raise Failure(listed(stepped), "13 finite numbers", cause)


def _repeats(trial: Trial) -> None:
    one, other = _baseline(), _baseline(_SEED + 1)
    calls = [
        partial(
            _step, trial, parameters=baseline + shift, batch=_batch(trial, old), baseline=baseline
        )
        for baseline, shift, old in ((one, 0, 0), (one, 0.1, REPLAY_SLOTS), (other, -0.1, 0))
    ]
    firsts = [call(trial.solution) for call in calls]
    unseeded = (
        "The step draws at random, or remembers an earlier call, so one run would change the "
        "next. Compute it from its arguments alone."
    )
    for solution, cause in (
        (trial.solution, unseeded),
        (trial.solution.reloaded(), unseeded),
        (trial.solution.restarted(), RESTART_CAUSE),
    ):
        for call, first in zip(reversed(calls), reversed(firsts), strict=True):
            if not all(map(agrees, again := call(solution), first)):
                expected = f"as on the first call, {listed(first)}"
                raise Failure(f"on a second call, {listed(again)}", expected, cause)


def _learns(trial: Trial) -> None:
    parameters = baseline = _baseline()
    for _ in range(_UPDATES):
        parameters = _step(trial, trial.solution, parameters, _batch(trial, 0), baseline)
    trial.case = f"{_UPDATES} training steps from a trained baseline, each on 16 new examples"
    new = Scenario.named().training_examples("new")
    before, after = float(mse(baseline, *new)), float(mse(parameters, *new))
    if not after < before:
        cause = (
            "Nothing moves. Return the changed parameters."
            if after == before
            else "The error grows. The gradient points uphill, so subtract it, and take a small "
            "step: the built-in strategies multiply it by 0.05."
        )
        raise Failure(f"a new MSE of {after:.6g}", f"less than the baseline's {before:.6g}", cause)


CHECKS = (
    Check("update_step.finite", "Returns 13 finite numbers", _finite, basic=True),
    Check("update_step.repeats", "Depends on its arguments alone", _repeats),
    Check("update_step.learns", "Lowers the new device's error", _learns),
)
