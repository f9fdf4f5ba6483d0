"""Real exports give what their own framework predicts, and so does the object itself."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import root_mean_squared_error, zero_one_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pybench import BenchError, gate_models
from pybench.models.summary import cautions
from tests.models.saved_models import BASELINE, CASES, CONTRACT, FIXTURES, contract, saved

skl2onnx = pytest.importorskip("skl2onnx")
types = skl2onnx.common.data_types
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:skl2onnx")

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "site": ["old", "new"] * 100,
        "weight (kg)": RANDOM.normal(70, 10, 200).round(1),
        "2nd visit": RANDOM.integers(0, 9, 200),
        "code": RANDOM.choice(["007", "7", "NA", "Zürich, CH"], 200),
        "note": RANDOM.choice(["works very well", "broke at once", "well, it broke"], 200),
    }
)
TABLE["y"] = TABLE["weight (kg)"] + 9 * (TABLE["code"] == "007") + RANDOM.normal(0, 3, 200)
TABLE["size"] = pd.cut(TABLE["y"], [0, 66, 76, 200], labels=["small", "medium", "very large"])
NUMBERS = ["weight (kg)", "2nd visit"]


def check(models, declared, predictions, target, score):
    """Gate `models` from a file with its columns reversed, and from the data frame."""
    TABLE[TABLE.columns[::-1]].to_csv("cases.csv")
    for cases in ("cases.csv", TABLE):
        receipt = gate_models(*models, declared, cases)
        for name, group in receipt.groups.items():
            rows = TABLE["site"] == name
            own = pytest.approx(score(TABLE[target][rows], predictions[rows]), rel=1e-5)
            assert (group.baseline, group.candidate) == (own, own)
    return receipt


def test_a_pipeline_with_named_and_text_inputs():
    steps = [("n", StandardScaler(), NUMBERS[:1]), ("c", OneHotEncoder(), ["code", "2nd visit"])]
    x = TABLE[[*NUMBERS, "code"]]
    pipeline = make_pipeline(ColumnTransformer(steps, sparse_threshold=0), Ridge()).fit(
        x, TABLE["y"]
    )
    kinds = (types.FloatTensorType, types.Int64TensorType, types.StringTensorType)
    inputs = [(name, kind([None, 1])) for name, kind in zip(x, kinds, strict=True)]
    path = saved(skl2onnx.convert_sklearn(pipeline, initial_types=inputs), "pipeline.onnx")
    for declared in (contract(inputs=""), contract(inputs=["note", "code", *NUMBERS])):
        receipt = check(
            (path, pipeline), declared, pipeline.predict(x), "y", root_mean_squared_error
        )
    assert (receipt.candidate.sha256, receipt.candidate.label) == (None, "Pipeline")
    assert "No file identifies the candidate" in cautions(receipt)[0]
    with pytest.raises(BenchError, match="'code' matches no column"):
        gate_models(path, path, contract(inputs=""), TABLE.drop(columns="code"))
    fewer = Ridge().fit(TABLE[NUMBERS], TABLE["y"])
    with pytest.raises(BenchError, match="only the baseline takes 'code'"):
        gate_models(path, fewer, contract(inputs=""), TABLE)


def test_a_pipeline_that_counts_the_words_of_a_text():
    words = CountVectorizer(lowercase=False, token_pattern="[a-z]+")
    pipeline = make_pipeline(words, LogisticRegression()).fit(TABLE["note"], TABLE["size"])
    inputs = [("note", types.StringTensorType([None, 1]))]
    path = saved(skl2onnx.convert_sklearn(pipeline, initial_types=inputs), "words.onnx")
    models = (path, lambda x: pipeline.predict(x[:, 0]))
    declared = contract("error-rate", ["note"], "size")
    check(models, declared, pipeline.predict(TABLE["note"]), "size", zero_one_loss)


def test_a_locale_that_is_missing_is_named_and_the_advice_works():
    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(
        TABLE["note"], TABLE["size"]
    )
    inputs, declared = (
        [("note", types.StringTensorType([None, 1]))],
        contract("error-rate", ["note"], "size"),
    )
    absent, plain = (
        saved(
            skl2onnx.convert_sklearn(
                pipeline, initial_types=inputs, options={TfidfVectorizer: {"locale": name}}
            ),
            f"{name}.onnx",
        )
        for name in ("xx_XX", "C")
    )
    with pytest.raises(BenchError, match="locale that this computer lacks"):
        gate_models(absent, absent, declared, TABLE)
    check((plain, plain), declared, pipeline.predict(TABLE["note"]), "size", zero_one_loss)


def test_a_forest_with_string_labels():
    x = TABLE[NUMBERS].to_numpy("float32")
    forest = RandomForestClassifier(9, max_depth=4, random_state=0).fit(x, TABLE["size"])
    labels = saved(skl2onnx.to_onnx(forest, x[:1]), "labels.onnx")
    declared = contract("error-rate", NUMBERS, "size")
    receipt = check((labels, forest), declared, forest.predict(x), "size", zero_one_loss)
    assert receipt.groups["old"].flips == 0
    scores = saved(skl2onnx.to_onnx(forest, x[:1], options={"zipmap": False}), "scores.onnx")
    more = f'output = "probabilities"\nclasses = {forest.classes_.tolist()}'
    declared = contract("error-rate", NUMBERS, "size", more)
    check((scores, forest), declared, forest.predict(x), "size", zero_one_loss)
    with pytest.raises(BenchError, match="zipmap"):
        gate_models(
            labels, labels, contract(inputs=NUMBERS, more='output = "output_probability"'), TABLE
        )


def test_boosted_trees():
    x = TABLE[NUMBERS].to_numpy("float32")
    trees = GradientBoostingRegressor(n_estimators=10, random_state=0).fit(x, TABLE["y"])
    models = (saved(skl2onnx.to_onnx(trees, x[:1]), "trees.onnx"), trees)
    check(models, contract(inputs=NUMBERS), trees.predict(x), "y", root_mean_squared_error)


@pytest.mark.parametrize(
    ("name", "metric", "target"), [("fixed", "error-rate", "class"), ("free", "mae", "value")]
)
def test_a_pytorch_network_gives_what_pytorch_predicted(name, metric, target):
    """The targets are PyTorch's own predictions. The fixed batch, 8, does not divide the cases."""
    path, cases = FIXTURES / f"torch-{name}-batch.onnx", FIXTURES / "torch-cases.csv"
    inputs = [f"x{i}" for i in range(16)]
    right, swapped = (
        gate_models(path, path, contract(metric, order, target), cases).groups
        for order in (inputs, inputs[::-1])
    )
    assert [each.cases for each in right.values()] == [27, 23]
    assert max(each.candidate for each in right.values()) < 1e-6
    assert swapped["old"].candidate > 0.05


def test_without_onnxruntime_one_line_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    status, out, err = run("gate", BASELINE, BASELINE, "--contract", CONTRACT, "--cases", CASES)
    assert (status, out, err.count("\n"), '".[onnx]"' in err) == (2, "", 1, True)


def test_telemetry_is_turned_off_before_the_runtime_is_imported():
    """A stand-in for the runtime reports what it finds, so the real one never starts without."""
    Path("onnxruntime.py").write_text(
        "import os\nprint(os.environ.get('ORT_DISABLE_TELEMETRY'))\n"
        "def disable_telemetry_events(): print('events off')"
    )
    program = (
        f"import os, sys; sys.path.insert(1, {str(FIXTURES.parents[2])!r})\n"
        "del os.environ['ORT_DISABLE_TELEMETRY']; sys.path.insert(0, '.')\n"
        "from pybench.models.runners import import_onnxruntime; import_onnxruntime()"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\nevents off\n"
