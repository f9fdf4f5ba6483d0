"""The cases that two models are measured on, identified by their content."""

import hashlib
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from pybench.typed_numbers import parse_number

ColumnKind = Literal["number", "text", "truth", "label", "either"]
"""How a column is read. "truth" is true or false, and "either" is numbers if every cell is one."""

Values = NDArray[Any]
"""One column: float64 for numbers, and Python strings for text."""

Hashes = NDArray[np.uint64]

TRUTHS = {"true": 1.0, "false": 0.0}
_WHOLE = re.compile(r"(-?\d+)\.0*")
_DROPPED_BITS = np.uint64(40)  # of a float's 52, which leaves about four significant digits


class Cases:
    """Cases in an order that depends only on their content, so a shuffled table scores the same.

    `numbers` are the cases' places in their source, each of which is a `unit`: a line or a row.
    """

    def __init__(
        self,
        groups: Values,
        targets: Values,
        inputs: dict[str, Values],
        numbers: NDArray[np.int64],
        unit: str,
    ) -> None:
        names = sorted(inputs)
        order = np.argsort(_row_hashes([groups, targets, *map(inputs.__getitem__, names)], _bits))
        self.groups, self.targets, self.numbers = groups[order], targets[order], numbers[order]
        self.inputs = {name: inputs.pop(name)[order] for name in names}  # one copy at a time
        self.unit = unit

    def __len__(self) -> int:
        return len(self.numbers)

    def first(self, among: NDArray[np.bool_]) -> int:
        """The position of the case that comes first in the source, of those in `among`."""
        positions = np.flatnonzero(among)
        return int(positions[np.argmin(self.numbers[positions])])

    def place(self, position: int) -> str:
        return f"{self.unit} {self.numbers[position]}"

    def identity(self) -> str:
        """A hash of every group, target and input. No file name, row or column order counts."""
        sha = hashlib.sha256(msgspec.json.encode([len(self), *self.inputs]))
        for values in (self.groups, self.targets, *self.inputs.values()):
            is_text = values.dtype == object
            sha.update(msgspec.json.encode(values.tolist()) if is_text else _bits(values).data)
        return sha.hexdigest()

    def fingerprints(self) -> NDArray[np.uint32]:
        """A sorted hash for each distinct case, by which a ledger knows it in another table.

        It leaves out what a copy may change: the group, a corrected label and the last digits.
        """
        measured = [] if self.targets.dtype == object else [self.targets]
        hashes = _row_hashes([*self.inputs.values(), *measured], _leading_bits)
        return np.unique((hashes >> np.uint64(32)).astype(np.uint32))


def as_label(text: str) -> str:
    """A label without the differences that saving a table makes: 3.0 is 3, and TRUE is true."""
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text.lower() if text.lower() in ("true", "false") else text


def truth_or_number(text: str) -> float:
    """1 for true, 0 for false, or the number that `text` is. Anything else is NaN."""
    return TRUTHS.get(text.lower(), parse_number(text, "."))


def map_distinct(values: Iterable[Any], function: Callable[[Any], Any], type: Any) -> Values:
    """`function` of each of `values`, called once for each distinct one."""
    values = list(values)
    results = {value: function(value) for value in dict.fromkeys(values)}
    return np.fromiter(map(results.__getitem__, values), type, len(values))


def _row_hashes(columns: list[Values], bits_of: Callable[[Values], Hashes]) -> Hashes:
    """SplitMix64's finaliser, applied after each column is added."""
    state = np.zeros(len(columns[0]), np.uint64)
    for values in columns:
        is_text = values.dtype == object
        state += map_distinct(values, _text_hash, np.uint64) if is_text else bits_of(values)
        state += np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            state ^= state >> np.uint64(shift)
            state *= np.uint64(factor)
    return state


def _bits(numbers: Values) -> Hashes:
    return (numbers + 0.0).astype("<f8", copy=False).view("<u8")  # + 0.0 folds −0 into 0


def _leading_bits(numbers: Values) -> Hashes:
    half = np.uint64(1) << (_DROPPED_BITS - np.uint64(1))
    return (_bits(numbers) + half) >> _DROPPED_BITS


def _text_hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little")
