"""Checkpoints: the one reader of every form, and the writers.

A form is recognised by its content, since pasted text has no extension. Each form's module yields
arrays or values, `layouts` puts them in order, and `check_parameters` judges them.
"""

import math
import re
from decimal import Decimal
from typing import Any, Literal

import msgspec

from pybench.decision.models import MAX_LABEL, Imported, Model
from pybench.decision.suites import monitoring_suite, score
from pybench.errors import BenchError
from pybench.files import arrays, documents
from pybench.files.documents import convert, quote
from pybench.files.foreign import refuse_foreign
from pybench.files.layouts import names_in, place
from pybench.files.nested import tensors_of
from pybench.files.printed import looks_printed, parse_printed
from pybench.files.sheets import read_sheet
from pybench.maths.network import ARCHITECTURE, NAMES, Parameters, check_parameters
from pybench.maths.recipes import TRAINER, Recipe
from pybench.maths.tasks import Scenario

FORMAT = "pybench-checkpoint"
TANH_ASSUMED = "Weights do not record their activation, so tanh was assumed."

_FEW_DIGITS = 9
_CLAIMS = ("format", "version", "architecture", "activation", "label")
_STRUCTURED_CLAIMS = ("scenario", "provenance", "metrics")
_OTHER_ACTIVATION = re.compile(r"\b(?:(?:leaky_?)?relu|gelu|silu|elu|sigmoid|logistic)\b")

Claims = dict[str, Any]


def read_checkpoint(data: bytes, name: str = "") -> Model:
    """The model in a file called `name`, or in pasted text. Nothing in it is run or unpickled."""
    name = name.encode(errors="replace").decode()[:MAX_LABEL]
    if not arrays.is_safetensors(data):
        refuse_foreign(data, name, "a checkpoint")
    documents.check_size(data, FORMAT)
    notes: list[str] = []
    values, claims = _read(data, notes)
    parameters = check_parameters(values)
    if not (claims.get("architecture") or claims.get("activation")):
        _check_no_other_activation(data)
        notes.insert(0, TANH_ASSUMED)
    recipe = _recipe(claims.get("provenance"), notes)
    metrics = convert(claims.get("metrics") or {}, dict[str, Any], "metrics")
    old, new = (_claimed_score(metrics, key) for key in ("old_mse", "new_mse"))
    label = convert(claims.get("label") or "", str, "label")
    return Model.of(
        parameters,
        label or name or "Pasted values",
        recipe=recipe,
        imported=Imported(name, _scenario(claims.get("scenario")), old, new, tuple(notes)),
    )


def write_checkpoint(
    model: Model, scenario: Scenario, form: Literal["json", "npy", "safetensors"] = "json"
) -> bytes:
    """Every form holds the exact parameters. A .npy file has no room for anything else."""
    if form == "npy":
        return arrays.write_npy(model.parameters)
    fields: Claims = {
        "format": FORMAT,
        "version": documents.version_for(scenario, model.recipe),
        "architecture": ARCHITECTURE,
        "label": model.label,
        "scenario": scenario,
        "parameters": model.parameters,
        **({"provenance": {"recipe": model.recipe}} if model.recipe else {}),
        "metrics": score(model.parameters, monitoring_suite(scenario)),
    }
    if form == "json":
        return documents.write_document(fields)
    if form != "safetensors":
        raise BenchError(f"Unknown form {quote(form)}. Known: json, npy, safetensors.")
    metadata = {
        key: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for key, value in fields.items()
        if key != "parameters"
    }
    return arrays.write_safetensors(model.parameters, metadata)


def _read(data: bytes, notes: list[str]) -> tuple[list[object], Claims]:
    if arrays.is_safetensors(data):
        tensors, metadata = arrays.read_safetensors(data)
        claims = _check_claims(_from_metadata(metadata))
        return place(tensors), claims
    if data.startswith(arrays.NPY_MAGIC):
        return place(arrays.read_npy(data)), {}
    if data.startswith(arrays.ZIP_MAGIC):
        tensors = arrays.read_npz(data)
        texts = {t.name: t.values[0] for t in tensors if len(t.values) == 1}
        claims = _check_claims({k: texts[k] for k in ("architecture", "activation") if k in texts})
        return place(tensors), claims
    return _read_text(data, notes)


def _read_text(data: bytes, notes: list[str]) -> tuple[list[object], Claims]:
    text = documents.as_text(data).strip()
    if not text:
        raise BenchError("The file is empty.")
    if re.search(r"[\0-\x08]", text):
        raise BenchError(
            "This binary file is truncated, or of a kind that the bench does not read. "
            "It reads JSON, .npy, .npz, .safetensors, CSV and text."
        )
    if text.startswith(("{", "[")):
        try:
            parsed = documents.parse_json(data)
        except BenchError:
            if '"pybench-' in text or (text.startswith("{") and not looks_printed(text)):
                raise
        else:
            return _from_tree(parsed)
    if looks_printed(text):
        values, claims = _from_tree(parse_printed(text))
    else:
        (values, assumed), claims = read_sheet(text), {}
        notes += assumed
    notes += _rounding_notes(check_parameters(values))
    return values, claims


def _from_tree(tree: object) -> tuple[list[object], Claims]:
    """JSON or printed data: the bench's checkpoint, or arrays under any names."""
    claims: Claims = {}
    if isinstance(tree, dict):
        claims = _check_claims({k: tree[k] for k in _CLAIMS + _STRUCTURED_CLAIMS if k in tree})
        if "parameters" in tree:
            beside = () if claims.get("format") == FORMAT else tree.values()
            listed = [names for value in beside if (names := names_in(str(value)))]
            tree = tree["parameters"]
            if (
                listed
                and isinstance(tree, list)
                and len(tree) == len(NAMES)
                and not names_in(str(tree))
            ):
                tree = {"names": listed[0], "values": tree}
            if not isinstance(tree, list | dict):
                raise BenchError(f"Field parameters is {quote(tree)}, not a list of 13 numbers.")
        elif claims.get("format") == FORMAT:
            raise BenchError("Field parameters is missing.")
        else:
            tree = {key: value for key, value in tree.items() if key not in claims}
    return place(tensors_of(tree)), claims


def _from_metadata(metadata: dict[str, str]) -> Claims:
    """Safetensors metadata is all text, so the bench writes its structured claims as JSON."""
    if not metadata.get("format", "").startswith("pybench-"):
        return {key: metadata[key] for key in ("activation",) if key in metadata}
    return {
        key: documents.parse_json(text.encode())
        if key in ("version", *_STRUCTURED_CLAIMS)
        else text
        for key, text in metadata.items()
    }


def _check_claims(claims: Claims) -> Claims:
    """Refuse a file that says it is something else, before its values are looked at."""
    if str(claims.get("format")).startswith("pybench-"):
        documents.check_kind(claims, FORMAT)
    elif "format" in claims and "architecture" in claims:
        raise BenchError(f"The file's format is {quote(claims['format'])}, not {FORMAT}.")
    if claims.get("format") == FORMAT and claims.get("architecture") is None:
        raise BenchError(f"Field architecture is missing. It must be {ARCHITECTURE}.")
    for key, ours in (("architecture", ARCHITECTURE), ("activation", "tanh")):
        if claims.get(key) is not None and str(claims[key]).lower() != ours:
            raise BenchError(f"The {key} is {quote(claims[key])}, but the bench's is {ours}.")
    return claims


def _check_no_other_activation(data: bytes) -> None:
    """Assume tanh only if the file states nothing else, under whatever key or heading."""
    text = documents.as_text(data).lower() + data.decode("latin-1").lower()
    stated = "activation" in text or "architecture" in text
    if stated and (other := _OTHER_ACTIVATION.search(text)):
        raise BenchError(f"The activation is {quote(other[0])}, but the bench's is tanh.")


def _scenario(claim: object) -> Scenario | None:
    """A name alone stands for the scenario at its own task frequency."""
    if claim is None:
        return None
    if isinstance(claim, dict) and claim.keys() != {"name"}:
        return convert(claim, Scenario, "scenario")
    name = claim["name"] if isinstance(claim, dict) else claim
    return Scenario.named(convert(name, str, "scenario"))


def _claimed_score(metrics: Claims, key: str) -> float | None:
    if metrics.get(key) is None:
        return None
    claim = convert(metrics[key], float, f"metrics.{key}")
    if not math.isfinite(claim):
        raise BenchError(f"Field metrics.{key} is {claim}, but must be finite.")
    return claim


def _recipe(provenance: object, notes: list[str]) -> Recipe | None:
    """Provenance is free-form. Only a recipe for the bench's trainer is read, and then in full."""
    recipe = provenance.get("recipe") if isinstance(provenance, dict) else None
    if recipe is None:
        return None
    if not isinstance(recipe, dict) or recipe.get("trainer") != TRAINER:
        notes.append(f"The file's recipe is not for the trainer {TRAINER}, so it was not kept.")
        return None
    for field in Recipe.__struct_fields__:
        if field not in recipe and field not in ("start", "strength"):
            raise BenchError(f"Field provenance.recipe.{field} is missing.")
    return convert(recipe, Recipe, "provenance.recipe")


def _rounding_notes(parameters: Parameters) -> list[str]:
    digits = max(len(Decimal(repr(value)).as_tuple().digits) for value in parameters)
    if digits > _FEW_DIGITS:
        return []
    return [
        f"The values have at most {digits} significant digits. If they were rounded for printing, "
        "the scores are those of the rounded model."
    ]
