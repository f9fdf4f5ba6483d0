"""Binary arrays: .npy, .npz and .safetensors. A header is checked before its data is touched."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from pybench.errors import BenchError
from pybench.files.documents import convert, parse_json, quote, unique_keys
from pybench.files.layouts import MAX_ARRAY_VALUES, MAX_ARRAYS, Tensor
from pybench.maths.network import ARCHITECTURE, Parameters
from pybench.record import Record

NPY_MAGIC = b"\x93NUMPY"
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_ARRAY_BYTES = 100_000
_MAX_NPY_HEADER = 1_024

_SAFETENSORS_TYPES = {
    **{f"F{bits}": f"<f{bits // 8}" for bits in (16, 32, 64)},
    **{f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "IU" for bits in (8, 16, 32, 64)},
    **{"BF16": "<u2", "BOOL": "?", "C64": "<c8"},
}
_TORCH_SHAPES = {"0.weight": (4, 1), "0.bias": (4,), "2.weight": (1, 4), "2.bias": (1,)}

_Size = Annotated[int, msgspec.Meta(ge=0)]


class _Stored(Record, frozen=True):
    """One tensor of a safetensors header."""

    dtype: str
    shape: tuple[_Size, ...]
    data_offsets: tuple[_Size, _Size]


def read_npy(data: bytes, name: str = "") -> list[Tensor]:
    """The array in a .npy file, or each field if it is a structured one."""
    file = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers that Python 2 wrote
            old = np.lib.format.read_magic(file) == (1, 0)
            read = (
                np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
            )
            shape, _, dtype = read(file, max_header_size=_MAX_NPY_HEADER)
    except Exception:  # the header is Python source, and its parser fails in many ways
        raise BenchError("The .npy header is truncated or damaged.") from None
    if dtype.hasobject:
        raise BenchError(
            "The array holds pickled Python objects, which the bench never loads. "
            'Save a list of arrays with: np.savez("model.npz", *weights)'
        )
    size = _count(name, shape) * dtype.itemsize
    if size > MAX_ARRAY_BYTES:
        raise BenchError(f"An array declares {size:,} bytes; the limit is {MAX_ARRAY_BYTES:,}.")
    raw = data[file.tell() :]
    if len(raw) != size or size == 0:
        fault = "is truncated" if len(raw) < size else "holds more than one array, or none"
        raise BenchError(f"The .npy file {fault}: it declares {size} bytes, and has {len(raw)}.")
    array = np.frombuffer(raw, _readable(dtype))
    if array.dtype.names:
        return [Tensor(field, shape, _values(array[field])) for field in array.dtype.names]
    return [Tensor(name, shape, _values(array))]


def read_npz(data: bytes) -> list[Tensor]:
    """Every array of a .npz file, of which no more is unpacked than an array may hold."""
    import zipfile

    try:
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_ARRAYS:
                raise BenchError(f"The file holds more arrays than the limit of {MAX_ARRAYS}.")
            tensors = []
            for name, member in unique_keys([(m.filename, m) for m in members]).items():
                if not name.endswith(".npy"):
                    raise BenchError(f"This archive holds {quote(name)}, not arrays. Unpack it.")
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise BenchError("This archive is not compressed as NumPy does it. Unpack it.")
                with archive.open(member) as file:
                    content = file.read(MAX_ARRAY_BYTES + 2 * _MAX_NPY_HEADER)
                tensors += read_npy(content, name.removesuffix(".npy"))
                if sum(len(tensor.values) for tensor in tensors) > MAX_ARRAY_VALUES:
                    raise BenchError(_too_many("The file holds"))
            return tensors
    except BenchError:
        raise
    except Exception:  # zipfile and zlib share no base class for damage
        raise BenchError("The .npz archive is truncated or damaged.") from None


def is_safetensors(data: bytes) -> bool:
    """The format has no signature: it opens with an eight-byte length and a JSON object."""
    return data[4:9] == b"\0\0\0\0{"


def read_safetensors(data: bytes) -> tuple[list[Tensor], dict[str, str]]:
    """The tensors and the metadata of a .safetensors file."""
    start = 8 + int.from_bytes(data[:8], "little")
    if start > len(data):
        raise BenchError("The .safetensors file is truncated: it ends inside its header.")
    header = convert(parse_json(data[8:start]), dict[str, Any])
    metadata = convert(header.pop("__metadata__", None) or {}, dict[str, str], "__metadata__")
    if len(header) > MAX_ARRAYS:
        raise BenchError(f"The file holds more arrays than the limit of {MAX_ARRAYS}.")
    stored = {name: convert(value, _Stored, quote(name)) for name, value in header.items()}
    tensors, end = [], 0
    for name, tensor in sorted(stored.items(), key=lambda item: item[1].data_offsets):
        if tensor.dtype not in _SAFETENSORS_TYPES:
            raise BenchError(f"Array {quote(name)} has the unknown type {quote(tensor.dtype)}.")
        dtype = np.dtype(_SAFETENSORS_TYPES[tensor.dtype])
        begin, end = end, end + _count(name, tensor.shape) * dtype.itemsize
        if tensor.data_offsets != (begin, end):
            raise BenchError(f"The offsets of array {quote(name)} do not fit its shape and place.")
        if start + end > len(data):
            raise BenchError(f"The .safetensors file is truncated inside array {quote(name)}.")
        array = np.frombuffer(data[start + begin : start + end], dtype)
        if tensor.dtype == "BF16":  # the upper half of a float32
            array = (array.astype(np.uint32) << np.uint32(16)).view(np.float32)
        tensors.append(Tensor(name, tensor.shape, _values(array)))
    if start + end < len(data):
        raise BenchError("The .safetensors file has data that its header does not describe.")
    return tensors, metadata


def write_npy(parameters: Parameters) -> bytes:
    """One flat float64 array."""
    file = io.BytesIO()
    np.save(file, np.asarray(parameters, "<f8"))
    return file.getvalue()


def write_safetensors(parameters: Parameters, metadata: dict[str, str]) -> bytes:
    """The float64 state dict of `Sequential(Linear(1, 4), Tanh(), Linear(4, 1))`."""
    header: dict[str, object] = {"__metadata__": metadata}
    end = 0
    for name, shape in _TORCH_SHAPES.items():
        begin, end = end, end + 8 * math.prod(shape)
        header[name] = _Stored("F64", shape, (begin, end))
    text = msgspec.json.encode(header)
    text += b" " * (-len(text) % 8)  # so that the data is aligned
    return len(text).to_bytes(8, "little") + text + np.asarray(parameters, "<f8").tobytes()


def _count(name: str, shape: Sequence[int]) -> int:
    array = f"Array {quote(name)}" if name else "The array"
    if len(shape) > 32 or any(length < 0 for length in shape):
        raise BenchError(f"{array} declares an impossible shape.")
    if max(count := math.prod(shape), *shape, 0) > MAX_ARRAY_VALUES:
        raise BenchError(_too_many(f"{array} declares"))
    return count


def _too_many(subject: str) -> str:
    return f"{subject} more values than the limit of {MAX_ARRAY_VALUES:,}; {ARCHITECTURE} has 13."


def _readable(dtype: np.dtype[Any]) -> np.dtype[Any]:
    for part in [dtype[field] for field in dtype.names or ()] or [dtype]:
        if part.kind not in "fiubcUS" or part.itemsize == 0:
            raise BenchError(f"The array's type is {quote(part)}, which is not a number type.")
    return dtype


def _values(array: np.ndarray[Any, Any]) -> list[object]:
    if array.dtype.kind in "US":
        order = "be" if array.dtype.str.startswith(">") else "le"
        codec = "ascii" if array.dtype.kind == "S" else f"utf-32-{order}"
        return [item.decode(codec, "replace").rstrip("\0") for item in _items(array)]
    if array.dtype.kind == "f" and array.dtype.itemsize > 8:
        return list(_long_doubles(array))
    with np.errstate(invalid="ignore"):  # a signalling NaN is named later, like any other
        return list(array.tolist())


def _items(array: np.ndarray[Any, Any]) -> list[bytes]:
    raw, width = array.tobytes(), array.dtype.itemsize
    return [raw[at : at + width] for at in range(0, len(raw), width)]


def _long_doubles(array: np.ndarray[Any, Any]) -> list[float]:
    """Decode `longdouble` by its bits, since NumPy gives two formats this one name.

    On x86 it is 80 bits and padding; on ARM and in the browser it is IEEE binary128. Read as
    x86's, a true one has its leading bit set and an exponent that a float64 can hold.
    """
    big = array.dtype.str.startswith(">")
    items = [int.from_bytes(item, "big" if big else "little") for item in _items(array)]
    x86 = [(n >> 79 & 1, n >> 64 & 0x7FFF, n & (1 << 64) - 1, 63) for n in items]
    stated = [(exponent, digits) for _, exponent, digits, _ in x86 if exponent or digits]
    is_x86 = stated and all(d >> 63 and (abs(e - 16383) < 1100 or e == 0x7FFF) for e, d in stated)
    ieee = [(n >> 127, n >> 112 & 0x7FFF, n & (1 << 112) - 1 | 1 << 112, 112) for n in items]
    values = []
    for sign, exponent, digits, point in x86 if is_x86 else ieee:
        if exponent - 16383 > 1022:
            value = math.nan if exponent == 0x7FFF and digits != 1 << point else math.inf
        else:
            value = math.ldexp(digits, exponent - 16383 - point)
        values.append(-value if sign else value)
    return values
