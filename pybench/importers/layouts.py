"""Placing other tools' arrays in the bench's order: w1…w4, b1…b4, v1…v4, c.

Three of a network's four arrays hold four values, and a shape cannot say which is which:
PyTorch's first matrix is 4×1, and so is Keras's second. Nor can the order of the names. But the
output bias c is the only array with one value, so the weights that belong with it are v, and
the other pair is the hidden layer. Whatever does not show what belongs together is refused.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, permutations
from typing import NamedTuple, TypeVar

from pybench.errors import BenchError
from pybench.formats.documents import unique_keys
from pybench.maths.network import ARCHITECTURE, NAMES, B, C, V, W
from pybench.typed_numbers import is_number, parse_number
from pybench.wording import listing, plural, quote

T = TypeVar("T")
Values = dict[str, object] | list[object]
"""A dict by the bench's names, or a list in the file's order if the file has no names."""

MAX_ARRAYS = 256
ARRAY_SIZES = tuple(len(NAMES[part]) for part in (W, B, V, C))

_BIASES = {"b", "bias", "biases", "intercept", "intercepts"}
_ROLES = _BIASES | {"w", "weight", "weights", "kernel", "kernels", "coef", "coefs"}
_BOOKKEEPING = {
    *("seed", "run", "epoch", "epochs", "step", "steps", "updates", "iter", "lr", "rate"),
    *("loss", "mse", "id", "index", "unnamed", "row", "version", "total", "date", "time"),
    *("label", "note", "notes", "comment", "comments", "description"),
}
_PARAMETER_NAME = re.compile(rf"\b(?:{'|'.join(NAMES)})\b")
_WORDS: dict[str, object] = {"true": True, "false": False, "none": None, "null": None}
_WORDS |= {sign + s: float(sign + s) for sign in ("", "-") for s in ("nan", "inf", "infinity")}
_KNOWN_ORDER = "w1…w4, b1…b4, v1…v4, c"


class Tensor(NamedTuple):
    """An array as a file holds it. The values are not yet known to be numbers."""

    name: str
    shape: tuple[int, ...]
    values: Sequence[object]


def value_of(text: str) -> object:
    """A float, a boolean or None where `text` spells one; otherwise the text itself.

    No parameter reaches 1,000, so a comma is a decimal mark.
    """
    if is_number(text):
        return parse_number(text, "," if is_number(text, ",") and "." not in text else ".")
    return _WORDS.get(text.lower().removeprefix("+"), text)


def limited(arrays: Iterable[T]) -> list[T]:
    if len(listed := list(islice(arrays, MAX_ARRAYS + 1))) > MAX_ARRAYS:
        raise BenchError(f"The file holds more arrays or names than the limit of {MAX_ARRAYS}.")
    return listed


def place(tensors: list[Tensor]) -> Values:
    """Find which value is which parameter. `check_parameters` checks the values later."""
    fitted = [t for t in tensors if re.search(r"\b(coefs|intercepts)_?\b", t.name)]
    if len(fitted) == len(ARRAY_SIZES):  # all else that scikit-learn gives is a setting or a log
        return _place_layers(fitted)
    if len(tensors) > 1:
        kept = [t for t in tensors if not is_bookkeeping(t.name) or _holds_weights(t)]
        tensors = _apply_listed_names(kept or tensors)
    if len(tensors) == 1 and is_vector(tensors[0].shape):
        return list(tensors[0].values)
    if all(len(tensor.values) == 1 for tensor in tensors):
        return place_named([(tensor.name, tensor.values[0]) for tensor in tensors])
    return _place_layers(tensors)


def place_named(pairs: Sequence[tuple[str, object]]) -> Values:
    """Place single values that have the bench's names, or names such as "fc.bias[0]"."""
    if len(kept := [pair for pair in pairs if not is_bookkeeping(pair[0])]) == len(NAMES):
        pairs = kept
    cause = _mismatch([name for name, _ in pairs])
    if len(pairs) != len(NAMES):
        found = plural(len(pairs), "value")
        raise BenchError(
            f"Found {found}, but {ARCHITECTURE} has exactly {len(NAMES)} parameters{cause}."
        )
    if len({name.rpartition(".")[2] for name, _ in pairs}) == 1:  # "w1.0": a table's only row
        pairs = [(name.rpartition(".")[0], value) for name, value in pairs]
    if (named := {own_name(name) or "": value for name, value in pairs}).keys() == set(NAMES):
        return named
    if len(tensors := _gather(pairs)) in (1, len(ARRAY_SIZES)):
        return list(tensors[0].values) if len(tensors) == 1 else _place_layers(tensors)
    raise BenchError(
        f"The names do not say which value is which{cause or f' (one is {quote(pairs[0][0])})'}. "
        f"Name them {_KNOWN_ORDER}, or give them in that order without names."
    )


def in_order(values: Values, held: Sequence[Tensor]) -> tuple[list[object], bool]:
    """The values in the bench's order, and whether the file stated their order.

    A remark in `held`, such as "# w, v, b, c", counts as stating it.
    """
    if isinstance(values, list) and len(values) == len(NAMES):
        texts = {t.name: " ".join(v for v in t.values if isinstance(v, str)) for t in held}
        whole = " ".join(f"{name} {text}" for name, text in texts.items() if name)
        orders = set(map(_names_in, [whole, *"\n".join(texts.values()).splitlines()])) - {()}
        if len(orders) > 1:
            raise BenchError("The order of the values is ambiguous: the file lists two. Keep one.")
        values = place_named(list(zip(*orders, values, strict=True))) if orders else values
    return ([values[name] for name in NAMES], True) if isinstance(values, dict) else (values, False)


def own_name(name: str) -> str | None:
    """The parameter that `name` ends in, however it is spelled: "W_1", "w[1]", "value.w1"."""
    parts = words(name)
    return next((n for n in ("".join(parts[-2:]), "".join(parts[-1:])) if n in NAMES), None)


def is_parameter(text: str) -> bool:
    return own_name(text) is not None and len(words(text)) <= 2


def is_array_name(name: str) -> bool:
    """Whether `name` is like "v", "fc1.bias" or "coefs_[0]"."""
    return not (_ROLES | {"v", "c"}).isdisjoint(words(name))


def is_bookkeeping(name: str) -> bool:
    """Whether `name` is one under which people save something other than weights."""
    letters = [word for word in words(name) if not word.isdecimal()]
    return bool(letters) and letters[-1] in _BOOKKEEPING and own_name(name) is None


def is_vector(shape: Sequence[int]) -> bool:
    """A row or a column, whose values come in one order whatever the memory order."""
    return sum(length > 1 for length in shape) <= 1


def words(name: str) -> list[str]:
    """The parts of a name: "fc1.weight" is fc, 1, weight, and "hiddenBias" is hidden, bias."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[-200:])
    return re.findall(r"\d+|[^\W\d_]+", spaced.casefold())


def _names_in(line: str) -> tuple[str, ...]:
    """The thirteen names, if `line` lists them or the four arrays. A formula lists nothing."""
    line = "" if re.search(r"tanh ?\( ?[wx]", line) else line.lower()
    if sorted(arrays := re.findall(r"\b[wbvc]\b", line)) == sorted("wbvc"):
        return tuple(name for array in arrays for name in NAMES if name[0] == array)
    names = _PARAMETER_NAME.findall(line)
    return tuple(names) if len(names) == len(NAMES) else ()


def _holds_weights(tensor: Tensor) -> bool:
    """Whether `tensor` holds weights or their names, although its own name suggests otherwise."""
    named = tensor.values and all(str(v).lower() in NAMES for v in tensor.values)  # "index": "w1"
    return bool(named) or (len(tensor.values) > 1 and set(map(type, tensor.values)) != {int})


def _apply_listed_names(tensors: list[Tensor]) -> list[Tensor]:
    """Drop texts, unless they name the parameters, as in {"names": […], "values": […]}."""
    values: list[object] = []
    for value in (value for tensor in tensors for value in tensor.values):
        values += (isinstance(value, str) and "1" in value and _names_in(value)) or [value]
    names = [value for value in values if isinstance(value, str) and own_name(value)]
    if len(names) > 1:
        numbers = [value for value in values if not isinstance(value, str)]
        if len(numbers) != len(names):
            raise BenchError(f"Found {len(names)} names for {plural(len(numbers), 'value')}.")
        return [Tensor(name, (), [value]) for name, value in zip(names, numbers, strict=True)]
    texts = [t for t in tensors if all(isinstance(value, str) for value in t.values)]
    if sum(len(tensor.values) for tensor in texts) >= len(NAMES) and len(texts) < len(tensors):
        raise BenchError(f"The names beside the values are not the bench's: {_KNOWN_ORDER}.")
    kept = [t for t in tensors if t not in texts or own_name(t.name)]
    return kept or [t for t in tensors if is_array_name(t.name)] or tensors  # numbers as text


def _gather(pairs: Sequence[tuple[str, object]]) -> list[Tensor]:
    """Join "fc.bias[0]", "fc.bias[1]"… into arrays. Empty if an array's places have a gap."""
    groups: defaultdict[str, list[tuple[int, object]]] = defaultdict(list)
    # Each value may have its array's name, with no index.
    repeats = len({name for name, _ in pairs}) in (1, len(ARRAY_SIZES))
    for name, value in pairs:
        stem, index = (name, len(groups[name])) if repeats else _split_index(name)
        groups[stem].append((index, value))
    tensors = []
    for stem, items in groups.items():
        items.sort(key=lambda item: item[0])
        first = items[0][0]
        if len(items) == 1 and first > 1:  # the 2 of "b2" is its layer
            stem = f"{stem} {first}"
        elif first > 1 or [index for index, _ in items] != list(range(first, first + len(items))):
            return []
        tensors.append(Tensor(stem, (len(items),), [value for _, value in items]))
    return tensors


def _split_index(name: str) -> tuple[str, int]:
    stem, bracket, inside = name[-200:].partition("[")
    if bracket:  # in a row or a column, only one of the indices counts up
        return stem, max(map(int, re.findall(r"\d+", inside)), default=0)
    parts = words(name)
    return (" ".join(parts[:-1]), int(parts[-1])) if parts and parts[-1].isdecimal() else (name, 0)


def _place_layers(tensors: Sequence[Tensor]) -> Values:
    sizes = sorted(len(tensor.values) for tensor in tensors)
    shown = ", ".join(
        f"{quote(t.name) if t.name else 'an array'} ({'×'.join(map(str, t.shape[:6])) or 1})"
        for t in tensors[:6]
    ) + ", …" * (len(tensors) > 6)
    if sizes != sorted(ARRAY_SIZES) or not all(is_vector(tensor.shape) for tensor in tensors):
        raise BenchError(
            f"Found {plural(sum(sizes), 'value')} as {shown}, which is another architecture "
            f"or layout: {ARCHITECTURE} has {len(NAMES)} values in one array, or in arrays of "
            f"{listing([str(size) for size in ARRAY_SIZES])}."
        )
    unique_keys([(tensor.name, tensor) for tensor in tensors])
    layers = _by_letter(tensors) or _by_layer_name(tensors) or _by_position(tensors)
    if layers is None:
        raise BenchError(
            f"It is ambiguous which of {shown} belong to the hidden layer. "
            "Name the arrays w, b, v and c, or name each layer's weight and bias alike."
        )
    return dict(zip(NAMES, (value for tensor in layers for value in tensor.values), strict=True))


def _by_letter(tensors: Sequence[Tensor]) -> list[Tensor] | None:
    named = {"".join(words(tensor.name)[-1:]): tensor for tensor in tensors}
    fits = set(named) == set("wbvc") and len(named["c"].values) == 1
    return [named[letter] for letter in "wbvc"] if fits else None


def _by_layer_name(tensors: Sequence[Tensor]) -> list[Tensor] | None:
    """The one arrangement in which each weight and its bias are named after the same layer."""
    names = {tensor.name: _layer_and_role(tensor.name) for tensor in tensors}
    for w, b, v, c in (order for order in permutations(tensors) if len(order[3].values) == 1):
        (lw, rw), (lb, rb), (lv, rv), (lc, rc) = (names[t.name] for t in (w, b, v, c))
        paired = lw == lb != lv == lc and rw == rv != rb == rc
        # "x.0, x.1, y.0, y.1" may be two layers, or the weights and the biases. Shapes settle it.
        crossed = lw == lv != lb == lc and rw == rb != rv == rc
        shaped = len(b.shape) < len(w.shape) == len(v.shape)
        if (paired and (rb in _BIASES or shaped)) or (crossed and shaped and rb not in _ROLES):
            return [w, b, v, c]
    return None


def _layer_and_role(name: str) -> tuple[list[str], str]:
    """Split "fc1.weight", "W1" or "coefs_.0". Keras 3 numbers the role: "dense/vars/0"."""
    parts = words(name)
    for at in reversed(range(len(parts))):
        if parts[at] in _ROLES:
            return parts[:at] + parts[at + 1 :], parts[at]
    return parts[:-1], "".join(parts[-1:])


def _by_position(tensors: Sequence[Tensor]) -> list[Tensor] | None:
    """Numbered arrays, as from `get_weights()`. Matrices are weights, and flat arrays biases."""
    numbered = [_split_index(tensor.name) for tensor in tensors]
    if len({stem for stem, _ in numbered}) > 1 or len(set(numbered)) < len(tensors):
        return None
    ordered = [tensors[numbered.index(key)] for key in sorted(numbered)]
    matrices = [t for t in ordered if len(t.shape) > 1 and len(t.values) > 1]
    biases = [t for t in ordered if len(t.shape) < 2 or len(t.values) == 1]
    # Two columns in a row are w and b as likely as w and v.
    if len(matrices) != 2 or (ordered[0].shape == ordered[1].shape and len(ordered[0].shape) > 1):
        return None
    (w, v), (b, c) = matrices, biases
    return [w, b, v, c] if len(c.values) == 1 else [v, c, w, b]  # listed from the output back


def _mismatch(names: list[str]) -> str:
    """How `names` differ from the bench's, if they are mostly the bench's."""
    own = [own_name(name) for name in names]
    faults = [f"{name} is missing" for name in NAMES if name not in own]
    faults += [f"{name} is a duplicate" for name in NAMES if own.count(name) > 1]
    faults += [f"{quote(name)} is not one" for name in names if own_name(name) is None]
    mostly_own = len(set(own) - {None}) > len(NAMES) / 2
    return ": " + ", ".join(faults[:4]) if faults and mostly_own else ""
