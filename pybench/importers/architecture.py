"""Refusing a checkpoint that describes another network, in a field or in a comment."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from pybench.errors import BenchError
from pybench.importers.layouts import ARRAY_SIZES, Tensor, is_array_name, is_bookkeeping, words
from pybench.maths.network import ARCHITECTURE, NAMES
from pybench.wording import quote

_UNITS = ARRAY_SIZES[0]
_HIDDEN_WEIGHTS, _OUTPUT_WEIGHTS = sum(ARRAY_SIZES[:2]), sum(ARRAY_SIZES[2:])

# The layers that a file names are written as letters: t for tanh, l for linear. These patterns fit
# our network: for stated activations; for a list of layers, which may leave the tanh out; and for
# prose, which is refused only if it puts a tanh after the output layer.
_STATED, _LISTED, _PROSE = "t|l*tl+", "t|l*tl+|l*", "(?!.*[tl]lt).*"
_FUNCTION = re.compile(
    r"(?<!non.)\b(?:(?P<t>tanh(?!-\d)|tansig|hyperbolic tangent)|(?P<l>linear\d*|identity|none)"
    r"|\w{0,9}(?:relu|gelu|sigmoid)|[cs]?elu|silu|swish|logistic|soft(?:plus|max)|hardtanh)\b"
)
_ACTIVATION = re.compile(r"\b(?:activations?|non ?linearity|act)(?: fn| func\w*| \d+)?$")
_OUTPUT = re.compile(r"\b(?:out|output|head|(?:final|last) (?:layer|activation))\b(?! of)")
_SIZES = {  # how a name ends, and the numbers that it may have
    r"(?:n|num|number of) layers": "1|2|3",  # tools count them differently
    r"hidden layers": f"1|{_UNITS}",
    r"hidden(?: layer)?(?: sizes?| units| neurons| dims?)?": f"{_UNITS}",
    r"architecture|layers|layer (?:sizes|dims)": f"1 {_UNITS} 1|{_UNITS} 1|{_UNITS}|2|3",
    r"units|n (?:inputs|outputs|features in)": f"1|{_UNITS}",
    r"(?:in|out)(?:put)? (?:features|dim|size)": f"1|{_UNITS}",
    r"use bias": "1|true",
    r"residual|skip connections?|(?:batch|layer) ?norm": "0|false",
}
_SIZE = re.compile(rf"\b(?:{'|'.join(f'({name})' for name in _SIZES)})$")
_COUNTS = re.compile(r"\W*+(?:[a-z]++[- ])?(true|false|\d++(?:(?:[-x]|, )\d++)*+)(?![.,]\d)")
_KEY = re.compile(  # of "key: value", "key=value", or a table's row of two cells
    r"(?i)\b((?:(?:output|final|last|hidden|layer|number of|activation) ){0,3}[\w.]{1,40}+)['\"]? ?"
    r"(?:[:=]|(?<=activation)[,;\t](?=\w++\W*+$))"
)


def is_statement(tensor: Tensor) -> bool:
    """Whether `tensor` describes the network, as `n_layers_` does, and so holds no weights."""
    name = " ".join(words(tensor.name))
    is_text = float not in map(type, tensor.values)
    return bool((is_text and _ACTIVATION.search(name)) or _size(name, tensor.values))


def check_architecture(held: Sequence[Tensor]) -> bool:
    """Refuse a file that describes another network. Return whether it confirms the tanh."""
    weights: Counter[str] = Counter()
    for t in held:
        if not (is_statement(t) or is_bookkeeping(t.name) or str in map(type, t.values)):
            weights.update(dict.fromkeys(_parents(t.name), len(t.values)))
    spelled: defaultdict[tuple[str, str], str] = defaultdict(str)
    confirmed = False
    for tensor in held:
        # The number of weights beside a statement tells which layer it describes.
        beside = next(filter(None, map(weights.get, _parents(tensor.name))), 0)
        siblings = re.sub(r"[^.]*+\.", ".", tensor.name[-200:]).rstrip("0123456789")
        for name, values in _statements(tensor):
            letters, stated = _spell(name, values), bool(_ACTIVATION.search(name))
            confirmed |= (stated and "t" in letters) or ARCHITECTURE in values
            if beside == _OUTPUT_WEIGHTS or (beside != _HIDDEN_WEIGHTS and _OUTPUT.search(name)):
                _expect("(.*l)?", letters)
            elif beside == _HIDDEN_WEIGHTS or "hidden" in name:
                _expect(".*t.*" if stated else ".*", letters)
            else:
                listed = re.search(r"\b(?:layers?|type|class)\b", name)
                spelled[_STATED if stated else _LISTED if listed else _PROSE, siblings] += letters
    for (pattern, _), letters in spelled.items():
        _expect(pattern, letters)
    return confirmed


def _statements(tensor: Tensor) -> Iterator[tuple[str, Sequence[object]]]:
    """Names with their values: the tensor itself, or each "key: value" and phrase in its texts."""
    name = " ".join(words(tensor.name))
    if is_statement(tensor):
        yield name, tensor.values
        return
    remark = re.search(r"\b(?:label|notes?|comments?)$", name)  # may well speak of other runs
    for line in "\n".join(value for value in tensor.values if isinstance(value, str)).splitlines():
        prose, *pairs = _KEY.split(line)
        phrases = [(p, p) for p in re.split("[,;]", prose) if _FUNCTION.search(p.lower())]
        for key, value in [*phrases * (not remark), *zip(pairs[::2], pairs[1::2], strict=True)]:
            if re.search(r"\w", value):
                yield " ".join([name, *words(key)]).strip(), [value]


def _spell(name: str, values: Sequence[object]) -> str:
    """The tanh and linear layers that a statement names. Any other function or size is refused."""
    if (size := _size(name, values)) and not re.fullmatch(size[1], size[0]):
        raise _refusal(f"its {name[-40:]} as {quote(size[0].replace(' ', '-'))}")
    text = " ".join(map(str, values)).lower().strip()
    found = list(_FUNCTION.finditer(text))
    others = [match[0] for match in found if not match.lastgroup]
    if others or (_ACTIVATION.search(name) and not found):
        raise _refusal(f"that the activation is {quote([*others, text][0])}")
    return "".join(match.lastgroup or "" for match in found)


def _size(name: str, values: Sequence[object]) -> tuple[str, str] | None:
    """If this states a size: its whole numbers, as "1 4 1", and the pattern of those that fit."""
    row = _SIZE.search(name)
    if not row or is_array_name(name[: row.start()]) or len(values) >= len(NAMES):
        return None
    counts = _COUNTS.match(", ".join(str(value).removesuffix(".0") for value in values).lower())
    fitting = list(_SIZES.values())[(row.lastindex or 0) - 1]
    return (" ".join(words(counts[1].replace("x", " "))), fitting) if counts else None


def _parents(name: str) -> list[str]:
    """The innermost first: "layers.1.bias" is in "layers.1", and that in "layers"."""
    return list(accumulate(name[-200:].split(".")[:-1], "{}.{}".format))[::-1]


def _expect(pattern: str, letters: str) -> None:
    if not re.fullmatch(pattern, letters):
        raise _refusal("tanh for its output layer" if "t" in letters else "a linear hidden layer")


def _refusal(stated: str) -> BenchError:
    ours = f"{ARCHITECTURE}: one hidden layer of {_UNITS} tanh units, and a linear output"
    return BenchError(f"The file states {stated}. The bench's network is {ours}.")
