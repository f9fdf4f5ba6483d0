"""Thirteen unnamed values get no verdict that rests on a guessed order."""

import numpy as np
import pytest

from pybench import BenchError, Scenario, monitoring_suite, read_checkpoint
from pybench.decision.assessment import assess
from pybench.importers.value_orders import in_stated_order, order_question
from tests.importers.saved import B, C, P, V, W, checkpoint, npy
from tests.page.client import Client, upload
from tests.reference import REFERENCE, reference_model

FLATTENED = REFERENCE / "faults" / "sklearn-flattened.npy"
ARRAYS = {"w": W, "b": B, "v": V, "c": C}


def question(model):
    baseline = reference_model("baseline.json")
    suite = monitoring_suite(Scenario.named())
    return order_question(model, lambda values: assess(baseline.parameters, values, suite))


@pytest.mark.parametrize("order", ["wvbc", "bwcv"])
def test_an_eligible_model_in_another_order_is_asked_about(order):
    model = read_checkpoint(npy(np.concatenate([ARRAYS[name] for name in order])))
    best = min(question(model).orders, key=lambda each: each.old_mse)
    assert (best.order, in_stated_order(model, order).parameters) == (order, P)
    assert question(in_stated_order(model, "wbvc")) is None


def test_otherwise_a_bare_list_keeps_its_meaning():
    for name in ("replay.json", "new-only.json"):
        assert question(read_checkpoint(npy(reference_model(name).parameters))) is None
    named = read_checkpoint(checkpoint(parameters=[*W, *V, *B, *C]))
    assert question(named) is None
    with pytest.raises(BenchError, match="states the order"):
        in_stated_order(named, "wvbc")


def test_the_page_imports_nothing_until_it_has_the_order():
    client = Client()
    client.send("ImportBaseline", file=upload(REFERENCE / "baseline.json"))
    looks = client.session.workspace.store.looks.total()
    asked = client.send("ImportCandidate", file=upload(FLATTENED))
    experiment = client.session.experiment
    assert [each["order"] for each in asked["orders"]] == ["wbvc", "wvbc", "bwcv"]
    assert experiment.candidate.parameters == experiment.baseline.parameters
    assert experiment.store.looks.total() == looks + 1
    assert client.send("ImportCandidate", file=upload(FLATTENED), order="wvbc") is None
    receipt = client.session.experiment.freeze()
    assert (receipt.eligible, "w, v, b, c" in receipt.candidate.imported.notes[-1]) == (True, True)
