"""Whatever a file states about its network is honoured or refused."""

import numpy as np
import pytest

from pybench import BenchError, gate, read_checkpoint
from pybench.importers.checkpoints import ORDER_ASSUMED, TANH_ASSUMED
from pybench.maths.network import NAMES
from tests.importers.saved import (
    B,
    C,
    P,
    V,
    W,
    as_json,
    checkpoint,
    lines,
    npz,
    safetensors,
)
from tests.reference import REFERENCE

FAULTS = REFERENCE / "faults"
FLAT = {"p": {"dtype": "F64", "shape": [13], "data_offsets": [0, 104]}}


def read(name):
    return read_checkpoint((FAULTS / name).read_bytes(), name)


@pytest.mark.parametrize(
    ("name", "old", "new", "tolerance"),
    [
        ("linear-output-layer.json", 0.0071, 0.1162, 5e-5),
        ("sklearn-with-n-layers.json", 0.001506, 0.000593, 5e-7),
        ("keras-printed.txt", 0.001303, 0.000589, 5e-7),
    ],
)
def test_a_model_from_another_tool_gets_that_tools_scores(name, old, new, tolerance):
    receipt = gate(read("baseline-seed-16.json"), read(name))
    assert receipt.eligible
    scores = receipt.candidate.old_mse, receipt.candidate.new_mse
    assert scores == pytest.approx((old, new), abs=tolerance)
    assert ORDER_ASSUMED not in receipt.candidate.imported.notes


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tanh-output-layer.json", "tanh for its output layer"),
        ("model.onnx", r"an ONNX model.*np\.savez"),
    ],
)
def test_a_model_that_cannot_be_honoured_is_refused(name, cause):
    with pytest.raises(BenchError, match=cause):
        read(name)


def metadata(fields):
    stated = {k: v if isinstance(v, str) else as_json(v).decode() for k, v in fields.items()}
    return safetensors({"__metadata__": stated, **FLAT}, np.array(P).tobytes())


def comments(fields):
    stated = (f"# {key}: {str(value).strip('[]')}" for key, value in fields.items())
    return lines(*stated, *P).encode()


FORMS = {
    "beside weights": lambda fields: as_json({**fields, "weights": P}),
    "beside parameters": lambda fields: as_json({**fields, "parameters": P}),
    "beside names": lambda fields: as_json({**fields, **dict(zip(NAMES, P, strict=True))}),
    "nested": lambda fields: as_json({"config": fields, "w": W, "b": B, "v": V, "c": C}),
    "checkpoint": lambda fields: checkpoint(**fields),
    "npz": lambda fields: npz(P, **fields),
    "safetensors": metadata,
    "comments": comments,
    "printed": lambda fields: str({**fields, "weights": list(P)}).encode(),
}
FITTING = [
    {"activation": "tanh"},
    {"Activation": "nn.Tanh()", "out_activation_": "identity"},
    {"hidden_activation": "tanh", "output_activation": "linear"},
    {"activations": ["tanh", "linear"]},
    {"layers": ["Linear", "Tanh", "Linear"]},
    {"n_layers_": 3, "hidden_layer_sizes": [4], "n_outputs_": 1, "n_features_in_": 1},
    {"layer_sizes": [1, 4, 1], "use_bias": True},
    {"schedule": "linear"},
]
OTHER = [
    ({"activation": "relu"}, "activation is 'relu'"),
    ({"Activation": "LeakyReLU(0.1)"}, "activation is 'leakyrelu'"),
    ({"act_fn": "sin"}, "activation is 'sin'"),
    ({"nonlinearity": "Hardtanh"}, "activation is 'hardtanh'"),
    ({"activation": "identity"}, "linear hidden layer"),
    ({"hidden_activation": "linear"}, "linear hidden layer"),
    ({"activation": "tanh", "out_activation_": "logistic"}, "'logistic'"),
    ({"activation": "tanh", "output_activation": "tanh"}, "output layer"),
    ({"finalActivation": "tanh"}, "output layer"),
    ({"activations": ["tanh", "tanh"]}, "output layer"),
    ({"activation1": "tanh", "activation2": "tanh"}, "output layer"),
    ({"activations": ["linear", "tanh"]}, "output layer"),
    ({"layers": ["Dense", "Tanh", "Dense", "Tanh"]}, "output layer"),
    ({"model": "Sequential(Linear(1, 4), Tanh(), Linear(4, 1), Tanh())"}, "output layer"),
    ({"model": "a ReLU network"}, "'relu'"),
    ({"layer_sizes": [2, 3, 1]}, "layer sizes"),  # which also has 13 parameters
    ({"layers": [1, 2, 2, 1]}, "layers"),  # and so has this
    ({"hidden_size": 3}, "hidden size"),
    ({"n_hidden_layers": 2}, "hidden layers"),
    ({"use_bias": False}, "use bias"),
    ({"residual": True}, "residual"),
]


@pytest.mark.parametrize("form", FORMS)
def test_a_statement_that_fits_is_no_obstacle(form):
    for fields in FITTING:
        assert read_checkpoint(FORMS[form](fields)).parameters == P, fields


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("fields", "cause"), OTHER, ids=[str(fields) for fields, _ in OTHER])
def test_any_other_statement_is_refused(form, fields, cause):
    with pytest.raises(BenchError, match=cause):
        read_checkpoint(FORMS[form](fields))


@pytest.mark.parametrize("first", ["tanh", "linear", None, "absent"])
@pytest.mark.parametrize("second", ["tanh", "linear", None, "absent"])
@pytest.mark.parametrize("write", [as_json, lambda tree: str(tree).encode()], ids=["json", "print"])
def test_each_layer_is_held_to_its_own_activation(first, second, write):
    def layer(weight, bias, activation):
        config = {} if activation == "absent" else {"config": {"activation": activation}}
        return {"weight": weight.tolist(), "bias": bias.tolist(), **config}

    hidden, output = layer(W, B, first), layer(V, C, second)
    for tree in ([hidden, output], {"z": output, "a": hidden}):
        if first in ("tanh", "absent") and second != "tanh":
            model = read_checkpoint(write(tree))
            assert model.parameters == P
            assert (TANH_ASSUMED in model.imported.notes) == (first == "absent")
        else:
            with pytest.raises(BenchError, match="The file states"):
                read_checkpoint(write(tree))


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        ("# architecture: 2-3-1", "architecture as '2-3-1'"),
        ("# tanh hidden layer, tanh output", "output layer"),
        ("layer 1: tanh\nlayer 2: tanh", "output layer"),
        ("output_activation,tanh", "output layer"),
        ("activation;softsign", "'softsign'"),
        ("Sigmoid network", "'sigmoid'"),
        ("   1.0e+02 *\n", "scales every value"),
    ],
)
def test_a_title_that_states_another_network(title, cause):
    with pytest.raises(BenchError, match=cause):
        read_checkpoint(lines(title, *P).encode())


@pytest.mark.parametrize(
    "title",
    ["Output of my non-linear tanh-1-4-1", "tanh units, linear output", "Final tanh model (tanh)"],
)
def test_a_title_that_describes_this_one(title):
    assert read_checkpoint(lines(f"# {title}", *P).encode()).parameters == P


def test_a_label_a_note_and_a_provenance_may_speak_of_other_networks():
    data = checkpoint(
        label="beats relu", note="sigmoid was worse", provenance={"teacher": {"activation": "relu"}}
    )
    assert read_checkpoint(data).parameters == P
