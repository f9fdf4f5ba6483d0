"""Running a model on this computer: an ONNX file, a fitted estimator or a function."""

import os
import re
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pybench.errors import BenchError
from pybench.models.feeds import Feed
from pybench.models.onnx_file import Port, Signature

_ONLY_FATAL_ERRORS = 4  # any other error is raised, and needs no second copy in the log


class Runner(Protocol):
    runtime: str
    """The name and the version of what runs the model."""

    def run(self, feed: Feed, output: str) -> NDArray[Any]: ...


def import_onnxruntime() -> ModuleType:
    """The runtime, with its telemetry off: it would report to its maker on each model."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it reads this once, as it starts
    try:
        onnxruntime = import_module("onnxruntime")
    except ModuleNotFoundError:
        raise BenchError(
            'ONNX models need onnxruntime. Run pip install ".[onnx]" in pybench\'s folder, '
            "or pip install onnxruntime."
        ) from None
    onnxruntime.disable_telemetry_events()  # on Windows, only this turns it off
    return onnxruntime


class OnnxRunner:
    """`data` must have passed `read_signature`."""

    def __init__(self, data: bytes) -> None:
        onnxruntime = import_onnxruntime()
        self.runtime = f"onnxruntime {onnxruntime.__version__}"
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL_ERRORS
        # Between batches Python works, and waiting threads should leave the processor to it.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(
                data, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # its errors share no other base class
            if "Failed to construct locale" in str(error):
                raise BenchError(
                    "The model changes the case of text with a locale that this computer lacks, "
                    'usually en_US.UTF-8. Install it, or export with the option "locale": "C".'
                ) from None
            raise BenchError(f"onnxruntime cannot load it: {one_line(error)}") from None

    def run(self, feed: Feed, output: str) -> NDArray[Any]:
        try:
            return np.asarray(self._session.run([output], feed)[0])
        except Exception as error:
            raise BenchError(f"onnxruntime cannot run it: {one_line(error)}") from None


class ObjectRunner:
    """An estimator with `predict`, or a function from a matrix of cases to their predictions."""

    runtime = "Python"

    def __init__(self, model: object) -> None:
        predict = getattr(model, "predict", model)
        if not callable(predict):
            raise BenchError(
                f"It is a {type(model).__name__}. Give the path of an ONNX file, "
                "a fitted estimator or a function."
            )
        self._predict: Callable[[Any], Any] = predict
        self.label = getattr(model, "__name__", type(model).__name__)
        self._named = [str(name) for name in getattr(model, "feature_names_in_", ())]
        matrix = Port("X", "any", (None, getattr(model, "n_features_in_", None)))
        inputs = tuple(Port(name, "any", (None,)) for name in self._named) or (matrix,)
        self.signature = Signature(inputs, (Port("prediction", "any"),))

    def run(self, feed: Feed, output: str) -> NDArray[Any]:
        given = import_module("pandas").DataFrame(feed) if self._named else feed["X"].copy()
        try:
            return np.asarray(self._predict(given))
        except Exception as error:
            raise BenchError(f"It raised {type(error).__name__}: {one_line(error)}") from error


def one_line(error: object) -> str:
    """An error's message, without onnxruntime's code and the place in its source."""
    text = re.sub(
        r"^\[ONNXRuntimeError\] : \d+ : \w+ : |\S+\.(?:cc|h):\d+ [^)]*\) ", "", str(error)
    )
    return " ".join(text.split())[:400]
