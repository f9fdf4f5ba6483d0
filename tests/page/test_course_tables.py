"""Choosing the sheet or the encoding of a class list or a gradebook on the page."""

from base64 import b64encode
from pathlib import Path

import pytest

from tests.page.markers import Marker, content

FILES = Path(__file__).parents[1] / "fixtures"
CANVAS = (FILES / "platforms" / "canvas_ok.csv").read_text("utf-8").replace("Ash", "Äsh")


def settle(name, data, kind, **choices):
    file = {"name": name, "data": b64encode(data).decode()}
    return Marker().send("SettleCourseTable", file=file, kind=kind, choices=choices)


@pytest.mark.parametrize(
    ("kind", "text", "encoding"),
    [
        ("class list", "Zoë\nÅsa\n", "utf-8"),
        ("gradebook", "ID;Prüfung\nzoë;1,5\n", "utf-8-sig"),
        ("gradebook", CANVAS, "utf-8"),
    ],
    ids=["list", "table", "Canvas"],
)
def test_another_encoding_is_asked_for_and_the_file_goes_on_as_utf8(kind, text, encoding):
    asked = settle("a.csv", text.encode("cp1252"), kind)
    assert (asked["file"], asked["unsettled"]) == (None, "encoding")
    data = content(settle("a.csv", text.encode("cp1252"), kind, encoding="cp1252")["file"])
    assert [*map(str.strip, data.decode(encoding).splitlines())] == [
        *map(str.strip, text.splitlines())
    ]
    assert content(settle("a.csv", text.encode("utf-16"), kind)["file"]) == text.encode("utf-16")


@pytest.mark.parametrize(("kind", "row"), [("class list", b"900.5\t"), ("gradebook", b"900.5,")])
def test_one_of_several_sheets_is_chosen(kind, row):
    data = (FILES / "workbooks" / "probes.xlsx").read_bytes()
    asked = settle("a.xlsx", data, kind)
    assert (asked["unsettled"], "probe B" in asked["sheets"]) == ("sheet", True)
    chosen = content(settle("a.xlsx", data, kind, sheet="probe B")["file"])
    assert row + b"-2.25" in chosen
