"""Random numbers as a pure function of (seed, purpose, update, slot).

There is no stream to advance, so a draw is the same whether it is made first or last, alone or
among a thousand runs, on any NumPy version. Starting from 0, each part of the key is absorbed as
`state = mix(state + part + GOLDEN)` modulo 2⁶⁴, where `mix` is SplitMix64's finaliser. The top 53
bits of the result, divided by 2⁵³, are the draw.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybench.maths.network import Array

MAX_SEED = 2**32 - 1
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Purpose(IntEnum):
    """What a draw is for. These numbers are part of `sgd-v1` and `fresh-v1`."""

    INITIAL = 1
    BUFFER = 2
    NEW_EXAMPLE = 3
    RETAINED_EXAMPLE = 4
    SUITE = 5
    PSEUDO_EXAMPLE = 6


def _mix(z: NDArray[np.uint64]) -> NDArray[np.uint64]:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def uniform(seed: ArrayLike, purpose: int, update: ArrayLike, slot: ArrayLike) -> Array:
    """Draws in [0, 1). The parts of the key broadcast against each other."""
    state = np.zeros(1, np.uint64)
    for part in (seed, purpose, update, slot):
        state = _mix(state + GOLDEN + np.asarray(part, np.uint64))
    return (state >> np.uint64(11)).astype(np.float64) * 2.0**-53
