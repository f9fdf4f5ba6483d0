"""The arrays in nested lists and dicts, whether those came from JSON or from printed text."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pybench.formats.documents import unique_keys
from pybench.importers.layouts import Tensor, is_vector


def tensors_of(node: object, name: str = "") -> Iterator[Tensor]:
    """Each row or column, under any number of brackets, named by its path: "coefs_.0"."""
    if isinstance(node, list) and [*map(type, node)] == [str, list]:  # an item of a state dict
        yield from tensors_of(node[1], node[0])
    elif isinstance(node, list | dict) and not _is_row_or_column(node):
        children = _join_split_table(node).items() if isinstance(node, dict) else enumerate(node)
        for key, child in children:
            yield from tensors_of(child, f"{name[-200:]}.{key}" if name else str(key))
    else:
        array = np.array(node, object)
        yield Tensor(name, array.shape, array.ravel().tolist())


def _is_row_or_column(node: object) -> bool:
    array = np.array(node, object)
    return is_vector(array.shape) and {list, dict}.isdisjoint(map(type, array.ravel()))


def _join_split_table(node: dict[Any, Any]) -> dict[Any, Any]:
    """pandas can list a table's index and columns apart from its data. They name the values."""
    rows = _named(node.get("index"), node.get("data"))
    return {name: _named(node.get("columns"), row) or row for name, row in rows.items()} or node


def _named(names: object, values: object) -> dict[str, Any]:
    if isinstance(names, list) and isinstance(values, list) and len(names) == len(values):
        return unique_keys(list(zip(map(str, names), values, strict=True)))
    return {}
