"""The arrays in nested lists and dicts, whether those came from JSON or from printed text."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pybench.errors import BenchError
from pybench.files.documents import quote, unique_keys
from pybench.files.layouts import MAX_ARRAYS, Tensor, is_vector


def tensors_of(tree: object) -> list[Tensor]:
    """Each row or column, named by its path: "coefs_.0". It stops just past the limit."""
    return list(islice(_walk("", tree), MAX_ARRAYS + 1))


def _walk(name: str, node: object) -> Iterator[Tensor]:
    if isinstance(node, dict):
        if str(node.get("activation", "tanh")).lower() != "tanh":
            raise BenchError(f"The activation is {quote(node['activation'])}, not tanh.")
        children = list(_join_split_table(node).items())
    elif not isinstance(node, list):
        yield Tensor(name, (), [node])
        return
    elif len(node) == 2 and isinstance(node[0], str) and isinstance(node[1], list):
        yield from _walk(node[0], node[1])  # an item of a state dict
        return
    elif (vector := _vector(name, node)) is not None:
        yield vector
        return
    else:
        children = list(enumerate(node[: MAX_ARRAYS + 1]))
    for key, child in children:
        yield from _walk(f"{name[-200:]}.{key}" if name else str(key), child)


def _vector(name: str, node: list[Any]) -> Tensor | None:
    """`node` as one array, if it is a row or a column under any number of brackets."""
    shape, values = [len(node)], node
    while values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        shape.append(len(values[0]))
        values = [value for inner in values for value in inner]
    if not is_vector(shape) or any(isinstance(value, list | dict) for value in values):
        return None
    return Tensor(name, tuple(shape), values)


def _join_split_table(node: dict[Any, Any]) -> dict[Any, Any]:
    """pandas can list a table's index and columns apart from its data. They name the values."""
    index, columns, data = (node.get(key) for key in ("index", "columns", "data"))
    if not (isinstance(index, list) and isinstance(data, list) and len(index) == len(data)):
        return node
    return _named(index, [_named(columns, row) or row for row in data])


def _named(names: object, values: object) -> dict[str, Any]:
    if isinstance(names, list) and isinstance(values, list) and len(names) == len(values):
        return unique_keys(list(zip(map(str, names), values, strict=True)))
    return {}
