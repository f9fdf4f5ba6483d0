"""The cases of a suite on measurements. A case is a row, in the user's units."""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from pybench.evidence.overlap import EXACT, IDENTICAL, CaseMatch, Coordinates, Positions, hash_rows
from pybench.evidence.rounded_rows import MeasuredRows, rounding_error
from pybench.maths.network import Array
from pybench.maths.tasks import Axis, Examples, Table


class TableCases(Coordinates):
    """Rows of `table` itself, or further rows that were `imported` for it."""

    def __init__(self, table: Table, parts: Sequence[Examples], *, imported: bool) -> None:
        held = [rows for device in table.devices for _, rows in device.held()]
        xs = np.sort(np.concatenate([rows.x for rows in held]))
        ys = np.sort(np.concatenate([rows.y for rows in held]))
        x, y = np.concatenate([np.empty((2, 0)), *parts], axis=1)
        self._rows = _as_written(table.task.x_axis, x, xs), _as_written(table.task.y_axis, y, ys)
        self._saved_with = self._rows if imported else (xs, ys)
        self._part_of = None if imported else table.identity
        self._copies: WeakKeyDictionary[TableCases, Positions] = WeakKeyDictionary()
        super().__init__([hash_rows(*self._rows)])

    def with_rounded(
        self, found: dict[int, CaseMatch], others: Sequence[Coordinates]
    ) -> dict[int, CaseMatch]:
        """A rounded row is hashed to another place, so the rows themselves are compared."""
        found = dict(found)
        for position, other in enumerate(others):
            if isinstance(other, TableCases) and self._may_be_rounded(other):
                same = found[position].cases if position in found else np.empty(0, np.intp)
                if len(swapped := self._swapped_copies(other)):
                    found[position] = CaseMatch(same := np.union1d(swapped, same), EXACT)
                if len(rounded := np.setdiff1d(self._rounded_copies(other), same)):
                    found[position] = CaseMatch(np.union1d(rounded, same), None)
        return found

    def _may_be_rounded(self, other: "TableCases") -> bool:
        """The parts of one table are different rows, however close they lie."""
        same_table = self._part_of is not None and self._part_of == other._part_of
        return bool(len(self.x) and len(other.x)) and not same_table and other is not self

    def _swapped_copies(self, other: "TableCases") -> Positions:
        """The rows that `other` holds with x and y exchanged, if its table is so as a whole."""
        (xs, _), (_, ys) = self._saved_with, other._saved_with
        x, y = other._rows
        found = np.flatnonzero(np.isin(self.x, hash_rows(y, x)))
        return found if len(found) and np.isin(xs, ys).mean() > 0.9 else found[:0]

    def _rounded_copies(self, other: "TableCases") -> Positions:
        if other not in self._copies:
            rows = self._measured
            copies = rows.rounded_copies(other._measured)
            places = hash_rows(rows.x[copies], rows.y[copies])
            self._copies[other] = np.searchsorted(self.x, places, "right") - 1
        return self._copies[other]

    @cached_property
    def _measured(self) -> MeasuredRows:
        (x, y), (xs, ys) = self._rows, self._saved_with
        return MeasuredRows(x, y, rounding_error(x, xs), rounding_error(y, ys))


def _as_written(axis: Axis, values: Array, written: Array) -> Array:
    """`values` exactly as the table has them, which holds when another row changes its scale."""
    scaled = axis.to_network(written)
    at = np.minimum(np.searchsorted(scaled, values - IDENTICAL), len(written) - 1)
    found = np.abs(scaled[at] - values) <= IDENTICAL
    return np.where(found, written[at], axis.to_user(values)) + 0.0  # + 0.0 folds −0 into 0
