"""Writing a checkpoint. `pybench.importers.checkpoints` reads it, as it does other tools' files."""

from typing import Any, Literal

from pybench.codec import encode
from pybench.decision.models import Model
from pybench.decision.suites import monitoring_suite, score
from pybench.errors import BenchError
from pybench.formats import documents, versions
from pybench.formats.array_files import write_npy, write_safetensors
from pybench.maths.network import ARCHITECTURE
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
