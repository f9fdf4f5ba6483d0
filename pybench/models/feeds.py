"""Which columns go to which input of a model, and in arrays of what shape."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pybench.errors import BenchError
from pybench.models.cases import Cases, ColumnKind
from pybench.models.onnx_file import Port, Signature
from pybench.wording import listing, plural, quote

MAX_FIXED_BATCH = 65_536
_LARGEST_EXACT_INTEGER = 2**53 - 1

Feed = dict[str, NDArray[Any]]
"""The arrays for one run of a model, by the name of the input."""


class Feeder:
    """Cuts cases into the feeds that one model takes.

    `declared` is the contract's `inputs`, and `headings` are the table's.
    """

    def __init__(
        self, signature: Signature, declared: Sequence[str], headings: Sequence[str]
    ) -> None:
        ports = signature.inputs
        for port in ports:
            if port.type is None or not port.shape:
                raise BenchError(f"Its input {quote(port.name)} is not an array of cases.")
        first = ports[0]
        self._one_case = len(ports) == 1 and len(declared) > 1 and first.shape == (len(declared),)
        """Whether the input has no axis for cases, as when a model is exported with one case."""
        if self._one_case or not takes_named_inputs(signature, declared):
            self._columns = {first: self._matrix(first, declared)}
        else:
            self._columns = {port: [_column_for(port, declared or headings)] for port in ports}
        self.batch = 1 if self._one_case else _fixed_batch(ports)
        """How many cases the model takes at once, if it fixes that."""

    @property
    def kinds(self) -> dict[str, ColumnKind]:
        """How to read each column that the model takes."""
        named: dict[str | None, ColumnKind] = {"string": "text", "bool": "truth", "any": "either"}
        return {
            column: named.get(port.type, "number")
            for port, columns in self._columns.items()
            for column in columns
        }

    def check(self, cases: Cases) -> None:
        """Refuse a number that would change on its way into the model."""
        for port, columns in self._columns.items():
            for column in columns if port.type not in ("string", "bool", "any") else ():
                values = cases.inputs[column]
                if (unfit := ~_fits(values, np.dtype(port.type))).any():
                    at = cases.first(unfit)
                    raise BenchError(
                        f"Its input {quote(port.name)} takes {port.type}, but {quote(column)} is "
                        f"{values[at]:.12g} in {cases.place(at)}."
                    )

    def feeds(self, inputs: Mapping[str, NDArray[Any]], rows: range) -> list[Feed]:
        """The runs that cover `rows`. A fixed batch is filled up with copies of the last case."""
        size = self.batch or len(rows)
        arrays = {}
        for port, columns in self._columns.items():
            matrix = np.column_stack([inputs[name][rows.start : rows.stop] for name in columns])
            if missing := -len(rows) % size:
                matrix = np.concatenate([matrix, np.repeat(matrix[-1:], missing, axis=0)])
            if port.type not in ("string", "any"):
                matrix = matrix.astype(port.type)
            each = (size, *(-1 if side is None else side for side in port.shape[1:]))
            shape = port.shape if self._one_case else each
            arrays[port.name] = [
                matrix[start : start + size].reshape(shape)  # type: ignore[arg-type]
                for start in range(0, len(matrix), size)
            ]
        return [dict(zip(arrays, run, strict=True)) for run in zip(*arrays.values(), strict=True)]

    def by_case(self, outputs: Sequence[NDArray[Any]], count: int) -> NDArray[Any]:
        """The outputs of the runs for `count` cases, as a matrix with a row for each case."""
        size = self.batch or count
        for output in outputs:
            if not output.size or (size > 1 and output.shape[:1] != (size,)):
                raise BenchError(
                    f"It gives an output of shape {list(output.shape)} for {plural(size, 'case')}."
                )
        if len({output.size for output in outputs}) > 1:
            raise BenchError("The size of its output changes from case to case.")
        return np.concatenate([output.reshape(size, -1) for output in outputs])[:count]

    def _matrix(self, port: Port, declared: Sequence[str]) -> list[str]:
        if not declared:
            raise BenchError(
                f"It takes one array, {port}. List its columns in order, as inputs under [cases]."
            )
        free = port.shape[1:].count(None)
        if free > 1 or (free and len(port.shape) > 2):
            raise BenchError(f"Its input {port} leaves the shape of a case open. Fix the sizes.")
        if not self._one_case and port.width not in (None, len(declared)):
            raise BenchError(
                f"Its input {port} takes {plural(port.width or 0, 'value')} for each case, "
                f"but the contract lists {plural(len(declared), 'input')}."
            )
        return list(declared)


def takes_named_inputs(signature: Signature, declared: Sequence[str] = ()) -> bool:
    """Whether each input is one column, found by its name. Otherwise there is one matrix."""
    first, *others = signature.inputs
    named = not declared or any(first.name in (name, _as_exported(name)) for name in declared)
    return bool(others) or (first.width == 1 and named)


def check_same_inputs(baseline: Feeder, candidate: Feeder) -> dict[str, ColumnKind]:
    """How to read each column. Two models that do not take the same columns are refused."""
    one, other = baseline.kinds, candidate.kinds
    for role, own, theirs in (("baseline", one, other), ("candidate", other, one)):
        if only := [quote(name) for name in own if name not in theirs]:
            raise BenchError(
                f"The two models have different inputs: only the {role} takes {listing(only[:5])}."
            )
    for name in one:
        if len({one[name], other[name]} - {"either"}) > 1:
            raise BenchError(
                f"The two models have different inputs: the baseline takes {quote(name)} as "
                f"{one[name]}, and the candidate as {other[name]}."
            )
    return {name: other[name] if kind == "either" else kind for name, kind in one.items()}


def check_same_width(baseline: Signature, candidate: Signature) -> None:
    """Refuse two models whose matrices differ, before the contract is blamed for one of them."""
    if len(baseline.inputs) == len(candidate.inputs) == 1:
        (one,), (other,) = baseline.inputs, candidate.inputs
        widths = {port.width for port in (one, other) if len(port.shape) > 1}
        if len(widths - {None}) > 1:
            raise BenchError(
                f"The two models have different inputs: the baseline takes {one}, "
                f"and the candidate {other}."
            )


def _column_for(port: Port, headings: Sequence[str]) -> str:
    if port.width not in (1, None):
        raise BenchError(
            f"Its input {port} takes several values for each case. "
            "A model takes one matrix, or one named input for each column."
        )
    exported = [name for name in headings if _as_exported(name) == port.name]
    found = [port.name] if port.name in headings else exported
    if len(found) != 1:
        have = listing([quote(name) for name in found]) or "no column"
        raise BenchError(
            f"Its input {quote(port.name)} matches {have} among the inputs of the table."
        )
    return found[0]


def _as_exported(heading: str) -> str:
    """The name that skl2onnx gives the input for a column."""
    name = re.sub(r"[^\w+]", "_", heading)
    return f"_{name}" if name[:1].isdigit() else name


def _fixed_batch(ports: Sequence[Port]) -> int | None:
    sizes = {port.shape[0] for port in ports if port.shape[0]}
    if len(sizes) > 1:
        raise BenchError("Its inputs take different numbers of cases at once.")
    if max(sizes, default=0) > MAX_FIXED_BATCH:
        raise BenchError(f"Its fixed batch size is past the limit of {MAX_FIXED_BATCH:,}.")
    return next(iter(sizes), None)


def _fits(values: NDArray[np.float64], type: np.dtype[Any]) -> NDArray[np.bool_]:
    if type.kind == "f":
        return np.asarray(np.abs(values) <= float(np.finfo(type).max))
    low = max(np.iinfo(type).min, -_LARGEST_EXACT_INTEGER)
    high = min(np.iinfo(type).max, _LARGEST_EXACT_INTEGER)
    return np.asarray(
        (values == np.rint(values)) & (float(low) <= values) & (values <= float(high))
    )
