"""Every form of a checkpoint gives the same 13 values."""

from collections import OrderedDict
from itertools import permutations

import numpy as np
import pytest

from pybench import Recipe, Scenario, gate, read_checkpoint, reproduce, train, write_checkpoint
from pybench.importers.checkpoints import ORDER_ASSUMED, TANH_ASSUMED
from pybench.maths.network import NAMES
from tests.importers.saved import (
    FORMATS,
    KERAS,
    NAMED,
    SHUFFLED,
    TORCH,
    B,
    C,
    P,
    V,
    W,
    as_json,
    checkpoint,
    joined,
    lines,
    npy,
    npz,
    safetensors,
)
from tests.reference import REFERENCE, reference_model


@pytest.mark.parametrize("path", sorted((REFERENCE / "replay-saved-as").iterdir()), ids=str)
def test_each_reference_form_gives_the_same_verdict(path):
    model = read_checkpoint(path.read_bytes(), path.name)
    baseline = reference_model("baseline.json")
    found, expected = gate(baseline, model), gate(baseline, reference_model("replay.json"))
    assert found.eligible
    assert found.candidate.old_mse == pytest.approx(expected.candidate.old_mse, abs=1e-6)
    assert found.candidate.new_mse == pytest.approx(expected.candidate.new_mse, abs=1e-6)
    assert "float32" in path.name or model.parameters == P
    unnamed = path.stem in ("bare-list", "flat", "savetxt")
    assert model.imported.notes == (TANH_ASSUMED, *[ORDER_ASSUMED] * unnamed)


@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f4", "<f8", ">f8"])
@pytest.mark.parametrize("shape", [(13,), (1, 13), (13, 1)])
def test_npy_of_any_width_byte_order_and_direction(dtype, shape):
    array = np.asfortranarray(np.array(P, dtype).reshape(shape))
    expected = tuple(array.ravel().astype(np.float64))
    assert read_checkpoint(npy(array)).parameters == expected
    assert read_checkpoint(npz(array, epoch=3)).parameters == expected


def test_spaces_may_pad_a_safetensors_header_at_its_start():
    header = b"  " + as_json({"p": {"dtype": "F64", "shape": [13], "data_offsets": [0, 104]}})
    data = len(header).to_bytes(8, "little") + header + np.array(P, "<f8").tobytes()
    assert read_checkpoint(data).parameters == P


def test_bfloat16():
    header = {"p": {"dtype": "BF16", "shape": [13], "data_offsets": [0, 26]}}
    assert read_checkpoint(safetensors(header, b"\xc0\xbf" * 13)).parameters == (-1.5,) * 13


@pytest.mark.parametrize("arrays", [TORCH, KERAS, [W, B, V, C]], ids=["torch", "keras", "flat"])
@pytest.mark.parametrize(
    "names",
    [
        "0.weight 0.bias 2.weight 2.bias",
        "z.weight z.bias a.weight a.bias",
        "net.9.weight net.9.bias net.10.weight net.10.bias",
        "dense_1/kernel:0 dense_1/bias:0 dense/kernel:0 dense/bias:0",
        "W1 b1 W2 b2",
        "w b v c",
        "w_hidden b_hidden w_out b_out",
        "hiddenWeights hiddenBiases headWeights headBiases",
        "隠れ.weight 隠れ.bias 出力.weight 出力.bias",
        "loss.weight loss.bias index.weight index.bias",
        "b.weight b.bias c.weight c.bias",
    ],
)
def test_layers_are_told_apart_under_any_names_in_any_order(names, arrays):
    for order in permutations(zip(names.split(), arrays, strict=True)):
        assert read_checkpoint(as_json(dict(order))).parameters == P
    assert read_checkpoint(npz(**dict(order))).parameters == P


def test_torch_and_keras_shapes_under_the_same_names_are_not_confused():
    for arrays in (TORCH, KERAS):
        w, b, v, c = arrays
        for order in ([w, b, v, c], [w, v, b, c], [v, c, w, b], [b, w, c, v]):
            assert read_checkpoint(npz(*order)).parameters == P
            assert read_checkpoint(as_json(order)).parameters == P


TREES = {
    "named": dict(SHUFFLED),
    "named with bookkeeping": {"seed": 3, "author": "Zoë", **dict(SHUFFLED)},
    "pairs": SHUFFLED,
    "records": [{"name": name, "value": value} for name, value in SHUFFLED],
    "names beside values": {"names": [n for n, _ in SHUFFLED], "values": [v for _, v in SHUFFLED]},
    "numbered": {str(i): P[i] for i in sorted(range(13), key=str)},
    "scalar c": {"c": P[12], "v": V, "b": B, "w": W},
    "no format": {"parameters": P},
    "row": [P],
    "column": [[value] for value in P],
    "wrapped": {"epoch": 9, "state": dict(zip(["a.w", "a.b", "z.w", "z.b"], TORCH, strict=True))},
    "layer list": {"layers": [{"weight": W, "bias": B}, {"weight": V, "bias": C}]},
    "sklearn with get_params()": {
        **{"activation": "tanh", "alpha": 1e-4, "batch_size": "auto", "beta_1": 0.9},
        **{
            "early_stopping": False,
            "hidden_layer_sizes": [4],
            "max_iter": 200,
            "random_state": None,
        },
        **{"coefs_": [KERAS[0], KERAS[2]], "intercepts_": [B, C], "loss_curve_": [0.5, 0.2]},
    },
    "two lists": {"biases": [B, C], "weights": [W, V]},
    "sklearn as lists": [[KERAS[0], KERAS[2]], [B, C]],
    "keras 3": {"d_1": {"vars": {"0": KERAS[2], "1": C}}, "d": {"vars": {"0": KERAS[0], "1": B}}},
}


@pytest.mark.parametrize("name", TREES)
def test_json_from_other_tools(name):
    assert read_checkpoint(as_json(TREES[name])).parameters == P


COMMAS = [str(value).replace(".", ",") for value in P]
LAYERED = [
    (name, at, float(value))
    for name, array in (("o.bias", C), ("o.weight", V), ("p.bias", B), ("p.weight", W))
    for at, value in enumerate(array)
]
TEXTS = {
    "row": joined(P),
    "row with spaces": joined(P, ", "),
    "row of tabs": joined(P, "\t"),
    "row of decimal commas": joined(COMMAS, ";"),
    "row of decimal commas and spaces": joined(COMMAS, " "),
    "quoted decimal commas": joined(f'"{value}"' for value in COMMAS),
    "row with a label": "replay," + joined(P),
    "row under a title": lines("Run 3 of 2026", "", joined(P, " ")),
    "row under a long title": lines(
        "The weights of the model that I trained today", joined(P, " ")
    ),
    "row under names": lines(joined(n for n, _ in SHUFFLED), joined(v for _, v in SHUFFLED)),
    "row under a comment": lines(
        "# " + joined((n for n, _ in SHUFFLED), " "), joined(v for _, v in SHUFFLED)
    ),
    "row with bookkeeping": lines(f"seed,{joined(NAMES)},loss,who", f"7,{joined(P)},0.1,me"),
    "row away from the corner": lines(",,,", ",," + joined(NAMES), ",," + joined(P) + ",,"),
    "assignments": ", ".join(f"{name} = {value}" for name, value in SHUFFLED),
    "column": lines(*P),
    "column of decimal commas": lines("Gewichte", *COMMAS),
    "column with trailing commas": lines(*(f"  {value}," for value in P)),
    "column with a title and blanks": lines("Seed 3, replay", "", "value", *P[:5], "", *P[5:], ""),
    "column of typographic minus": lines(*P).replace("-", "−"),
    "column of full-width digits": "\n".join(
        "".join(chr(ord(char) + 0xFEE0) for char in str(value)) for value in P
    ),
    "fenced": f"```json\n{(FORMATS / 'checkpoint-v1.json').read_text()}```".replace(
        '"parameters"', f'"parameters": {list(P)}, "unused"'
    ),
    "every cell quoted": lines(*(f'"{name}","{value}"' for name, value in SHUFFLED)),
    "named column": lines("name,value", *map(joined, SHUFFLED)),
    "value before name": lines(*(f"{value};{name.upper()}" for name, value in SHUFFLED)),
    "names with colons": lines("Run 3", *(f"{name}: {value}" for name, value in SHUFFLED)),
    "names and decimal commas": lines(*(f"{n} {v}".replace(".", ",") for n, v in SHUFFLED)),
    "names from zero": lines(*(f"{n[0]}_{i % 4},{v}" for i, (n, v) in enumerate(NAMED))),
    "index and names": lines(",name,value", *(f"{i},{n},{v}" for i, (n, v) in enumerate(SHUFFLED))),
    "sorted index": lines(*(f"{i},{P[i]}" for i in sorted(range(13), key=P.__getitem__))),
    "remarks": lines("value,note", *(f"{value},seen {i}" for i, value in enumerate(P))),
    "layer and place": lines("layer,index,value", *map(joined, LAYERED)),
    "layer with brackets": lines(*(f"{name}[{at}]\t{value}" for name, at, value in LAYERED)),
    "markdown": lines("| name | value |", "|---|--:|", *(f"| {n} | {v} |" for n, v in SHUFFLED)),
    "excel hint": lines("sep=;", *(f"{n};{v};;" for n, v in SHUFFLED), ";;;"),
    "list with a trailing comma": f"params = [{joined(P)},]",
    "tuple": str(P),
    "numpy scalars": str(list(np.array(P))),
    "dict": str(dict(SHUFFLED)),
    "matlab": f"[{joined(COMMAS, '; ')}]",
    "list under a title": f"Run 3 (seed 2)\n{list(P)}",
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_as_people_save_or_paste_it(name):
    text = TEXTS[name]
    for data in (
        text.encode(),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
    ):
        assert read_checkpoint(data).parameters == P


@pytest.mark.parametrize(
    "text",
    [
        str(np.array(P)),
        repr(np.array(P, np.float32)),
        str(np.array(P)[:, None]),
        str(KERAS),
        f"{[KERAS[0], KERAS[2]]}\n{[B, C]}",
        f"w = {W}\nb = {B}\nv = {V}\nc = {P[12]:.8f}",
        str(OrderedDict(zip(["z.weight", "z.bias", "a.weight", "a.bias"], TORCH, strict=True))),
        f"tensor([{joined((f'{value:.7f}' for value in P), ', ')}], grad_fn=<CatBackward0>)",
    ],
)
def test_printed_arrays_say_that_their_digits_are_few(text):
    model = read_checkpoint(text.encode())
    assert model.parameters == pytest.approx(P, abs=1e-7)
    assert "significant digits" in model.imported.notes[-1]


@pytest.mark.parametrize("form", ["json", "npy", "safetensors"])
def test_parameters_round_trip_bit_for_bit(form):
    model = read_checkpoint(as_json([-0.0, 5e-324, 100, -100, 0.1 + 0.2, *P[5:]]))
    assert read_checkpoint(write_checkpoint(model, Scenario.named(), form)).digest == model.digest


@pytest.mark.parametrize("form", ["json", "safetensors"])
def test_a_written_checkpoint_carries_its_claims(form):
    scenario = Scenario.named(task_frequency=3)
    model = train(Recipe("replay", scenario=scenario, updates=5)).model
    read = read_checkpoint(write_checkpoint(model, scenario, form), "mine")
    assert (read.label, read.recipe, read.own_recipe) == (model.label, model.recipe, None)
    assert (read.imported.file, read.imported.scenario, read.imported.notes) == (
        "mine",
        scenario,
        (),
    )


def test_claimed_scores_are_kept_as_claims():
    imported = read_checkpoint((REFERENCE / "forged-scores.json").read_bytes()).imported
    assert (imported.claimed_old_mse, imported.claimed_new_mse) == (0.001, 0.002)


@pytest.mark.parametrize("provenance", ["by hand", [1], {"tool": "x"}, {"recipe": {"lr": 0.1}}])
def test_provenance_from_other_tools_is_tolerated(provenance):
    model = read_checkpoint(checkpoint(provenance=provenance))
    assert (model.parameters, model.recipe) == (P, None)


def test_the_first_version_of_the_format_opens_and_reproduces():
    model = read_checkpoint((FORMATS / "checkpoint-v1.json").read_bytes())
    assert reproduce(model).status == "reproduced"
