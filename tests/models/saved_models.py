"""The reference files, and small ONNX models that are built by hand."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from pybench.formats.contract_files import read_contract

onnx = pytest.importorskip("onnx")
helper, TensorProto = onnx.helper, onnx.TensorProto

FIXTURES = Path(__file__).parents[1] / "fixtures/models"
BASELINE, NEW_ONLY, REPLAY_100, REPLAY_ALL = (
    FIXTURES / f"{name}.onnx" for name in ("baseline", "new-only", "replay-100", "replay-all")
)
CONTRACT, CASES = FIXTURES / "contract.toml", FIXTURES / "cases.csv"


def copy_reference(folder):
    for path in (BASELINE, NEW_ONLY, REPLAY_100, REPLAY_ALL, CONTRACT, CASES):
        shutil.copy(path, folder)


def contract(metric="rmse", inputs=("a", "b"), target="y", more="", max_rise=0.5):
    return read_contract(
        f"""name = "test"
        version = 1
        metric = "{metric}"
        keep = [{{group = "old", max_rise = {max_rise}}}]
        improve = [{{group = "new", min_fall = "10%"}}]
        [cases]
        group = "site"
        target = "{target}"
        inputs = {list(inputs)}
        {more}""".encode()
    )


def graph(nodes, weights=(), shape=(None, 2), type=TensorProto.FLOAT, out=TensorProto.FLOAT):
    """A model from the input X to the output Y."""
    body = helper.make_graph(
        nodes,
        "test",
        [helper.make_tensor_value_info("X", type, shape)],
        [helper.make_tensor_value_info("Y", out, None)],
        [onnx.numpy_helper.from_array(array, name) for name, array in dict(weights).items()],
    )
    return helper.make_model(body, ir_version=9, opset_imports=[helper.make_opsetid("", 19)])


def linear(weights=((1,), (1,)), shape=None, type=TensorProto.FLOAT):
    weights = np.array(weights, np.float32)
    nodes = [
        helper.make_node("Cast", ["X"], ["F"], to=TensorProto.FLOAT),
        helper.make_node("MatMul", ["F", "W"], ["Y"]),
    ]
    return graph(nodes, {"W": weights}, shape or (None, len(weights)), type)


def saved(model, path):
    Path(path).write_bytes(model.SerializeToString())
    return path


def sums(count=40):
    """Cases on which `linear()` is right."""
    a, b = np.random.default_rng(0).integers(1, 100, (2, count)).astype(float)
    return {"site": ["old", "new"] * (count // 2), "a": a, "b": b, "y": a + b}
