"""The one table reader."""

import pytest

from pybench import BenchError
from pybench.importers.grid_choices import GridChoices, Unsettled
from pybench.importers.grids import GridKind, read_grid

NUMBERS = GridKind("The table", 10**6, 100, 10, numbers=2)
TEXT = GridKind("The list", 10**6, 100, 10)


def grid(text, kind=NUMBERS, **choices):
    return read_grid(text.encode() if isinstance(text, str) else text, kind, GridChoices(**choices))


def numbers(text, **choices):
    read = grid(text, **choices)
    return read.numbers(read.rows, (0, 1))


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("A,2026-01-01 08:00:00,20.00", ["A", "2026-01-01 08:00:00", "20.00"]),
        ("00:07, 78.2", ["00:07", "78.2"]),
        ("1 May 2026 10:00,3,4", ["1 May 2026 10:00", "3", "4"]),
        ("1, 2.5", ["1", "2.5"]),
        ("probe 1,100,200", ["probe 1", "100", "200"]),
        ("A;1.000,5;2.000,55", ["A", "1.000,5", "2.000,55"]),
        ("A,1,2,a; b", ["A", "1", "2", "a; b"]),
        ('"1,5","2,5","a; b"', ["1,5", "2,5", "a; b"]),
        ("  0,5   123,4 ", ["0,5", "123,4"]),
        ("0,5\t\t1 000,5", ["0,5", "", "1 000,5"]),
    ],
)
def test_the_separator_leaves_every_number_whole(line, cells):
    heading = "a,b" if "a; b" in line else ""
    assert grid(f"{heading}\n" + f"{line}\n" * 3).rows[-1].cells == cells


def test_text_is_split_at_the_separator_that_most_lines_hold_and_never_at_spaces():
    assert grid("Name;Groups\nDoe, Jane;1,2,3", TEXT).rows[1].cells == ["Doe, Jane", "1,2,3"]
    assert grid("Ana 1 2\nBen 3 4", TEXT).rows[1].cells == ["Ben 3 4"]
    assert grid("a:b", TEXT, separator=":").rows[0].cells == ["a", "b"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_row_knows_the_line_on_which_it_starts(end):
    text = end.join(["a,b", "", f'c,"d{end}e"', ",", "f,g"])
    assert [row.line for row in grid(text, TEXT)] == [1, 3, 6]


def test_text_is_decoded_strictly():
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        assert grid("é,b".encode(encoding), TEXT).rows[0].cells == ["é", "b"]
    assert grid(b"\xb0C,b", TEXT, encoding="cp1252").rows[0].cells == ["°C", "b"]
    for encoding in (None, "ascii", "klingon", "zip"):
        with pytest.raises(Unsettled) as refusal:
            grid(b"\xb0C,b", TEXT, encoding=encoding)
        assert refusal.value.choice == "encoding"


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("1,123\t5\n2,500\t6", [1123, 2500], [1.123, 2.5]),
        ("100,200 5.5\n105,209 6", [100200, 105209], [100.2, 105.209]),
        ("900\t1\n1.000\t2", [900, 1], [900, 1000]),
        ("900;1\n1,000;2", [900, 1000], [900, 1]),
    ],
)
def test_a_mark_that_may_be_for_thousands_is_settled_by_the_user(text, point, comma):
    with pytest.raises(Unsettled, match="thousands") as refusal:
        numbers(text)
    assert refusal.value.choice == "decimal"
    assert (numbers(text, decimal=".")[0], numbers(text, decimal=",")[0]) == (point, comma)


def test_other_cells_can_show_what_a_mark_means():
    assert numbers("1,123\t0,5\n2,500\t6")[0] == [1.123, 2.5]
    assert numbers("1,123\t5\n2,500.5\t6")[0] == [1123, 2500.5]
    with pytest.raises(Unsettled, match=r"line 1 .*point.*line 2 .*comma"):
        numbers("1.5;1\n2,5;2")


def test_the_heading_row_is_the_chosen_one_or_the_first_that_fits():
    def line(**choices):
        row = grid("Title\n\na,b\nc,d", TEXT, **choices).heading(lambda row: row.cell(1))
        return row and row.line

    assert (line(), line(heading_row=4), line(heading_row=0)) == (3, 4, None)
    with pytest.raises(Unsettled, match="Line 2"):
        line(heading_row=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_filling_a_column_changes_no_other_byte(encoding):
    text = 'é;"b\r\n""x""";{}\r\n\r\n 007 ;=1;"{}";z\r\nshort{}'
    chosen = encoding if encoding == "cp1252" else None
    read = grid(text.format("", "3", "").encode(encoding), TEXT, encoding=chosen)
    filled = read.filled(2, {1: "a;b", 4: "4", 5: "5"})
    assert filled == text.format('"a;b"', "4", ";;5").encode(encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('a,1,2,"5 inch\nb,2,3,\n', "quotation mark.*line 1"),
        ('a,1,2,"\nb,2,3,"\n', "quotation mark.*line 1"),
        ("1,2\n" * 1_101, "rows.*limit of 100"),
        ("\n" * 9_000, "rows.*limit of 100"),
        ("1," * 11, "columns.*limit of 10"),
        ("1" * 200_000, "cell past the limit"),
        ("1" * 1_000_001, "limit of 1 MB"),
        ('{"a": [1, 2]}', "not a table"),
        (b"\x1f\x8b", "Unpack"),
        (b"PK\x03\x04[Content_Types].xml", "damaged"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(BenchError, match=cause):
        list(grid(data))
