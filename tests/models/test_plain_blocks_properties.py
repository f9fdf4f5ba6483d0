"""The shortcut gives nothing but what the table reader gives."""

from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from pybench.importers.grid_choices import GridChoices
from pybench.importers.grids import GridKind, TextGrid
from pybench.models import plain_blocks as module
from pybench.typed_numbers import parse_numbers

NUMBERS = ["1", "-2.5", " 3 ", '"4"', "1e3", "+.5", "5."] * 6
NUMBERS += ["", "nan", "inf", "1_0", "0x1", "\uff11", "1 0", '"1,5"', "1d2", "1j", "\x0c1", ' "1"']
TEXTS = ["old", " a b ", '"a,b"', "", "#x", "é"] * 6
TEXTS += ['"a\nb"', '"a""b"', ' "a"', 'a"b', '"a"b', '"a', "a,b", "a\u2028b", "a\x0bb", "a\rb"]
ENDS = ["\n", "\r\n"] * 12 + ["\r", "\n\n", "\r\r\n", ",\n"]
ROWS = st.tuples(*map(st.sampled_from, (TEXTS, NUMBERS, TEXTS, ENDS)))


def blocks(text, size):
    with patch.object(module, "_CHARACTERS_AT_ONCE", size):
        return list(module.plain_blocks(text, 1, 3, {1}))


@settings(max_examples=400)
@given(st.lists(ROWS, max_size=5), st.sampled_from([0, 12, 999]))
@example([("a", "1", '"a\nb"', "\n")], 0)
def test_every_row_that_it_gives_is_the_readers(rows, size):
    text = "t,x,u\n" + "".join(",".join(row[:3]) + row[3] for row in rows)
    grid = iter(TextGrid(text, GridKind("It", 9_999, 99, 99), GridChoices(separator=",")))
    next(grid)
    for lines, columns, is_last in blocks(text, size):
        for line, *cells in zip(lines, *columns, strict=True):
            row = next(grid)
            number = parse_numbers([row.cells[1]], ".")[0]
            assert (line, cells) == (row.line, [row.cells[0], number, *row.cells[2:]])
        assert not is_last or next(grid, None) is None


def test_an_ordinary_file_is_read_to_its_end():
    found = blocks('"t","x","u"\r\n' + '"old",1.5,a\r\n' * 9, 30)
    assert [line for lines, _, _ in found for line in lines] == list(range(2, 11))
    assert found[-1][2]
