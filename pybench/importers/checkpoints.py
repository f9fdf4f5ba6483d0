"""Reading a checkpoint, in any of the forms that the bench or another tool saves.

A form is recognised by its content, since pasted text has no extension. Each form's module yields
arrays or values, `layouts` puts them in order, and `check_parameters` checks them.
"""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from pybench.decision.models import MAX_LABEL, Imported, Model
from pybench.errors import BenchError
from pybench.formats import documents, versions
from pybench.formats.checkpoint_files import FORMAT, JSON_FIELDS
from pybench.formats.documents import convert
from pybench.importers import arrays
from pybench.importers.architecture import check_architecture, is_statement
from pybench.importers.foreign import refuse_foreign
from pybench.importers.grids import decode, read_grid
from pybench.importers.layouts import Tensor, Values, in_order, limited, place
from pybench.importers.nested import looks_printed, parse_printed, tensors_of
from pybench.importers.weight_tables import WEIGHTS, read_weight_table, weight_grid
from pybench.importers.workbooks import is_workbook
from pybench.maths.network import ARCHITECTURE, check_parameters
from pybench.maths.recipes import TRAINER, Recipe
from pybench.maths.tasks import Scenario, Table
from pybench.wording import plural, quote

TANH_ASSUMED = "Weights do not record their activation, so tanh was assumed."
ORDER_ASSUMED = (
    "The values have no names, so PyTorch's order was assumed: w, b, v, c. scikit-learn flattens "
    "to w, v, b, c and JAX to b, w, c, v. To be sure, name the arrays: "
    'np.savez("model.npz", w=w, b=b, v=v, c=c)'
)
_UNKNOWN = (
    "This binary file is truncated, or of a kind that the bench does not read. Save each layer's "
    'weights and biases as NumPy arrays: np.savez("model.npz", w=w, b=b, v=v, c=c)'
)
_FEW_DIGITS = 9
_CLAIMS = ("format", "label", "architecture", "activation", *JSON_FIELDS)

Claims = dict[str, Any]
"""The fields of the bench's own format that a file has, such as its label and its scores."""
Contents = tuple[Values, Claims, list[Tensor]]
"""The parameters, the claims, and everything in the file that may describe the network."""


def read_checkpoint(data: bytes, name: str = "", tables: Sequence[Table] = ()) -> Model:
    """The model in a file called `name`, or in pasted text. Nothing in it is run or unpickled.

    A checkpoint names a table without holding it. Its recipe can be run if that is in `tables`.
    """
    name = name.encode(errors="replace").decode()[:MAX_LABEL]
    if not arrays.is_safetensors(data):
        refuse_foreign(data, name, "a checkpoint")
    documents.check_size(data, FORMAT)
    notes: list[str] = []
    values, claims, held = _read(data, notes)
    ordered, named = in_order(values, () if claims.get("format") == FORMAT else held)
    parameters = check_parameters(ordered)
    assumed = [TANH_ASSUMED] * (not check_architecture(held))
    assumed += [ORDER_ASSUMED] * (not named and "architecture" not in claims)
    recipe = _recipe(claims.get("provenance"), tables, notes)
    metrics = convert(claims.get("metrics") or {}, dict[str, Any], "metrics")
    old, new = (_claimed_score(metrics, key) for key in ("old_mse", "new_mse"))
    label = convert(claims.get("label") or "", str, "label") or name or "Pasted values"
    scenario = _scenario(claims.get("scenario"), tables)
    imported = Imported(name, scenario, old, new, (*assumed, *notes))
    return Model.of(parameters, label, recipe=recipe, imported=imported)


def _read(data: bytes, notes: list[str]) -> Contents:
    if arrays.is_safetensors(data):
        tensors, metadata = arrays.read_safetensors(data)
        if not metadata.get("format", "").startswith("pybench-"):
            return _contents(tensors, {"metadata": metadata})
        structured = metadata.keys() & JSON_FIELDS
        decoded = {key: documents.parse_json(metadata[key].encode()) for key in structured}
        return _contents(tensors, metadata | decoded)
    if is_workbook(data):
        grid = read_grid(data, WEIGHTS)
        text = "\n".join(",".join(row.cells) for row in grid.rows)
        return read_weight_table(grid, notes), {}, [Tensor("", (), [text])]
    if data.startswith((arrays.NPY_MAGIC, *arrays.ZIP_MAGIC)):
        tensors = arrays.read_npz(data) if data.startswith(b"PK") else arrays.read_npy(data)
        stated = {t.name: t.values[0] for t in tensors if t.name == "architecture"}
        return _contents(tensors, stated)
    if re.search(r"[\0-\x08]", documents.as_text(data[:4096])):
        raise BenchError(_UNKNOWN)
    if not (text := decode(data, WEIGHTS)[0].strip()):
        raise BenchError("The file is empty.")
    if text.startswith(("{", "[")):
        try:
            parsed = documents.parse_json(data)
        except BenchError:
            if '"pybench-' in text or (text.startswith("{") and not looks_printed(text)):
                raise
        else:
            return _from_tree(parsed)
    if loss := re.search(r"\b1\.0e[-+]\d{2,3} \*|\d\.\d*+[\],\s]++\.\.\.", text):
        fault = "is cut short" if "..." in loss[0] else "scales every value"
        raise BenchError(f"The print-out {fault} at {quote(loss[0])}. Save the values in full.")
    if looks_printed(text):
        values, claims, held = _from_tree(parse_printed(text))
        text = re.sub(r"\{(?:[^{}]|\{[^{}]*+\})*+\}", "", text)  # a dict is held already, by key
    else:
        values, claims, held = read_weight_table(weight_grid(text), notes), {}, []
    parameters = check_parameters(in_order(values, ())[0])
    digits = max(len(Decimal(repr(value)).as_tuple().digits) for value in parameters)
    if digits <= _FEW_DIGITS:
        notes.append(
            f"The values have at most {plural(digits, 'significant digit')}. If they were rounded "
            "for printing, the scores are those of the rounded model."
        )
    return values, claims, [*held, Tensor("", (), [text])]


def _from_tree(tree: object) -> Contents:
    """JSON or printed data: the bench's checkpoint, or arrays under any names."""
    if not isinstance(tree, dict):
        return _contents(tensors_of(tree), {})
    claims = _claims(tree)
    if "parameters" not in tree and claims.get("format") != FORMAT:
        return _contents(tensors_of({k: v for k, v in tree.items() if k not in _CLAIMS}), claims)
    if not isinstance(weights := tree.pop("parameters", ...), list | dict):
        fault = "missing" if weights is ... else f"{quote(weights)}, not a list of 13 numbers"
        raise BenchError(f"Field parameters is {fault}.")
    return _contents(tensors_of(weights), tree)


def _contents(tensors: Iterable[Tensor], fields: Claims) -> Contents:
    """Place the `tensors` that hold weights. `fields` stand beside them."""
    claims, tensors = _claims(fields), limited(tensors)
    free = ("label", *JSON_FIELDS) if claims.get("format") == FORMAT else ("label",)
    beside = {key: value for key, value in fields.items() if key not in free and value is not None}
    values = place([tensor for tensor in tensors if not is_statement(tensor)])
    return values, claims, [*tensors, *tensors_of(beside)]


def _claims(fields: Claims) -> Claims:
    """Refuse a file that says it is something else, before its values are looked at."""
    claims = {key: fields[key] for key in _CLAIMS if fields.get(key) is not None}
    if str(claims.get("format")).startswith("pybench-"):
        versions.upgrade(claims, FORMAT)
        if "architecture" not in claims:
            raise BenchError(f"Field architecture is missing. It must be {ARCHITECTURE}.")
    elif "format" in claims and "architecture" in claims:
        raise BenchError(f"The file's format is {quote(claims['format'])}, not {FORMAT}.")
    if str(stated := claims.get("architecture", ARCHITECTURE)).lower() != ARCHITECTURE:
        raise BenchError(f"The architecture is {quote(stated)}, but the bench's is {ARCHITECTURE}.")
    return claims


def _scenario(claim: object, tables: Sequence[Table]) -> Scenario | None:
    """A name alone stands for the scenario at its own task frequency."""
    if isinstance(claim, dict) and claim.keys() != {"name"}:
        return convert(claim, Scenario, "scenario", tables)
    name = claim["name"] if isinstance(claim, dict) else claim
    return None if claim is None else Scenario.named(convert(name, str, "scenario"))


def _claimed_score(metrics: Claims, key: str) -> float | None:
    claim = None if metrics.get(key) is None else convert(metrics[key], float, f"metrics.{key}")
    if claim is not None and not math.isfinite(claim):
        raise BenchError(f"Field metrics.{key} is {claim}, but must be finite.")
    return claim


def _recipe(provenance: object, tables: Sequence[Table], notes: list[str]) -> Recipe | None:
    """Provenance is free-form. Only a recipe for the bench's trainer is read, and then in full."""
    if not isinstance(provenance, dict) or (recipe := provenance.get("recipe")) is None:
        return None
    if not isinstance(recipe, dict) or recipe.get("trainer") != TRAINER:
        notes.append(f"The file's recipe is not for the trainer {TRAINER}, so it was not kept.")
        return None
    for field in Recipe.__struct_fields__:
        if field not in recipe and field not in ("start", "strength"):
            raise BenchError(f"Field provenance.recipe.{field} is missing.")
    return convert(recipe, Recipe, "provenance.recipe", tables)
