"""Values in another order are placed by their names, wherever in the file those stand."""

import json

import numpy as np
import pytest

from pybench import BenchError, read_checkpoint
from pybench.importers.checkpoints import ORDER_ASSUMED, TANH_ASSUMED
from pybench.maths.network import NAMES
from tests.importers.saved import B, C, P, V, W, as_json, checkpoint, joined, lines, npz
from tests.reference import REFERENCE

ORDER = sorted(NAMES)
SORTED = [P[NAMES.index(name)] for name in ORDER]
ARRAYS = {"w": W.tolist(), "v": V.tolist(), "b": B.tolist(), "c": C.tolist()}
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
    assert read_checkpoint(FORMS[form].encode()).parameters == P


def test_two_unnamed_columns_in_a_row_are_ambiguous():
    w, v, b, c = map(np.array, ARRAYS.values())
    with pytest.raises(BenchError, match="ambiguous"):
        read_checkpoint(npz(w[:, None], b[:, None], v, c))


def test_an_order_that_was_assumed_is_noted():
    flattened = (REFERENCE / "faults" / "sklearn-flattened.npy").read_bytes()
    assert read_checkpoint(flattened).imported.notes == (TANH_ASSUMED, ORDER_ASSUMED)
    for unnamed in (joined(P), lines(*map(joined, enumerate(P))), str({"parameters": P})):
        assert ORDER_ASSUMED in read_checkpoint(unnamed.encode()).imported.notes
    for named in (checkpoint(), npz(w=W, b=B, v=V, c=C), lines("# w, b, v, c", *P).encode()):
        assert ORDER_ASSUMED not in read_checkpoint(named).imported.notes


def test_an_order_that_is_stated_is_followed_in_any_form():
    flat = [*W, *V, *B, *C]
    for data in (
        as_json({"order": "w, v, b, c", "weights": flat}),
        as_json({"order": ["w", "v", "b", "c"], "parameters": flat}),
        npz(flat, order="w v b c"),
        f"w, v, b, c\n{list(map(float, flat))}".encode(),
    ):
        assert read_checkpoint(data).parameters == P


def test_two_stated_orders_are_ambiguous():
    with pytest.raises(BenchError, match="lists two"):
        read_checkpoint(lines("# w, v, b, c", "# b, w, c, v", *P).encode())


def test_a_formula_above_the_values_states_no_order():
    terms = " + ".join(f"v{j}*tanh(w{j}*x + b{j})" for j in range(1, 5))
    for formula in ("y = c + v*tanh(w*x + b)", "y = c + Σ v tanh(w x + b)", f"y = c + {terms}"):
        assert read_checkpoint(lines(f"# {formula}", *P).encode()).parameters == P


def test_a_title_that_orders_the_four_arrays_is_followed():
    values = np.concatenate([W, V, B, C]).tolist()
    text = "\n".join(["# w, v, b, c", *map(repr, values)])
    assert read_checkpoint(text.encode()).parameters == tuple(P)
