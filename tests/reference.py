"""The reference checkpoints: trained with PyTorch, and scored with mpmath at 50 digits."""

import json
from pathlib import Path

from pybench import Model

REFERENCE = Path(__file__).parent / "fixtures" / "reference"
EXPECTED = json.loads((REFERENCE / "expected.json").read_text())


def reference_model(name):
    return Model.of(json.loads((REFERENCE / name).read_text())["parameters"], name)
