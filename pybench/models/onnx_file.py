"""What an ONNX file takes, gives and depends on, read without running it.

The page has no `onnx` package, so this reads the few Protocol Buffers fields that it needs. The
field numbers are those of `onnx.proto`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

from pybench.errors import BenchError
from pybench.formats.versions import MB
from pybench.record import Record
from pybench.wording import quote

MAX_MODEL_BYTES = 1_000 * MB

_TYPES = {
    1: "float32",
    2: "uint8",
    3: "int8",
    4: "uint16",
    5: "int16",
    6: "int32",
    7: "int64",
    8: "string",
    9: "bool",
    10: "float16",
    11: "float64",
    12: "uint32",
    13: "uint64",
}
_BUILT_IN_DOMAINS = {"", "ai.onnx", "ai.onnx.ml", "com.microsoft"}
_RANDOM = {"Bernoulli", "Multinomial"} | {
    f"Random{kind}{like}" for kind in ("Normal", "Uniform") for like in ("", "Like")
}
_INNER = {  # for each kind of message, the fields that can lead to a node or a tensor
    "model": {7: "graph", 25: "function"},
    "function": {7: "node", 11: "attribute"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph", 22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {},
}
_VALUE_LISTS = {"attribute": (7, 8, 9)}
_NOT_ONNX = "This is not an ONNX model, or it is damaged."


class Port(Record, frozen=True):
    """An input or an output of a model."""

    name: str
    type: str | None
    """A NumPy type, "string", or "any" for a Python object. None if it is no such tensor."""
    shape: tuple[int | None, ...] = (None, None)
    """None stands for a free size."""

    def __str__(self) -> str:
        sizes = ", ".join("n" if size is None else str(size) for size in self.shape)
        return f"{quote(self.name)} {self.type} [{sizes}]"

    @property
    def width(self) -> int | None:
        """How many values it takes for each case, if the model states that."""
        sizes = self.shape[1:]
        return None if None in sizes else math.prod(size or 1 for size in sizes)


class Signature(Record, frozen=True):
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]


def is_onnx(data: bytes) -> bool:
    """Whether `data` starts as an ONNX file does: with its IR version, and then a text field."""
    return len(data) > 2 and data[0] == 0x08 and 0 < data[1] < 32 and data[2] in b'\x12\x1a"(2:'


def read_signature(data: bytes) -> Signature:
    """A model's inputs and outputs. A model that its file does not fully determine is refused."""
    if len(data) > MAX_MODEL_BYTES:
        raise BenchError(f"The model is larger than the limit of {MAX_MODEL_BYTES // MB:,} MB.")
    if not is_onnx(data):
        raise BenchError(
            "This is not an ONNX model. Export it with skl2onnx or torch.onnx. "
            "The bench never opens a pickle, because one can run any code."
        )
    model = _Message(memoryview(data))
    graph = model.message(7)
    _check_self_contained(model, names_a_location=b"location" in data)
    weights = {tensor.text(8) for tensor in graph.messages(5)}
    inputs = tuple(port for port in map(_port, graph.messages(11)) if port.name not in weights)
    outputs = tuple(map(_port, graph.messages(12)))
    if not (inputs and outputs):
        raise BenchError(f"{_NOT_ONNX} It has no {'output' if inputs else 'input'}.")
    return Signature(inputs, outputs)


def _check_self_contained(model: "_Message", *, names_a_location: bool) -> None:
    functions = {(each.text(10), each.text(1)) for each in model.messages(25)}
    pending = [("model", model)]
    while pending:
        kind, message = pending.pop()
        if kind == "tensor" and (message.number(14) == 1 or message.messages(13)):
            places = (each.text(2) for each in message.messages(13) if each.text(1) == "location")
            raise BenchError(
                f"The model reads its weights from another file, {quote(next(places, ''))}, which "
                "its digest would not cover. Save it as one file (PyTorch: external_data=False)."
            )
        if kind == "node":
            _check_operator(message.text(7), message.text(4), functions)
        for field, inner in _INNER[kind].items():
            # A forest lists millions of values. They can hide no file if none is named at all.
            until = () if names_a_location else _VALUE_LISTS.get(inner, ())
            pending += [(inner, each) for each in message.messages(field, until)]


def _check_operator(domain: str, name: str, functions: set[tuple[str, str]]) -> None:
    if (domain, name) in functions:
        return
    if domain not in _BUILT_IN_DOMAINS:
        raise BenchError(
            f"The model needs the custom operator {quote(name)} of {quote(domain)}. "
            "The bench runs only the operators that are built into onnxruntime."
        )
    if name in _RANDOM:
        raise BenchError(
            f"The model draws random numbers ({name}), so it can answer differently twice. "
            "Export it in evaluation mode."
        )


def _port(value: "_Message") -> Port:
    tensor = value.message(2).message(1)
    name, type = value.text(1), _TYPES.get(tensor.number(1))
    if not tensor.messages(2):
        return Port(name, type)
    sizes = (each.number(1) for each in tensor.message(2).messages(1))
    return Port(name, type, tuple(size if 0 < size < 2**63 else None for size in sizes))


class _Message:
    """The fields of one Protocol Buffers message, up to the first field in `until`."""

    def __init__(self, data: memoryview, until: tuple[int, ...] = ()) -> None:
        self._numbers: dict[int, int] = {}
        self._parts: defaultdict[int, list[memoryview]] = defaultdict(list)
        for field, value in _fields(data):
            if field in until:
                break
            if isinstance(value, int):
                self._numbers[field] = value
            else:
                self._parts[field].append(value)

    def number(self, field: int) -> int:
        return self._numbers.get(field, 0)

    def text(self, field: int) -> str:
        parts = self._parts[field]
        try:
            return str(parts[-1], "utf-8") if parts else ""
        except UnicodeError:
            raise BenchError(_NOT_ONNX) from None

    def messages(self, field: int, until: tuple[int, ...] = ()) -> list["_Message"]:
        return [_Message(part, until) for part in self._parts[field]]

    def message(self, field: int) -> "_Message":
        parts = self._parts[field]
        return _Message(parts[-1] if parts else memoryview(b""))


def _fields(data: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    at = 0
    while at < len(data):
        key, at = _varint(data, at)
        field, wire_type = divmod(key, 8)
        if wire_type == 0:
            number, at = _varint(data, at)
            yield field, number
        elif wire_type == 2:
            length, start = _varint(data, at)
            at = start + length
            yield field, data[start:at]
        elif wire_type in (1, 5):
            at += 8 if wire_type == 1 else 4
            yield field, 0  # no field that is read here has a fixed width
        else:
            raise BenchError(_NOT_ONNX)
    if at > len(data):
        raise BenchError(f"{_NOT_ONNX} The file ends too early.")


def _varint(data: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for place, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << (7 * place)
        if byte < 0x80:
            return value, start + place + 1
    raise BenchError(_NOT_ONNX)
