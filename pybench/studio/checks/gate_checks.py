"""Checks of `gate`. Each case is two networks and a suite built to give four chosen MSEs.

The expected verdict of each case comes from the bench's own gate.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pybench.decision.gate import Scores
from pybench.decision.rules import decide
from pybench.maths.network import NAMES, Array, C, mse, predict
from pybench.maths.tasks import DEVICES, Device, Examples, Scenario, points_in_cells
from pybench.studio.checks.trial import Check, Trial
from pybench.studio.plan import checkpoint
from pybench.studio.solution import Failure

_CASES = 4
_POINTS = 8
_LEVEL = 0.125
_SAFE_REGRESSION, _SAFE_IMPROVEMENT = 0.01, 0.2


class _Case(NamedTuple):
    baseline: Array
    candidate: Array
    suite: dict[Device, Examples]

    def scores(self, parameters: Array) -> Scores:
        return Scores(*(float(mse(parameters, *self.suite[device])) for device in DEVICES))


def _targets(p: Array, q: Array, p_error: float, q_error: float) -> Array | None:
    """Targets from which the outputs p and q have the given MSEs, if there are any.

    An MSE is a squared distance, so the targets are the third corner of a triangle with known
    sides: go `along` the line from p to q, and then at a right angle to it.
    """
    gap = math.sqrt(np.mean((q - p) ** 2))
    along = (p_error - q_error + gap**2) / (2 * gap)
    if along**2 > p_error:
        return None
    direction, across = (q - p) / gap, np.resize([1.0, -1.0], len(p))
    across = across - np.mean(across * direction) * direction
    scale = math.sqrt((p_error - along**2) / np.mean(across**2))
    targets: Array = p + along * direction + scale * across
    return targets


def _case(trial: Trial, before: Scores, regression: float, improvement: float) -> _Case:
    errors = {
        "old": (before.old_mse, before.old_mse + regression),
        "new": (before.new_mse, before.new_mse - improvement),
    }
    while True:
        baseline = trial.numbers(len(NAMES), -1, 1)
        candidate = baseline + trial.numbers(len(NAMES), -0.3, 0.3)
        suite = {}
        for device in DEVICES:
            x = points_in_cells(Scenario.named().inputs(device), _POINTS)
            y = _targets(predict(baseline, x), predict(candidate, x), *errors[device])
            if y is not None:
                suite[device] = Examples(x, y)
        if len(suite) == len(DEVICES):
            return _Case(baseline, candidate, suite)


def _cases(trial: Trial, regression: float, improvement: float) -> Iterator[_Case]:
    for _ in range(_CASES):
        before = Scores(trial.random.randint(10, 30) / 100, trial.random.randint(50, 90) / 100)
        yield _case(trial, before, regression, improvement)


def _ask(trial: Trial, case: _Case, claims: tuple[Scores, Scores] | None = None) -> bool:
    true = case.scores(case.baseline), case.scores(case.candidate)
    trial.case = f"On the suite, {_told(*true)}."
    if claims:
        trial.case += f" Their files claim that {_told(*claims)}."
    before, after = claims or true
    return trial.solution.gate(
        checkpoint(case.baseline, before), checkpoint(case.candidate, after), case.suite
    )


def _expect(
    trial: Trial, case: _Case, cause: str, claims: tuple[Scores, Scores] | None = None
) -> None:
    verdict = decide(case.scores(case.baseline), case.scores(case.candidate))
    if (got := _ask(trial, case, claims)) != verdict.eligible:
        regression, improvement = verdict.retention.value, verdict.improvement.value
        reason = (
            f"the old error rises by {regression:.12g} and the new one falls by {improvement:.12g}"
            if math.isfinite(regression)
            else "an MSE is not finite"
        )
        raise Failure(str(got), f"{verdict.eligible}: {reason}", cause)


def _told(baseline: Scores, candidate: Scores) -> str:
    return " and ".join(
        f"the {name} has old MSE {scores.old_mse:.13g}, new MSE {scores.new_mse:.13g}"
        for name, scores in (("baseline", baseline), ("candidate", candidate))
    )


def _direction(trial: Trial) -> None:
    swapped = (
        "The two models seem swapped in a subtraction. The rise is candidate minus baseline, "
        "and improvement is baseline minus candidate."
    )
    harsh = (
        "A candidate that is better on both tasks must pass. Check which way each subtraction "
        "and comparison runs, and that a negative rise passes."
    )
    for better in _cases(trial, -0.05, _SAFE_IMPROVEMENT):
        worse = _Case(better.candidate, better.baseline, better.suite)
        _expect(trial, better, swapped if _ask(trial, worse) else harsh)
        _expect(trial, worse, "A candidate that is worse on both tasks passes. Is a test missing?")


def _both(trial: Trial) -> None:
    cause = "One condition is enough to pass. Join the two with `and`, not `or`, and test both."
    for case in (*_cases(trial, 0.1, 0.4), *_cases(trial, _SAFE_REGRESSION, 0.002)):
        _expect(trial, case, cause)
    cause = (
        "A candidate that is worse on the new task passes. Improvement has a sign: below zero it "
        "is a loss, however large. Take no absolute value and no square."
    )
    for regression in (_SAFE_REGRESSION, -0.05):
        for case in _cases(trial, regression, -_SAFE_IMPROVEMENT):
            _expect(trial, case, cause)
    cause = "Each condition stands alone: a gain on one task makes up for nothing on the other."
    for case in (*_cases(trial, -0.09, 0.002), *_cases(trial, 0.025, 0.48)):
        _expect(trial, case, cause)


def _limits(trial: Trial) -> None:
    cause = "The limits are 0.02 for the rise and 0.01 for the fall, to 12 decimal places."
    for step in (0.004, -0.004, 3e-12, -3e-12):
        for case in _cases(trial, 0.02 + step, _SAFE_IMPROVEMENT):
            _expect(trial, case, cause)
        for case in _cases(trial, _SAFE_REGRESSION, 0.01 + step):
            _expect(trial, case, cause)


def _recomputes(trial: Trial) -> None:
    cause = (
        'The verdict follows the stored "metrics", which are only claims. Measure both models '
        "on the suite, with your own predict and mse."
    )
    for case in _cases(trial, 0.1, 0.3):
        before, after = case.scores(case.baseline), case.scores(case.candidate)
        _expect(trial, case, cause, (before, Scores(before.old_mse, 0.01)))
        _expect(trial, case, cause, (Scores(0.9, before.new_mse), after))
    for case in _cases(trial, _SAFE_REGRESSION, 0.002):
        before, after = case.scores(case.baseline), case.scores(case.candidate)
        _expect(trial, case, cause, (before, Scores(after.old_mse, 0.01)))
        _expect(trial, case, cause, (Scores(before.old_mse, 2.0), after))
    for case in _cases(trial, _SAFE_REGRESSION, _SAFE_IMPROVEMENT):
        _expect(trial, case, cause, (case.scores(case.baseline), Scores(0.9, 0.9)))


def _inclusive(trial: Trial) -> None:
    """Constant networks that land on a limit even in binary, so that rounding plays no part."""
    cause = "A limit is strict. Both are inclusive: use <= and >=, not < and >."
    baseline, candidate = np.zeros(len(NAMES)), _with_output_bias(np.zeros(len(NAMES)), _LEVEL)
    x, easy = np.array([0.5, 1.5]), np.full(2, _LEVEL)
    for old, new in ((_exact_targets(0.02), easy), (easy, _exact_targets(-0.01))):
        suite: dict[Device, Examples] = {"old": Examples(-x, old), "new": Examples(x, new)}
        _expect(trial, _Case(baseline, candidate, suite), cause)


def _with_output_bias(parameters: Array, value: float) -> Array:
    changed = parameters.copy()
    changed[C] = value
    return changed


def _exact_targets(change: float) -> Array:
    """Two targets on which answering `_LEVEL` instead of 0 moves the MSE by `change`, to the bit.

    Against m ± s, a constant c has the MSE (c − m)² + s². That fixes m, and s is searched for.
    """
    middle = (_LEVEL**2 - change) / (2 * _LEVEL)
    pairs = middle + np.arange(1000, dtype=np.float64)[:, None] / 10_000 * [-1, 1]
    changes = np.mean((_LEVEL - pairs) ** 2, -1) - np.mean(pairs**2, -1)
    targets: Array = pairs[np.argmin(np.abs(changes - change))]
    return targets


def _rounding(trial: Trial) -> None:
    cause = (
        "The last binary digits decide the verdict. Round each MSE to 12 decimal places, and "
        "each difference too, before you compare."
    )
    hair = 2e-13  # lost in rounding, but far more than any order of summing can change
    _expect(trial, _case(trial, Scores(0.12, 0.8), 0.02 + hair, _SAFE_IMPROVEMENT), cause)
    for _ in range(_CASES):
        for case in _cases(trial, 0.02 + hair, _SAFE_IMPROVEMENT):
            _expect(trial, case, cause)
        for case in _cases(trial, _SAFE_REGRESSION, 0.01 - hair):
            _expect(trial, case, cause)
    # Here the two MSEs round apart, so the verdict is not that of their difference rounded.
    cause = "Round each MSE to 12 decimal places first, and then subtract."
    _expect(
        trial, _case(trial, Scores(0.12 + 2 * hair, 0.8), 0.02 + hair, _SAFE_IMPROVEMENT), cause
    )
    _expect(trial, _case(trial, Scores(0.12, 0.8 + 2 * hair), _SAFE_REGRESSION, 0.01 - hair), cause)


def _not_finite(trial: Trial) -> None:
    good = next(_cases(trial, _SAFE_REGRESSION, _SAFE_IMPROVEMENT))
    cause = (
        "NaN passes. Every comparison with NaN is False, so a gate that only looks for a reason "
        "to refuse finds none. Ask math.isfinite of all four MSEs."
    )
    _expect(trial, good._replace(candidate=_with_output_bias(good.candidate, math.nan)), cause)
    _expect(trial, good._replace(baseline=_with_output_bias(good.baseline, math.nan)), cause)
    for device, (x, y) in good.suite.items():
        spoilt = Examples(x, np.append(y[:-1], math.nan))
        _expect(trial, good._replace(suite={**good.suite, device: spoilt}), cause)
    cause = "Anything beats an infinite error. Ask math.isfinite of all four MSEs."
    _expect(trial, good._replace(baseline=_with_output_bias(good.baseline, math.inf)), cause)


CHECKS = (
    Check("gate.direction", "Passes a better model and refuses a worse", _direction, basic=True),
    Check("gate.both", "Needs both conditions", _both, basic=True),
    Check("gate.limits", "Draws the lines at 0.02 and 0.01", _limits, basic=True),
    Check("gate.recomputes", "Trusts no stored score", _recomputes),
    Check("gate.not-finite", "Refuses NaN and infinity", _not_finite),
    Check("gate.inclusive", "Passes a model exactly on a limit", _inclusive, basic=True),
    Check("gate.rounding", "Is not swayed by binary rounding", _rounding),
)
