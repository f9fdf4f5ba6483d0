"""Sums whose bits do not depend on how an array lies in memory.

The trainer lays many runs side by side, so that NumPy's loops go along the runs and are long. Left
to itself, NumPy would then add a run's terms in another order than it does for that run alone.
"""

import numpy as np
from numpy.typing import NDArray


def total(terms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The sum along the last axis, in the order that NumPy takes for a contiguous one.

    For a batch or half of one, that is eight running sums, which are then added in pairs.
    """
    if terms.flags.c_contiguous or terms.shape[-1] not in (8, 16):
        summed: NDArray[np.float64] = np.add.reduce(np.ascontiguousarray(terms), -1)
        return summed
    if terms.shape[-1] == 16:
        terms = terms[..., :8] + terms[..., 8:]
    while terms.shape[-1] > 1:
        terms = terms[..., 0::2] + terms[..., 1::2]
    return terms[..., 0]
