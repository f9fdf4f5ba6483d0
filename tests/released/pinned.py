"""What the released build (commit 5ab45f5) wrote, and how to hold today's output against it.

The files in `tests/fixtures/released` and the `-v1` files in `tests/fixtures/formats` came from
that build. Never write them again with a later one: a test here that fails has found a break.
"""

import csv
import io
import json
import re
from pathlib import Path

import pytest

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
RELEASED = FORMATS.with_name("released")

_COMPUTED = re.compile(r"(-?\d+\.\d{7,}(?:e-?\d+)?|-?\d(?:\.\d+)?e-\d+)")
_OF_THE_MOMENT = re.compile(r'("(?:digest|time)": ?)("[^"]*"|[\d.]+)')


def pinned(name):
    return json.loads((RELEASED / name).read_bytes())


def assert_same_file(written, released):
    """Byte for byte, apart from IDs, times, and the last bits of `tanh` and `sin`."""
    ours, theirs = (_COMPUTED.split(_timeless(data)) for data in (written, released))
    assert ours[::2] == theirs[::2]
    assert list(map(float, ours[1::2])) == pytest.approx(list(map(float, theirs[1::2])), abs=1e-9)


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def _timeless(data):
    text = _OF_THE_MOMENT.sub(r"\1…", data.decode())
    for number, id in enumerate(dict.fromkeys(re.findall(r'"id": ?"([^"]+)"', text))):
        text = text.replace(id, f"ID{number}")
    return text
