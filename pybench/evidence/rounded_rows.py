"""Which measured rows are rounded copies of others.

Two rows match when x and y both agree to the digits that the coarser copy was saved with. New
measurements can do so by chance, so matches count only when they stand out from near misses.
"""

import numpy as np
from numpy.typing import NDArray

from pybench.evidence.overlap import Mask, Positions, surprise
from pybench.maths.network import Array

Pairs = NDArray[np.complex128]

_DIGITS = 13  # a value with more is taken as unrounded
_NOISE = 1e-14  # what scaling a value and scaling it back adds, as a share of the largest
_FLOAT32_ERROR = 1.2e-7  # as a share of the value
_FINE = 20  # a value's own digits count if they are this much finer than the column's spacing
_SHIFTS = (1, -1, 2, -2, 3, -3, 4, -4)
_SURPRISE = 4  # matches count when chance would give as many less than once in e⁴


def rounding_error(values: Array, column: Array) -> Array:
    """How far rounding may have moved each of `values`, which were saved as part of `column`."""
    column = np.unique(column[column != 0])
    if not column.size:
        return np.zeros_like(values)
    largest, last = float(np.abs(column).max()), _last_digits(column)
    significant = (_first_digits(column) - last).max()
    place = np.maximum(last.min(), _first_digits(values) - significant)
    # A copy among finer rows, or one in float32, does not show in the column's digits.
    own = 10.0 ** _last_digits(values) / 2 + _FLOAT32_ERROR * np.abs(values)
    fine = np.minimum(own, np.ptp(column) / (_FINE * len(column)))
    error: Array = np.maximum(10.0**place / 2, fine) + _NOISE * largest
    return error


class MeasuredRows:
    """Rows in the user's units, in ascending order, with the rounding error of each value."""

    def __init__(self, x: Array, y: Array, x_error: Array, y_error: Array) -> None:
        self.pairs, first = np.unique(x + 1j * y, return_index=True)
        """Complex numbers sort by x and then by y."""
        self.x, self.y = x[first], y[first]
        self.x_error, self.y_error = x_error[first], y_error[first]

    def rounded_copies(self, other: "MeasuredRows") -> Mask:
        """Which of these rows are rows of `other`, rounded here or there."""
        matched = self._matches(other, 0)
        if not matched.any():
            return matched
        # Moved by whole steps of the rounding, the rows match as often as chance has it.
        controls = [self._matches(other, steps) for steps in _SHIFTS]
        near_misses = (controls[0] | controls[1]) & ~matched
        chance = max(float(np.mean(controls)), _NOISE)
        beyond_chance = surprise(len(matched), float(matched.mean()), chance) >= _SURPRISE
        return matched & (beyond_chance and matched.sum() > 2 * near_misses.sum())

    def _matches(self, other: "MeasuredRows", steps: int) -> Mask:
        """Which rows match one of `other`, once each y is moved by `steps` of its last digit."""
        y = self.y + steps * 2 * np.maximum(self.y_error, np.median(other.y_error))
        order = np.argsort(self.x + 1j * y)
        moved, matched = (self.x + 1j * y)[order], np.zeros(len(y), np.bool_)
        # Many fine rows may round to one, so each side looks for its neighbours on the other.
        pairs = [(order, theirs) for theirs in _neighbours(moved, other.pairs)]
        pairs += [
            (order[ours], np.arange(len(other.x))) for ours in _neighbours(other.pairs, moved)
        ]
        for a, b in pairs:
            same_x = np.abs(self.x[a] - other.x[b]) <= np.maximum(self.x_error[a], other.x_error[b])
            same_y = np.abs(y[a] - other.y[b]) <= np.maximum(self.y_error[a], other.y_error[b])
            matched[a[same_x & same_y]] = True
        return matched


def _neighbours(rows: Pairs, among: Pairs) -> list[Positions]:
    """For each row four of the sorted `among`: at the x on each side, the y on each side."""
    return [
        place
        for at in _either_side(rows.real, among.real)
        for place in _either_side(among.real[at] + 1j * rows.imag, among)
    ]


def _either_side(values: Array | Pairs, among: Array | Pairs) -> tuple[Positions, Positions]:
    above = np.searchsorted(among, values)
    return np.maximum(above - 1, 0), np.minimum(above, len(among) - 1)


def _first_digits(values: Array) -> Array:
    """The power of ten of each value's first digit."""
    powers: Array = np.floor(np.log10(np.maximum(np.abs(values) * (1 + _NOISE), 1e-200)))
    return powers


def _last_digits(values: Array) -> Array:
    """The power of ten of each value's last digit that is not 0."""
    top, noise = _first_digits(values).max(), _NOISE * np.abs(values).max()
    last = np.full(len(values), top - _DIGITS)
    for power in np.arange(top - _DIGITS + 1, top + 1):
        step = 10.0**power
        last[np.abs(values - np.round(values / step) * step) <= noise] = power
    return last
