"""Binary arrays: .npy, .npz and .safetensors. A header is checked before its data is touched."""

import io
import math
import re
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from pybench.errors import BenchError
from pybench.formats.documents import convert, parse_json, unique_keys
from pybench.importers.layouts import Tensor, limited
from pybench.record import Record
from pybench.wording import quote

NPY_MAGIC = b"\x93NUMPY"
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
MAX_ARRAY_VALUES = 4_096
MAX_ARRAY_BYTES = 100_000
_MAX_NPY_HEADER = 1_024
_TOO_MANY = f"The file declares more values than the limit of {MAX_ARRAY_VALUES:,}; a model has 13."

_SAFETENSORS_TYPES = {
    **{f"F{bits}": f"<f{bits // 8}" for bits in (16, 32, 64)},
    **{f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "IU" for bits in (8, 16, 32, 64)},
    **{"BF16": "<u2", "BOOL": "?", "C64": "<c8"},
}
_Size = Annotated[int, msgspec.Meta(ge=0)]


class _Stored(Record, frozen=True):
    """One tensor of a safetensors header."""

    dtype: str
    shape: tuple[_Size, ...]
    data_offsets: tuple[_Size, _Size]


def read_npy(data: bytes, name: str = "") -> list[Tensor]:
    """The array in a .npy file, or each field if it is a structured one."""
    file, npy = io.BytesIO(data), np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers that Python 2 wrote
            old = npy.read_magic(file) == (1, 0)
            read = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
            shape, _, dtype = read(file, max_header_size=_MAX_NPY_HEADER)
    except Exception:  # the header is Python source, and its parser fails in many ways
        raise BenchError("The .npy header is truncated or damaged.") from None
    for part in [dtype[field] for field in dtype.names or ()] or [dtype]:
        if part.kind not in "fiubcUS" or part.itemsize == 0:
            raise BenchError(
                f"The array holds {quote(part)}, not numbers, and the bench unpickles nothing. "
                'Save a list of arrays with: np.savez("model.npz", *weights)'
            )
    size, raw = _size(shape, dtype), file.read()
    if len(raw) != size or size == 0:
        fault = "is truncated" if len(raw) < size else "holds more than one array, or none"
        raise BenchError(f"The .npy file {fault}.")
    array = np.frombuffer(raw, dtype)
    fields = {field: array[field] for field in dtype.names or ()} or {name: array}
    return [Tensor(field, shape, _values(values)) for field, values in fields.items()]


def read_npz(data: bytes) -> list[Tensor]:
    """Every array of a .npz file, of which no more is unpacked than an array may hold."""
    import zipfile

    tensors = []
    try:
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = unique_keys([(m.filename, m) for m in limited(archive.infolist())])
            for name, member in members.items():
                if not name.endswith(".npy") or member.compress_type > zipfile.ZIP_DEFLATED:
                    raise BenchError(f"This archive of {quote(name)} is not NumPy's. Unpack it.")
                with archive.open(member) as file:
                    tensors += read_npy(file.read(MAX_ARRAY_BYTES + 2 * _MAX_NPY_HEADER), name[:-4])
                if sum(len(tensor.values) for tensor in tensors) > MAX_ARRAY_VALUES:
                    raise BenchError(_TOO_MANY)
    except BenchError:
        raise
    except Exception:  # zipfile and zlib share no base class for damage
        raise BenchError("The .npz archive is truncated or damaged.") from None
    return tensors


def is_safetensors(data: bytes) -> bool:
    """The format has no signature: it opens with an eight-byte length and a JSON object."""
    return re.match(rb"....\0\0\0\0\s*+\{", data, re.S) is not None


def read_safetensors(data: bytes) -> tuple[list[Tensor], dict[str, str]]:
    """The tensors and the metadata of a .safetensors file."""
    start = 8 + int.from_bytes(data[:8], "little")
    header, body = convert(parse_json(data[8:start]), dict[str, Any]), data[start:]
    metadata = convert(header.pop("__metadata__", None) or {}, dict[str, str], "__metadata__")
    stored = {name: convert(header[name], _Stored, quote(name)) for name in limited(header)}
    tensors, end = [], 0
    for name, tensor in sorted(stored.items(), key=lambda item: item[1].data_offsets):
        if tensor.dtype not in _SAFETENSORS_TYPES:
            raise BenchError(f"Array {quote(name)} has the unknown type {quote(tensor.dtype)}.")
        dtype = np.dtype(_SAFETENSORS_TYPES[tensor.dtype])
        begin, end = end, end + _size(tensor.shape, dtype)
        if tensor.data_offsets != (begin, end) or end > len(body):
            raise BenchError(f"The .safetensors file is truncated or damaged at {quote(name)}.")
        array = np.frombuffer(body[begin:end], dtype)
        if tensor.dtype == "BF16":  # the upper half of a float32
            array = (array.astype(np.uint32) << np.uint32(16)).view(np.float32)
        tensors.append(Tensor(name, tensor.shape, _values(array)))
    if end < len(body):
        raise BenchError("The .safetensors file has data that its header does not describe.")
    return tensors, metadata


def _size(shape: Sequence[int], dtype: np.dtype[Any]) -> int:
    """The bytes that a header declares, if they are within the limits."""
    if len(shape) > 32 or any(length < 0 for length in shape):
        raise BenchError("An array declares an impossible shape.")
    if max(count := math.prod(shape), *shape, 0) > MAX_ARRAY_VALUES:
        raise BenchError(_TOO_MANY)
    if (size := count * dtype.itemsize) > MAX_ARRAY_BYTES:
        raise BenchError(f"An array declares {size:,} bytes; the limit is {MAX_ARRAY_BYTES:,}.")
    return size


def _values(array: np.ndarray[Any, Any]) -> Sequence[object]:
    kind, width, big = array.dtype.kind, array.dtype.itemsize, array.dtype.str.startswith(">")
    items: list[bytes] = np.frombuffer(array.tobytes(), f"V{width}").tolist()
    if kind in "US":
        codec = "ascii" if kind == "S" else "utf-32-be" if big else "utf-32-le"
        return [item.decode(codec, "replace").rstrip("\0") for item in items]
    if kind == "f" and width > 8:
        raise BenchError(
            "The array holds long doubles, whose bits differ between processors. "
            "Save it as float64: np.save(name, values.astype(np.float64))"
        )
    with np.errstate(invalid="ignore"):  # a signalling NaN is named later, like any other
        return list(array.tolist())
