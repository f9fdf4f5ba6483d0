"""Verdicts on the reference models, and what is refused before or while the models run."""

from itertools import count

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from pybench import BenchError, gate_models, read_model_receipt, write_model_receipt
from pybench.models.summary import cautions
from tests.models.saved_models import (
    BASELINE,
    CASES,
    CONTRACT,
    FIXTURES,
    REPLAY_100,
    TensorProto,
    contract,
    graph,
    helper,
    linear,
    saved,
    sums,
)


@pytest.mark.parametrize(
    ("name", "wrong_old", "wrong_new", "flips", "failed"),
    [
        ("baseline", 18, 205, 0, ["min_fall"]),
        ("new-only", 149, 27, 137, ["max_rise", "max_flips"]),
        ("replay-100", 23, 26, 12, ["max_flips"]),
        ("replay-all", 16, 25, 4, []),
    ],
)
def test_the_reference_models(name, wrong_old, wrong_new, flips, failed):
    receipt = gate_models(BASELINE, FIXTURES / f"{name}.onnx", CONTRACT, CASES)
    old, new = receipt.groups["old"], receipt.groups["new"]
    assert (old.cases, old.baseline, old.candidate) == (350, 18 / 350, wrong_old / 350)
    assert (new.cases, new.baseline, new.candidate) == (347, 205 / 347, wrong_new / 347)
    assert old.flips == flips
    assert [each.kind for each in receipt.conditions if not each.passed] == failed
    assert receipt.eligible == (not failed)
    assert read_model_receipt(write_model_receipt(receipt)) == receipt


def test_a_flip_is_named_by_its_line():
    lines = CASES.read_text().splitlines()
    flips = gate_models(BASELINE, REPLAY_100, CONTRACT, CASES).groups["old"].worst
    assert len(flips) == 12
    for flip in flips:
        assert lines[flip.number - 1].startswith(f"old,{flip.target},")
        assert flip.target == flip.baseline != flip.candidate


@pytest.mark.parametrize(("metric", "power"), [("mae", 1), ("mse", 2), ("rmse", 2)])
def test_each_metric_of_a_regression(metric, power):
    cases = sums()
    receipt = gate_models(lambda x: x.sum(1), lambda x: x[:, 0], contract(metric), cases)
    mean = np.mean(cases["b"][::2] ** power)
    old = receipt.groups["old"]
    assert old.candidate == pytest.approx(mean**0.5 if metric == "rmse" else mean)
    assert (old.baseline, old.worse, old.flips) == (0, 20, None)
    assert old.worst[0].target - old.worst[0].candidate == cases["b"][::2].max()


@pytest.mark.parametrize("shape", [(None, 2), (1, 2), (7, 2), (64, 2), (2,), (None, 1, 2)])
def test_every_layout_of_one_input_gives_the_same_result(shape):
    model = saved(linear([[1], [2]], shape), "model.onnx")
    cases = sums(600)
    old = gate_models(model, model, contract("mae"), cases).groups["old"]
    assert (old.cases, old.candidate) == (300, pytest.approx(cases["b"][::2].mean()))


def test_models_are_run_in_batches():
    sizes = []

    def model(x):
        sizes.append(len(x))
        return x.sum(1)

    receipt = gate_models(model, model, contract(), sums(20_000))
    assert (receipt.groups["old"].candidate, max(sizes)) == (0, 8_192)


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e200])
@pytest.mark.parametrize("role", ["baseline", "candidate"])
def test_one_prediction_that_is_not_finite_is_never_eligible(role, bad):
    cases = sums()
    models = {"baseline": lambda x: x.sum(1) + 9, "candidate": lambda x: x.sum(1)}
    assert gate_models(*models.values(), contract(), cases).eligible
    right = models[role]
    models[role] = lambda x: np.where(x[:, 0] == cases["a"][0], bad, right(x))
    receipt = gate_models(*models.values(), contract(), cases)
    assert (receipt.eligible, getattr(receipt.groups["old"], role)) == (False, None)
    assert f"{role} is not finite" in cautions(receipt)[0]
    assert read_model_receipt(write_model_receipt(receipt)) == receipt


def test_a_score_that_is_not_finite_is_no_class():
    cases = sums() | {"y": np.zeros(40)}
    models = (lambda x: x * [0, 1], lambda x: x * [np.nan, 0])  # argmax would give 0, the target
    receipt = gate_models(*models, contract("error-rate"), cases)
    assert (receipt.eligible, receipt.groups["new"].candidate) == (False, None)


def test_scores_stand_for_the_declared_classes():
    cases = sums()
    cases["y"] = np.where(cases["a"] >= cases["b"], "left", "right")
    model = saved(linear(np.eye(2)), "scores.onnx")
    declared = contract("error-rate", more='classes = ["left", "right"]')
    assert gate_models(model, model, declared, cases).groups["old"].candidate == 0


@pytest.mark.parametrize("spelled", [["1", "0"], ["1.0", "0.0"], ["TRUE", "FALSE"], ["01", "00"]])
@pytest.mark.parametrize("type", [bool, int, np.float32])
def test_a_numeric_label_matches_however_the_table_spells_it(spelled, type):
    cases = sums()
    cases["y"] = np.where(cases["a"] > 50, *spelled)
    models = [lambda x: (x[:, 0] > 50).astype(type)] * 2
    assert gate_models(*models, contract("error-rate"), cases).groups["old"].candidate == 0


def test_text_labels_that_look_like_one_number_stay_apart():
    cases = sums() | {"y": ["1.1", "1.10"] * 20}
    models = [lambda x: np.array(["1.1"] * len(x))] * 2
    groups = gate_models(*models, contract("error-rate"), cases).groups
    assert (groups["old"].candidate, groups["new"].candidate) == (0, 1)


def test_a_verdict_near_its_limit_says_so():
    def notes(rise):
        models = (lambda x: x.sum(1) + 1, lambda x: x.sum(1) + 1 + rise)
        return " ".join(cautions(gate_models(*models, contract(), sums())))

    assert ["Close to the limit" in notes(rise) for rise in (0.499999, 0.500001, 0.499)] == [
        1,
        1,
        0,
    ]


CALLS = count()
LABELS = {"y": ["cat", "dog"] * 20}
REFUSED = {
    "no .cases. table": (linear(), replace(contract(), cases=None), {}),
    "no column 'c'": (linear(), contract(inputs="ac"), {}),
    "lists 3 inputs": (linear(), contract(inputs="abc"), {"c": range(40)}),
    "List its columns": (linear(), contract(inputs=""), {}),
    "takes int64, but 'a' is 0.5 in row 1": (
        linear(type=TensorProto.INT64),
        contract(),
        {"a": np.arange(40) / 2},
    ),
    "takes uint8, but 'b' is 256": (linear(type=TensorProto.UINT8), contract(), {"b": [256] * 40}),
    "takes float32": (linear(), contract(), {"a": [1e39] * 40}),
    "shape of a case open": (linear(shape=(None, None, None)), contract(), {}),
    "2 numbers for each case": (linear(np.eye(2)), contract(), {}),
    "no output 'Z'": (linear(), contract(more='output = "Z"'), {}),
    "never match the targets": (linear(), contract("error-rate"), LABELS),
    "as classes under": (linear(np.eye(2)), contract("error-rate"), LABELS),
    "for the target '2'": (linear(np.eye(2)), contract("error-rate"), {"y": [1, 2] * 20}),
    "classes lists 3": (linear(np.eye(2)), contract("error-rate", more="classes = [1, 2, 3]"), {}),
    "which is not a label": (linear([[0.01], [0]]), contract("error-rate"), {"y": [0, 1] * 20}),
    "output of shape": (graph([helper.make_node("ReduceSum", ["X"], ["Y"])]), contract(), {}),
    "cannot load it": (graph([helper.make_node("Nonsense", ["X"], ["Y"])]), contract(), {}),
    "cannot run it": (linear([[1]] * 3, (None, None)), contract(), {}),
    "group 'new', which has no cases": (linear(), contract(), {"site": ["old"] * 40}),
    "same cases twice": (lambda x: x.sum(1) + next(CALLS), contract(), {}),
    "raised ZeroDivisionError": (lambda x: 1 / 0, contract(), {}),
    "neither numbers nor labels": (lambda x: [{}] * len(x), contract(), {}),
    "a fitted estimator": ([0.1, 0.2], contract(), {}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_model_that_does_not_fit_is_refused_with_the_cause(cause, capfd):
    model, declared, changed = REFUSED[cause]
    model = saved(model, "model.onnx") if hasattr(model, "graph") else model
    with pytest.raises(BenchError, match=cause):
        gate_models(model, model, declared, pd.DataFrame(sums() | changed))
    assert capfd.readouterr() == ("", "")


def test_dropout_that_was_left_on_is_refused():
    nodes = [
        helper.make_node("Dropout", ["X", "ratio", "training"], ["D"]),
        helper.make_node("MatMul", ["D", "W"], ["Y"]),
    ]
    weights = {"ratio": np.array(0.5, "f"), "training": np.array(True), "W": np.ones((2, 1), "f")}
    noisy = saved(graph(nodes, weights), "noisy.onnx")
    with pytest.raises(BenchError, match=r"candidate, noisy\.onnx: It answered differently"):
        gate_models(saved(linear(), "steady.onnx"), noisy, contract(), sums())


@pytest.mark.parametrize("other", [linear([[1]] * 3), linear(type=TensorProto.STRING)])
def test_two_models_with_different_inputs_are_refused(other):
    with pytest.raises(BenchError, match="different inputs"):
        gate_models(saved(linear(), "a.onnx"), saved(other, "b.onnx"), contract(), sums())
