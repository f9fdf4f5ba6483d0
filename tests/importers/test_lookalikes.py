"""Tables that look like something they are not."""

import pytest

from pybench import BenchError, Scenario, read_checkpoint, read_suite
from tests.importers.saved import P, as_json


@pytest.mark.parametrize("separator", ["\n", ","])
def test_a_header_or_index_before_twelve_values_is_not_taken_for_w1(separator):
    twelve = separator.join(map(repr, P[1:]))
    with pytest.raises(BenchError, match="ambiguous whether the first 0"):
        read_checkpoint(f"0{separator}{twelve}".encode())
    assert read_checkpoint(f"0.0{separator}{twelve}".encode()).parameters == (0, *P[1:])


def test_layers_of_quoted_numbers_are_not_called_another_architecture():
    text = [[str(value) for value in array] for array in (P[:4], P[4:8], P[8:12], P[12:])]
    layers = [{"name": "a", "w": text[0], "b": text[1]}, {"name": "z", "w": text[2], "b": text[3]}]
    with pytest.raises(BenchError, match=r"w1 is .* not a real number"):
        read_checkpoint(as_json(layers))


def test_a_title_that_orders_the_four_arrays_is_followed():
    values = [*P[0:4], *P[8:12], *P[4:8], P[12]]
    text = "\n".join(["# w, v, b, c", *map(repr, values)])
    assert read_checkpoint(text.encode()).parameters == tuple(P)


def test_a_case_numbered_with_a_hash_is_no_comment():
    text = b"id,device,x,y\n#1,old,-1.5,-0.9\n# a remark\n#2,new,0.5,0.8\n"
    assert [case.x for case in read_suite(text, Scenario.named()).cases] == [-1.5, 0.5]


def test_a_hash_before_one_case_among_others_comments_it_out():
    text = b"id,device,x,y\n1,old,-1.5,-0.9\n#2,old,-1.2,-0.9\n3,new,0.5,0.8\n"
    assert [case.x for case in read_suite(text, Scenario.named()).cases] == [-1.5, 0.5]


def test_a_total_under_the_id_column_is_no_case():
    text = b"id,device,x,y\n1,old,-1.5,-0.9\n2,new,0.5,0.8\nTotal,,-1.0,-0.1\n"
    assert [case.x for case in read_suite(text, Scenario.named()).cases] == [-1.5, 0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("device,x\nold,-1\nnew,1", "line 1 has no column y"),
        ("Lab 3\nDevice;X (m);target\nold;-1,5;0,5\nnew;1,5;0,5", "line 2 has no column y"),
        ("x,y\n-1,0.5\n1,0.5", "no column device"),
        ("device,in,out\nold,-1,0.5\nnew,1,0.5", "no column x or y"),
        ('[{"device": "old", "x": -1}]', r"cases\[0\].y is missing"),
    ],
)
def test_a_table_that_is_nearly_a_suite_has_its_missing_column_named(text, cause):
    with pytest.raises(BenchError, match=cause):
        read_suite(text.encode(), Scenario.named())
