"""Files as the real libraries write them, and ours as they read them."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from sklearn.neural_network import MLPRegressor

from pybench import Scenario, fresh_suite, predict, read_checkpoint, read_suite, write_checkpoint
from pybench.importers.foreign import SAVE_SKLEARN
from pybench.maths.network import NAMES
from tests.importers.saved import SHUFFLED, TORCH, P, as_json, npy
from tests.reference import reference_model

TABLES = {
    "series": pd.Series(P),
    "named series": pd.Series(dict(SHUFFLED), name="value"),
    "sorted series": pd.Series(P).sort_values(),
    "column": pd.DataFrame(P),
    "row": pd.DataFrame([P]),
    "named row": pd.DataFrame([dict(SHUFFLED)]),
    "long": pd.DataFrame(SHUFFLED, columns=["name", "value"]),
    "unnamed long": pd.DataFrame(SHUFFLED),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("marks", [",.", ";,", "\t."])
def test_pandas_csv(name, marks):
    layouts = [(True, True), (True, False), (False, True), (False, False)]
    for header, index in layouts:
        if (" series" in name and not index) or (name == "named row" and not header):
            continue  # the names are gone
        if "row" in name and index and not header:
            continue  # fourteen bare numbers, which are refused
        text = TABLES[name].to_csv(sep=marks[0], decimal=marks[1], header=header, index=index)
        assert read_checkpoint(text.encode()).parameters == P, text


@pytest.mark.parametrize("name", TABLES)
def test_pandas_print_and_json(name):
    table = TABLES[name]
    printed = table.to_string() if "row" in name else str(table)
    for text in (printed, *(table.to_json(orient=o) for o in ("columns", "index", "split"))):
        assert read_checkpoint(text.encode()).parameters == pytest.approx(P, abs=1e-6), text


@pytest.mark.parametrize("array", [np.array(P), np.array([P])])
@pytest.mark.parametrize("header", ["", "13 weights, seed 2", ",".join(NAMES)])
@pytest.mark.parametrize("delimiter", [" ", ","])
def test_savetxt(array, header, delimiter):
    file = io.BytesIO()
    np.savetxt(file, array, header=header, footer="end 1", delimiter=delimiter)
    assert read_checkpoint(file.getvalue()).parameters == P


def test_a_record_array():
    records = TABLES["named row"].to_records(index=False)
    assert read_checkpoint(npy(records)).parameters == P


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_safetensors_from_the_library(dtype):
    names = ["z.weight", "z.bias", "a.weight", "a.bias"]
    tensors = {name: array.astype(dtype) for name, array in zip(names, TORCH, strict=True)}
    data = safetensors.numpy.save(tensors, metadata={"format": "pt"})
    assert read_checkpoint(data).parameters == tuple(np.array(P, dtype).tolist())


def test_the_libraries_read_our_exports():
    model, scenario = reference_model("replay.json"), Scenario.named()
    assert tuple(np.load(io.BytesIO(write_checkpoint(model, scenario, "npy")))) == P
    tensors = safetensors.numpy.load(write_checkpoint(model, scenario, "safetensors"))
    for name, array in zip(["0.weight", "0.bias", "2.weight", "2.bias"], TORCH, strict=True):
        assert np.array_equal(tensors[name], array)


def test_scikit_learn_predicts_the_same_after_the_advised_line(tmp_path, monkeypatch):
    x = np.linspace(-2, 2, 9)
    model = MLPRegressor(hidden_layer_sizes=[4], activation="tanh", max_iter=5, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        model.fit(x[:, None], np.sin(x))
    monkeypatch.chdir(tmp_path)
    exec(SAVE_SKLEARN, {"np": np, "model": model})
    fields = {"intercepts_": model.intercepts_, "coefs_": model.coefs_}
    for data in ((tmp_path / "model.npz").read_bytes(), as_json(fields)):
        found = predict(read_checkpoint(data).parameters, x)
        assert found == pytest.approx(model.predict(x[:, None]), abs=1e-12)


def test_a_suite_from_pandas():
    suite = fresh_suite(Scenario.named(), 3)
    frame = pd.DataFrame([{"y": c.y, "device": c.device, "x": c.x} for c in suite.all_cases()])
    for text in (frame.to_csv(), frame.sample(frac=1, random_state=0).to_csv(sep=";", decimal=",")):
        assert read_suite(text.encode(), suite.scenario).all_cases() == suite.all_cases()
