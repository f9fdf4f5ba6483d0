"""Arrays in nested lists and dicts, from JSON or from text that Python printed.

Printed text is parsed, and never run.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from pybench.errors import BenchError
from pybench.formats.documents import MAX_DEPTH, unique_keys
from pybench.importers.layouts import Tensor, is_vector, value_of
from pybench.maths.network import NAMES
from pybench.typed_numbers import plain
from pybench.wording import quote

MAX_TOKENS = 20_000

_NUMBER = r"[-+]?[\d.][\d.eE+-]{0,40}+"
_SIGN = re.compile(
    rf"\A\s*+[\[{{]\s*+[-+\d.\[{{(\"']|\b(?:array|tensor|float\d\d)\(|\[\s*+\[\s*+[-\d]"
    rf"|[\[(]\s*+{_NUMBER}(?:[,;\s]++{_NUMBER}){{2}}"
)
_DECORATION = re.compile(
    r"\b(?:dtype|device|requires_grad|grad_fn|shape|size)=(?:\([\d, ]{0,80}\)|[^\s,()]{1,80})"
    r"|torch\.Size\(\[[\d, ]{0,80}\]\)|Parameter containing:|<tf\.Tensor:|\bnumpy=|(?<=\))>"
    r"|\[(?=<(?:Keras)?Variable )|(?<=\]>)\]\Z"  # around Keras's weights, which are labelled
)
_TOKEN = re.compile(r"""'[^'\n]{0,500}+'|"[^"\n]{0,500}+"|[\[\]{}()\n]|[^\s\[\]{}(),;:=]++\(?""")
_CLOSING = {"[": "]", "{": "}", "(": ")"}


def looks_printed(text: str) -> bool:
    """Whether `text` has numbers in brackets, as opposed to a table with a bracket in a name."""
    return _SIGN.search(text) is not None


def parse_printed(text: str) -> object:
    """Nested lists and dicts. Several arrays come as a dict if labelled, else as a list."""
    text = _DECORATION.sub(" ", plain(text))
    if ";" in text and not re.search(r"\d\.\d", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)  # decimal commas between semicolons
    found = [match[0] for match in islice(_TOKEN.finditer(text), MAX_TOKENS + 1)]
    if len(found) > MAX_TOKENS:
        raise BenchError(f"The text holds more values than the limit of {MAX_TOKENS:,}.")
    items = list(_labelled(iter([*found, "\n"])))
    arrays = [value for _, value in items if isinstance(value, list | dict)]
    if len(arrays) == 1 and all(label for label, value in items if value is not arrays[0]):
        return arrays[0]  # a number after a word, as in "Run 3", is part of a title
    return unique_keys(items) if all(label for label, _ in items) else [v for _, v in items]


def _labelled(tokens: Iterator[str]) -> Iterator[tuple[str, object]]:
    """Each top-level value with the words before it. A number counts if it ends its line."""
    label: list[str] = []
    line: list[str] = []
    for token in tokens:
        if token == "\n":
            if line and not isinstance(value := value_of(line[-1]), str):
                yield " ".join(line[:-1]), value
                line = []
            label, line = line or label, []
        elif token[-1] in _CLOSING:
            value = _container(token, tokens, 1)
            if not _is_remark(token, value):
                yield " ".join(line or label), value
                label, line = [], []
        elif token in _CLOSING.values():
            raise BenchError(f"The text has a {quote(token)} that closes nothing.")
        else:
            line.append(token.strip("'\""))


def _is_remark(opening: str, value: object) -> bool:
    """Whether brackets hold a remark, such as "(3)" or "(run 3)", and not values."""
    if not isinstance(value, list):
        return opening == "(" and not isinstance(value, dict)
    return len(value) <= (len(NAMES) - 1 if opening == "(" else 3) and str in map(type, value)


def _container(opening: str, tokens: Iterator[str], depth: int) -> object:
    if depth > MAX_DEPTH:
        raise BenchError(f"The text is nested more deeply than the limit of {MAX_DEPTH} levels.")
    items: list[object] = []
    while (token := next(tokens, "")) != _CLOSING[opening[-1]]:
        if not token or token in _CLOSING.values():
            raise BenchError("The text is truncated, or its brackets do not pair up.")
        if token[0] in "'\"":
            items.append(token.strip("'\""))
        elif token[-1] in _CLOSING:
            items.append(_container(token, tokens, depth + 1))
        elif token != "\n":
            items.append(int(token) if re.fullmatch(r"\d{1,20}", token) else value_of(token))
    if opening != "{":  # a call such as tensor(…) stands for its argument
        return items[0] if opening != "[" and len(items) == 1 else items
    if len(items) % 2:
        raise BenchError("The text has braces that do not hold pairs of a name and a value.")
    return unique_keys(list(zip(map(str, items[::2]), items[1::2], strict=True)))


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
