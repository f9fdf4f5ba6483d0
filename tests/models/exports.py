"""One real export of each kind, with a contract and cases, for comparing runtimes."""

import numpy as np
import skl2onnx
from skl2onnx.common import data_types as types
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tests.models.saved_models import FIXTURES, TensorProto, contract, linear, saved
from tests.models.test_runners import NUMBERS, TABLE


def real_exports(folder):
    """Yields the path of a model, its contract and the path of its cases."""
    cases = folder / "patients.csv"
    TABLE.to_csv(cases, index=False)

    steps = [("n", StandardScaler(), NUMBERS[:1]), ("c", OneHotEncoder(), ["code", "2nd visit"])]
    x = TABLE[[*NUMBERS, "code"]]
    named = make_pipeline(ColumnTransformer(steps, sparse_threshold=0), Ridge()).fit(x, TABLE["y"])
    kinds = (types.FloatTensorType, types.Int64TensorType, types.StringTensorType)
    inputs = [(name, kind([None, 1])) for name, kind in zip(x, kinds, strict=True)]
    exported = skl2onnx.convert_sklearn(named, initial_types=inputs)
    yield saved(exported, folder / "named.onnx"), contract(inputs=""), cases

    words = make_pipeline(
        CountVectorizer(lowercase=False, token_pattern="[a-z]+"), LogisticRegression()
    )
    words.fit(TABLE["note"], TABLE["size"])
    exported = skl2onnx.convert_sklearn(words, initial_types=[("note", kinds[2]([None, 1]))])
    yield saved(exported, folder / "words.onnx"), contract("error-rate", ["note"], "size"), cases

    x = TABLE[NUMBERS].to_numpy(np.float32)
    forest = RandomForestClassifier(9, max_depth=4, random_state=0).fit(x, TABLE["size"])
    path = saved(skl2onnx.to_onnx(forest, x[:1]), folder / "forest.onnx")
    yield path, contract("error-rate", NUMBERS, "size"), cases

    half = saved(linear(type=TensorProto.FLOAT16), folder / "half.onnx")
    yield half, contract(inputs=NUMBERS), cases

    inputs, cases = [f"x{i}" for i in range(16)], FIXTURES / "torch-cases.csv"
    yield FIXTURES / "torch-fixed-batch.onnx", contract("error-rate", inputs, "class"), cases
    yield FIXTURES / "torch-free-batch.onnx", contract("mae", inputs, "value"), cases
