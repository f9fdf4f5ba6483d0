"""A model for use outside the bench: it takes and gives the user's own units."""

import json
from collections.abc import Sequence
from typing import Literal

import numpy as np

from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.errors import BenchError
from pybench.evidence.model_facts import model_facts
from pybench.formats.checkpoint_files import write_safetensors
from pybench.formats.versions import header
from pybench.maths.network import ARCHITECTURE, Parameters, layers
from pybench.maths.tasks import Scenario, Task
from pybench.wording import quote

FORMAT = "pybench-model"

# A user's text enters only through repr(), so that no name can become code.
_PYTHON = '''\
"""A {architecture} network from pybench. predict() takes INPUT and gives OUTPUT."""

from math import tanh

INPUT = {input!r}
OUTPUT = {output!r}
CHECKPOINT = {digest!r}

# The inputs that this model was fitted on. Do not rely on it outside them.
FITTED_ON = {facts.fitted_on!r}
FITTED_RANGE = {facts.fitted_range!r}  # their two ends, or None if its training is not known

# Root mean squared error on each device's public cases, in the unit of OUTPUT.
RMSE = {facts.rmse!r}
VERDICT = [
{verdict}]

UNITS = [  # w, b, v
{units}]
C = {c!r}


def predict(x):
    scaled = (x - {x.centre!r}) / {x.scale!r}
    answer = C + sum(v * tanh(w * scaled + b) for w, b, v in UNITS)
    return {y.centre!r} + {y.scale!r} * answer
'''


def write_model(
    model: Model,
    scenario: Scenario,
    form: Literal["py", "safetensors"] = "py",
    *,
    receipt: Receipt | None = None,
    notes: Sequence[str] = (),
) -> bytes:
    """Plain Python that states the scaling, or a PyTorch state dict that has it folded in.

    The verdict is `receipt`'s, and is followed by the `notes`.
    """
    task, parameters = scenario.task, model.parameters
    facts = model_facts(model, scenario, receipt)
    verdict = [*facts.verdict, *notes]
    about = {
        "architecture": ARCHITECTURE,
        "input": task.x_axis.label,
        "output": task.y_axis.label,
        "digest": model.digest,
    }
    if form == "py":
        w, b, v, (c,) = (part.tolist() for part in layers(np.array(parameters)))
        units = "".join(f"    {unit!r},\n" for unit in zip(w, b, v, strict=True))
        numbers = {"units": units, "c": c, "x": task.x_axis, "y": task.y_axis}
        lines = "".join(f"    {line!r},\n" for line in verdict)
        return _PYTHON.format(**about, **numbers, facts=facts, verdict=lines).encode()
    if form != "safetensors":
        raise BenchError(f"Unknown form {quote(form)}. Known: py, safetensors.")
    known = {**facts._asdict(), "fitted_range": facts.fitted_range, "verdict": verdict}
    stated = {key: json.dumps(value, ensure_ascii=False) for key, value in known.items()}
    stated["scaling"] = "folded into the weights"
    metadata = {key: str(value) for key, value in header(FORMAT).items()} | about | stated
    return write_safetensors(_folded(parameters, task), metadata)


def _folded(parameters: Parameters, task: Task) -> Parameters:
    """w·(x − centre)/scale + b is linear in x, and centre + scale·y is linear in v and c."""
    (w, b, v, c), x, y = layers(np.array(parameters)), task.x_axis, task.y_axis
    first_layer = [*(w / x.scale), *(b - w * x.centre / x.scale)]
    return tuple(map(float, [*first_layer, *(v * y.scale), *y.to_user(c)]))
