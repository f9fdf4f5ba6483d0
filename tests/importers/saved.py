"""The reference replay model, and helpers that save it in other ways."""

import io
import json

import numpy as np

from pybench.maths.network import NAMES, layers
from tests.reference import REFERENCE, reference_model

FORMATS = REFERENCE.parent / "formats"
P = reference_model("replay.json").parameters
W, B, V, C = layers(np.array(P))
NAMED = list(zip(NAMES, P, strict=True))
SHUFFLED = [NAMED[i] for i in (12, 5, 0, 9, 3, 7, 1, 11, 2, 8, 4, 10, 6)]
TORCH = [W[:, None], B, V[None, :], C]
KERAS = [W[None, :], B, V[:, None], C]


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(*arrays, **named):
    file = io.BytesIO()
    np.savez_compressed(file, *arrays, **named)
    return file.getvalue()


def as_json(value):
    return json.dumps(value, default=np.ndarray.tolist).encode()


def checkpoint(**changes):
    fields = {"format": "pybench-checkpoint", "version": 1, "architecture": "tanh-1-4-1"}
    return as_json({**fields, "parameters": P, **changes})


def safetensors(header, body=b""):
    text = as_json(header)
    return len(text).to_bytes(8, "little") + text + body


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def joined(values, separator=","):
    return separator.join(map(str, values))
