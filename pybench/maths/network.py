"""The network `tanh-1-4-1`: y = c + Σ vj · tanh(wj · x + bj), j = 1…4.

Parameters have shape (..., 13) and inputs (..., n). The leading axes count runs, so the same
lines serve one network and a thousand. No sum ever crosses runs, and none goes through a matrix
library, so a run's bits do not depend on how many others are computed beside it.
"""

import hashlib
import math
import numbers
import reprlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybench.errors import BenchError
from pybench.maths.summing import total
from pybench.wording import plural

Array = NDArray[np.float64]
Parameters = tuple[float, ...]

ARCHITECTURE = "tanh-1-4-1"
NAMES: tuple[str, ...] = (
    "w1",
    "w2",
    "w3",
    "w4",
    "b1",
    "b2",
    "b3",
    "b4",
    "v1",
    "v2",
    "v3",
    "v4",
    "c",
)
W, B, V, C = slice(0, 4), slice(4, 8), slice(8, 12), slice(12, 13)
"""Where each kind of parameter stands among the 13."""
BOUND = 100
TOLERANCE = 1e-9


def layers(parameters: Array) -> tuple[Array, Array, Array, Array]:
    """The w, b, v and c of each run, as views."""
    return parameters[..., W], parameters[..., B], parameters[..., V], parameters[..., C]


def _forward(parameters: Array, x: Array) -> tuple[Array, Array]:
    """Return the hidden units, shape (..., 4, n), and the output, shape (..., n)."""
    w, b, v = parameters[..., W, None], parameters[..., B, None], parameters[..., V, None]
    hidden = np.tanh(w * x[..., None, :] + b)
    return hidden, np.add.reduce(v * hidden, -2) + parameters[..., C]


def predict(parameters: ArrayLike, x: ArrayLike) -> Array:
    """The network's output at each of the inputs `x`."""
    return _forward(np.asarray(parameters, np.float64), np.asarray(x, np.float64))[1]


def mse(parameters: ArrayLike, x: ArrayLike, y: ArrayLike) -> Array:
    """Mean squared error, with no factor ½: one value for each run."""
    error = predict(parameters, x) - np.asarray(y, np.float64)
    return np.asarray(total(error * error) / error.shape[-1])


def gradient(parameters: Array, x: Array, y: Array) -> Array:
    """The derivative of `mse` by each parameter, through the chain rule.

    With z = w·x + b and h = tanh(z), each example contributes
    ∂c = 2·error/n, ∂v = ∂c·h, ∂b = ∂c·v·(1 − h²) and ∂w = ∂b·x.
    """
    hidden, output = _forward(parameters, x)
    error, n = output - y, x.shape[-1]
    terms = np.empty_like(hidden, shape=(*error.shape[:-1], len(NAMES), n))
    d_c = np.multiply(error[..., None, :], 2 / n, out=terms[..., C, :])
    d_v = np.multiply(d_c, hidden, out=terms[..., V, :])
    d_b = np.multiply(d_c - d_v * hidden, parameters[..., V, None], out=terms[..., B, :])
    np.multiply(d_b, x[..., None, :], out=terms[..., W, :])
    return total(terms)


def sensitivities(parameters: Array, x: Array) -> Array:
    """The derivative of the output by each parameter, at each input. Shape (..., 13, n)."""
    hidden, output = _forward(parameters, x)
    d_b = (1 - hidden * hidden) * parameters[..., V, None]
    d_c = np.ones_like(output)[..., None, :]
    return np.concatenate((d_b * x[..., None, :], d_b, hidden, d_c), -2)


def check_parameters(values: Iterable[object]) -> Parameters:
    """Return exactly 13 finite floats within the bound, or name the value at fault."""
    listed = list(values)
    if len(listed) != len(NAMES):
        found = plural(len(listed), "value")
        raise BenchError(f"Found {found}, but {ARCHITECTURE} has exactly {len(NAMES)} parameters.")
    return tuple(_check_value(name, value) for name, value in zip(NAMES, listed, strict=True))


def _check_value(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, float | numbers.Real):
        raise BenchError(f"Parameter {name} is {reprlib.repr(value)}, which is not a real number.")
    if value != value or abs(value) == math.inf:
        raise BenchError(f"Parameter {name} is {value}, but must be finite.")
    if value < -BOUND or not value <= BOUND:
        shown = reprlib.repr(value) if isinstance(value, int) else value
        raise BenchError(f"Parameter {name} is {shown}, but its magnitude must be at most {BOUND}.")
    return float(value)


def digest(parameters: ArrayLike) -> str:
    """SHA-256 of the 13 values as little-endian float64."""
    return hashlib.sha256(np.asarray(parameters, "<f8").tobytes()).hexdigest()


def agrees(stated: float, recomputed: float) -> bool:
    """Equal within 1e-9, relative above 1: `tanh` and `sin` vary in their last bits by platform."""
    return abs(stated - recomputed) <= TOLERANCE * max(1.0, abs(recomputed))


def same_parameters(stated: Parameters, recomputed: Parameters) -> bool:
    """Whether two arrays are one model, up to those last bits."""
    return stated == recomputed or all(map(agrees, stated, recomputed))
