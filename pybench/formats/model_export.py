"""A model for use outside the bench: it takes and gives the user's own units."""

from typing import Literal

import numpy as np

from pybench.decision.models import Model
from pybench.errors import BenchError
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
FITTED_RANGE = {fitted!r}  # of the input; nothing was learned outside it
CHECKPOINT = {digest!r}

UNITS = [  # w, b, v
{units}]
C = {c!r}


def predict(x):
    scaled = (x - {x.centre!r}) / {x.scale!r}
    answer = C + sum(v * tanh(w * scaled + b) for w, b, v in UNITS)
    return {y.centre!r} + {y.scale!r} * answer
'''


def write_model(
    model: Model, scenario: Scenario, form: Literal["py", "safetensors"] = "py"
) -> bytes:
    """Plain Python that states the scaling, or a PyTorch state dict that has it folded in."""
    task, parameters = scenario.task, model.parameters
    ends = [end for device in range(scenario.link + 1) for end in task.inputs(device)]
    fitted = tuple(float(f"{end:.12g}") for end in task.x_axis.to_user([min(ends), max(ends)]))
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
        return _PYTHON.format(**about, **numbers, fitted=fitted).encode()
    if form != "safetensors":
        raise BenchError(f"Unknown form {quote(form)}. Known: py, safetensors.")
    stated = {"scaling": "folded into the weights", "fitted_range": str(list(fitted))}
    metadata = {key: str(value) for key, value in header(FORMAT).items()} | about | stated
    return write_safetensors(_folded(parameters, task), metadata)


def _folded(parameters: Parameters, task: Task) -> Parameters:
    """w·(x − centre)/scale + b is linear in x, and centre + scale·y is linear in v and c."""
    (w, b, v, c), x, y = layers(np.array(parameters)), task.x_axis, task.y_axis
    first_layer = [*(w / x.scale), *(b - w * x.centre / x.scale)]
    return tuple(map(float, [*first_layer, *(v * y.scale), *y.to_user(c)]))
