"""Users' text stays text in a spreadsheet."""

import pytest

from pybench.formats.csv_writer import write_csv
from tests.released.pinned import table


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("a;=1+1", "a;'=1+1"),
        ("\t=1", "'\t'=1"),
        ('李, "Zoë"\nنور', '李, "Zoë"\nنور'),
        (-0.25, "-0.25"),
        (True, "true"),
        (None, ""),
    ],
)
def test_cells(value, cell):
    data = write_csv(["name"], [[value]])
    assert data.startswith(b"\xef\xbb\xbfrow,")
    assert table(data)[0]["name"] == cell
