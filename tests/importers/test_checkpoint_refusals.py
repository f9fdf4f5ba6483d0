"""A checkpoint that cannot be read is refused with its cause."""

import io
import pickle
import re
import tracemalloc
import zipfile

import msgspec
import numpy as np
import pytest

from pybench import BenchError, Recipe, read_checkpoint
from tests.importers.saved import (
    FORMATS,
    NAMED,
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


def archive(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file.getvalue()


def npy_header(shape):
    file = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


def refusal(data, name=""):
    with pytest.raises(BenchError) as error:
        read_checkpoint(data.encode() if isinstance(data, str) else data, name)
    assert "\n" not in str(error.value)
    return str(error.value)


FORMS = {
    "checkpoint": lambda cells: checkpoint(parameters=[]).replace(
        b"[]", f"[{joined(cells)}]".encode()
    ),
    "list": lambda cells: f"[{joined(cells)}]",
    "printed": lambda cells: f"array([{joined(cells, ' ')}])",
    "row": joined,
    "column": lambda cells: lines("value", *cells),
    "indexed": lambda cells: lines(",0", *(f"{i},{cell}" for i, cell in enumerate(cells))),
    "indexed row": lambda cells: lines("," + joined(range(len(cells))), "0," + joined(cells)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("at", [0, 6, 12])
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("NaN", "is nan.*finite"),
        ("-Infinity", "is -inf.*finite"),
        ("1e999", "is inf.*finite"),
        ("true", "is True.*real number"),
        ("null", "is None.*real number"),
        ("100.5", "is 100.5.*at most 100"),
    ],
)
def test_a_bad_value_is_named_in_every_form(form, at, cell, cause):
    cells = [*P[:at], cell, *P[at + 1 :]]
    assert re.match(f"Parameter {NAMED[at][0]} {cause}", refusal(FORMS[form](cells)))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cells", [P[:12], [*P, 0.5], [*P, 0], [0.0, *P]])
def test_twelve_or_fourteen_values(form, cells):
    assert f"Found {len(cells)} values" in refusal(FORMS[form](cells))


RECIPE = msgspec.to_builtins(Recipe())
F64 = {"dtype": "F64", "shape": [13], "data_offsets": [0, 104]}
CAUSES = [
    (b"", "empty"),
    (b"\xef\xbb\xbf \r\n", "empty"),
    ("hello", "no numbers"),
    (b"\x89PNG\r\n\x1a\n\0\0\0", "binary"),
    (checkpoint()[:-30], "truncated"),
    (as_json(P)[:-1], "truncated"),
    (npy(P)[:-1], "truncated"),
    (npy(P)[:40], "truncated"),
    (npz(P)[:-30], "truncated"),
    (safetensors({"p": F64}, bytes(103)), "truncated"),
    (safetensors({"p": F64})[:20], "truncated"),
    (npy(P) + npy(P), "more than one array"),
    (checkpoint(version=4), "pybench-checkpoint version 4.*newer"),
    (checkpoint(version=True), "version True"),
    (checkpoint(format="onnx"), "format is 'onnx'"),
    (checkpoint(architecture="relu-1-4-1"), "architecture is 'relu-1-4-1'"),
    (checkpoint(parameters=None), "parameters is 'None'"),
    (checkpoint(parameters=[str(value) for value in P]), "w1 .* not a real number"),
    (checkpoint(label="x" * 256), "limit is 255"),
    (checkpoint(label="\ud800"), "UTF-8"),
    (checkpoint(scenario={"name": "mars", "task_frequency": 2}), "Unknown scenario 'mars'"),
    (checkpoint(metrics={"old_mse": float("nan")}), "metrics.old_mse is nan"),
    (checkpoint(provenance={"recipe": {**RECIPE, "updates": 10**9}}), "Update count is 1000000000"),
    (checkpoint(provenance={"recipe": {"trainer": "sgd-v1"}}), "recipe.strategy is missing"),
    (checkpoint()[:-1] + b', "version": 1}', "duplicate key 'version'"),
    (as_json(dict(NAMED))[:-1] + b', "c": 1}', "duplicate key 'c'"),
    (as_json({"activation": "relu", "weights": P}), "activation is 'relu'"),
    (npz(P, activation="relu"), "activation is 'relu'"),
    (as_json({**dict(NAMED), "d": 1}), "14 values.*'d' is not one"),
    (npy(np.ones(13, bool)), "w1 is True"),
    (npy(np.ones(13, complex)), r"w1 is \(1\+0j\)"),
    (npy(np.zeros((4, 3))), r"12 values.*\(4×3\)"),
    (npz(np.zeros((3, 2)), np.zeros(3), np.zeros((1, 3)), C), "13 values.*another architecture"),
    (npz(W.reshape(2, 2), *TORCH[1:]), "another architecture"),
    (npz(W, B, V, C), "ambiguous"),
    (npz(a=TORCH[0], x=B, m=TORCH[2], z=C), "ambiguous"),
    (npz(W0=W, b1=B, W1=V, b2=C), "ambiguous"),
    (lines(*map(joined, [W, B, V, C])), "ambiguous"),
    (lines(joined(P), joined(P)), "ambiguous: lines 1 and 2"),
    (lines(joined(P), 0.5), "ambiguous: lines 1 and 2"),
    (lines(*(f"{value},{value}" for value in P)), "columns 1 and 2"),
    (lines(*(f"{i},{i % 2}" for i in range(13))), "index and a value"),
    (lines(*P[:12], "1,234"), "decimal mark"),
    (lines(*P[:12], "oops"), "c is 'oops'"),
    (lines(*P[:3], "#DIV/0!", *P[4:]), "w4 is '#DIV/0!'"),
    (joined([P[0], "", *P[2:]]), "w2 is ''"),
    (lines("w1,", *map(joined, NAMED[1:])), "w1 is ''"),
    (lines(*map(joined, [NAMED[1], *NAMED[1:]])), "w1 is missing.*w2.*duplicate"),
    (lines(*map(joined, zip("abcdefghijklm", P, strict=True))), "names do not say"),
    ("[0.1 0.2 0.3 ... 0.4 0.5 0.6]", "cut short"),
    ((FORMATS / "receipt-v1.json").read_bytes(), "a receipt, not a checkpoint.*verify"),
    ((FORMATS / "suite-v1.json").read_bytes(), "a suite, not a checkpoint"),
    ((FORMATS / "workspace-v1.json").read_bytes() + b" " * 10**6, "a workspace, not a checkpoint"),
    ("device,x,y\nold,-1,0.5\nnew,1,0.5\n", "a suite, not a checkpoint"),
    (archive({"[Content_Types].xml": ""}), "not a workbook"),
    (lines("Größe", *P).encode("cp1252"), "not UTF-8"),
    (npy_header((13,)).replace(b"'<f8', ", b"'<f16',") + bytes(208), "long doubles.*float64"),
    (archive({"replay.json": checkpoint()}), "Unpack"),
    (archive({"model/data/weights/weight_0": ""}), r"\(\.pt2\).*state_dict"),
    (archive({"serialized_exported_program.json": ""}), r"\(\.pt2\).*state_dict"),
    (b"\x89HDF\r\n\x1a\n", "get_weights"),
]


@pytest.mark.parametrize(("data", "cause"), CAUSES, ids=[cause for _, cause in CAUSES])
def test_the_cause_is_named(data, cause):
    assert re.search(cause, refusal(data))


class Trap:
    sprung = False

    def __reduce__(self):
        return setattr, (Trap, "sprung", True)


def test_a_pickle_gets_a_line_of_code_and_is_never_loaded():
    payload = pickle.dumps(Trap())
    assert "state_dict()" in refusal(payload)
    assert "state_dict()" in refusal(archive({"model/data.pkl": payload}) + bytes(2 * 10**6))
    assert "state_dict()" in refusal(pickle.dumps(list(P), protocol=0))
    assert "coefs_" in refusal(pickle.dumps(list(P), protocol=1), "model.pkl")
    assert "np.savez" in refusal(npy(np.array([Trap()], object)))
    assert not Trap.sprung


HOSTILE = {
    "large": lambda: b"0," * 600_000,
    "deep JSON": lambda: b"[" * 400_000 + b"]" * 400_000,
    "deep print": lambda: b"array(" * 5_000,
    "long line": lambda: b"1" * 900_000,
    "many rows": lambda: b"1\n" * 100_000,
    "declared npy": lambda: npy_header((10**6, 10**6)),
    "declared safetensors": lambda: safetensors({"p": {**F64, "shape": [10**12]}}),
    "zip bomb": lambda: archive({"a.npy": npy_header((5 * 10**6,)) + bytes(4 * 10**7)}),
    "many members": lambda: archive({f"{i}.npy": npy(C) for i in range(300)}),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_input_past_a_limit_is_refused_in_little_memory(name):
    data = HOSTILE[name]()
    tracemalloc.start()
    try:
        message = refusal(data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "limit" in message
    assert peak < 12_000_000


@pytest.mark.parametrize("text", ["1.5", "[1.5]", '{"w1": 1.5}', "w1 = 1.5"])
def test_one_value_is_counted_in_the_singular(text):
    with pytest.raises(BenchError, match="Found 1 value,"):
        read_checkpoint(text.encode())


@pytest.mark.parametrize("separator", ["\n", ","])
def test_a_header_or_index_before_twelve_values_is_not_taken_for_w1(separator):
    twelve = separator.join(map(repr, P[1:]))
    with pytest.raises(BenchError, match="ambiguous whether the first 0"):
        read_checkpoint(f"0{separator}{twelve}".encode())
    assert read_checkpoint(f"0.0{separator}{twelve}".encode()).parameters == (0, *P[1:])


def test_layers_of_quoted_numbers_are_not_called_another_architecture():
    text = [[str(value) for value in array] for array in (W, B, V, C)]
    layers = [{"name": "a", "w": text[0], "b": text[1]}, {"name": "z", "w": text[2], "b": text[3]}]
    with pytest.raises(BenchError, match=r"w1 .*real number"):
        read_checkpoint(as_json(layers))
