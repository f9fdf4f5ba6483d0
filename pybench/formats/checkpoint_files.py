"""Writing a checkpoint as JSON, .npy or .safetensors."""

import io
from typing import Any, Literal

import msgspec
import numpy as np

from pybench.codec import encode
from pybench.decision.models import Model
from pybench.decision.suites import monitoring_suite, score
from pybench.errors import BenchError
from pybench.formats import documents, versions
from pybench.maths.network import ARCHITECTURE, Parameters, layers
from pybench.maths.tasks import Scenario
from pybench.wording import quote

FORMAT = "pybench-checkpoint"
JSON_FIELDS = ("version", "scenario", "provenance", "metrics")
"""Safetensors metadata holds only text, so these fields are stored there as JSON."""


def write_checkpoint(
    model: Model, scenario: Scenario, form: Literal["json", "npy", "safetensors"] = "json"
) -> bytes:
    """Every form holds the exact parameters. A .npy file has no room for anything else."""
    if form == "npy":
        return write_npy(model.parameters)
    fields: dict[str, Any] = {
        **versions.header(FORMAT),
        "architecture": ARCHITECTURE,
        "label": model.label,
        "scenario": scenario,
        "parameters": model.parameters,
        **({"provenance": {"recipe": model.recipe}} if model.recipe else {}),
        "metrics": score(model.parameters, monitoring_suite(scenario)),
    }
    if form == "json":
        return documents.write_document(FORMAT, fields)
    if form != "safetensors":
        raise BenchError(f"Unknown form {quote(form)}. Known: json, npy, safetensors.")
    metadata = {
        key: encode(value).decode() if key in JSON_FIELDS else value
        for key, value in fields.items()
        if key != "parameters"
    }
    return write_safetensors(model.parameters, metadata)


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
