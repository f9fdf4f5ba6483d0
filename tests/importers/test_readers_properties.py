"""Any bytes give a valid record or a BenchError, from every reader."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pybench
from pybench import BenchError, Scenario, Workspace
from pybench.formats.stored_entries import EntryReader
from pybench.maths.network import NAMES
from tests.importers.saved import FORMATS, KERAS, as_json, joined, lines
from tests.reference import REFERENCE

SCENARIO = Scenario.named()


def checkpoint(data):
    model = pybench.read_checkpoint(data)
    assert pybench.read_checkpoint(pybench.write_checkpoint(model, SCENARIO)).digest == model.digest


def suite(data):
    read = pybench.read_suite(data, SCENARIO)
    assert pybench.read_suite(pybench.write_suite(read), SCENARIO).identity == read.identity


def receipt(data):
    pybench.verify(pybench.read_receipt(data))


def workspace(data):
    opened = Workspace()
    pybench.open_workspace(data, opened)
    assert pybench.open_workspace(data, opened).added == 0
    assert pybench.open_workspace(pybench.write_workspace(opened), Workspace()).refused == []


def stored_entry(data):
    EntryReader().decode(data)


def stored(kind):
    return (FORMATS / f"{kind}-v1.json").read_bytes()


GOOD = {
    checkpoint: [
        stored("checkpoint"),
        str(KERAS).encode(),
        lines("," + joined(NAMES), "0," + joined(range(13))).encode(),
        *(path.read_bytes() for path in sorted((REFERENCE / "replay-saved-as").iterdir())),
    ],
    suite: [stored("suite"), pybench.write_suite(pybench.fresh_suite(SCENARIO, 1, 3), "csv")],
    receipt: [stored("receipt")],
    workspace: [stored("workspace")],
    stored_entry: [stored("receipt")],
}
PIECES = [*"[]{}(),;:=#\"'\t\n -.09", "w1", "c", "old", "x", "nan", "1e999", "0.5", "array(", "²"]
fragments = st.binary(max_size=8) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4)
    ),
    max_leaves=6,
)
each_reader = pytest.mark.parametrize("reader", GOOD, ids=lambda reader: reader.__name__)


@each_reader
@given(data=st.binary() | fragments)
def test_any_bytes(reader, data):
    with suppress(BenchError):
        reader(data)


@each_reader
@settings(max_examples=150)
@given(draw=st.data())
def test_a_good_file_with_bytes_changed(reader, draw):
    data = draw.draw(st.sampled_from(GOOD[reader]))
    for _ in range(draw.draw(st.integers(1, 3))):
        at = draw.draw(st.integers(0, len(data)))
        data = data[:at] + draw.draw(fragments) + data[at + draw.draw(st.integers(0, 8)) :]
    with suppress(BenchError):
        reader(data)


def places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


@each_reader
@given(draw=st.data())
def test_a_good_file_with_a_field_changed(reader, draw):
    fields = json.loads(GOOD[reader][0])
    found = list(places(fields))
    node, key = found[draw.draw(st.integers(0, len(found) - 1))]
    if draw.draw(st.booleans()):
        node[key] = draw.draw(values)
    else:
        del node[key]
    with suppress(BenchError):
        reader(as_json(fields))


@given(
    parameters=st.lists(st.floats(-100, 100), min_size=13, max_size=13),
    order=st.permutations(range(13)),
    marks=st.sampled_from([",.", ";.", ";,", "\t,", " .", " ,"]),
    named=st.booleans(),
    across=st.booleans(),
)
def test_any_parameters_survive_any_table(parameters, order, marks, named, across):
    separator, decimal = marks
    cells = [repr(value).replace(".", decimal) for value in parameters]
    rows = [(NAMES[i], cells[i]) for i in order] if named else [(cell,) for cell in cells]
    text = lines(*(joined(row, separator) for row in (zip(*rows, strict=True) if across else rows)))
    assert pybench.read_checkpoint(text.encode()).parameters == tuple(parameters)
