"""Finding rows that are probably no measurements, although they hold numbers.

One such row can set a task's scale or decide its verdict. Only the user removes it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from pybench.maths.network import Array
from pybench.maths.tasks.table import MIN_DISTINCT_X

_CODE = re.compile(r"-?99+\.9*0?|-?3276[78]\.0|65535\.0")
_SUMMARY = re.compile(
    r"^.*\b(?:(?:sub)?totals?|sums?|means?|averages?)\b.*$"
    r"|^(?:avg|median|min|max|count|sd|st\.? ?dev|std|variance)[.:]?$",
    re.I | re.M,
)
_FAR = 3
_LAST_ROWS = 3


def missing_value_codes(values: Array) -> Array:
    """Values such as −9999 and 999 that stand clear of all the others."""
    distinct = np.unique(values)
    large = distinct[np.abs(distinct) >= 99]
    codes = np.array([value for value in large.tolist() if _CODE.fullmatch(repr(value))])
    others = np.setdiff1d(distinct, codes)
    if not len(others):
        return codes
    low, high = others[0], others[-1]
    margin = (high - low) / 2
    clear: Array = codes[
        (codes < low - margin) | (codes > high + margin) | ((codes < 0) & (low >= 0))
    ]
    return clear


def far_outliers(values: Array) -> Array:
    """The values beyond a gap that is over three times as wide as the range of all within it.

    Skewed data has wide gaps in its tail, so the gap must be wider in proportion to the skew.
    """
    distinct = np.unique(values)
    ordered, count = distinct.tolist(), len(distinct)
    if count < MIN_DISTINCT_X:
        return distinct[:0]
    middle = float(np.median(distinct))
    low, high = count // 5, count - 1 - count // 5

    def is_near(value: float, edge: float, other_edge: float) -> bool:
        skew = max(1, (edge - middle) / (middle - other_edge))
        return abs(value - edge) <= _FAR * skew * abs(edge - other_edge)

    while True:
        if high + 1 < count and is_near(ordered[high + 1], ordered[high], ordered[low]):
            high += 1
        elif low and is_near(ordered[low - 1], ordered[low], ordered[high]):
            low -= 1
        else:
            return np.concatenate([distinct[:low], distinct[high + 1 :]])


def summary_labels(cells: Sequence[str]) -> set[str]:
    """A column's cells that say "Total", "Mean of A" or the like. On many rows, it is a name."""
    text = "\n".join(
        cell for cell in set(cells) if not cell[-1:].isdigit() or not cell[0].isdigit()
    )
    labels = set(_SUMMARY.findall(text))
    counts = Counter(cell for cell in cells if cell in labels)
    return {label for label, count in counts.items() if count < MIN_DISTINCT_X}


def computed_rows(x: Array, y: Array) -> Iterator[tuple[int, str]]:
    """Each of the last rows that holds the "sums" or the "means" of the rows above it."""
    first = max(len(x) - _LAST_ROWS, MIN_DISTINCT_X)
    if len(x) <= first or not np.ptp(x[:first]):
        return
    for at in range(first, len(x)):
        for end in range(first, at + 1):  # the rows between may be computed too
            if all(_equals(v[at], v[:end].sum(), end * np.ptp(v[:end])) for v in (x, y)):
                yield at, "sums"
            # Among shuffled rows with few distinct x, one can be at the means by chance.
            steps = np.diff(x[:end])
            unusual = x[at] not in x[:end] or 6 * min((steps > 0).sum(), (steps < 0).sum()) < end
            if unusual and all(_equals(v[at], v[:end].mean(), np.ptp(v[:end])) for v in (x, y)):
                yield at, "means"


def _equals(written: float, exact: float, spread: float) -> bool:
    """Whether `written` is `exact`, rounded to its last digit that is not 0.

    The rows may have been rounded too, so a small share of their `spread` is always allowed.
    """
    last_digit = 10.0 ** int(Decimal(repr(float(written))).normalize().as_tuple().exponent)
    rounding = min(last_digit, max(1, abs(written) / 10)) / 2
    return bool(abs(written - exact) <= spread / 500 + min(rounding, spread / 4))
