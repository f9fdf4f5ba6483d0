"""A file that says its values mean something else is not read as if it did not."""

import json

import pytest

from pybench import BenchError, read_checkpoint

P = [round(0.37 * k - 2.1, 2) for k in range(13)]
COLUMN = "\n".join(map(str, P))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps({"config": {"activation": "relu"}, "parameters": P}), "relu"),
        (json.dumps({"Activation": "ReLU", "weights": P}), "relu"),
        (json.dumps({"meta": {"architecture": "relu-1-4-1"}, "weights": P}), "relu"),
        (f"# activation: sigmoid\n{COLUMN}", "sigmoid"),
        (f"   1.0e+02 *\n\n{COLUMN}", "scales every value"),
    ],
)
def test_what_the_file_states_is_not_ignored(text, cause):
    with pytest.raises(BenchError, match=cause):
        read_checkpoint(text.encode())
