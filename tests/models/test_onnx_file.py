import pickle

import numpy as np
import pytest

from pybench import BenchError
from pybench.models import onnx_file
from pybench.models.onnx_file import Port, read_signature
from tests.models.saved_models import BASELINE, FIXTURES, graph, helper, linear, onnx


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.onnx")), ids=lambda path: path.stem)
def test_the_signature_is_what_the_onnx_package_reads(path):
    signature, true = read_signature(path.read_bytes()), onnx.load(path).graph
    assert [port.name for port in signature.outputs] == [each.name for each in true.output]
    ((name, tensor),) = ((each.name, each.type.tensor_type) for each in true.input)
    shape = tuple(each.dim_value or None for each in tensor.shape.dim)
    assert signature.inputs == (Port(name, "float32", shape),)


def test_weights_that_are_listed_as_inputs_are_none():
    model = linear()
    model.graph.input.append(helper.make_tensor_value_info("W", 1, (2, 1)))
    assert [port.name for port in read_signature(model.SerializeToString()).inputs] == ["X"]


def external():
    tensor = onnx.numpy_helper.from_array(np.ones(2, "f"), "W")
    onnx.external_data_helper.set_external_data(tensor, "weights.bin")
    tensor.ClearField("raw_data")
    return tensor


def in_a_branch(node):
    branch = helper.make_graph([node], "branch", [], [])
    return helper.make_node("If", ["X"], ["Y"], then_branch=branch, else_branch=branch)


CONSTANT = helper.make_node("Constant", [], ["Y"], value=external())
CUSTOM = helper.make_node("Magic", ["X"], ["Y"], domain="com.example")
RANDOM = helper.make_node("RandomUniformLike", ["X"], ["Y"])


@pytest.mark.parametrize("place", ["graph", "branch", "function"])
@pytest.mark.parametrize(
    ("node", "cause"),
    [(CONSTANT, "another file, 'weights.bin'"), (CUSTOM, "operator 'Magic'"), (RANDOM, "random")],
    ids=["external", "custom", "random"],
)
def test_a_model_that_its_file_does_not_determine_is_refused(place, node, cause):
    call = helper.make_node("Inner", ["X"], ["Y"], domain="local")
    model = graph([{"graph": node, "branch": in_a_branch(node), "function": call}[place]])
    if place == "function":
        model.functions.append(helper.make_function("local", "Inner", ["X"], ["Y"], [node], []))
    with pytest.raises(BenchError, match=cause):
        read_signature(model.SerializeToString())


def test_weights_that_onnx_saved_beside_the_model_are_refused(tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(linear(), path, save_as_external_data=True, location="model.data", size_threshold=0)
    with pytest.raises(BenchError, match=r"model\.data"):
        read_signature(path.read_bytes())


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", pickle.dumps([1.0]), b"PK\x03\x04"])
def test_other_files_are_refused(data):
    with pytest.raises(BenchError, match="not an ONNX model"):
        read_signature(data)


def test_a_damaged_file_is_refused_or_read_and_never_raises_another_error():
    data, random, refused = BASELINE.read_bytes(), np.random.default_rng(0), 0
    with pytest.raises(BenchError, match="ends too early"):
        read_signature(data[:5_000])
    for _ in range(300):
        damaged = bytearray(data)
        damaged[random.integers(-400, 900)] = random.integers(256)
        try:
            read_signature(bytes(damaged))
        except BenchError:
            refused += 1
    assert refused > 30


def test_the_limit_on_size(monkeypatch):
    monkeypatch.setattr(onnx_file, "MAX_MODEL_BYTES", 10_000)
    with pytest.raises(BenchError, match="limit"):
        read_signature(BASELINE.read_bytes())
