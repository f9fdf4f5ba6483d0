"""What Python prints of lists, arrays, tensors and state dicts. It is parsed, and never run."""

import re
from collections.abc import Iterator
from itertools import islice

from pybench.errors import BenchError
from pybench.files.cells import plain, value_of
from pybench.files.documents import MAX_DEPTH, quote, unique_keys
from pybench.files.layouts import names_in

MAX_TOKENS = 20_000

_NUMBER = r"[-+]?[\d.][\d.eE+-]{0,40}+"
_SIGN = re.compile(
    rf"\A\s*+[\[{{]\s*+[-+\d.\[{{(\"']|\b(?:array|tensor|float\d\d)\(|\[\s*+\[\s*+[-\d]"
    rf"|[\[(]\s*+{_NUMBER}(?:[,;\s]++{_NUMBER}){{2}}"
)
_DECORATION = re.compile(
    r"\b(?:dtype|device|requires_grad|grad_fn|shape|size)=(?:\([\d, ]{0,80}\)|[^\s,()]{1,80})"
    r"|torch\.Size\(\[[\d, ]{0,80}\]\)|Parameter containing:|<tf\.Tensor:|\bnumpy=|(?<=\))>"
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
        names = names_in(next(label for label, value in items if value is arrays[0]))
        if names and isinstance(arrays[0], list):
            return {"names": names, "values": arrays[0]}
        return arrays[0]  # a number after a word, as in "Run 3", is part of a title
    if all(label for label, _ in items):
        return unique_keys(items)
    return [value for _, value in items]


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
            if _has_numbers(value) and (token != "(" or isinstance(value, list | dict)):
                yield " ".join(line or label), value
                label, line = [], []
        elif token in _CLOSING.values():
            raise BenchError(f"The text has a {quote(token)} that closes nothing.")
        else:
            line.append(token.strip("'\""))


def _has_numbers(value: object) -> bool:
    """False for a remark in brackets, such as "(run 3)"."""
    return not isinstance(value, list) or len(value) > 3 or not any(type(v) is str for v in value)


def _container(opening: str, tokens: Iterator[str], depth: int) -> object:
    if depth > MAX_DEPTH:
        raise BenchError(f"The text is nested more deeply than the limit of {MAX_DEPTH} levels.")
    items: list[object] = []
    for token in tokens:
        if token == _CLOSING[opening[-1]]:
            return _build(opening, items)
        if token in _CLOSING.values():
            raise BenchError(f"The text has a {quote(token)} where another bracket should close.")
        if token == "...":
            raise BenchError('The print-out is cut short by "...". Print or save every value.')
        if token[0] in "'\"":
            items.append(token.strip("'\""))
        elif token[-1] in _CLOSING:
            items.append(_container(token, tokens, depth + 1))
        elif token != "\n":
            items.append(int(token) if re.fullmatch(r"\d{1,20}", token) else value_of(token))
    raise BenchError("The text is truncated: it ends before its brackets close.")


def _build(opening: str, items: list[object]) -> object:
    if opening == "{":
        if len(items) % 2:
            raise BenchError("The text has braces that do not hold pairs of a name and a value.")
        return unique_keys(list(zip(map(str, items[::2]), items[1::2], strict=True)))
    if opening != "[" and len(items) == 1:  # a call such as tensor(…) stands for its argument
        return items[0]
    return items
