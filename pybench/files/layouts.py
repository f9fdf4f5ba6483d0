"""Placing other tools' arrays in the bench's order: w1…w4, b1…b4, v1…v4, c.

Three of a network's four arrays hold four values, and a shape cannot say which is which:
PyTorch's first matrix is 4×1, and so is Keras's second. Nor can the order of the names. But the
output bias c is the only array with one value, so the weights that belong with it are v, and
the other pair is the hidden layer. Whatever does not show what belongs together is refused.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from pybench.errors import BenchError
from pybench.files.documents import quote, unique_keys
from pybench.maths.network import ARCHITECTURE, NAMES

MAX_ARRAYS = 256
MAX_ARRAY_VALUES = 4_096

_BIASES = {"b", "bias", "biases", "intercept", "intercepts"}
_ROLES = _BIASES | {"w", "weight", "weights", "kernel", "kernels", "coef", "coefs"}
_BOOKKEEPING = {
    *("seed", "run", "epoch", "epochs", "step", "steps", "updates", "iter", "lr", "rate"),
    *("loss", "mse", "id", "index", "unnamed", "row", "version", "total", "date", "time"),
    *("label", "note", "notes", "comment", "comments", "description"),
}
_KNOWN_ORDER = "w1…w4, b1…b4, v1…v4, c"


class Tensor(NamedTuple):
    """An array as a file holds it. The values are not yet known to be numbers."""

    name: str
    shape: tuple[int, ...]
    values: Sequence[object]


def place(tensors: Sequence[Tensor]) -> list[object]:
    """The values in the bench's order, for `check_parameters` to judge."""
    if len(tensors) > MAX_ARRAYS:
        raise BenchError(f"The file holds more arrays or names than the limit of {MAX_ARRAYS}.")
    if len(tensors) > 1:
        kept = [t for t in tensors if not is_bookkeeping(t.name) or _holds_weights(t)]
        tensors = _apply_listed_names(kept or list(tensors))
    if len(tensors) == 1 and is_vector(tensors[0].shape):
        return list(tensors[0].values)
    if all(len(tensor.values) == 1 for tensor in tensors):
        return place_named([(tensor.name, tensor.values[0]) for tensor in tensors])
    return _place_layers(tensors)


def place_named(pairs: Sequence[tuple[str, object]]) -> list[object]:
    """Single values under the bench's names, or under names that number the places of arrays."""
    if len(kept := [pair for pair in pairs if not is_bookkeeping(pair[0])]) == len(NAMES):
        pairs = kept
    if len(pairs) != len(NAMES):
        raise BenchError(_wrong_count(len(pairs), _mismatch([name for name, _ in pairs])))
    if len({name.rpartition(".")[2] for name, _ in pairs}) == 1:  # "w1.0": a table's only row
        pairs = [(name.rpartition(".")[0], value) for name, value in pairs]
    names = [own_name(name) for name, _ in pairs]
    if set(names) == set(NAMES):
        return [pairs[names.index(name)][1] for name in NAMES]
    tensors = _gather(pairs)
    if tensors and len(tensors) in (1, 4):
        return list(tensors[0].values) if len(tensors) == 1 else _place_layers(tensors)
    cause = _mismatch([name for name, _ in pairs])
    raise BenchError(
        f"The names do not say which value is which{cause or f' (one is {quote(pairs[0][0])})'}. "
        f"Name them {_KNOWN_ORDER}, or give them in that order without names."
    )


def own_name(name: str) -> str | None:
    """The parameter that `name` ends in, however it is spelled: "W_1", "w[1]", "value.w1"."""
    parts = words(name)
    return next((n for n in ("".join(parts[-2:]), "".join(parts[-1:])) if n in NAMES), None)


def names_in(text: object) -> list[str]:
    """The bench's names in the order in which one text lists them, if it lists thirteen."""
    names = re.findall(r"\b(?:[wbv][1-4]|c)\b", text.lower()) if isinstance(text, str) else []
    return names if len(names) == len(NAMES) else []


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


def _holds_weights(tensor: Tensor) -> bool:
    """An array may be called anything: only a single value or an index is ruled out by name."""
    if tensor.values and all(str(value).lower() in NAMES for value in tensor.values):
        return True  # "index" or "label" often holds the parameter's name
    return len(tensor.values) > 1 and not all(type(value) is int for value in tensor.values)


def _apply_listed_names(tensors: list[Tensor]) -> list[Tensor]:
    """Drop texts, unless they name the parameters, as in {"names": […], "values": […]}."""
    values: list[object] = []
    for value in (value for tensor in tensors for value in tensor.values):
        values += names_in(value) or [value]
    names = [value for value in values if isinstance(value, str) and own_name(value)]
    if len(names) > 1:
        numbers = [value for value in values if not isinstance(value, str)]
        if len(numbers) != len(names):
            raise BenchError(f"The file lists {len(names)} names for {len(numbers)} values.")
        return [Tensor(name, (), [value]) for name, value in zip(names, numbers, strict=True)]
    texts = [t for t in tensors if all(isinstance(value, str) for value in t.values)]
    if sum(len(tensor.values) for tensor in texts) >= len(NAMES) and len(texts) < len(tensors):
        raise BenchError(f"The names beside the values are not the bench's: {_KNOWN_ORDER}.")
    return [t for t in tensors if t not in texts or own_name(t.name)] or tensors


def _gather(pairs: Sequence[tuple[str, object]]) -> list[Tensor] | None:
    """Join "fc.bias[0]", "fc.bias[1]"… into arrays. None if an array's places are not in a run."""
    groups: defaultdict[str, list[tuple[int, object]]] = defaultdict(list)
    repeats = len({name for name, _ in pairs}) in (1, 4)  # each value bears its array's name
    for name, value in pairs:
        if repeats:
            stem, index = name, len(groups[name])
        else:
            stem, index = _split_index(name)
        groups[stem].append((index, value))
    tensors = []
    for stem, items in groups.items():
        items.sort(key=lambda item: item[0])
        first = items[0][0]
        if len(items) == 1 and first > 1:  # the 2 of "b2" is its layer
            stem = f"{stem} {first}"
        elif first > 1 or [index for index, _ in items] != list(range(first, first + len(items))):
            return None
        tensors.append(Tensor(stem, (len(items),), [value for _, value in items]))
    return tensors


def _split_index(name: str) -> tuple[str, int]:
    stem, bracket, inside = name[-200:].partition("[")
    if bracket:  # in a row or a column, only one of the indices counts up
        return stem, max(map(int, re.findall(r"\d+", inside)), default=0)
    parts = words(name)
    return (" ".join(parts[:-1]), int(parts[-1])) if parts and parts[-1].isdecimal() else (name, 0)


def _place_layers(tensors: Sequence[Tensor]) -> list[object]:
    sizes = sorted(len(tensor.values) for tensor in tensors)
    if sizes != [1, 4, 4, 4] or not all(is_vector(tensor.shape) for tensor in tensors):
        raise BenchError(
            f"Found {sum(sizes):,} values as {_describe(tensors)}, which is another architecture "
            f"or layout: {ARCHITECTURE} has 13 values in one array, or in arrays of 4, 4, 4 and 1."
        )
    unique_keys([(tensor.name, tensor) for tensor in tensors])
    layers = _by_letter(tensors) or _by_layer_name(tensors) or _by_position(tensors)
    if layers is None:
        raise BenchError(
            f"It is ambiguous which of {_describe(tensors)} belong to the hidden layer. "
            "Name the arrays w, b, v and c, or name each layer's weight and bias alike."
        )
    return [value for tensor in layers for value in tensor.values]


def _by_letter(tensors: Sequence[Tensor]) -> list[Tensor] | None:
    named = {"".join(words(tensor.name)[-1:]): tensor for tensor in tensors}
    if set(named) == set("wbvc") and len(named["c"].values) == 1:
        return [named[letter] for letter in "wbvc"]
    return None


def _by_layer_name(tensors: Sequence[Tensor]) -> list[Tensor] | None:
    """The one arrangement in which each weight and its bias are named after the same layer."""
    names = {tensor.name: _layer_and_role(tensor.name) for tensor in tensors}
    for w, b, v, c in permutations(tensors):
        (lw, rw), (lb, rb), (lv, rv), (lc, rc) = (names[t.name] for t in (w, b, v, c))
        if len(c.values) > 1:
            continue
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
    if len(matrices) != 2:
        return None
    if ordered[0].shape == ordered[1].shape and len(ordered[0].shape) > 1:
        return None  # two columns in a row are w and b as likely as w and v
    if len(biases[0].values) == 1:  # the layers are listed from the output back
        matrices, biases = matrices[::-1], biases[::-1]
    return [matrices[0], biases[0], matrices[1], biases[1]]


def _describe(tensors: Sequence[Tensor]) -> str:
    shown = [
        f"{quote(t.name) if t.name else 'an array'} ({'×'.join(map(str, t.shape[:6])) or 1})"
        for t in tensors[:6]
    ]
    return ", ".join(shown) + ", …" * (len(tensors) > 6)


def _wrong_count(count: int, cause: str) -> str:
    return f"Found {count} values, but {ARCHITECTURE} has exactly {len(NAMES)} parameters{cause}."


def _mismatch(names: list[str]) -> str:
    """How `names` differ from the bench's, if they are mostly the bench's."""
    own = [own_name(name) for name in names]
    if len(set(own) - {None}) <= len(NAMES) // 2:
        return ""
    faults = [f"{name} is missing" for name in NAMES if name not in own]
    faults += [f"{name} is a duplicate" for name in NAMES if own.count(name) > 1]
    faults += [f"{quote(name)} is not one" for name in names if own_name(name) is None]
    return ": " + ", ".join(faults[:4]) if faults else ""
