"""Findings: where a record differs from what is recomputed here, field by field."""

import json
import reprlib
from collections.abc import Callable, Iterator

import msgspec

from pybench.codec import to_builtins
from pybench.maths.network import agrees
from pybench.record import Record


class Finding(Record, frozen=True):
    record: str
    """Which record, such as "receipt 3f2a…"."""
    field: str
    problem: str

    def __str__(self) -> str:
        return f"{self.record}: {self.field} {self.problem}"


def differences(
    record: str,
    stated: object,
    expected: object,
    *,
    path: str = "",
    exact: bool = False,
    unit: Callable[[str], float] = lambda field: 1,
) -> list[Finding]:
    """Compare two records of one type. Floats may differ in their last bits unless `exact`.

    `unit` gives the size that counts as 1 in a field, for those whose numbers may have any size.
    """
    return [
        Finding(record, field, f"is stated as {a}, but here it is {b}")
        for field, a, b in changed_fields(stated, expected, path=path, exact=exact, unit=unit)
    ]


def changed_fields(
    one: object,
    other: object,
    *,
    path: str = "",
    exact: bool = False,
    unit: Callable[[str], float] = lambda field: 1,
) -> Iterator[tuple[str, str, str]]:
    """The name of each field that differs, with its two values as text."""
    for field, a, b in _leaves(one, other, path):
        size = unit(field)
        close = isinstance(a, float) and isinstance(b, float) and agrees(a / size, b / size)
        if exact or not close:
            yield field, _show(a), _show(b)


def _leaves(a: object, b: object, path: str) -> Iterator[tuple[str, object, object]]:
    if a == b:
        return
    a, b = _opened(a), _opened(b)
    if isinstance(a, dict) and isinstance(b, dict):
        for key in {**a, **b}:
            yield from _leaves(a.get(key), b.get(key), f"{path}.{key}" if path else key)
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
        for index, (one, other) in enumerate(zip(a, b, strict=True)):
            yield from _leaves(one, other, f"{path}[{index}]")
    elif (a := to_builtins(a)) != (b := to_builtins(b)):
        yield path, a, b


def _opened(value: object) -> object:
    """A record's own fields, so that what is equal within it is never converted."""
    if not isinstance(value, msgspec.Struct):
        return value
    config, fields = value.__struct_config__, msgspec.structs.asdict(value)
    tag = {config.tag_field: config.tag} if config.tag_field else {}
    return tag | {name: field for name, field in fields.items() if field is not msgspec.UNSET}


def _show(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool | float | None) else reprlib.repr(value)
