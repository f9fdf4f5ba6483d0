"""Values in another order are placed by their names, wherever in the file those stand."""

import json

import numpy as np
import pytest

from pybench import BenchError, read_checkpoint
from pybench.maths.network import NAMES
from tests.importers.saved import npz

P = [round(0.37 * k - 2.1, 2) for k in range(13)]
ORDER = sorted(NAMES)
SORTED = [P[NAMES.index(name)] for name in ORDER]
ARRAYS = {"w": P[:4], "v": P[8:12], "b": P[4:8], "c": P[12:]}
ONCE = [("" if at else name, x) for name, xs in ARRAYS.items() for at, x in enumerate(xs)]
PAIRS = list(zip(ORDER, SORTED, strict=True))

FORMS = {
    "names beside parameters": json.dumps({"names": ORDER, "parameters": SORTED}),
    "names in one text": json.dumps({"order": ",".join(ORDER), "values": SORTED}),
    "records with an index": json.dumps([{"index": n, "value": x} for n, x in PAIRS]),
    "records with a label": json.dumps([{"label": n, "value": x} for n, x in PAIRS]),
    "a line of names above a list": f"{', '.join(ORDER)}\n{SORTED}",
    "merged cells in a column": "\n".join(f"{name},{x}" for name, x in ONCE),
    "merged cells in a row": "\n".join(",".join(map(str, r)) for r in zip(*ONCE, strict=True)),
    "a comment above each array": "\n".join(f"# {n}\n{x}" if n else str(x) for n, x in ONCE),
    "a column called label": "label,value\n"
    + "\n".join(f"{name},{x}" for name, xs in ARRAYS.items() for x in xs),
}


@pytest.mark.parametrize("form", FORMS)
def test_names_place_the_values(form):
    assert list(read_checkpoint(FORMS[form].encode()).parameters) == P


def test_two_unnamed_columns_in_a_row_are_ambiguous():
    w, v, b, c = map(np.array, ARRAYS.values())
    with pytest.raises(BenchError, match="ambiguous"):
        read_checkpoint(npz(w[:, None], b[:, None], v, c))
