"""Writing a model's parameters as .npy or .safetensors."""

import io

import msgspec
import numpy as np

from pybench.maths.network import Parameters, layers

_TORCH_NAMES = ("0.weight", "0.bias", "2.weight", "2.bias")


def write_npy(parameters: Parameters) -> bytes:
    """One flat float64 array."""
    file = io.BytesIO()
    np.save(file, np.asarray(parameters, "<f8"))
    return file.getvalue()


def write_safetensors(parameters: Parameters, metadata: dict[str, str]) -> bytes:
    """The float64 state dict of `Sequential(Linear(1, 4), Tanh(), Linear(4, 1))`."""
    w, b, v, c = layers(np.asarray(parameters, "<f8"))
    header: dict[str, object] = {"__metadata__": metadata}
    data = b""
    for name, tensor in zip(_TORCH_NAMES, (w[:, None], b, v[None, :], c), strict=True):
        offsets = (len(data), len(data) + tensor.nbytes)
        header[name] = {"dtype": "F64", "shape": tensor.shape, "data_offsets": offsets}
        data += tensor.tobytes()
    text = msgspec.json.encode(header)
    text += b" " * (-len(text) % 8)  # so that the data is aligned
    return len(text).to_bytes(8, "little") + text + data
