"""Checkpoints: the one reader of every form, and the writers."""

import io
import json
from typing import Literal

import numpy as np

from pybench.decision.models import MAX_LABEL, Imported, Model
from pybench.decision.suites import monitoring_suite, score
from pybench.files.documents import convert, load_document, write_document
from pybench.maths.network import ARCHITECTURE
from pybench.maths.recipes import Recipe
from pybench.maths.scenarios import Scenario

FORMAT = "pybench-checkpoint"


def read_checkpoint(data: bytes, name: str = "") -> Model:
    """The model in a file called `name`, or in pasted text."""
    fields = load_document(data, FORMAT)
    metrics, recipe = fields.get("metrics", {}), fields.get("provenance", {}).get("recipe")
    scenario = convert(fields["scenario"], Scenario) if "scenario" in fields else None
    return Model.of(
        fields["parameters"],
        fields.get("label", name),
        recipe=convert(recipe, Recipe) if recipe else None,
        imported=Imported(
            name[:MAX_LABEL], scenario, metrics.get("old_mse"), metrics.get("new_mse")
        ),
    )


def write_checkpoint(
    model: Model, scenario: Scenario, form: Literal["json", "npy", "safetensors"] = "json"
) -> bytes:
    """Every form holds the exact parameters. Only JSON holds the label, recipe and scores too."""
    values = np.asarray(model.parameters, "<f8")
    if form == "npy":
        file = io.BytesIO()
        np.save(file, values)
        return file.getvalue()
    if form == "safetensors":
        layers = {"0.weight": ([4, 1], 0, 32), "0.bias": ([4], 32, 64)}
        layers |= {"2.weight": ([1, 4], 64, 96), "2.bias": ([1], 96, 104)}
        header = json.dumps(
            {k: {"dtype": "F64", "shape": s, "data_offsets": at} for k, (s, *at) in layers.items()}
        ).encode()
        return len(header).to_bytes(8, "little") + header + values.tobytes()
    return write_document(
        {
            "format": FORMAT,
            "version": 1,
            "architecture": ARCHITECTURE,
            "label": model.label,
            "scenario": scenario,
            "parameters": model.parameters,
            **({"provenance": {"recipe": model.recipe}} if model.recipe else {}),
            "metrics": score(model.parameters, monitoring_suite(scenario)),
        }
    )
