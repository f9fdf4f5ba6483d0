"""Checks of `predict` and `mse`. A wrong answer is compared with those of common mistakes."""

from collections.abc import Iterable

import numpy as np

from pybench.maths.network import NAMES, Array, W, agrees, layers, predict
from pybench.studio.checks.trial import Check, Trial, listed
from pybench.studio.solution import Failure

_CASES = 8


def _predictions(trial: Trial, count: int, bound: float) -> None:
    for _ in range(_CASES):
        parameters, x = trial.numbers(len(NAMES), -bound, bound), trial.numbers(count, -2, 2)
        trial.case = f"parameters = {listed(parameters)}, x = {listed(x)}"
        got, expected = trial.solution.predict(parameters, x), predict(parameters, x)
        if not all(map(agrees, got, expected)):
            raise Failure(listed(got), listed(expected), _why_prediction(got, parameters, x))


def _why_prediction(got: Array, parameters: Array, x: Array) -> str:
    w, b, v, c = (layer[:, None] for layer in layers(parameters))
    z = w * x + b
    # The network that results from reading the values unit by unit: w1, b1, v1, w2, …
    by_unit = np.append(np.concatenate((w, b, v)).reshape(len(w), -1).T, c)
    slips = (
        ((v * np.tanh(z)).sum(0), "The output bias c is not added."),
        ((v * np.tanh(z) + c).sum(0), "c is added for each hidden unit. Add it once."),
        ((v * z).sum(0) + c, "tanh is not applied."),
        ((v * np.tan(z)).sum(0) + c, "That is tan, not tanh."),
        ((v * np.tanh(w * x)).sum(0) + c, "The hidden biases b are not added."),
        ((v * (np.tanh(w * x) + b)).sum(0) + c, "b belongs inside tanh."),
        ((v * np.tanh(b * x + w)).sum(0) + c, "w and b are swapped."),
        (np.tanh(z).sum(0) + c, "The output weights v are not applied."),
        ((v * np.tanh(z))[:-1].sum(0) + c, "The fourth hidden unit is left out."),
        (predict(by_unit, x), "The order is all four w, then all four b, then all four v."),
    )
    return _cause(got, slips, predict(parameters, x))


def _errors(trial: Trial, counts: Iterable[int]) -> None:
    for count in counts:
        predictions, targets = trial.numbers(count, -2, 2), trial.numbers(count, -2, 2)
        trial.case = f"predictions = {listed(predictions)}, targets = {listed(targets)}"
        got, error = trial.solution.mse(predictions, targets), predictions - targets
        expected = float(np.mean(error**2))
        if not agrees(got, expected):
            slips = (
                (expected / 2, "There is a factor 1/2. This MSE has none."),
                (expected * count, "That is the sum. Divide by the number of examples."),
                (expected * count / max(1, count - 1), "Divide by n, not by n − 1."),
                (expected**0.5, "That is the root of the MSE. Leave the root out."),
                (float(np.mean(np.abs(error))), "That is the mean absolute error. Square instead."),
                (np.mean(error) ** 2, "Square each error first, and then take the mean."),
                (float(np.mean(error)), "The errors are not squared."),
            )
            raise Failure(f"{got:.10g}", f"{expected:.10g}", _cause(got, slips, expected))


def _cause(
    got: Array | float, slips: Iterable[tuple[Array | float, str]], expected: Array | float
) -> str:
    for answer, cause in slips:
        if np.allclose(got, answer, rtol=1e-9, atol=1e-9):
            return cause
    if np.allclose(got, expected, rtol=1e-2, atol=1e-2):
        return "It is close, so digits are lost: do not round, and stay in float64."
    return "It matches none of the usual slips. Work this case out beside the docstring's formula."


def _any_input(trial: Trial) -> None:
    # With one input for each unit or each parameter, a wrong broadcast raises no error.
    for count in (1, len(NAMES[W]), len(NAMES), 64):
        _predictions(trial, count, 2)
    _predictions(trial, 3, 100)


CHECKS = (
    Check("predict.formula", "Follows the formula", lambda t: _predictions(t, 3, 2), basic=True),
    Check("predict.any-input", "Takes any number of inputs, and large parameters", _any_input),
    Check("mse.formula", "Is the mean squared error", lambda t: _errors(t, [3] * _CASES), True),
    Check("mse.any-length", "Takes any number of examples", lambda t: _errors(t, (1, 2, 16, 64))),
)
