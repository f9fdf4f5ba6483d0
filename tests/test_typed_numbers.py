import pytest

from pybench import BenchError
from pybench.typed_numbers import (
    is_number,
    parse_numbers,
    read_decimal,
    read_decimals,
    read_whole,
    read_wholes,
)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("0,015", 0.015),
        (" −0.02\u00a0", -0.02),
        (".5", 0.5),
        ("2,", 2),
        ("1E-3", 0.001),
        ("1.250", 1.25),
    ],
)
def test_decimals(typed, value):
    assert read_decimal("It", typed) == value


@pytest.mark.parametrize("typed", ["", "nan", "inf", "1e999", "1_0", "1,2,3", "1,250", "9" * 400])
def test_what_is_no_clear_decimal_is_refused(typed):
    with pytest.raises(BenchError, match=r"^It is "):
        read_decimal("It", typed)


@pytest.mark.parametrize("typed", ["2000", "2,000", "2.000", "2\u202f000", " +2000 "])
def test_whole_numbers(typed):
    assert read_whole("It", typed) == 2000


@pytest.mark.parametrize("typed", ["", "2.5", "0,200", "two"])
def test_what_is_not_whole_is_refused(typed):
    with pytest.raises(BenchError, match="a whole number"):
        read_whole("It", typed)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1,8, 32;", (1, 8, 32)),
        ("1,000", (1000,)),
        ("1 000", (1000,)),
        ("1,10,100,1,000", (1, 10, 100, 1000)),
        ("8, 0", (8, 0)),
    ],
)
def test_a_list_keeps_its_thousands_whole(typed, values):
    assert read_wholes("Capacity", typed) == values


@pytest.mark.parametrize(("typed", "cause"), [(" , ", "is empty"), ("1, x", "is 'x'")])
def test_a_bad_list_names_its_cause(typed, cause):
    with pytest.raises(BenchError, match=cause):
        read_wholes("Capacity", typed)


@pytest.mark.parametrize("typed", ["0.5, 10, 1e3", "0.5,10,1000", "0,5; 10;1000", " .5 10 1000,"])
def test_a_list_of_decimals_is_read_however_it_is_parted(typed):
    assert read_decimals("It", typed) == (0.5, 10, 1000)


@pytest.mark.parametrize("typed", ["0,5", "1, 10, 1,000", "1 000", "1,000,000", "1, x", ""])
def test_an_unclear_list_of_decimals_is_refused(typed):
    with pytest.raises(BenchError):
        read_decimals("It", typed)


@pytest.mark.parametrize(
    "text",
    ["01:03", "2026-01-01", "5 mV", "10²", "½", "1_0", "nan", "1,00.5", "1,000 000", "", "-"],
)
def test_a_text_is_a_number_whole_or_not_at_all(text):
    assert not is_number(text)
    assert [repr(value) for value in parse_numbers(["1", text], ".")] == ["1.0", "nan"]


def test_a_column_is_read_with_one_decimal_mark():
    assert parse_numbers(["1.250", "-.5", "1e3"], ".") == [1.25, -0.5, 1000]
    assert parse_numbers(["1.250", "−,5", "1\u202f000,5"], ",") == [1250, -0.5, 1000.5]
